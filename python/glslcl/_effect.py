"""Effects of every format, as functions of images."""

import functools
import math
import os
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import FORMATS, Taken, as_picture, checked_array, take
from ._compiler import STAGES, Path, choose, common_settings
from ._errors import Diagnostic, Error, diagnostics_from_core, text_of
from ._image import Image, context_for
from ._waiting import interruptible

# In the order of the C++ enumerators.
DIALECTS = (None, "glsl", "shadertoy", "gl-transitions", "mpv", "libretro", "isf")
_SOURCE_NAME = b"<source>"

_Kind = TypeVar("_Kind")
_Pixels = Image | NDArray[Any]


@dataclass(frozen=True)
class Parameter:
    """Something that a call can set. The range is the author's advice, and may be empty."""

    name: str
    label: str
    default: tuple[float, ...]
    minimum: tuple[float, ...]
    maximum: tuple[float, ...]
    choices: dict[str, float] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class _Recipe:
    """All that loading needs, with the contents of every file. This is what is pickled."""

    paths: list[bytes]
    settings: dict[str, Any]
    files: dict[bytes, bytes]
    places: dict[bytes, bytes]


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


@dataclass(frozen=True)
class _Call:
    """The keywords of a call."""

    parameters: dict[str, tuple[float, ...]]
    size: tuple[int, int]  # zeros leave it open
    scale: float  # likewise
    frame: int
    time: float
    progress: float | None
    out: Any

    def clock(self, index: int, count: int) -> tuple[int, float, float]:
        spread = index / (count - 1) if count > 1 else 0.5
        progress = spread if self.progress is None else float(self.progress)
        return self.frame + index, self.time + index / 30, progress


def _load(recipe: _Recipe, reads_disk: bool = False) -> _Loaded:
    graph, raw, files, places = _core.load(
        recipe.paths, recipe.settings, recipe.files, recipe.places, reads_disk
    )
    return _Loaded(replace(recipe, files=files, places=places), graph, diagnostics_from_core(raw))


def _numbers(graph: _core.Graph, name: str, value: object) -> tuple[float, ...]:
    if isinstance(value, str):
        return (graph.choice_of(name, value),)
    array = np.asarray(value)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"the parameter {name!r} takes numbers, not {value!r}")
    return tuple(array.astype(float).ravel().tolist())


def _taken(pixels: object) -> tuple[_Pixels, Taken | None]:
    if isinstance(pixels, Image):
        return pixels, None
    taken = take(pixels)
    return taken.array, taken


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

    An effect reads only its own collection of files, and one from `source` has none. The folders
    in `allow`, `include_dirs` and `media` are readable too. A Shadertoy's other `tabs` are paths,
    or with `source` also text.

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
        allow: Sequence[Path] = (),
        tabs: Mapping[str, Path] | None = None,
        channels: Mapping[Any, Path] | None = None,
        device: str | int | None = None,
        check: bool = False,
        printf_at: tuple[int, int] | None = None,
    ) -> None:
        if bool(paths) == (source is not None):
            raise TypeError("an Effect needs either the path of a file or source=TEXT")
        if isinstance(allow, str):
            raise TypeError("allow is a list")
        texts: dict[bytes, bytes] = {}
        if source is not None:
            texts[_SOURCE_NAME] = source.encode() if isinstance(source, str) else source
        tab_paths = {}
        for name, tab in (tabs or {}).items():
            is_text = source is not None and isinstance(tab, str)
            tab_paths[name] = f"<tab {name}>".encode() if is_text else os.fsencode(tab)
            if is_text:
                texts[tab_paths[name]] = str(tab).encode()
        settings = common_settings(macros, include_dirs, version, environment, warnings) | {
            "dialect": choose("dialect", dialect, DIALECTS),
            "stage": choose("stage", stage, STAGES),
            "media": os.fsencode(media),
            "allow": [os.fsencode(folder) for folder in allow],
            "tabs": tab_paths,
            "channels": {str(key): os.fsencode(what) for key, what in (channels or {}).items()},
        }
        recipe = _Recipe(
            [os.fsencode(path) for path in paths] or [_SOURCE_NAME], settings, texts, {}
        )
        running = _Running(device, check, None if printf_at is None else (*printf_at, 0))
        self._assemble([_load(recipe, reads_disk=True)], running)

    def _assemble(self, links: list[_Loaded], running: _Running) -> None:
        self._links, self._running = links, running
        self._graph = functools.reduce(_core.Graph.then, (link.graph for link in links))
        inputs, parameters, self._remembers, self._takes_volume = self._graph.describe()
        self.inputs = [text_of(name) for name in inputs]
        self.parameters = {
            text_of(name): Parameter(
                text_of(name),
                text_of(label),
                (*value,),
                (*low,),
                (*high,),
                {text_of(choice): number for choice, number in choices.items()},
            )
            for name, label, value, low, high, choices in parameters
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
    def __call__(self, /, **options: object) -> NDArray[Any]: ...

    @overload
    def __call__(self, first: Path, /, *more: object, **options: object) -> NDArray[Any]: ...  # type: ignore[misc]

    @overload
    def __call__(self, first: _Kind, /, *more: object, **options: object) -> _Kind: ...

    def __call__(self, /, *images: object, **options: object) -> Any:
        """Runs one frame. The result is of the same kind as the first image.

        A keyword sets the parameter of its name to numbers or to a named choice, for this call
        only. Where the effect has no such parameter, these have a meaning of their own:

            scale=2 or size=(width, height)   the size of the result
            frame=0, time=frame / 30          the clock; frame 0 forgets all earlier frames
            progress=0.5                      how far a transition is, from 0 to 1
            out=array                         takes the result, in place of a new array

        With an underscore at the end, as in `scale_=2`, they always have that meaning.
        """
        if images and getattr(images[0], "ndim", 0) == 4 and not self._takes_volume:
            return self.batch(*images, **options)
        call = self._call_from(options)
        given = [_taken(image) for image in images]
        first = given[0][1] if given else None
        stays = bool(given) and first is None and call.out is None

        def work() -> _Pixels:
            with self._lock:
                made = self._run([pixels for pixels, _ in given], call, call.clock(0, 1), stays)
                return made if stays else made.numpy(call.out)

        result = interruptible(work)
        if isinstance(result, Image) or call.out is not None:
            return result
        return first.give_back(result) if first else as_picture(result)

    def batch(self, frames: _Kind, /, *more: object, **options: object) -> _Kind:
        """Runs consecutive frames. NxHxWxC or NxHxW gives the same, and a list gives a list.

        A further image of the same length and layout goes frame by frame too, and any other serves
        every frame. The keywords are those of a call. `frame` and `time` are the first frame's,
        and `progress` runs from 0 to 1 unless it is given.
        """
        call = self._call_from(options)
        is_list = isinstance(frames, list | tuple)
        if is_list and call.out is not None:
            raise TypeError("out goes with an array of frames, not with a list")
        whole = None if is_list else take(frames)
        series: Any = whole.array if whole else frames
        if whole and (series.ndim not in (3, 4) or len(series) == 0):
            raise ValueError(f"frames must be NxHxWxC or NxHxW, not {series.shape}")
        if call.out is not None and len(call.out) != len(series):
            raise ValueError(f"out must have {len(series)} frames, not {len(call.out)}")
        columns = [series, *(self._column(other, series) for other in more)]
        stopped = threading.Event()

        def work() -> Any:  # noqa: ANN401
            results: Any = [] if is_list else call.out
            with self._lock:
                for index, row in enumerate(zip(*columns, strict=True)):
                    if stopped.is_set():
                        break
                    given = [_taken(image) for image in row]
                    first, clock = given[0][1], call.clock(index, len(series))
                    made = self._run([pixels for pixels, _ in given], call, clock, first is None)
                    if is_list:
                        results.append(first.give_back(made.numpy()) if first else made)
                        continue
                    if results is None:
                        results = np.empty((len(series), *made.shape), made.dtype)
                    made.numpy(results[index])
            return whole.give_back(results) if whole and call.out is None else results

        result: _Kind = interruptible(work, stopped.set)
        return result

    def _column(self, other: object, series: Sequence[object]) -> Sequence[object]:
        """What a further input of a batch shows in each frame."""
        pixels: Any = other if isinstance(other, list | tuple) else _taken(other)[0]
        if isinstance(pixels, list | tuple):
            if len(pixels) != len(series):
                raise ValueError(f"expected {len(series)} frames, but got {len(pixels)}")
            return pixels
        if not isinstance(pixels, Image):
            if pixels.ndim == getattr(series, "ndim", 0) and len(pixels) == len(series):
                return list(pixels)
            pixels = Image(pixels, self._running.device)
        return [pixels] * len(series)

    def _call_from(self, options: dict[str, Any]) -> _Call:
        def own(name: str, default: object = None) -> Any:  # noqa: ANN401
            plain = default if name in self.parameters else options.pop(name, default)
            return options.pop(name + "_", plain)

        scale, size, out, frame = own("scale"), own("size"), own("out"), own("frame", 0)
        time, progress = float(own("time", frame / 30)), own("progress")
        if scale is not None and (size is not None or not 0 < scale < math.inf):
            raise ValueError("scale must be a positive number, and cannot go with size")
        if size is not None and (len(size) != 2 or not all(0 < side < 2**32 for side in size)):
            raise ValueError(f"size must be (width, height), not {size!r}")
        if frame < 0:
            raise ValueError("frame must not be negative")
        if out is not None and not isinstance(out, np.ndarray):
            raise TypeError(f"out must be a NumPy array, not {type(out).__name__}")
        sides = (0, 0) if size is None else (int(size[0]), int(size[1]))
        values = {name: _numbers(self._graph, name, value) for name, value in options.items()}
        return _Call(values, sides, scale or 0, int(frame), time, progress, out)

    def _run(
        self, images: Sequence[_Pixels], call: _Call, clock: tuple[int, float, float], stays: bool
    ) -> Image:
        """Queues a frame. Unless the result `stays`, the next frame overwrites it."""
        context = context_for(self._running.device)
        # An executor cannot forget an input, so fewer of them need a new one.
        if self._executor is None or len(images) < self._input_count:
            self._executor = context.create_executor(
                self._graph, self._running.checks, self._running.print_only
            )
        self._input_count = min(len(images), len(self.inputs))
        for name in self._given - call.parameters.keys():
            self._executor.reset_parameter(name)
        self._given = set(call.parameters)
        for name, value in call.parameters.items():
            self._executor.set_parameter(name, value)
        inputs = [self._on_device(context, *numbered) for numbered in enumerate(images)]
        like = inputs[0] if inputs else None
        if self._remembers and clock[0] == 0:
            self._executor.restart()
        made = self._executor.run(
            [image._image for image in inputs],
            FORMATS[like.dtype] if like else "rgba8",
            call.size,
            call.scale,
            clock,
            stays,
        )
        _report(self._executor)
        return Image._result(context, made, like)

    def _on_device(self, context: _core.Context, index: int, pixels: _Pixels) -> Image:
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
