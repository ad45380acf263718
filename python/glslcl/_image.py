"""Devices, and images that stay on them."""

import pathlib
import threading
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._arrays import FORMATS, checked_array, png_of, take
from ._compiler import Path
from ._errors import Error
from ._waiting import interruptible

_contexts: dict[str | int, _core.Context] = {}  # by name, and by index
_contexts_lock = threading.Lock()


@dataclass(frozen=True)
class Device:
    index: int
    name: str
    kind: str  # "gpu", "cpu" or "other"
    platform: str
    memory: int  # in bytes


def devices() -> list[Device]:
    """Lists the OpenCL devices. Raises Error if there is none."""
    return [
        Device(index, name, ("gpu", "cpu", "other")[kind], platform, memory)
        for index, name, kind, platform, memory in _core.devices()
    ]


def context_for(device: str | int | None) -> _core.Context:
    """A device has one context, however it is named, so that effects can share images."""
    _core.require_device()  # before the lock, which a fork may have left held
    with _contexts_lock:
        name = "" if device is None else str(device)
        if name not in _contexts:
            context = _core.Context(name)
            _contexts[name] = _contexts.setdefault(context.index(), context)
        return _contexts[name]


def _with_four_axes(array: NDArray[Any]) -> NDArray[Any]:
    return array[None, :, :, None] if array.ndim == 2 else array[None] if array.ndim == 3 else array


class Image:
    """An array on the device. An effect that is given one returns one, with no transfer."""

    shape: tuple[int, ...]
    dtype: np.dtype[Any]

    def __init__(self, pixels: object, device: str | int | None = None) -> None:
        array = checked_array(take(pixels).array)
        self._allocate(context_for(device), array)
        self.upload(array)

    def _allocate(self, context: _core.Context, like: NDArray[Any]) -> None:
        slices, height, width, _ = _with_four_axes(like).shape
        self._context, self.shape, self.dtype = context, like.shape, like.dtype
        self._image = context.create_image(
            FORMATS[like.dtype], width, height, slices if like.ndim == 4 else 0
        )

    @classmethod
    def _empty_like(cls, context: _core.Context, like: NDArray[Any]) -> "Image":
        image = cls.__new__(cls)
        image._allocate(context, like)
        return image

    @classmethod
    def _result(cls, context: _core.Context, made: _core.Image, like: "Image | None") -> "Image":
        """Wraps what an effect made, which has the channels and the type of its first input."""
        image = cls.__new__(cls)
        image._context, image._image = context, made
        image.dtype = like.dtype if like else np.dtype(np.uint8)
        width, height, slices = made.size()
        channels = like.shape[2:][-1:] if like else (4,)
        image.shape = (height, width, *channels)
        if slices > 1:
            image.shape = (slices, height, width, *(channels or (1,)))
        return image

    def upload(self, pixels: object) -> None:
        """Replaces the contents with an array of the same shape and type."""
        array = checked_array(take(pixels).array)
        self._expect(array)
        interruptible(lambda: self._image.upload(_with_four_axes(array), FORMATS[self.dtype]))

    def numpy(self, out: NDArray[Any] | None = None) -> NDArray[Any]:
        """Waits for the contents, and copies them into a new array or into `out`."""
        array = np.empty(self.shape, self.dtype) if out is None else out
        self._expect(array)
        interruptible(lambda: self._image.download(_with_four_axes(array), FORMATS[self.dtype]))
        return array

    def _expect(self, array: NDArray[Any]) -> None:
        if (array.shape, array.dtype) != (self.shape, self.dtype):
            raise ValueError(
                f"expected {self.dtype} {self.shape}, but got {array.dtype} {array.shape}"
            )

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("an image on the device becomes an array only by a copy")
        return np.asarray(self.numpy(), dtype)

    def _repr_png_(self) -> bytes | None:
        return png_of(self.numpy())

    def __reduce__(self) -> tuple[type["Image"], tuple[NDArray[Any]]]:
        return Image, (self.numpy(),)

    def __repr__(self) -> str:
        return f"<glslcl.Image {self.dtype} {self.shape}>"


def read_cube(path: Path) -> NDArray[np.float32]:
    """Reads a .cube colour table, indexed [blue, green, red], to give to a sampler3D."""
    try:
        size, texels = _core.read_cube(pathlib.Path(path).read_bytes())
    except RuntimeError as error:
        raise Error(f"'{path}': {error}") from None
    return np.frombuffer(texels, np.float32).reshape(size, size, size, 4).copy()
