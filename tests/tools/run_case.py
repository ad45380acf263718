"""Runs shell commands in a folder of their own, with glslcl-run as $RUN."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

SHADERS = Path(__file__).resolve().parents[2] / "shaders"
FFMPEG = "ffmpeg -v error -y"

# Most tests share this shader, and so its kernels. By default it changes nothing.
SHIFT = """#version 430
layout(local_size_x = 8, local_size_y = 8) in;
uniform sampler2D src;
writeonly uniform image2D dst;
uniform float codes = 0.0;
void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  vec4 texel = texelFetch(src, p * textureSize(src, 0) / imageSize(dst), 0);
  imageStore(dst, p, texel + vec4(vec3(codes / 255.0), 0.0));
}"""


class RunCase(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        (self.folder / "shift.comp").write_text(SHIFT)

    def attempt(self, script: str) -> subprocess.CompletedProcess[bytes]:
        return subprocess.run(
            ["bash", "-o", "pipefail", "-c", script],
            cwd=self.folder,
            env=os.environ | {"SHADERS": str(SHADERS)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )

    def succeed(self, script: str) -> bytes:
        result = self.attempt(script)
        self.assertEqual(result.returncode, 0, f"{script}\n{result.stderr.decode()}")
        return result.stdout

    def refuse(self, script: str, *phrases: str) -> None:
        result = self.attempt(script)
        self.assertEqual(result.returncode, 1, f"{script}\n{result.stderr.decode()}")
        for phrase in phrases:
            self.assertIn(phrase, result.stderr.decode())

    def warn(self, script: str, phrase: str) -> None:
        result = self.attempt(script)
        self.assertEqual(result.returncode, 0, f"{script}\n{result.stderr.decode()}")
        self.assertIn(phrase, result.stderr.decode())

    def entries(self, name: str, entries: str) -> Any:  # noqa: ANN401
        return json.loads(self.succeed(f"ffprobe -v error -show_entries {entries} -of json {name}"))

    def raw(self, name: str, options: str = "-vsync passthrough -f rawvideo") -> NDArray[np.uint8]:
        return np.frombuffer(self.succeed(f"{FFMPEG} -i {name} {options} -"), np.uint8)

    def names(self, pattern: str) -> list[str]:
        return sorted(path.name for path in self.folder.glob(pattern))
