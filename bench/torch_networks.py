#!/usr/bin/env python3
"""Times networks of ArtCNN's shapes in PyTorch, with cuDNN and half precision, from 1080p to 4K.

The weights are random, which does not change the time.
"""

import statistics

import torch
from torch.nn import Conv2d, functional

RUNS, BATCHES = 20, 5


def milliseconds(channels: int) -> float:
    widths = [1] + [channels] * 6 + [4]
    first, *middle, before_last, last = (
        Conv2d(a, b, 3, padding=1).to("cuda", torch.half, memory_format=torch.channels_last)
        for a, b in zip(widths, widths[1:], strict=False)
    )
    luma = torch.rand(1, 1, 1080, 1920, device="cuda", dtype=torch.half)
    times = []
    for _ in range(BATCHES + 1):
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        start.record()
        for _ in range(RUNS):
            features = skipped = first(luma)
            for layer in middle:
                features = layer(features).relu_()
            functional.pixel_shuffle(last(before_last(features) + skipped), 2)
        end.record()
        end.synchronize()
        times.append(float(start.elapsed_time(end)) / RUNS)
    return statistics.median(times[1:])


def main() -> None:
    torch.backends.cudnn.benchmark = True
    torch.set_grad_enabled(False)
    for channels in 16, 32:
        print(f"C4F{channels}: {milliseconds(channels):.2f} ms on {torch.cuda.get_device_name()}")


if __name__ == "__main__":
    main()
