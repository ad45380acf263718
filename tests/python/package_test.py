"""The Python package, as its users call it."""

import contextlib
import io
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
import types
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
CLIP = b"YUV4MPEG2 W8 H6 F10:1 C444\n" + b"".join(
    b"FRAME\n" + bytes([grey] * 48 + [128] * 96) for grey in (16, 26, 36)
)


def greys_of(clip: Path) -> list[int]:
    return [frame[0] for frame in clip.read_bytes().split(b"FRAME\n")[1:]]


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
            (folder / "clip.y4m").write_bytes(CLIP)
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
            self.assertEqual(greys_of(folder / "out/clip.y4m"), [235, 225, 215])
            for number in range(4):
                with PIL.Image.open(folder / f"out/{number}.png") as result:
                    assert_array_equal(np.asarray(result), 255 - (RGB + number))


class Kinds(unittest.TestCase):
    invert = Effects.invert

    def test_pillow_by_its_mode(self) -> None:
        photo = PIL.Image.fromarray(PIXELS)
        for mode, result_mode in ("P", "RGB"), ("CMYK", "RGB"), ("1", "L"), ("LA", "LA"):
            source = (photo if mode == "LA" else photo.convert("RGB")).convert(mode)
            result = self.invert(source)
            self.assertEqual(result.mode, result_mode)
            assert_array_equal(result.convert("RGB"), 255 - np.asarray(source.convert("RGB")))
        assert_array_equal(
            self.invert(photo.quantize()).getchannel("A"),
            photo.quantize().convert("RGBA").getchannel("A"),
        )
        deep = PIL.Image.fromarray(np.full((6, 9), 1000, np.int32))
        self.assertEqual(self.invert(deep).getpixel((0, 0)), 64535)

    def test_a_path_gives_a_picture_that_a_notebook_shows(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            turned = PIL.Image.Exif()
            turned[0x112] = 6  # the camera lay on its side
            PIL.Image.fromarray(np.rot90(RGB)).save(Path(folder, "a.png"), exif=turned)
            result = self.invert(Path(folder, "a.png"))
        assert isinstance(result, glslcl.Picture)
        for png in result._repr_png_(), self.invert(glslcl.Image(RGB))._repr_png_():
            assert_array_equal(PIL.Image.open(io.BytesIO(png or b"")), 255 - RGB)
        self.assertIsInstance(result.max(), np.uint8)
        self.assertRaises(FileNotFoundError, self.invert, "absent.png")
        self.assertRaisesRegex(glslcl.Error, "package_test.py", self.invert, __file__)

    def test_dlpack_comes_back_through_its_own_library(self) -> None:
        class Foreign:
            def __init__(self, array: np.typing.NDArray[np.uint8]) -> None:
                self.array = array

            def __dlpack__(self, **_: object) -> object:
                return self.array.__dlpack__()

            def __dlpack_device__(self) -> object:
                return self.array.__dlpack_device__()

            def __array_namespace__(self) -> object:
                return types.SimpleNamespace(from_dlpack=Foreign)

        assert_array_equal(self.invert(Foreign(RGB)).array, 255 - RGB)

    def test_an_object_with_an_array_wraps_its_result(self) -> None:
        class Labelled:
            def __init__(self, array: np.typing.NDArray[np.uint8]) -> None:
                self.array = array

            def __array__(self, *_: object, **__: object) -> object:
                return self.array

            def __array_wrap__(self, array: np.typing.NDArray[np.uint8]) -> "Labelled":
                return Labelled(array)

        assert_array_equal(self.invert(Labelled(RGB)).array, 255 - RGB)
        self.assertIsInstance(self.invert(Labelled(RGB), scale=2), np.ndarray)

    def test_a_batch(self) -> None:
        frames = np.stack([RGB, RGB // 2])
        assert_array_equal(self.invert.batch(frames), 255 - frames)
        assert_array_equal(self.invert(frames), 255 - frames)
        assert_array_equal(self.invert.batch(frames[..., 0], white=0), 0 * frames[..., 0])
        assert_array_equal(self.invert.batch([RGB, PIXELS])[1][..., 3], PIXELS[..., 3])
        fade = glslcl.Effect(
            source="vec4 transition(vec2 p) {return mix(getFromColor(p), getToColor(p), progress);}"
        )
        assert_array_equal(fade.batch(frames, 255 - RGB), [RGB, 255 - RGB])
        assert_array_equal(fade.batch(frames, frames[::-1], progress=1), frames[::-1])


class Loading(unittest.TestCase):
    def test_keywords_do_not_stick_to_the_clock_or_in_a_chain(self) -> None:
        def adding(step: int) -> glslcl.Effect:
            return glslcl.Effect(
                source=f"""uniform int add = {step};
                void mainImage(out vec4 o, vec2 p) {{
                  o = texelFetch(iChannel0, ivec2(p), 0) + (add + iTime) / 255; }}"""
            )

        chain, black = adding(1).then(adding(2)), 0 * RGB
        self.assertEqual(chain(black, add=10, iTime=5)[0, 0, 0], 30)
        self.assertEqual(chain(black, time=2)[0, 0, 0], 7)

    def test_named_choices_and_tabs(self) -> None:
        hook = glslcl.Effect(
            source="//!PARAM m\n//!TYPE ENUM int\nOFF\nON\n"
            "//!HOOK MAIN\nvec4 hook() { return vec4(m); }"
        )
        self.assertEqual(hook.parameters["m"].choices, {"OFF": 0, "ON": 1})
        self.assertEqual(hook(RGB, m="ON")[0, 0, 0], 255)
        self.assertRaisesRegex(glslcl.Error, "OFF, ON", hook, RGB, m="on")
        image = "void mainImage(out vec4 o, vec2 p) { o = texelFetch(iChannel0, ivec2(p), 0) + K; }"
        toy = glslcl.Effect(
            source=image, tabs={"common": "const float K = 0.2;", "a": image}, channels={0: "a"}
        )
        self.assertEqual(pickle.loads(pickle.dumps(toy))(size=(9, 6))[0, 0, 0], 102)

    def test_text_reads_no_file_unless_it_is_given_the_folder(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            self.addCleanup(os.chdir, os.getcwd())
            os.chdir(folder)
            Path("body.glsl").write_text(INVERT.split("\n", 1)[1])
            for name in "body.glsl", Path(folder, "body.glsl"):
                text = f'#version 430\n#include "{name}"'
                with self.assertRaisesRegex(glslcl.Error, "outside"):
                    glslcl.compile(text, "compute")
                with self.assertRaisesRegex(glslcl.Error, "outside"):
                    glslcl.Effect(source=text)
                self.assertIn("white", glslcl.compile(text, "compute", include_dirs=["."]).output)
                self.assertIn("white", glslcl.Effect(source=text, allow=[folder]).parameters)


class Jobs(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
        Path("invert.comp").write_text(INVERT)
        Path("in.y4m").write_bytes(CLIP)
        self.out = Path("out.y4m")

    def test_keywords_are_options_or_parameters(self) -> None:
        seen: list[glslcl.Progress] = []
        count = glslcl.render(
            "invert.comp",
            "in.y4m",
            self.out,
            start=0.1,
            size=(16, None),
            no_sound=True,
            white=0.8,
            on_progress=seen.append,
        )
        self.assertEqual((count, seen[-1].frames, greys_of(self.out)), (2, 2, [181, 171]))
        self.assertIn(b" W16 H12 ", self.out.read_bytes())
        glslcl.render("invert.comp", "in.y4m", self.out, then="invert.comp")
        self.assertEqual(greys_of(self.out), [16, 26, 36])
        with self.assertRaisesRegex(glslcl.Error, "'scael'.*white"):
            glslcl.render("invert.comp", "in.y4m", self.out, scael=2)

    def test_an_effect_brings_its_files_and_its_settings(self) -> None:
        def adding(step: str) -> glslcl.Effect:
            return glslcl.Effect(
                source=f"""uniform float more; void mainImage(out vec4 o, vec2 p) {{
                  o = texelFetch(iChannel0, ivec2(p), 0) + (more + {step}) / 219.; }}""",
                macros={"STEP": 20},
            )

        chain = glslcl.Effect("invert.comp").then(adding("-30.")).then(adding("float(STEP)"))
        Path("invert.comp").unlink()
        glslcl.render(chain, "in.y4m", self.out, params={"more": -1})
        self.assertEqual(greys_of(self.out), [223, 213, 203])

    def test_one_bad_file_is_named_and_the_rest_are_done(self) -> None:
        Path("photos").mkdir()
        Path("photos/bad.png").write_text("no picture")
        PIL.Image.fromarray(RGB).save("photos/good.png")
        with self.assertRaisesRegex(glslcl.Error, "bad.png"):
            glslcl.render("invert.comp", "photos", "out/")
        with PIL.Image.open("out/good.png") as result:
            assert_array_equal(result, 255 - RGB)

    def test_a_warning_is_pythons_and_an_exception_stops_the_job(self) -> None:
        def interrupt(progress: glslcl.Progress) -> None:
            if progress.frames:
                raise KeyboardInterrupt

        effect = glslcl.Effect(source="void mainImage(out vec4 o, vec2 p) { o = p.xyxy; }")
        with self.assertWarnsRegex(UserWarning, "takes no picture"):
            glslcl.render(effect, "in.y4m", self.out)
        before = self.out.read_bytes()
        with self.assertRaises(KeyboardInterrupt):
            glslcl.render(effect, None, self.out, size=(8, 6), duration=1e6, on_progress=interrupt)
        self.assertEqual(self.out.read_bytes(), before)


class Processes(unittest.TestCase):
    def start(self, code: str, **environment: str) -> "subprocess.Popen[str]":
        head = f"""import glslcl, locale, numpy, os, signal, sys, threading, time
signal.signal(signal.SIGINT, signal.default_int_handler)
effect, black = glslcl.Effect(source={INVERT!r}), numpy.zeros((6, 9, 3), "uint8")
"""
        child = subprocess.Popen(
            [sys.executable, "-uc", head + code],
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | environment,
        )
        self.addCleanup(child.kill)
        return child

    def outcome(self, child: "subprocess.Popen[str]") -> tuple[str, int]:
        return child.communicate(timeout=120)[0], child.returncode

    def test_a_forked_child_raises_and_ends(self) -> None:
        child = self.start("""effect(black)
if os.fork():
    sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
try:
    effect(black)
except glslcl.Error as error:
    print("spawn" in str(error))
del effect""")
        self.assertEqual(self.outcome(child), ("True\n", 0))

    def test_exit_with_a_running_thread(self) -> None:
        child = self.start("""effect(black)
def work():
    while True:
        effect(black)
threading.Thread(target=work, daemon=True).start()
time.sleep(0.1)
sys.exit(3)""")
        self.assertEqual(self.outcome(child), ("", 3))

    def test_ctrl_c_interrupts_a_shader_that_never_returns(self) -> None:
        endless = """uniform float least;
void mainImage(out vec4 o, vec2 p) { while (p.x >= least) p.x = abs(sin(p.x)); o = p.xxxx; }"""
        child = self.start(f"""effect = glslcl.Effect(source={endless!r}, device="cpu")
effect(size=(1, 1), least=9)
try:
    print()
    effect(size=(1, 1))
except KeyboardInterrupt:
    sys.exit(3)""")
        assert child.stdout
        child.stdout.readline()
        time.sleep(0.3)
        child.send_signal(signal.SIGINT)
        self.assertEqual(self.outcome(child), ("", 3))

    def test_pips_commands_are_the_tools(self) -> None:
        for tool in "glslcl", "glslcl-run", "glslcl-test":
            script = f"import _glslcl_commands as it; exit(it.{tool.replace('-', '_')}())"
            command = [sys.executable, "-c", script]
            said = subprocess.check_output([*command, "--version"], text=True)
            self.assertEqual(said, f"{tool} {glslcl.__version__}\n")
            self.assertEqual(subprocess.call([*command, "--no"], stderr=subprocess.DEVNULL), 1)

    def test_a_decimal_comma_in_the_locale_changes_nothing(self) -> None:
        isf = """/*{"INPUTS": [{"NAME": "gain", "TYPE": "float", "DEFAULT": 0.2}]}*/
#extension GL_EXT_debug_printf : enable
void main() { debugPrintfEXT("%.2f", gain); gl_FragColor = vec4(gain + 0.4); }"""
        constant = "#version 450\nlayout(constant_id = 0) const float k = 0.5;\nvoid main() {}"
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run(
                ["localedef", "-i", "de_DE", "-f", "ISO-8859-1", f"{folder}/de"], check=True
            )
            child = self.start(
                f"""locale.setlocale(locale.LC_ALL, "de")
print(glslcl.Effect(source={isf!r})(size=(1, 1))[0, 0, 0])
kernel = glslcl.compile({constant!r}, "fragment", environment="vulkan").reflection["kernels"][0]
print(kernel["specializationConstants"][0]["value"])""",
                LOCPATH=folder,
            )
            self.assertRegex(self.outcome(child)[0], r": 0\.20\n153\n0\.5\n\Z")


if __name__ == "__main__":
    unittest.main()
