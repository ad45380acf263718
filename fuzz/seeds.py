"""seeds.py CORPUS GLSLCL [FOLDER...]: fills CORPUS/TARGET from the shaders in the folders."""

import hashlib
import pathlib
import re
import subprocess
import sys
from collections.abc import Iterator

MOST_BYTES = 8192
EFFECT_SUFFIXES = (".hook", ".glsl", ".glslp", ".slang", ".slangp", ".fs", ".json")


def guess_stage(text: bytes) -> bytes:
    return b"c" if b"local_size" in text else b"v" if b"gl_Position" in text else b"f"


def seeds_in(path: pathlib.Path) -> Iterator[tuple[str, bytes]]:
    """Yields targets with their inputs; glsl.cpp explains the first line of its own."""
    if path.suffix in (".vert", ".frag", ".comp"):
        yield "glsl", path.suffix[1].encode() + b"\n" + path.read_bytes()
    elif path.suffix in EFFECT_SUFFIXES:
        yield "effect", path.suffix[1:].encode() + b"\n" + path.read_bytes()
    elif path.suffix == ".ir":
        yield "ir", path.read_bytes()
    elif path.suffix == ".shader_test":
        text = path.read_bytes()
        yield "shader_test", text
        sections = re.findall(rb"^\[(\w)\w+ shader\]\n(.*?)(?=^\[)", text, re.M | re.S)
        stages = {
            stage: body if b"#version" in body else b"#version 450 compatibility\n" + body
            for stage, body in sections
        }
        for stage, body in stages.items():
            yield "glsl", stage + b"\n" + body
        if b"v" in stages and b"f" in stages:
            yield "glsl", b"p\n" + stages[b"v"] + b"\f" + stages[b"f"]
    elif path.suffix == ".cpp":
        for text in re.findall(rb'R"\((.*?)\)"', path.read_bytes(), re.S):
            yield ("ir", text) if b"func @" in text else ("glsl", guess_stage(text) + b"\n" + text)


def save(folder: pathlib.Path, seed: bytes) -> None:
    if 0 < len(seed) <= MOST_BYTES:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / hashlib.sha1(seed).hexdigest()).write_bytes(seed)


def ir_of(glslcl: str, seed: bytes) -> bytes:
    letter, _, text = seed.partition(b"\n")
    stage = {b"v": "vertex", b"f": "fragment"}.get(letter, "compute")
    command = [glslcl, "-S", f"-fshader-stage={stage}", "-"]
    return subprocess.run(command, input=text, capture_output=True).stdout


def main() -> None:
    corpus, glslcl, *folders = sys.argv[1:]
    for folder in folders:
        for path in pathlib.Path(folder).rglob("*"):
            for target, seed in seeds_in(path):
                save(pathlib.Path(corpus, target), seed)
                if target == "glsl":
                    save(pathlib.Path(corpus, "ir"), ir_of(glslcl, seed))


if __name__ == "__main__":
    main()
