#!/usr/bin/env python3
"""Times glslcl beside `glslc -O0` on one core, and a batch on all. Needs glslc and GNU time."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).resolve().parent
GLSLC = ["glslc", "-O0", "--target-env=opengl", "-fauto-map-locations", "-fauto-bind-uniforms"]
ROUNDS = 9
BATCH = 600
SHORT = 2000  # statements

HEADER = """#version 430
layout(local_size_x = 16, local_size_y = 16) in;
layout(rgba8, binding = 0) readonly uniform image2D src;
layout(rgba8, binding = 1) writeonly uniform image2D dst;
"""
# Ways for a shader to be long: the i-th global declaration and the i-th statement of main.
KINDS: dict[str, Callable[[int], tuple[str, str]]] = {
    "arithmetic": lambda i: ("", f"sum = sum.yzwx * {1 + i / 1e5} + vec4({i});"),
    "taps": lambda i: ("", f"sum += {i}.5 * imageLoad(src, p + ivec2({i % 141}, {i // 141}));"),
    "branches": lambda i: ("", f"if (sum.x > {i}.0) sum.y += sum.z; else sum.x += sum.y * {i}.0;"),
    "functions": lambda i: (
        f"vec4 f{i}(vec4 v) {{ return v * v.x + {i}.0; }}",
        f"sum = f{i}(sum);",
    ),
}


def once(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True)
    return time.perf_counter() - start


def seconds(commands: list[list[str]], before: Callable[[], None]) -> list[float]:
    """The median time of each command. They take turns, and the quicker is repeated until it has
    run about as long as the slower, so that both meet the same noise."""
    trial = [once(command) for command in commands]
    samples: list[list[float]] = [[] for _ in commands]
    for _ in range(ROUNDS):
        for command, first, sample in zip(commands, trial, samples, strict=True):
            times = []
            for _ in range(round(max(trial) / first)):
                before()
                times.append(once(command))
            sample.append(statistics.mean(times))
    return [statistics.median(sample) for sample in samples]


def keep_outputs() -> None:
    """The next run replaces them."""


def remove_outputs() -> None:
    for output in [*Path().glob("*.cl"), *Path().glob("*.spv")]:
        output.unlink()


def megabytes(command: list[str]) -> float:
    """Through GNU time, since a child of this process would inherit Python's own peak."""
    subprocess.run(["time", "-f", "%M", "-o", "peak", *command], check=True)
    return int(Path("peak").read_text()) * 1024 / 1e6


def compare(title: str, glslcl: str, arguments: list[str], before: Callable[[], None]) -> None:
    commands = [[glslcl, "-O0", *arguments], [*GLSLC, *arguments]]
    ours, theirs = seconds(commands, before)
    peaks = [megabytes(command) for command in commands]
    print(
        f"{title:<24} glslcl {ours * 1e3:8.2f} ms {peaks[0]:5.1f} MB   "
        f"glslc {theirs * 1e3:8.2f} ms {peaks[1]:5.1f} MB   {theirs / ours:5.1f}x faster"
    )


def write_batch() -> list[str]:
    """Copies of the benchmarks' shaders, each made different by a declaration."""
    originals = sorted([*HERE.glob("*/*.comp"), *HERE.glob("*/*.frag")])
    names = []
    for i in range(BATCH):
        original = originals[i % len(originals)]
        names.append(f"{i}_{original.name}")
        Path(names[-1]).write_text(f"{original.read_text()}const int copy{i} = {i};\n")
    return names


def write_long(kind: str, length: int) -> str:
    declarations, statements = zip(*map(KINDS[kind], range(length)), strict=True)
    start = (
        "void main() {\nivec2 p = ivec2(gl_GlobalInvocationID.xy);\nvec4 sum = imageLoad(src, p);"
    )
    lines = [HEADER, *filter(None, declarations), start, *statements, "imageStore(dst, p, sum);\n}"]
    name = f"{kind}{length}.comp"
    Path(name).write_text("\n".join(lines))
    return name


def report_growth(glslcl: str, kind: str) -> None:
    shaders = [write_long(kind, length) for length in (SHORT, 10 * SHORT)]
    for level in ("-O0", "-O"):
        commands = [[glslcl, level, shader, "-o", "out"] for shader in shaders]
        short, long = seconds(commands, keep_outputs)
        small, large = map(megabytes, commands)
        print(
            f"10x the {kind:<11} {level:<4} {short * 1e3:7.1f} to {long * 1e3:7.1f} ms, "
            f"{long / short:4.1f}x   {small:5.1f} to {large:5.1f} MB, {large / small:4.1f}x"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("glslcl", nargs="?", type=Path, default=HERE.parent / "build/tools/glslcl")
    glslcl = str(parser.parse_args().glslcl.resolve())
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        small = [str(HERE / "workloads/over.comp"), "-o", "out"]
        compare("one small shader", glslcl, small, keep_outputs)
        batch = ["-c", *write_batch()]
        compare(f"{BATCH} shaders, new files", glslcl, batch, remove_outputs)
        compare(f"{BATCH} shaders, replacing", glslcl, batch, keep_outputs)
        os.sched_setaffinity(0, cores)
        compare(f"{BATCH} shaders, {len(cores)} cores", glslcl, batch, remove_outputs)
        os.sched_setaffinity(0, {max(cores)})
        for kind in KINDS:
            report_growth(glslcl, kind)


if __name__ == "__main__":
    main()
