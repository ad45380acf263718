"""Pictures of every kind as NumPy arrays, and results as the kind that came in."""

import io
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core

FORMATS: dict[np.dtype[Any], str] = {
    np.dtype(np.uint8): "rgba8",
    np.dtype(np.uint16): "rgba16",
    np.dtype(np.float16): "rgba16f",
    np.dtype(np.float32): "rgba32f",
}

_CHANNELS = (1, 3, 4)


def png_of(array: NDArray[Any]) -> bytes | None:
    """The array as a notebook shows it, or None if it is no picture or Pillow is missing."""
    try:
        import PIL.Image

        pixels = checked_array(array)
    except (ImportError, TypeError, ValueError):
        return None
    if pixels.ndim == 4:
        return None
    if pixels.dtype.kind == "f":
        pixels = np.rint(np.nan_to_num(pixels).clip(0, 1) * 255)
    elif pixels.dtype == np.uint16:
        pixels = np.rint(pixels / 257)
    if pixels.shape[2:] == (1,):
        pixels = pixels[..., 0]
    file = io.BytesIO()
    PIL.Image.fromarray(pixels.astype(np.uint8)).save(file, "PNG", compress_level=1)
    return file.getvalue()


class Picture(np.ndarray[Any, np.dtype[Any]]):
    """An array that a notebook shows as a picture. What is computed from it is a plain array."""

    def _repr_png_(self) -> bytes | None:
        return png_of(self)

    def __array_wrap__(self, array: Any, *_: object) -> Any:  # noqa: ANN401
        return np.asarray(array)[()]


def as_picture(array: NDArray[Any]) -> NDArray[Any]:
    return array.view(Picture)


def checked_array(array: NDArray[Any]) -> NDArray[Any]:
    array = np.asarray(array)
    if not array.dtype.isnative:
        array = array.astype(array.dtype.newbyteorder("="))
    if array.dtype not in FORMATS:
        raise TypeError(
            f"an image must be uint8, uint16, float16 or float32, not {array.dtype}; "
            "convert it with astype()"
        )
    has_channels = array.ndim in (3, 4) and array.shape[-1] in _CHANNELS
    if array.size == 0 or not (array.ndim == 2 or has_channels):
        raise ValueError(f"an image must be HxW, HxWx3 or HxWx4, not {array.shape}")
    return array


@dataclass(frozen=True)
class Taken:
    array: NDArray[Any]
    give_back: Callable[[NDArray[Any]], Any] = lambda result: result


def _from_file(path: str | os.PathLike[str]) -> Taken:
    with open(path, "rb") as file:
        texel_format, width, height, texels = _core.read_picture(file.read(), os.fsencode(path))
    dtype = {name: dtype for dtype, name in FORMATS.items()}[texel_format]
    array = np.frombuffer(texels, dtype).reshape(height, width, 4)
    opaque = 1 if dtype.kind == "f" else np.iinfo(dtype).max
    return Taken(array[..., :3] if (array[..., 3] == opaque).all() else array, as_picture)


def _from_pillow(image: Any) -> Taken:  # noqa: ANN401
    import PIL.Image

    if image.mode.startswith("I") or image.mode == "F":
        array = np.asarray(image)
        if image.mode == "I":  # as Pillow opens a 16-bit PNG
            if not 0 <= array.min() <= array.max() <= 65535:
                raise ValueError("a Pillow image of mode I must have values from 0 to 65535")
            array = array.astype(np.uint16)
    else:
        has_alpha = image.mode in ("RGBA", "RGBa", "LA", "La", "PA") or "transparency" in image.info
        if image.mode == "P":
            has_alpha |= image.palette is not None and image.palette.mode == "RGBA"
        mode = "RGBA" if has_alpha else "L" if image.mode in ("1", "L") else "RGB"
        straight = image.convert("LA") if image.mode == "La" else image
        array = np.asarray(straight if straight.mode == mode else straight.convert(mode))
    is_grey = PIL.Image.getmodebase(image.mode) == "L"
    kept = ["dpi", "exif"] + ([] if image.mode in ("CMYK", "LAB") else ["icc_profile"])

    def give_back(result: NDArray[Any]) -> object:
        made = PIL.Image.fromarray(result[..., ::3] if is_grey and result.ndim == 3 else result)
        made.info.update({key: image.info[key] for key in kept if key in image.info})
        return made

    return Taken(array, give_back)


def _from_torch(tensor: Any) -> Taken:  # noqa: ANN401
    torch = sys.modules["torch"]
    plain = tensor.detach().cpu()
    array = (plain.float() if tensor.dtype == torch.bfloat16 else plain).numpy()
    is_planar = array.ndim > 2 and array.shape[-1] not in _CHANNELS and array.shape[-3] in _CHANNELS

    def give_back(result: NDArray[Any]) -> object:
        made = torch.from_numpy(np.moveaxis(result, -1, -3) if is_planar else result)
        return made.to(tensor.device, tensor.dtype).contiguous()

    return Taken(np.moveaxis(array, -3, -1) if is_planar else array, give_back)


def take(pixels: Any) -> Taken:  # noqa: ANN401
    """No library is imported for this: an object of one shows that it is loaded already."""

    def is_a(module: str, name: str) -> bool:
        return isinstance(pixels, getattr(sys.modules.get(module), name, ()))

    if isinstance(pixels, np.ndarray):
        return Taken(pixels, as_picture) if isinstance(pixels, Picture) else Taken(pixels)
    if isinstance(pixels, str | os.PathLike):
        return _from_file(pixels)
    if is_a("PIL.Image", "Image"):
        return _from_pillow(pixels)
    if is_a("torch", "Tensor"):
        return _from_torch(pixels)
    has_only_dlpack = hasattr(pixels, "__dlpack__") and not hasattr(pixels, "__array__")
    array = np.from_dlpack(pixels) if has_only_dlpack else np.asarray(pixels)
    library = (
        pixels.__array_namespace__()
        if hasattr(pixels, "__array_namespace__")
        else sys.modules.get(type(pixels).__module__.partition(".")[0])
    )
    if maker := getattr(library, "from_dlpack", None):
        return Taken(array, maker)
    if hasattr(pixels, "__array_wrap__"):  # its labels suit only its own shape
        wrap = pixels.__array_wrap__
        return Taken(array, lambda result: wrap(result) if result.shape == array.shape else result)
    return Taken(array)
