#!/usr/bin/env python3
"""Prints C source that defines a hash of the files given as arguments."""

import hashlib
import subprocess
import sys
from pathlib import Path

digest = hashlib.sha256()
for name in sys.argv[1:]:
    is_archive = name.endswith(".a")  # which may hold only the names of its members
    digest.update(
        subprocess.check_output(["ar", "p", name]) if is_archive else Path(name).read_bytes()
    )
print(f'const char glslclCompilerHash[] = "{digest.hexdigest()}";')
