"""plugin_test.py PLUGIN GLSLCL_RUN: the VapourSynth plugin, as a script calls it."""

import importlib
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

vs: Any = importlib.import_module("vapoursynth")
core = vs.core
PLUGIN, RUNNER = (os.path.abspath(word) for word in sys.argv[1:3])

EFFECTS = {
    "gain.frag": """#version 330
uniform sampler2D src; uniform vec3 gain = vec3(1); out vec4 o;
void main() { o = texelFetch(src, ivec2(gl_FragCoord.xy), 0) * vec4(gain, 1); }""",
    "luma.hook": """//!HOOK LUMA
//!BIND HOOKED
//!WIDTH HOOKED.w 2 *
vec4 hook() { return HOOKED_texOff(0) * 0.9 + 0.01 * frame; }""",
    "light.hook": "//!PARAM max_cll\n//!TYPE float\n0\n//!HOOK MAIN\n"
    "vec4 hook() { return vec4(linearize(vec4(0.5)).r, max_cll / 2000, 0, 1); }",
    "sum.fs": """/*{"INPUTS": [{"NAME": "a", "TYPE": "image"}],
"PASSES": [{"TARGET": "sum", "PERSISTENT": true, "FLOAT": true}]}*/
void main() { gl_FragColor = vec4(IMG_THIS_PIXEL(sum).rgb + IMG_THIS_PIXEL(a).rgb, 1); }""",
    "fade.glsl": "vec4 transition(vec2 p) {return mix(getFromColor(p), getToColor(p), progress);}",
    "clock.glsl": "void mainImage(out vec4 o, vec2 p) {o = vec4(iTime, iResolution.xy / 255., 1);}",
}


def noise(name: str, length: int = 3) -> Any:  # noqa: ANN401
    blank = core.std.BlankClip(format=getattr(vs, name), width=20, height=12, length=length)
    layout = blank.format

    def fill(n: int, f: Any) -> Any:  # noqa: ANN401
        frame = f.copy()
        for index in range(layout.num_planes):
            plane = np.asarray(frame[index])
            values = np.random.default_rng([n, index]).uniform(0.4, 0.6, plane.shape)
            if layout.sample_type == vs.INTEGER:
                values *= 1 << layout.bits_per_sample
            elif index and layout.color_family == vs.YUV:
                values -= 0.5
            plane[:] = values
        return frame

    return blank.std.ModifyFrame(blank, fill)


def samples(frame: Any) -> Any:  # noqa: ANN401
    return np.concatenate([np.asarray(plane).ravel() for plane in frame])


def corner(clip: Any, number: int = 0) -> list[float]:  # noqa: ANN401
    return [np.asarray(plane)[0, 0].item() for plane in clip.get_frame(number)]


class Plugin(unittest.TestCase):
    def test_its_frames_equal_the_runners(self) -> None:
        cases: list[tuple[str, str, list[str], int]] = [
            ("YUV420P8", "luma.hook", [], 2),
            ("YUV422P10", "gain.frag", ["gain=1.2,1,0.5"], 1),
            ("GRAY8", "gain.frag", ["gain=1.2,1,0.5"], 1),
        ]
        for name, effect, params, scale in cases:
            clip = noise(name).std.SetFrameProps(_ColorRange=1, _ChromaLocation=1)
            with open("in.y4m", "wb") as file:
                clip.output(file, y4m=True)
            header, rest = Path("in.y4m").read_bytes().split(b"\n", 1)
            Path("in.y4m").write_bytes(header + b" XCOLORRANGE=LIMITED\n" + rest)
            if name != "YUV420P8":  # y4m says where chroma lies only for 4:2:0
                clip = clip.std.RemoveFrameProps("_ChromaLocation")
            words = [word for param in params for word in ("--param", param)]
            subprocess.run(
                [RUNNER, "-q", effect, *words, f"--scale={scale}", "-i", "in.y4m", "-o", "out.y4m"],
                check=True,
            )
            theirs = Path("out.y4m").read_bytes().split(b"FRAME\n")[1:]
            ours = core.glslcl.Effect(clip, effect, scale=scale, params=params)
            self.assertEqual(len(theirs), ours.num_frames)
            for number in 2, 0, 1:
                made = samples(ours.get_frame(number))
                assert_array_equal(made, np.frombuffer(theirs[number], made.dtype), name)
                self.assertFalse(np.array_equal(made, samples(clip.get_frame(number))))

    def test_every_format_keeps_its_depth(self) -> None:
        exact = ["GRAY8", "RGB24", "RGB30", "RGBH", "RGBS"]
        for name in [*exact, "GRAYS", "YUV444PS", "YUV420PS"]:
            with self.subTest(name):
                clip = noise(name).std.SetFrameProps(mine=7)
                result = core.glslcl.Effect(clip, "gain.frag")
                self.assertEqual(result.format.id, clip.format.id)
                made, given = result.get_frame(1), clip.get_frame(1)
                self.assertEqual(dict(made.props), dict(given.props))
                assert_allclose(samples(made), samples(given), atol=0 if name in exact else 2e-5)

    def test_colour_comes_from_each_frames_properties(self) -> None:
        white = core.std.BlankClip(format=vs.YUV444P8, width=8, height=8, length=1)
        white = white.std.BlankClip(color=[255, 128, 128]).std.SetFrameProps(_ColorRange=0)
        both = white.std.SetFrameProps(_Matrix=1) + white.std.SetFrameProps(_Matrix=6)
        red = core.glslcl.Effect(both, "gain.frag", params=["gain=1,0,0"])
        self.assertEqual([corner(red, number)[0] for number in (0, 1)], [54, 76])
        hdr = noise("RGB24").std.SetFrameProps(_Transfer=16, ContentLightLevelMax=800)
        self.assertEqual(corner(core.glslcl.Effect(hdr, "light.hook")), [116, 102, 0])

    def test_alpha_and_the_shape_of_pixels_follow_a_new_size(self) -> None:
        clip = noise("RGB24").std.SetFrameProps(_SARNum=3, _SARDen=2)
        clip = clip.std.ClipToProp(clip.std.BlankClip(format=vs.GRAY8, color=99))
        result = core.glslcl.Effect(clip, "gain.frag", height=24)
        properties = result.get_frame(0).props
        self.assertEqual((result.width, properties["_SARNum"], properties["_SARDen"]), (60, 1, 1))
        assert_array_equal(properties["_Alpha"][0], np.full((24, 60), 99))

    def test_feedback_is_right_in_any_order_and_from_many_threads(self) -> None:
        clip = noise("RGBS", 60)
        sums = np.cumsum([samples(frame) for frame in clip.frames()], axis=0)
        result = core.glslcl.Effect(clip, "sum.fs")
        core.std.SetVideoCache(result, 0)
        order = np.random.default_rng(0).permutation(60).tolist()
        requests = [result.get_frame_async(number) for number in order]
        for number, request in zip(order, requests, strict=True):
            assert_allclose(samples(request.result(60)), sums[number], rtol=1e-5)
        for number in 59, 3, 40:
            assert_allclose(samples(result.get_frame(number)), sums[number], rtol=1e-5)

    def test_the_clock_and_further_clips(self) -> None:
        black = core.std.BlankClip(format=vs.RGB24, width=20, height=12, length=6, fpsnum=10)
        self.assertEqual(corner(core.glslcl.Effect(black, "clock.glsl", scale=2), 4), [102, 40, 24])
        still = black.std.BlankClip(color=[250, 0, 50], length=1)
        fade = core.glslcl.Effect(black, "fade.glsl", clips=[still])
        self.assertEqual(corner(fade, 2), [100, 0, 20])

    def test_mistakes_are_named(self) -> None:
        clip = noise("YUV420P8")
        mistakes: list[tuple[dict[str, object], str]] = [
            ({"files": "absent.glsl"}, "absent.glsl"),
            ({"params": ["gian=1"]}, "gain"),
            ({"options": ["sclaer=bilinear"]}, "sclaer"),
            ({"scale": -1}, "scale"),
            ({"width": 21, "height": 12}, "21x12"),
            ({"clip": core.std.Splice([clip, noise("RGB24")], mismatch=True)}, "one format"),
        ]
        for arguments, word in mistakes:
            with self.assertRaisesRegex(vs.Error, word):
                core.glslcl.Effect(**{"clip": clip, "files": "gain.frag"} | arguments)


if __name__ == "__main__":
    core.num_threads = 8
    core.std.LoadPlugin(PLUGIN)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for file_name, text in EFFECTS.items():
            Path(file_name).write_text(text)
        unittest.main(argv=[sys.argv[0], *sys.argv[3:]])
