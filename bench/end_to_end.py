#!/usr/bin/env python3
"""Times whole jobs: video beside FFmpeg alone and its libplacebo filter, and Python beside C++.

Needs ffmpeg, a Vulkan driver for libplacebo, and the Python that the package was built for. The
commands take turns, so that all meet the same noise, and each figure is a median.
"""

import argparse
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SHARPEN = Path(__file__).resolve().parents[1] / "shaders/sharpen.comp"
FFMPEG = ["ffmpeg", "-v", "error", "-nostdin", "-y"]

# The filter of sharpen.comp, in the one format that libplacebo loads.
SHARPEN_HOOK = """//!HOOK MAIN
//!BIND HOOKED
vec4 hook() {
  vec4 blurred = vec4(0.0);
  for (int y = -1; y <= 1; ++y)
    for (int x = -1; x <= 1; ++x)
      blurred += float((2 - abs(x)) * (2 - abs(y))) / 16.0 * HOOKED_texOff(vec2(x, y));
  return 2.0 * HOOKED_texOff(0) - blurred;
}
"""

# Sharpened noise is harder to encode. A negative leaves the encoder the same work as the clip.
NEGATIVE = """#version 430
layout(local_size_x = 16, local_size_y = 16) in;
uniform sampler2D src;
writeonly uniform image2D dst;
void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID);
  imageStore(dst, p, vec4(1.0 - texelFetch(src, p, 0).rgb, 1.0));
}
"""


def seconds(command: list[str]) -> tuple[float, float]:
    """The time on the clock, and on all the processor's cores together."""

    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start, before = time.perf_counter(), used()
    subprocess.run(command, check=True)
    return time.perf_counter() - start, used() - before


def count_frames(clip: str) -> int:
    query = "-v error -select_streams v:0 -count_packets -show_entries stream=nb_read_packets"
    command = ["ffprobe", *query.split(), "-of", "default=nw=1:nk=1", clip]
    return int(subprocess.check_output(command).split()[0])


def video(options: argparse.Namespace, folder: Path) -> None:
    clip, out, hook = options.clip, str(folder / "out.mp4"), folder / "sharpen.hook"
    hook.write_text(SHARPEN_HOOK)
    negative = folder / "negative.comp"
    negative.write_text(NEGATIVE)
    if not clip:
        clip = str(folder / "in.mp4")
        source = "testsrc2=1920x1080:30:d=2,noise=alls=6:allf=t[out0];sine=d=2[out1]"
        subprocess.run([*FFMPEG, "-f", "lavfi", "-i", source, clip], check=True)
    encode = ["-c:a", "copy", "-vsync", "passthrough", "-preset", options.preset, out]
    run = [str(options.build / "tools/glslcl-run"), "-q", "-i", clip, "-o", out]
    run += ["--codec-option", f"preset={options.preset}", "--codec-option", "crf=23"]
    run += ["--device", options.device] if options.device else []
    placebo = f"hwupload,libplacebo=custom_shader_path={hook},hwdownload,format=yuv420p"
    vulkan = ["-init_hw_device", "vulkan"]
    commands = {
        "FFmpeg alone": [*FFMPEG, "-i", clip, *encode],
        "glslcl-run, a negative": [*run, str(negative)],
        "glslcl-run, sharpen.comp": [*run, str(SHARPEN)],
        "glslcl-run, as an mpv hook": [*run, str(hook)],
        "FFmpeg with libplacebo": [*FFMPEG, *vulkan, "-i", clip, "-vf", placebo, *encode],
    }

    frames = count_frames(clip)
    times: dict[str, list[tuple[float, float]]] = {}
    for name, command in commands.items():  # this first run also fills the kernel caches
        if subprocess.run(command, check=False).returncode == 0 and count_frames(out) == frames:
            times[name] = []
        else:
            print(f"{name}: failed, or lost frames")
    for _ in range(options.rounds):
        for name, samples in times.items():
            samples.append(seconds(commands[name]))

    def rate(name: str, kind: int) -> float:
        return frames / statistics.median(sample[kind] for sample in times[name])

    print(
        f"{f'{frames} frames, x264 {options.preset}':30} frames/s  of FFmpeg's  by processor time"
    )
    for name in times:
        clock, processor = (rate(name, kind) / rate("FFmpeg alone", kind) for kind in (0, 1))
        print(f"{name:30} {rate(name, 0):8.1f} {clock:12.0%} {processor:18.0%}")


def python(options: argparse.Namespace) -> None:
    sys.path.insert(0, str(options.build / "python"))
    import glslcl
    import numpy as np

    calls = 100
    effect = glslcl.Effect(SHARPEN, device=options.device)
    host = [str(options.build / "bench/glslcl-bench-call"), str(SHARPEN), str(calls)]
    times: dict[str, list[float]] = {"C++, RGBA": [], "Python, RGBA": [], "Python, RGB": []}
    for _ in range(options.rounds + 1):  # the first round builds the kernels
        times["C++, RGBA"].append(float(subprocess.check_output([*host, options.device or ""])))
        for name, channels in ("Python, RGBA", 4), ("Python, RGB", 3):
            frame = np.full((1080, 1920, channels), 99, np.uint8)
            start = time.perf_counter()
            for _ in range(calls):
                effect(frame)
            times[name].append((time.perf_counter() - start) * 1000 / calls)
    print(f"{'one call at 1080p':30}       ms     of C++'s")
    for name, samples in times.items():
        median = statistics.median(samples[1:])
        print(f"{name:30} {median:8.2f} {median / statistics.median(times['C++, RGBA'][1:]):12.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("--only", choices=["video", "python"])
    parser.add_argument("--clip", help="a 4:2:0 clip; by default, two seconds of a test pattern")
    parser.add_argument("--preset", default="medium", help="x264's")
    parser.add_argument("--device")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    if options.only != "python":
        with tempfile.TemporaryDirectory() as folder:
            video(options, Path(folder))
    if options.only != "video":
        python(options)


if __name__ == "__main__":
    main()
