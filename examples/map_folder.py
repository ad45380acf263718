#!/usr/bin/env python3
"""Applies an effect to every picture in a folder, on the workers of a Dask cluster.

The effect travels with its files, so the workers need only glslcl and the two folders.
"""

import argparse
import sys
from pathlib import Path

import glslcl
import numpy as np
from distributed import Client, as_completed
from PIL import Image, ImageOps


def process(effect: glslcl.Effect, source: Path, target: Path) -> None:
    with Image.open(source) as photo:
        pixels = np.asarray(ImageOps.exif_transpose(photo).convert("RGB"))
        profile = photo.info.get("icc_profile") if photo.mode == "RGB" else None
    Image.fromarray(effect(pixels)).save(target, quality=95, icc_profile=profile)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("effect", type=Path)
    parser.add_argument("source", type=Path, help="a folder of pictures")
    parser.add_argument("target", type=Path, help="a folder for the results")
    parser.add_argument("--scheduler", help="a cluster's address; by default a local one starts")
    parser.add_argument("--workers", type=int, default=2, help="of the local cluster")
    options = parser.parse_args()
    source, target = options.source.resolve(), options.target.resolve()
    if source == target:
        parser.error("the results would overwrite the pictures")
    target.mkdir(parents=True, exist_ok=True)
    photos = [
        path for path in source.iterdir() if path.suffix.lower() in Image.registered_extensions()
    ]

    effect = glslcl.Effect(options.effect)
    local = {"n_workers": options.workers, "threads_per_worker": 1, "dashboard_address": None}
    failures = 0
    with Client(options.scheduler) if options.scheduler else Client(**local) as client:
        # Each worker gets one copy, and so builds the kernels once.
        shared = client.scatter(effect, broadcast=True)
        tasks = {client.submit(process, shared, path, target / path.name): path for path in photos}
        for task in as_completed(tasks):
            if error := task.exception():
                print(f"{tasks[task]}: {error}", file=sys.stderr)
                failures += 1
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
