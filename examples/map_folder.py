#!/usr/bin/env python3
"""Applies an effect to every picture and clip in a folder, on the workers of a Dask cluster.

The effect travels with its files, so the workers need only glslcl and the two folders.
"""

import argparse
import os
import sys
from pathlib import Path

import glslcl
from distributed import Client, as_completed
from PIL import Image, ImageOps

CLIPS = {".avi", ".m2ts", ".m4v", ".mkv", ".mov", ".mp4", ".mpg", ".ts", ".webm", ".y4m"}


def process(effect: glslcl.Effect, source: Path, target: Path) -> None:
    if source.suffix.lower() in CLIPS:
        glslcl.render(effect, source, target)
        return
    with Image.open(source) as photo:
        result = effect(ImageOps.exif_transpose(photo))
    result.save(target, quality=95, icc_profile=result.info.get("icc_profile"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("effect", type=Path)
    parser.add_argument("source", type=Path, help="a folder of pictures and clips")
    parser.add_argument("target", type=Path, help="a folder for the results")
    parser.add_argument("--scheduler", help="a cluster's address; by default a local one starts")
    parser.add_argument("--workers", type=int, default=2, help="of the local cluster")
    options = parser.parse_args()
    source, target = options.source.resolve(), options.target.resolve()
    if source == target:
        parser.error("the results would overwrite their sources")
    target.mkdir(parents=True, exist_ok=True)
    known = CLIPS | Image.registered_extensions().keys()
    files = [path for path in source.iterdir() if path.suffix.lower() in known]
    files.sort(key=os.path.getsize, reverse=True)  # so that no long clip starts last

    effect = glslcl.Effect(options.effect)
    local = {"n_workers": options.workers, "threads_per_worker": 1, "dashboard_address": None}
    failures = 0
    with Client(options.scheduler) if options.scheduler else Client(**local) as client:
        # Each worker gets one copy, and so builds the kernels once.
        shared = client.scatter(effect, broadcast=True)
        tasks = {client.submit(process, shared, path, target / path.name): path for path in files}
        for task in as_completed(tasks):
            if error := task.exception():
                print(f"{tasks[task]}: {error}", file=sys.stderr)
                failures += 1
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
