"""Compiles GLSL to OpenCL C, and runs shaders and effects on arrays and on files.

effect = glslcl.Effect("gaussian.comp")
blurred = effect(frame, sigma=3.0)
glslcl.render(effect, "in.mkv", "out.mkv", sigma=3.0)
"""

# NumPy loads before the extension module, so that a conda environment's own C++ library wins.
from ._arrays import Picture
from ._compiler import Compiled, compile
from ._core import version as _version
from ._effect import Effect, Parameter
from ._errors import Diagnostic, Error
from ._image import Device, Image, devices, read_cube
from ._render import Progress, render

__version__ = _version
__all__ = [
    "Compiled",
    "Device",
    "Diagnostic",
    "Effect",
    "Error",
    "Image",
    "Parameter",
    "Picture",
    "Progress",
    "compile",
    "devices",
    "read_cube",
    "render",
]
