#!/usr/bin/python3
"""Runs glslcl's kernels in other hosts: stock FFmpeg, PyOpenCL and C. GLSLCL names the compiler."""

import pathlib
import subprocess
import tempfile
import unittest

import numpy as np
import pyopencl as cl

HERE = pathlib.Path(__file__).resolve().parent
TINT = HERE.parent.parent / "examples/tint.comp"
WIDTH, HEIGHT, FRAMES = 46, 30, 5
RAW = f"-f rawvideo -pix_fmt rgba -s {WIDTH}x{HEIGHT}"


class Hosts(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)

    def attempt(self, line: str) -> subprocess.CompletedProcess[bytes]:
        return subprocess.run(line, shell=True, cwd=self.folder, capture_output=True, check=False)

    def shell(self, line: str) -> bytes:
        done = self.attempt(line)
        self.assertEqual(done.returncode, 0, f"{line}\n{done.stderr.decode()}")
        return done.stdout

    def make_pictures(self) -> None:
        for seed, name in enumerate("ab"):
            noise = np.random.default_rng(seed).integers(0, 256, (HEIGHT, WIDTH, 4), np.uint8)
            noise[..., 3] = 255
            noise.tofile(self.folder / f"{name}.raw")
            self.shell(f"ffmpeg -v error {RAW} -i {name}.raw {name}.png")

    def expect_same_frames(self, filters: str, runner: str) -> None:
        loop = f"-loop 1 -framerate 4 -t {FRAMES / 4 + 1}"
        theirs = self.shell(
            f"ffmpeg -v error -init_hw_device opencl=cl:0.0 -filter_hw_device cl {loop} -i a.png"
            f" {loop} -i b.png -filter_complex '{filters},hwdownload,format=rgba'"
            f" -frames:v {FRAMES} -f rawvideo -"
        )
        self.shell(f"$GLSLCL_RUN {runner} --frames {FRAMES} --fps 4 -o ours%d.png")
        ours = self.shell("ffmpeg -v error -i ours%d.png -f rawvideo -pix_fmt rgba -")
        self.assertEqual(len(theirs), FRAMES * WIDTH * HEIGHT * 4)
        # A GPU's texture unit has 8 bits for the weights of a linear filter.
        np.testing.assert_allclose(list(theirs), list(ours), atol=2)

    def test_a_shadertoy_filter_matches_the_runner_in_ffmpeg(self) -> None:
        self.make_pictures()
        self.shell(f"$GLSLCL --verify --abi=ffmpeg --fps 4 {HERE}/toy.glsl -o k.cl")
        self.expect_same_frames(
            "[0]format=rgba,hwupload,program_opencl=source=k.cl:kernel=glslcl_main",
            f"{HERE}/toy.glsl -i a.png",
        )

    def test_a_constant_of_an_mpv_hook_keeps_its_fraction(self) -> None:
        self.make_pictures()
        (self.folder / "a.hook").write_text(
            "//!PARAM gain\n//!TYPE CONSTANT float\n0.4\n//!HOOK MAIN\n//!BIND HOOKED\n"
            "vec4 hook() { return vec4(gain * HOOKED_texOff(0).rgb, 1); }"
        )
        self.shell("$GLSLCL --abi=ffmpeg a.hook -o k.cl")
        self.expect_same_frames(
            "[0]format=rgba,hwupload,program_opencl=source=k.cl:kernel=glslcl_main",
            "a.hook -i a.png",
        )

    def test_a_transition_matches_the_runner_in_ffmpeg(self) -> None:
        self.make_pictures()
        effect = f"{HERE}/wipe.glsl --param softness=0.3"
        self.shell(f"$GLSLCL --verify -O --abi=xfade {effect} -o k.cl")
        self.expect_same_frames(
            "[0]format=rgba,hwupload[a];[1]format=rgba,hwupload[b];[a][b]xfade_opencl="
            "transition=custom:source=k.cl:kernel=glslcl_main:duration=1:offset=0",
            f"{effect} -i a.png -i b.png",
        )

    def test_plain_arguments_are_named_and_typed(self) -> None:
        (self.folder / "p.comp").write_text("""#version 450
            layout(local_size_x = 4) in;
            layout(r32f) uniform image2D picture;
            layout(std430) buffer Rows { uint rows[]; };
            uniform Look { vec2 gain; };
            uniform float bias[3];
            void main() {
              ivec2 p = ivec2(gl_GlobalInvocationID);
              imageStore(picture, p, imageLoad(picture, p) * gain.y + bias[p.x % 3]);
              atomicAdd(rows[p.y], gl_LocalInvocationID.x);
            }""")
        context = cl.create_some_context(interactive=False)
        queue = cl.CommandQueue(context)
        for level in ["-O0", "-O"]:
            source = self.shell(f"$GLSLCL --verify {level} --abi=plain p.comp -o -").decode()
            self.assertIn("global const float *p_bias,\n    float2 p_gain)", source)
            picture = np.arange(24, dtype=np.float32).reshape(3, 8)
            rows, bias = np.zeros(2, np.uint32), np.array([0.5, 0.25, 8], np.float32)
            expected = picture.copy()
            expected[1:, :6] = picture[1:, :6] * 3 + np.tile(bias, 2)
            texels, sums, biases = (
                cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array)
                for array in (picture, rows, bias)
            )
            step_offset_rows_cols = map(np.int32, (32, 32, 2, 6))
            cl.Program(context, source).build().glslcl_main(
                *(queue, (6, 2), None, texels, *step_offset_rows_cols),
                *(sums, np.int32(8), biases, np.array([9, 3], np.float32)),
            )
            cl.enqueue_copy(queue, picture, texels)
            cl.enqueue_copy(queue, rows, sums)
            np.testing.assert_array_equal(picture, expected)
            np.testing.assert_array_equal(rows, [7, 7])

    def test_the_header_is_enough_for_a_c_host(self) -> None:
        self.shell(f"$GLSLCL -O -mfmt=c -fentry-point=tint {TINT} -o tint.inc --header tint.h")
        self.shell("c++ -fsyntax-only -Wall -Werror -x c++ -include tint.h /dev/null")
        self.shell(f"cc -std=c99 -Wall -Werror -I. {HERE}/header_host.c -lOpenCL")
        self.assertEqual(self.shell("./a.out"), b"0 150 51 0 75 0 51 0 1\n")

    def test_what_ffmpeg_cannot_express_is_refused_with_the_reason(self) -> None:
        start = "#version 450\nlayout(local_size_x = 8) in; writeonly uniform image2D dst;\n"
        store = "imageStore(dst, ivec2(0), vec4(1));"
        blur = "void mainImage(out vec4 c, vec2 p) { c = textureLod(iChannel0, p, 3.); }"
        isf = '/*{"PASSES": [{"TARGET": "t"}, {}]}*/ void main() { gl_FragColor = vec4(1); }'
        for abi, name, text, reason in [
            ("ffmpeg", "a.comp", start + f"void main() {{ barrier(); {store} }}", "work together"),
            ("ffmpeg", "a.comp", TINT.read_text(), "a buffer for 'Counts'"),
            ("ffmpeg", "a.glsl", blur, "reads the mipmaps of 'iChannel0'"),
            ("ffmpeg", "a.fs", isf, "it has 2 passes"),
            ("xfade", "a.comp", start + f"void main() {{ {store} }}", "no transition"),
            ("ffmpeg", "a.glsl", "void mainImage(out vec4 c, vec2 p) { oops; }", "a.glsl:1:38"),
        ]:
            (self.folder / name).write_text(text)
            done = self.attempt(f"$GLSLCL --abi={abi} {name}")
            self.assertEqual(done.returncode, 1)
            self.assertIn(reason, done.stderr.decode())
            self.assertFalse((self.folder / "a.cl").exists())


if __name__ == "__main__":
    unittest.main()
