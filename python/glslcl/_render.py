"""Whole jobs, from file to file, as glslcl-run does them."""

import os
import re
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass

import numpy as np

from . import _core
from ._compiler import ENVIRONMENTS, STAGES, Path, macro_text
from ._effect import DIALECTS, Effect, _Recipe
from ._errors import Diagnostic, Error, diagnostics_from_core

_Option = tuple[str, bytes]
_Files = tuple[dict[bytes, bytes], dict[bytes, bytes]]

_OPTIONS = {name for text in _core.option_spellings() for name in re.findall(r"\w[\w-]*", text)}
# The names that Effect has for some options, and plurals for those that take a dict.
_ALIASES = {
    "params": "param",
    "macros": "D",
    "include_dirs": "I",
    "warnings": "W",
    "tabs": "tab",
    "channels": "channel",
    "samplers": "sampler",
    "constants": "constant",
    "codec_options": "codec-option",
    "stage": "fshader-stage",
    "version": "std",
    "environment": "target-env",
}


@dataclass(frozen=True)
class Progress:
    frames: int
    files: int  # results that are done
    files_in_all: int
    fraction: float  # of the whole job; 0 if its length is unknown


def _text(value: object, separator: bytes = b",") -> bytes:
    if isinstance(value, str | bytes | os.PathLike):
        return os.fsencode(value)
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return separator.join(b"" if item is None else _text(item) for item in value)
    return str(int(value) if isinstance(value, bool | np.bool_) else value).encode()


def _spelled(name: str, value: object) -> Iterator[_Option]:
    """An option as often as the command line would have it."""
    if isinstance(value, Mapping):
        for key, item in value.items():
            yield name, _text(key) + b"=" + _text(macro_text(item) if name == "D" else item)
    elif name in ("size", "groups") and value is not None:
        yield name, _text(value, b"x")
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _spelled(name, item)
    elif name == "then" and value is not None:
        yield from [("then", b""), ("effect", _text(value))]
    elif value is not None and value is not False:
        yield name, b"" if value is True else _text(value)


def _from_keywords(keywords: Mapping[str, object]) -> list[_Option]:
    options: list[_Option] = []
    for keyword, value in keywords.items():
        name = _ALIASES.get(keyword, keyword.replace("_", "-"))
        is_option = name in _OPTIONS and (len(name) > 1 or keyword in _ALIASES)
        options += _spelled(name, value) if is_option else _spelled("param", {keyword: value})
    return options


def _from_recipe(recipe: _Recipe, rename: Callable[[bytes], bytes]) -> list[_Option]:
    settings = recipe.settings
    return [("effect", rename(path)) for path in recipe.paths] + _from_keywords(
        {
            "tabs": {name: rename(path) for name, path in settings["tabs"].items()},
            "dialect": DIALECTS[settings["dialect"]],
            "stage": STAGES[settings["stage"]],
            "environment": ENVIRONMENTS[settings["environment"]],
        }
        | {key: settings[key] or None for key in ("channels", "macros", "include_dirs")}
        | {key: settings[key] or None for key in ("version", "warnings", "media")}
    )


def _from_effect(effect: Effect, given: list[_Option]) -> tuple[list[_Option], _Files]:
    """As in a call, a parameter goes to every link that has it, and a size to the first."""
    shared = ("version", "environment", "media")
    if len({tuple(link.recipe.settings[key] for key in shared) for link in effect._links}) > 1:
        raise ValueError(f"the effects of one job must agree on {', '.join(shared)}")
    if any(name == "then" for name, _ in given):
        raise TypeError("chain an Effect with its then()")
    options = [*_spelled("device", effect._running.device)]
    files: _Files = ({}, {})
    known = {name.encode() for name in effect.parameters}
    for number, link in enumerate(effect._links):

        def rename(path: bytes, mark: bytes = b"'" * number) -> bytes:  # texts share their names
            return path + mark if path.startswith(b"<") else path

        own = {parameter[0] for parameter in link.graph.describe()[1]}
        options += [("then", b"")] if number else []
        options += _from_recipe(link.recipe, rename)
        for name, value in given:
            parameter = value.partition(b"=")[0]
            if parameter in own if name == "param" and parameter in known else number == 0:
                options.append((name, value))
        files[0].update({rename(path): text for path, text in link.recipe.files.items()})
        files[1].update(link.recipe.places)
    return options, files


def render(
    effect: Effect | Path | Sequence[Path],
    inputs: Path | Sequence[Path] | None,
    output: Path,
    /,
    *,
    on_progress: Callable[[Progress], object] | None = None,
    **keywords: object,
) -> int:
    """Runs an effect on pictures, clips or folders, and returns the number of frames.

    The keywords are glslcl-run's options, as in `scale=2`, `start="12:30"`, `no_sound=True` and
    `codec_options={"crf": 18}`. Any other sets the parameter of its name, as `params` does.

    `on_progress` is called on this thread, a few times a second. An exception from it stops the
    job, as Ctrl-C does. Warnings go to Python's `warnings`.
    """
    then = keywords.pop("then", None)  # the other options belong to the first effect
    options = _from_keywords({"input": inputs, "output": output} | keywords | {"then": then})
    if isinstance(effect, Effect):
        job = _core.Render(*_from_effect(effect, options))
    else:
        job = _core.Render([*_spelled("effect", effect), *options], None)

    outcome: Future[int] = Future()
    has_ended = threading.Event()
    failures: list[Diagnostic] = []  # of single files among many

    def work() -> None:
        try:
            outcome.set_result(job.run())
        except BaseException as error:
            outcome.set_exception(error)
        has_ended.set()

    threading.Thread(target=work, name="glslcl", daemon=True).start()
    try:
        is_last = False
        while not is_last:
            is_last = has_ended.wait(0.1)
            progress, raw = job.take_news()
            for said in diagnostics_from_core(raw):
                if said.severity == "error":
                    failures.append(said)
                elif said.severity == "warning":
                    warnings.warn(said.rendered or said.message, stacklevel=2)
            if on_progress:
                on_progress(Progress(*progress))
    finally:
        job.stop()
        has_ended.wait()
    if isinstance(error := outcome.exception(), Error) and failures:
        lines = [*(failure.rendered or failure.message for failure in failures), str(error)]
        raise Error("\n".join(lines), error.kind, failures + error.diagnostics)
    return outcome.result()
