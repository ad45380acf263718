"""Diagnostics, and the exception that carries them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

_SEVERITIES = ("note", "warning", "error")
_KINDS = ("usage", "compile", "link", "no device", "unsupported", "out of memory", "driver")

_Raw = tuple[int, bytes, int, int, bytes, bytes]


def text_of(raw: bytes) -> str:
    """Messages quote the user's source, which need not be UTF-8."""
    return raw.decode(errors="replace")


@dataclass(frozen=True)
class Diagnostic:
    """A message of the compiler. A note belongs to the warning or error before it."""

    severity: str  # "note", "warning" or "error"
    file: str
    line: int  # from 1; 0 if it is about the whole file
    column: int
    message: str
    rendered: str  # with the location, the source line and a caret

    def __str__(self) -> str:
        return self.rendered


class Error(Exception):
    """A shader or an effect is invalid, or it could not run."""

    def __init__(
        self, message: str, kind: str = "usage", diagnostics: Sequence[Diagnostic] = ()
    ) -> None:
        super().__init__(message)
        self.kind = kind
        self.diagnostics = list(diagnostics)


def diagnostics_from_core(raw: Iterable[_Raw]) -> list[Diagnostic]:
    return [
        Diagnostic(_SEVERITIES[severity], text_of(file), line, column, text_of(text), text_of(full))
        for severity, file, line, column, text, full in raw
    ]


def error_from_core(kind: int, message: bytes, raw: Iterable[_Raw]) -> Error:
    return Error(text_of(message).rstrip(), _KINDS[kind], diagnostics_from_core(raw))
