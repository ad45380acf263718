#!/usr/bin/env python3
"""Times the VapourSynth plugin beside glslcl-run, on the same frames, and compares their results.

Each is a whole process that writes y4m to nowhere. They take turns, and each figure is a median.
"""

import argparse
import hashlib
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

SHARPEN = Path(__file__).resolve().parents[1] / "shaders/sharpen.comp"

# One frame of noise, repeated, so that the source costs nothing.
SCRIPT = """import random, vapoursynth as vs
random.seed(0)
def fill(n, f):
    frame = f.copy()
    for plane in frame:
        for y in range(plane.shape[0]):
            for x in range(plane.shape[1]):
                plane[y, x] = random.randrange(64, 192)
    return frame
blank = vs.core.std.BlankClip(format=vs.YUV420P8, width=256, height=144, length=1)
still = blank.std.ModifyFrame(blank, fill).resize.Bicubic({width}, {height}).get_frame(0)
clip = blank.std.BlankClip(width={width}, height={height}, length={frames})
clip = clip.std.ModifyFrame(clip, lambda n, f: still).std.SetFrameProps(_ChromaLocation=1)
"""
FILTER = """vs.core.std.LoadPlugin({plugin!r})
clip = vs.core.glslcl.Effect(clip, {effect!r}, scale={scale}, device={device!r})
"""


def digest(command: list[str]) -> str:
    """Of a y4m stream's frames, without its header."""
    hashed = hashlib.sha256()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        assert child.stdout
        child.stdout.readline()
        while chunk := child.stdout.read(1 << 20):
            hashed.update(chunk)
    if child.returncode:
        raise SystemExit(f"{command[0]} failed")
    return hashed.hexdigest()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("--vspipe", default="vspipe")
    parser.add_argument("--effect", nargs="+", default=[str(SHARPEN)])
    parser.add_argument("--scale", type=int, default=1)
    parser.add_argument("--size", type=int, nargs=2, default=[1920, 1080])
    parser.add_argument("--frames", type=int, default=200)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    plugin = str(options.build.resolve() / "plugins/vapoursynth/libvsglslcl.so")
    source = SCRIPT.format(width=options.size[0], height=options.size[1], frames=options.frames)
    with tempfile.TemporaryDirectory() as folder:
        plain, filtered, clip = (f"{folder}/{name}" for name in ("a.vpy", "b.vpy", "in.y4m"))
        Path(plain).write_text(source + "clip.set_output()")
        call = FILTER.format(plugin=plugin, **vars(options))
        Path(filtered).write_text(source + call + "clip.set_output()")
        vspipe = [options.vspipe, "-c", "y4m"]
        subprocess.run([*vspipe, plain, clip], check=True)
        runner = [str(options.build / "tools/glslcl-run"), "-q", *options.effect, "-i", clip]
        runner += ["--scale", str(options.scale), "--device", options.device]
        commands = {"glslcl-run": [*runner, "-o", "-"], "the plugin": [*vspipe, filtered, "-"]}
        digests = {digest(command) for command in commands.values()}  # and builds the kernels
        times: dict[str, list[float]] = {name: [] for name in commands}
        for _ in range(options.rounds):
            for name, command in commands.items():
                start = time.perf_counter()
                subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
                times[name].append(time.perf_counter() - start)
    rates = {name: options.frames / statistics.median(each) for name, each in times.items()}
    for name, rate in rates.items():
        print(f"{name:12} {rate:8.1f} frames/s {rate / rates['glslcl-run']:6.0%}")
    print("Their frames are equal." if len(digests) == 1 else "Their frames differ.")


if __name__ == "__main__":
    main()
