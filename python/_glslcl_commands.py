"""The commands that pip installs.

This is outside the package, because importing that starts NumPy's threads, which would take signals.
"""

import ctypes
import os
import sys
from importlib.machinery import EXTENSION_SUFFIXES


def _command(name: str) -> int:
    library = ctypes.CDLL(os.path.join(os.path.dirname(__file__), "glslcl", "_core" + EXTENSION_SUFFIXES[0]))
    words = [os.fsencode(word) for word in [name, *sys.argv[1:]]]
    return int(library.glslcl_command(len(words), (ctypes.c_char_p * (len(words) + 1))(*words)))


def glslcl() -> int:
    return _command("glslcl")


def glslcl_run() -> int:
    return _command("glslcl-run")


def glslcl_test() -> int:
    return _command("glslcl-test")
