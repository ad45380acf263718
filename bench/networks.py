#!/usr/bin/env python3
"""Times effects in glslcl-run beside another build of it: a frame, and the first picture.

The first picture is a whole run from empty caches. The frame is the device's time for one, after
the kernels have settled. The two results must agree, and the largest difference is printed.
"""

import argparse
import math
import os
import re
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image


@dataclass
class Timing:
    first_seconds: float
    milliseconds: float
    device: str
    picture: bytes


def test_picture(width: int, height: int) -> Image.Image:
    """Rings and hard edges, with a little noise."""
    y, x = np.mgrid[:height, :width]
    rings = 0.5 + 0.3 * np.sin(np.hypot(x, y)[..., None] / (7, 11, 17))
    bars = 0.15 * ((x + 2 * y) // 40 % 2)[..., None]
    colours = rings + bars + np.random.default_rng(1).normal(0, 0.01, rings.shape)
    return Image.fromarray((255 * colours.clip(0, 1)).astype(np.uint8))


def measure(
    runner: Path, effect: Path, picture: Image.Image, arguments: argparse.Namespace
) -> Timing:
    with tempfile.TemporaryDirectory() as folder:
        caches = dict.fromkeys(["XDG_CACHE_HOME", "CUDA_CACHE_PATH"], folder)
        source, result = Path(folder, "in.png"), Path(folder, "out.raw")
        picture.save(source, compress_level=0)
        command = [str(runner), str(effect), "-q", "--scale", arguments.scale]
        command += ["-i", str(source), "-o", str(result)]
        first_seconds = math.nan
        if arguments.first:
            start = time.perf_counter()
            subprocess.run(command, env=os.environ | caches, check=True)
            first_seconds = time.perf_counter() - start
        said = subprocess.check_output([*command, "--time", arguments.runs], text=True)
        ((milliseconds, device),) = re.findall(r"time: (\S+) ms on (.*)", said)
        return Timing(first_seconds, float(milliseconds), device, result.read_bytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runner", type=Path)
    parser.add_argument("peer", type=Path, help="the other build's glslcl-run")
    parser.add_argument("effects", type=Path, nargs="+")
    parser.add_argument("--size", default="1920x1080", help="of the input")
    parser.add_argument("--scale", default="2")
    parser.add_argument("--runs", default="20")
    parser.add_argument("--first", action="store_true", help="also time the first picture")
    arguments = parser.parse_args()
    picture = test_picture(*map(int, arguments.size.split("x")))
    ratios = []
    for effect in arguments.effects:
        ours, peer = (
            measure(it, effect, picture, arguments) for it in (arguments.runner, arguments.peer)
        )
        left, right = (np.frombuffer(it.picture, np.uint8).astype(int) for it in (ours, peer))
        ratios.append(peer.milliseconds / ours.milliseconds)
        print(
            f"{effect.stem:<28} {ours.milliseconds:8.3f} ms, peer {peer.milliseconds:8.3f}, "
            f"{ratios[-1]:5.2f}x   "
            f"first {ours.first_seconds:4.1f} s, peer {peer.first_seconds:4.1f}   "
            f"at most {abs(left - right).max()} apart",
            flush=True,
        )
    print(f"geometric mean {statistics.geometric_mean(ratios):.2f}x on {ours.device}")


if __name__ == "__main__":
    main()
