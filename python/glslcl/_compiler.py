"""GLSL in, OpenCL C out. None of this needs a device."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from . import _core
from ._errors import Diagnostic, diagnostics_from_core, text_of

Path = str | os.PathLike[str]

# In the order of the C++ enumerators.
STAGES = (None, "vertex", "fragment", "compute", "tesscontrol", "tesseval", "geometry")
ENVIRONMENTS = ("opengl", "vulkan")


def choose(what: str, value: str | None, choices: Sequence[str | None]) -> int:
    if value not in choices:
        known = ", ".join(repr(choice) for choice in choices if choice)
        raise ValueError(f"{what} must be one of {known}, not {value!r}")
    return choices.index(value)


def macro_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def common_settings(
    macros: Mapping[str, object] | None,
    include_dirs: Sequence[Path],
    version: str | int | None,
    environment: str,
    warnings: Sequence[str],
) -> dict[str, object]:
    """The options that compiling and loading an effect share."""
    if isinstance(include_dirs, str) or isinstance(warnings, str):
        raise TypeError("include_dirs and warnings are lists")
    return {
        "macros": {name: macro_text(value) for name, value in (macros or {}).items()},
        "include_dirs": [os.fsencode(folder) for folder in include_dirs],
        "version": str(version or ""),
        "environment": choose("environment", environment, ENVIRONMENTS),
        "warnings": list(warnings),
    }


@dataclass(frozen=True)
class Compiled:
    output: str
    reflection: dict[str, Any]  # the kernel's arguments; empty unless the output is OpenCL C
    diagnostics: list[Diagnostic]  # warnings


def compile(
    source: str | bytes | Mapping[str, str | bytes],
    stage: str | None = None,
    *,
    name: Path = "<source>",
    macros: Mapping[str, object] | None = None,
    include_dirs: Sequence[Path] = (),
    version: str | int | None = None,
    environment: str = "opengl",
    warnings: Sequence[str] = (),
    optimize: bool = False,
    target: str = "portable",
    output: str = "opencl",
    kernel_name: str = "glslcl_main",
) -> Compiled:
    """Compiles a shader's text, or links several that are given by stage.

    Without a stage, `#pragma shader_stage` or the extension of `name` tells it. #include reads only
    what is in `include_dirs`. Raises Error if the shader is invalid.
    """
    texts = source.items() if isinstance(source, Mapping) else [(stage, source)]
    sources = [(os.fsencode(name), text, choose("stage", own, STAGES)) for own, text in texts]
    settings = common_settings(macros, include_dirs, version, environment, warnings) | {
        "optimize": bool(optimize),
        "target": choose("target", target, ("portable", "gpu", "cpu")),
        "output": choose("output", output, ("opencl", "ir", "preprocessed", "diagnostics")),
        "kernel_name": kernel_name,
    }
    code, reflection, raw = _core.compile(sources, settings)
    return Compiled(text_of(code), json.loads(reflection or "{}"), diagnostics_from_core(raw))
