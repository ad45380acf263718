#!/usr/bin/env python3
"""SPIR-V from glslc as input: to glslcl, and through glslcl-test to a device."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

SCALE = """
[[vk::binding(2, 1)]] RWStructuredBuffer<float> input;
[[vk::binding(4)]] RWStructuredBuffer<float> copy;
[[vk::binding(0)]] cbuffer Settings { float sample; };
[[vk::constant_id(7)]] const int bias = 0;
[numthreads(2, 1, 1)]
void CSMain(uint3 id : SV_DispatchThreadID) {
  copy[id.x] = input[id.x] = input[id.x] * sample + bias;
}
"""

SHIFTS = """#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
layout(binding = 3) buffer Data { int count; uint narrow, pair, wide; };
void main() {
  narrow = uint(uint8_t(narrow) >> count);
  pair = uint((u16vec2(1, pair) << ivec2(count)).y);
  wide = uint((uint64_t(wide) << 32 + count) >> 32);
}
"""


class Spirv(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        (self.folder / "scale.hlsl").write_text(SCALE)
        (self.folder / "shifts.comp").write_text(SHIFTS)
        self.shell("glslc -fshader-stage=comp -fentry-point=CSMain scale.hlsl -o scale.spv")

    def shell(self, line: str, status: int = 0) -> str:
        path = os.environ["TOOLS"] + os.pathsep + os.environ["PATH"]
        done = subprocess.run(
            line,
            shell=True,
            cwd=self.folder,
            env=os.environ | {"PATH": path},
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout + done.stderr

    def run_on_device(self, module: str, commands: str) -> None:
        test = f"[compute shader file]\n{module}\n{commands}"
        (self.folder / "a.shader_test").write_text(test)
        self.shell("glslcl-test a.shader_test")

    def reflect(self, arguments: str) -> dict[str, Any]:
        return dict(json.loads(self.shell(f"glslcl {arguments} --reflect -"))["kernels"][0])

    def test_names_bindings_and_the_entry_point_carry_over(self) -> None:
        kernel = self.reflect("scale.spv")
        self.assertEqual(kernel["name"], "CSMain")
        found = {each["name"]: (each["set"], each["binding"]) for each in kernel["resources"]}
        self.assertEqual(found, {"input": (1, 2), "copy": (0, 4), "Settings": (0, 0)})

    def test_hlsl_runs_with_its_own_names_and_constants(self) -> None:
        self.run_on_device(
            "scale.spv",
            "[compute shader specializations]\nint 7 10\n[test]\nssbo 2 8\nssbo 4 8\n"
            "ssbo 2 subdata float 0 1 2\nuniform float sample 3\ncompute 1 1 1\n"
            "probe ssbo float 2 0 == 13 16\n",
        )

    def test_a_stripped_module_is_named_by_its_bindings_and_shifts_by_any_width(self) -> None:
        self.shell("glslc -O shifts.comp -o shifts.spv")
        self.assertEqual(self.reflect("shifts.spv")["resources"][0]["name"], "binding3")
        self.run_on_device(
            "shifts.spv",
            "[test]\nssbo 3 16\nssbo 3 subdata uint 0 4 0x1f0 0x1234 3\ncompute 1 1 1\n"
            "probe ssbo uint 3 4 == 0xf 0x2340 48\n",
        )

    def test_a_module_for_opengl_keeps_its_loose_uniforms(self) -> None:
        shader = Path(__file__).parents[2] / "shaders/gaussian.comp"
        flags = "--target-env=opengl -fauto-map-locations -fauto-bind-uniforms"
        self.shell(f"glslc {flags} '{shader}' -o a.spv")
        self.assertEqual([u["name"] for u in self.reflect("a.spv")["uniforms"]], ["sigma", "axes"])

    def test_either_byte_order_and_any_name_will_do(self) -> None:
        data = (self.folder / "scale.spv").read_bytes()
        swapped = b"".join(data[i : i + 4][::-1] for i in range(0, len(data), 4))
        (self.folder / "swapped.bin").write_bytes(swapped)
        self.assertEqual(self.shell("glslcl swapped.bin -o-"), self.shell("glslcl scale.spv -o-"))

    def test_a_damaged_module_or_a_wrong_stage_is_named(self) -> None:
        self.assertIn("cut short", self.shell("head -c 400 scale.spv >a.spv; glslcl a.spv", 1))
        self.assertIn("not SPIR-V", self.shell("cp shifts.comp b.spv; glslcl b.spv", 1))
        self.assertIn("no entry point", self.shell("glslcl -fshader-stage=frag scale.spv", 1))


if __name__ == "__main__":
    unittest.main()
