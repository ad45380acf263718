#!/usr/bin/env python3
"""glslcl-test on a user's own files: its flags, its reports and the files that it writes."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

GOLDEN = "[library]\nfloat twice(float x) { return x * FACTOR; }\n[test]\nprobe ir gold/twice.ir\n"


class ToolCase(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def run_tool(self, status: int, *arguments: str) -> str:
        done = subprocess.run(
            [os.environ["GLSLCL_TEST"], *arguments],
            cwd=self.folder,
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr


class OwnFiles(ToolCase):
    def test_a_function_of_a_shader_is_called_with_the_tests_state(self) -> None:
        self.write("lib/a b.frag", '#include "m.glsl"\nvoid main() { gl_FragColor = vec4(1); }\n')
        self.write("lib/m.glsl", "uniform float k;\nmat2 m(float x) { return mat2(x, 2, 3, k); }")
        self.write(
            "t/a.shader_test",
            "[fragment shader file]\r\na b.frag\r\n[test]\r\nuniform float k 7\r\n"
            "probe value mat2 m(1.0) == 1 2 3 4\r\nprobe value bool 1 < TWO == true # <\r\n",
        )
        said = self.run_tool(1, "-Ilib", "-DTWO=2", "t")
        self.assertIn("t/a.shader_test:5: error: in component 3 expected == 4, observed 7", said)
        self.assertEqual(said.count("error"), 1)

    def test_mistakes_are_reported_at_the_files_own_lines(self) -> None:
        for text, message in [
            ("[library]\n\nfloat x = y;\n[test]\n", ":3:11: error"),
            ("[library]\n[test]\nprobe value float 1.0 + f() == 1\n", ":3:25: error"),
            ("[library]\n[test]\nprobe value vec3 vec3(1) == 1 1\n", ":3: error: a vec3 has 3"),
            ("[library]\n[test]\nprobe value float 1.0\n", ":3: error: expected an expression"),
            ("[library]\n[test]\nprobe value int 1 == 1\ncompute 1 1 1\n", ":4: error"),
            ("[compute shader file]\n\nnone.comp\n", ":3: error: there is no such file"),
            ("[library]\n[test]\nprobe ir a.shader_test\n", ":3: error: the name of a golden"),
        ]:
            self.write("a.shader_test", text)
            self.assertIn("a.shader_test" + message, self.run_tool(1, "a.shader_test"))

    def test_a_golden_changes_only_with_update(self) -> None:
        self.write("a.shader_test", GOLDEN)
        golden = self.folder / "gold/twice.ir"
        self.assertIn("does not exist", self.run_tool(1, ".", "-DFACTOR=2.0", "--results=out"))
        self.assertFalse(golden.exists())
        self.assertIn("UPDATE", self.run_tool(0, ".", "-DFACTOR=2.0", "--update"))
        self.assertEqual(golden.read_text(), (self.folder / "out/twice.actual.ir").read_text())
        golden.write_bytes(golden.read_bytes().replace(b"\n", b"\r\n"))
        self.assertNotIn("UPDATE", self.run_tool(0, ".", "-DFACTOR=2.0", "--update"))
        self.assertRegex(self.run_tool(1, ".", "-DFACTOR=3.0"), r"expected: .*2\.0\n.*: .*3\.0")
        self.assertIn("2.0", golden.read_text())

    def test_update_does_not_hide_that_two_tests_disagree(self) -> None:
        self.write("a.shader_test", GOLDEN.replace("FACTOR", "2.0"))
        self.write("b.shader_test", GOLDEN.replace("FACTOR", "3.0"))
        self.assertIn("1 passed, 1 failed", self.run_tool(1, ".", "--update"))

    def test_unchanged_fails_if_the_pass_does_something(self) -> None:
        self.write("a.shader_test", GOLDEN.replace("gold/twice.ir", "unchanged after AFTER"))
        text = (self.folder / "a.shader_test").read_text()
        for name, status in ("unrollLoops", 0), ("promoteVariables", 1):
            self.write("a.shader_test", text.replace("AFTER", name))
            self.run_tool(status, ".", "-DFACTOR=2.0")

    def test_junit_has_a_case_for_each_test_of_a_folder(self) -> None:
        self.write("t/deep/a&b.SHADER_TEST", GOLDEN.replace("FACTOR", "<\x01>"))
        self.write("t/c.shader_test", "[geometry shader]\n")
        self.write("t/d.shader_test", "[fragment shader]\nvoid main() {}\n")
        self.write("t/notes.txt", "")
        self.run_tool(1, "t", "--junit", "out.xml")
        cases = ElementTree.parse(self.folder / "out.xml").iter("testcase")
        self.assertEqual(
            [(case.get("name"), [child.tag for child in case]) for case in cases],
            [
                ("t/c.shader_test", ["skipped"]),
                ("t/d.shader_test", []),
                ("t/deep/a&b.SHADER_TEST", ["failure"]),
            ],
        )
        (self.folder / "empty").mkdir()
        self.assertIn("no .shader_test", self.run_tool(1, "empty"))

    def test_an_effect_takes_inputs_parameters_a_size_and_a_clock(self) -> None:
        self.write(
            "gain.fs",
            '/*{"INPUTS": [{"NAME": "inputImage", "TYPE": "image"},'
            '{"NAME": "gain", "TYPE": "float"}]}*/\n'
            "void main() { gl_FragColor = IMG_THIS_NORM_PIXEL(inputImage) * gain;"
            " gl_FragColor.b = TIME; }\n",
        )
        self.write(
            "a.shader_test",
            "[effect]\ngain.fs\n[test]\ntexture rgbw 0 (8, 8)\nparameter gain 0.5\n"
            "run effect size 16 4 frames 4\nprobe rgb 15 0 0 0.5 0.1\n"
            "run effect time 0.8\nprobe rgb 0 0 0.5 0 0.8\n",
        )
        self.run_tool(0, "a.shader_test")


class Pictures(ToolCase):
    DRAW = (
        "[require]\nSIZE 4 2\n[fragment shader]\nuniform sampler2D t;\n"
        "void main() { gl_FragColor = texture2D(t, gl_FragCoord.xy / vec2(4, 2)); }\n[test]\n"
    )
    RGBW = "[library]\n[test]\ntexture rgbw 0 (4, 2) FORMAT\nfb read tex 2d 0\n"

    def probe(self, status: int, script: str, *flags: str) -> str:
        self.write("a.shader_test", script.replace("FORMAT", "GL_RGBA8"))
        return self.run_tool(status, "a.shader_test", *flags)

    def test_a_picture_goes_through_a_shader_and_an_input_is_never_updated(self) -> None:
        self.probe(0, self.RGBW + 'probe picture "é (1).PNG"', "--update")
        before = (self.folder / "é (1).PNG").read_bytes()
        script = self.DRAW + 'texture file 0 "é (1).PNG" flip\ndraw rect -1 -1 2 2\n'
        self.probe(0, script + 'probe rgb 0 0 0 0 1\nprobe picture "é (1).PNG" flip')
        said = self.probe(1, script + 'probe picture "é (1).PNG"', "--update")
        self.assertIn("8 of 8 pixels differ", said)
        self.assertEqual((self.folder / "é (1).PNG").read_bytes(), before)

    def test_a_failure_leaves_the_result_and_shows_where_it_differs(self) -> None:
        self.probe(0, self.RGBW + "probe picture a.png", "--update")
        red = "[library]\n[test]\ntexture quads 0 0 (4, 2) (2, 1) " + "(1, 0, 0, 1)" * 4
        red += "\nfb read tex 2d 0\n"
        self.assertIn("6 of 8 pixels", self.probe(1, red + "probe picture a.png except 5"))
        self.probe(0, red + "probe picture a.png except 6\nprobe picture a.actual.png")
        look = "[library]\n[test]\ntexture file 0 a.diff.png\nfb read tex 2d 0\n"
        self.probe(0, look + "probe rgb 1 0 0.11 0.11 0.11\nprobe rgb 2 0 1 1 0")
        self.assertIn("but 'a.png' is 4x2", self.probe(1, "[library]\n[test]\nprobe picture a.png"))

    def test_update_says_if_the_file_cannot_hold_the_result(self) -> None:
        bright = self.RGBW.replace("FORMAT", "GL_RGBA32F") + "fb tex 2d 0\n"
        bright += "clear color 2 -1 0.5 1\nclear\n"
        self.assertIn("try .exr", self.probe(1, bright + "probe picture a.png", "--update"))
        self.probe(0, bright + "probe picture a.exr", "--update")
        self.probe(0, bright + "probe picture a.exr")
        for name in "R8", "RG16", "R8UI", "RGBA16UI":
            narrow = self.RGBW.replace("FORMAT", "GL_" + name) + f"probe picture {name}.png"
            self.probe(0, narrow, "--update")


if __name__ == "__main__":
    unittest.main()
