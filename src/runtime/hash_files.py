#!/usr/bin/env python3
"""Prints C source that defines a hash of the files given as arguments."""

import hashlib
import sys
from pathlib import Path

digest = hashlib.sha256()
for name in sys.argv[1:]:
    digest.update(Path(name).read_bytes())
print(f'const char glslclCompilerHash[] = "{digest.hexdigest()}";')
