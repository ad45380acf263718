"""The Python package, as its users call it."""

import contextlib
import io
import pickle
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path

import glslcl
import numpy as np
import PIL.Image
from numpy.testing import assert_allclose, assert_array_equal

ROOT = Path(__file__).resolve().parents[2]

# Most tests share this shader and this size, and so one kernel for each type of sample.
INVERT = """#version 430
layout(local_size_x = 8, local_size_y = 8) in;
uniform sampler2D src;
writeonly uniform image2D dst;
uniform float white = 1.0;
void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  vec4 texel = texelFetch(src, p * textureSize(src, 0) / imageSize(dst), 0);
  imageStore(dst, p, vec4(white - texel.rgb, texel.a));
}"""
PIXELS = np.random.default_rng(1).integers(0, 256, (6, 9, 4), np.uint8)
RGB = PIXELS[..., :3].copy()


class Compiler(unittest.TestCase):
    def test_output_and_reflection(self) -> None:
        result = glslcl.compile(INVERT, stage="compute", kernel_name="invert")
        self.assertIn("void invert(", result.output)
        self.assertIn("white", str(result.reflection))

    def test_an_error_carries_its_diagnostics_through_pickle(self) -> None:
        with self.assertRaises(glslcl.Error) as caught:
            glslcl.compile(b"#version 430\nvoid main() { oops; } // \xe9", name="a.frag")
        error = pickle.loads(pickle.dumps(caught.exception))
        first = error.diagnostics[0]
        self.assertEqual((error.kind, first.file, first.line), ("compile", "a.frag", 2))
        self.assertIn("oops", str(error))

    def test_other_threads_run_meanwhile(self) -> None:
        # With no switch forced on it, the worker lets this thread go on only inside the compiler.
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(100)
        done = threading.Event()

        def work() -> None:
            for _ in range(1000):
                if not done.is_set():
                    glslcl.compile(INVERT, stage="compute")

        worker = threading.Thread(target=work)
        worker.start()
        self.assertTrue(worker.is_alive())
        done.set()
        worker.join()


class Debugging(unittest.TestCase):
    def test_a_check_raises_with_the_place(self) -> None:
        effect = glslcl.Effect(source=INVERT.replace("dst, p,", "dst, p + 1,"), check=True)
        with self.assertRaises(glslcl.Error) as caught:
            effect(PIXELS)
        self.assertEqual(caught.exception.kind, "check")
        self.assertIn(9, [report.line for report in caught.exception.diagnostics])

    def test_one_pixel_prints(self) -> None:
        source = INVERT.replace("430", "430\n#extension GL_EXT_debug_printf : enable")
        source = source.replace("imageStore", 'debugPrintfEXT("x is %d", p.x); imageStore')
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            glslcl.Effect(source=source, printf_at=(3, 2))(PIXELS)
        self.assertRegex(printed.getvalue(), r"\A[^\n]*\(3, 2, 0\): x is 3\n\Z")


class Effects(unittest.TestCase):
    invert = glslcl.Effect(source=INVERT)

    def test_the_same_kind_comes_out(self) -> None:
        for dtype, white in (np.uint8, 255), (np.uint16, 65535), (np.float16, 1), (np.float32, 1):
            rgba = (PIXELS / 255 * white).astype(dtype)
            expected = np.dstack([white - rgba[..., :3], rgba[..., 3]])
            kinds: list[int | slice] = [0, slice(1), slice(3), slice(4)]
            for channels in kinds:
                result = self.invert(rgba[..., channels].copy())
                self.assertEqual(result.dtype, dtype)
                assert_allclose(result, expected[..., channels], atol=1e-3)

    def test_any_stride(self) -> None:
        wide = np.repeat(PIXELS, 2, axis=1)
        row = np.broadcast_to(RGB[0], RGB.shape)
        for view in RGB[::-1, ::-1, ::-1], wide[:, ::2, 1:], np.asfortranarray(RGB), row:
            assert_array_equal(self.invert(view), 255 - view)
        self.invert(RGB, out=wide[::-1, ::2, :3])
        assert_array_equal(wide[::-1, ::2, :3], 255 - RGB)
        assert_array_equal(wide[:, 1::2], PIXELS)

    def test_keywords_last_for_one_call(self) -> None:
        self.assertEqual(self.invert.parameters["white"].default, (1,))
        assert_array_equal(self.invert(RGB, white=0), 0 * RGB)
        assert_array_equal(self.invert(RGB, scale=2)[::2, ::2], 255 - RGB)
        assert_array_equal(self.invert(RGB), 255 - RGB)

    def test_images_stay_on_the_device_and_keep_their_contents(self) -> None:
        once = self.invert(glslcl.Image(RGB))
        twice = self.invert(once)
        self.assertIsInstance(twice, glslcl.Image)
        self.invert(0 * RGB)
        assert_array_equal(once, 255 - RGB)
        assert_array_equal(twice.numpy(), RGB)

    def test_mistakes(self) -> None:
        self.assertRaisesRegex(glslcl.Error, "'black'.*white", self.invert, RGB, black=1)
        self.assertRaisesRegex(glslcl.Error, "src", self.invert)
        self.assertRaisesRegex(TypeError, "float64", self.invert, RGB / 255)
        self.assertRaisesRegex(ValueError, r"\(6, 9, 2\)", self.invert, RGB[..., :2])
        self.assertRaisesRegex(glslcl.Error, "absent.comp", glslcl.Effect, "absent.comp")
        assert_array_equal(self.invert(RGB), 255 - RGB)

    def test_a_pickle_needs_none_of_the_files(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            version, body = INVERT.split("\n", 1)
            Path(folder, "body.glsl").write_text(body)
            Path(folder, "é.comp").write_text(version + '\n#include "body.glsl"\n')
            pickled = pickle.dumps(glslcl.Effect(Path(folder, "é.comp")).then(self.invert))
        assert_array_equal(pickle.loads(pickled)(RGB), RGB)

    def test_a_colour_table(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            # Each corner becomes (blue, red, the product of all three).
            rows = [f"{i >> 2} {i & 1} {int(i == 7)}" for i in range(8)]
            Path(folder, "a.cube").write_text("\n".join(["LUT_3D_SIZE 2", *rows]))
            table = glslcl.read_cube(Path(folder, "a.cube"))
        graded = glslcl.Effect(ROOT / "shaders/lut.comp")(RGB, table)
        assert_array_equal(graded, np.dstack([RGB[..., 2], RGB[..., 0], RGB.min(axis=2)]))

    def test_the_example_maps_a_folder_on_a_local_cluster(self) -> None:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "invert.comp").write_text(INVERT)
            (folder / "bad.png").write_text("no picture")
            for number in range(4):
                PIL.Image.fromarray(RGB + number).save(folder / f"{number}.png")
            command = [
                sys.executable,
                str(ROOT / "examples/map_folder.py"),
                "invert.comp",
                ".",
                "out",
            ]
            run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
            self.assertEqual(run.returncode, 1, run.stderr)
            self.assertIn("bad.png", run.stderr)
            for number in range(4):
                with PIL.Image.open(folder / f"out/{number}.png") as result:
                    assert_array_equal(np.asarray(result), 255 - (RGB + number))


if __name__ == "__main__":
    unittest.main()
