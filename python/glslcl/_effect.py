"""Effects of every format, as functions of images."""

import functools
import math
import os
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._compiler import STAGES, Path, choose, common_settings
from ._errors import Diagnostic, Error, diagnostics_from_core, text_of
from ._image import FORMATS, Image, checked_array, context_for

# In the order of the C++ enumerators.
_DIALECTS = (None, "glsl", "shadertoy", "gl-transitions", "mpv", "libretro", "isf")
_SOURCE_NAME = b"<source>"


@dataclass(frozen=True)
class Parameter:
    """Something that a call can set. The range is the author's advice, and may be empty."""

    name: str
    label: str
    default: tuple[float, ...]
    minimum: tuple[float, ...]
    maximum: tuple[float, ...]


@dataclass(frozen=True)
class _Recipe:
    """All that loading needs, with the contents of every file. This is what is pickled."""

    paths: list[bytes]
    settings: dict[str, object]
    files: dict[bytes, bytes]
    headers: dict[bytes, bytes]


@dataclass(frozen=True)
class _Running:
    """Where and how an effect runs."""

    device: str | int | None
    checks: bool
    print_only: tuple[int, int, int] | None


@dataclass(frozen=True)
class _Loaded:
    recipe: _Recipe
    graph: _core.Graph
    warnings: list[Diagnostic]


def _load(recipe: _Recipe, reads_disk: bool = False) -> _Loaded:
    graph, raw, files, headers = _core.load(
        recipe.paths, recipe.settings, recipe.files, recipe.headers, reads_disk
    )
    return _Loaded(replace(recipe, files=files, headers=headers), graph, diagnostics_from_core(raw))


def _numbers(name: str, value: object) -> tuple[float, ...]:
    array = np.asarray(value)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"the parameter {name!r} takes numbers, not {value!r}")
    return tuple(array.astype(float).ravel().tolist())


def _report(executor: _core.Executor) -> None:
    printed, raw = executor.take_findings()
    if printed:
        print(text_of(printed), end="")
    if reports := diagnostics_from_core(raw):
        raise Error("".join(map(str, reports)).rstrip(), "check", reports)


class Effect:
    """A shader or an effect, loaded from its files or from `source`.

    Loading compiles every pass, and raises Error if one is invalid. The device is first needed
    by a call. Calls from several threads take turns.

    With `check`, a call raises Error if a shader goes out of range or stores a NaN. What a shader
    prints with debugPrintfEXT goes to stdout; `printf_at=(x, y)` hears one pixel only.
    """

    inputs: list[str]
    parameters: dict[str, Parameter]
    warnings: list[Diagnostic]

    def __init__(
        self,
        *paths: Path,
        source: str | bytes | None = None,
        dialect: str | None = None,
        stage: str | None = None,
        macros: Mapping[str, object] | None = None,
        include_dirs: Sequence[Path] = (),
        version: str | int | None = None,
        environment: str = "opengl",
        warnings: Sequence[str] = (),
        media: Path = "",
        device: str | int | None = None,
        check: bool = False,
        printf_at: tuple[int, int] | None = None,
    ) -> None:
        if bool(paths) == (source is not None):
            raise TypeError("an Effect needs either the path of a file or source=TEXT")
        settings = common_settings(macros, include_dirs, version, environment, warnings) | {
            "dialect": choose("dialect", dialect, _DIALECTS),
            "stage": choose("stage", stage, STAGES),
            "media": os.fsencode(media),
        }
        recipe = _Recipe([os.fsencode(path) for path in paths], settings, {}, {})
        if source is not None:
            text = source.encode() if isinstance(source, str) else source
            recipe = _Recipe([_SOURCE_NAME], settings, {_SOURCE_NAME: text}, {})
        running = _Running(device, check, None if printf_at is None else (*printf_at, 0))
        self._assemble([_load(recipe, reads_disk=True)], running)

    def _assemble(self, links: list[_Loaded], running: _Running) -> None:
        self._links, self._running = links, running
        self._graph = functools.reduce(_core.Graph.then, (link.graph for link in links))
        inputs, parameters, self._remembers = self._graph.describe()
        self.inputs = [text_of(name) for name in inputs]
        self.parameters = {
            text_of(name): Parameter(text_of(name), text_of(label), (*value,), (*low,), (*high,))
            for name, label, value, low, high in parameters
        }
        self.warnings = [warning for link in links for warning in link.warnings]
        self._lock = threading.Lock()
        self._executor: _core.Executor | None = None
        self._given: set[str] = set()  # the parameters that the last call set
        self._staging: dict[int, Image] = {}  # what the last call's arrays were uploaded to
        self._input_count = 0

    def then(self, second: "Effect") -> "Effect":
        """An effect that feeds this one's result to `second`, on the device."""
        chain = Effect.__new__(Effect)
        chain._assemble(self._links + second._links, self._running)
        return chain

    def __getstate__(self) -> tuple[list[_Recipe], _Running]:
        return [link.recipe for link in self._links], self._running

    def __setstate__(self, state: tuple[list[_Recipe], _Running]) -> None:
        self._assemble([_load(recipe) for recipe in state[0]], state[1])

    def __repr__(self) -> str:
        names = (os.fsdecode(path) for link in self._links for path in link.recipe.paths)
        return f"<glslcl.Effect {', '.join(names)}>"

    @overload
    def __call__(self, first: Image, /, *more: Image | ArrayLike, **options: object) -> Image: ...  # type: ignore[misc]

    @overload
    def __call__(self, /, *images: Image | ArrayLike, **options: object) -> NDArray[Any]: ...

    def __call__(self, /, *images: Image | ArrayLike, **options: Any) -> Image | NDArray[Any]:  # noqa: ANN401
        """Runs one frame. The result is of the same kind as the first image.

        A keyword sets the parameter of its name, for this call only. Where the effect has no such
        parameter, these have a meaning of their own:

            scale=2 or size=(width, height)   the size of the result
            frame=0, time=frame / 30          the clock; frame 0 forgets all earlier frames
            progress=0.5                      how far a transition is, from 0 to 1
            out=array                         takes the result, in place of a new array

        With an underscore at the end, as in `scale_=2`, they always have that meaning.
        """

        def take(name: str, default: object = None) -> Any:  # noqa: ANN401
            plain = default if name in self.parameters else options.pop(name, default)
            return options.pop(name + "_", plain)

        scale, size, out, frame = take("scale"), take("size"), take("out"), take("frame", 0)
        clock = (int(frame), float(take("time", frame / 30)), float(take("progress", 0.5)))
        if scale is not None and (size is not None or not 0 < scale < math.inf):
            raise ValueError("scale must be a positive number, and cannot go with size")
        if size is not None and (len(size) != 2 or not all(0 < side < 2**32 for side in size)):
            raise ValueError(f"size must be (width, height), not {size!r}")
        if frame < 0:
            raise ValueError("frame must not be negative")
        sides = (0, 0) if size is None else (int(size[0]), int(size[1]))
        stays = bool(images) and isinstance(images[0], Image) and out is None

        with self._lock:
            context = context_for(self._running.device)
            # An executor cannot forget an input, so fewer of them need a new one.
            if self._executor is None or len(images) < self._input_count:
                self._executor = context.create_executor(
                    self._graph, self._running.checks, self._running.print_only
                )
            self._input_count = min(len(images), len(self.inputs))
            self._set_parameters(self._executor, options)
            inputs = [self._on_device(context, *numbered) for numbered in enumerate(images)]
            like = inputs[0] if inputs else None
            if self._remembers and frame == 0:
                self._executor.restart()
            made = self._executor.run(
                [image._image for image in inputs],
                FORMATS[like.dtype] if like else "rgba8",
                sides,
                scale or 0,
                clock,
                stays,
            )
            _report(self._executor)
            result = Image._result(context, made, like)
            return result if stays else result.numpy(out)

    def _set_parameters(self, executor: _core.Executor, values: Mapping[str, object]) -> None:
        for name in self._given - values.keys():
            executor.set_parameter(name, self.parameters[name].default)
        self._given = values.keys() & self.parameters.keys()
        for name, value in values.items():
            executor.set_parameter(name, _numbers(name, value))

    def _on_device(self, context: _core.Context, index: int, pixels: Image | ArrayLike) -> Image:
        if isinstance(pixels, Image):
            if pixels._context is not context:
                raise Error("the image is on another device than the effect")
            return pixels
        array = checked_array(pixels)
        image = self._staging.get(index)
        if image is None or (image.shape, image.dtype) != (array.shape, array.dtype):
            image = self._staging[index] = Image._empty_like(context, array)
        image.upload(array)
        return image
