"""The commands that pip installs.

They are outside the package, whose import starts NumPy's threads, which would take signals.
"""

import ctypes
import os
import sys
from importlib.machinery import EXTENSION_SUFFIXES


def _command(tool: bytes) -> int:
    library = ctypes.CDLL(
        os.path.join(os.path.dirname(__file__), "glslcl", "_core" + EXTENSION_SUFFIXES[0])
    )
    words = [os.fsencode(word) for word in sys.argv]
    return int(
        library.glslcl_command(tool, len(words), (ctypes.c_char_p * (len(words) + 1))(*words))
    )


def glslcl() -> int:
    return _command(b"compile")


def glslcl_run() -> int:
    return _command(b"run")


def glslcl_test() -> int:
    return _command(b"test")
