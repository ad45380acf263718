"""The extension module, python/module.cpp. Enumerators cross as their numbers in C++."""

from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import NDArray

# Severity, file, line, column, message, and all of those rendered.
_Diagnostic = tuple[int, bytes, int, int, bytes, bytes]
# Name, label, default, minimum and maximum.
_Parameter = tuple[bytes, bytes, list[float], list[float], list[float]]

version: str

def compile(
    sources: list[tuple[bytes, str | bytes, int]], settings: Mapping[str, object]
) -> tuple[bytes, str, list[_Diagnostic]]: ...
def load(
    paths: Sequence[bytes],
    settings: Mapping[str, object],
    files: dict[bytes, bytes],
    headers: dict[bytes, bytes],
    reads_disk: bool,
) -> tuple[Graph, list[_Diagnostic], dict[bytes, bytes], dict[bytes, bytes]]: ...
def devices() -> list[tuple[int, str, int, str, int]]: ...
def read_cube(text: bytes) -> tuple[int, bytes]: ...

class Graph:
    def describe(self) -> tuple[list[bytes], list[_Parameter], bool]: ...
    def then(self, second: Graph) -> Graph: ...

class Image:
    def size(self) -> tuple[int, int, int]: ...
    def upload(self, array: NDArray[Any], format: str) -> None: ...
    def download(self, array: NDArray[Any], format: str) -> None: ...

class Executor:
    def set_parameter(self, name: str, value: Sequence[float]) -> None: ...
    def restart(self) -> None: ...
    def take_findings(self) -> tuple[bytes, list[_Diagnostic]]: ...
    def run(
        self,
        inputs: Sequence[Image],
        format: str,
        size: tuple[int, int],
        scale: float,
        clock: tuple[int, float, float],
        is_kept: bool,
    ) -> Image: ...

class Context:
    def __init__(self, device: str) -> None: ...
    def index(self) -> int: ...
    def create_image(self, format: str, width: int, height: int, slices: int) -> Image: ...
    def create_executor(
        self, graph: Graph, checks: bool, print_only: tuple[int, int, int] | None
    ) -> Executor: ...
