#!/usr/bin/python3
"""launch.py GLSLCL [OPTION...]: runs tint.comp from PyOpenCL, with only the reflection to go by."""

import json
import pathlib
import struct
import subprocess
import sys
import tempfile
from typing import Any

import numpy as np
import pyopencl as cl


class Kernel:
    """An emitted kernel with its parameter block and bindings."""

    def __init__(self, queue: cl.CommandQueue, source: str, reflection: dict[str, Any]) -> None:
        if reflection["version"] != 1:
            raise ValueError("this host reads version 1 of the reflection")
        self.queue = queue
        self.reflection = reflection
        self.info = reflection["kernels"][0]
        self.kernel = cl.Kernel(cl.Program(queue.context, source).build(), self.info["name"])
        self.parameters = bytearray.fromhex(self.info["parameters"])
        self.buffers: dict[str, cl.Buffer] = {}

    def find(self, group: str, name: str) -> dict[str, Any]:
        return next(item for item in self.info[group] if item["name"] == name)

    def describe(self, resource: dict[str, Any], kind: str, code: str, **fields: int) -> None:
        """Fills fields of one of the resource's descriptors; `code` is their struct format."""
        for field, value in fields.items():
            offset = resource["descriptors"][kind] + self.reflection["descriptors"][kind][field]
            struct.pack_into(code, self.parameters, offset, value)

    def set_floats(self, name: str, *values: float) -> None:
        offset = self.find("uniforms", name)["offset"]
        struct.pack_into(f"{len(values)}f", self.parameters, offset, *values)

    def bind_image(self, name: str, buffer: cl.Buffer, width: int, height: int) -> None:
        image = self.find("resources", name)
        code = self.reflection["formats"][image["format"]]
        pitch = width * image["texelBytes"]
        self.describe(image, "image", "I", width=width, height=height, format=code)
        self.describe(image, "image", "I", depth=1, samples=1, levels=1)
        self.describe(image, "image", "Q", rowPitch=pitch, slicePitch=pitch * height)
        self.buffers[name] = buffer

    def bind_block(self, name: str, buffer: cl.Buffer) -> None:
        self.describe(self.find("resources", name), "buffer", "I", size=buffer.size)
        self.buffers[name] = buffer

    def argument(self, argument: dict[str, Any]) -> object:
        if argument["kind"] == "parameters":
            return np.frombuffer(self.parameters, f"V{len(self.parameters)}")[0]
        if argument["kind"] == "parametersBuffer":
            return upload(self.queue, self.parameters)
        return self.buffers[self.info["resources"][argument["resource"]]["name"]]

    def dispatch(self, *invocations: int) -> None:
        extent = list(map(round_up, invocations, self.info["workGroupSize"]))
        offset = self.reflection["descriptors"]["launch"]["extent"]
        struct.pack_into("3I", self.parameters, offset, *extent)
        launch = self.info["launch"]
        items = [-(-extent[axis] // launch["invocationsPerItem"][axis]) for axis in range(3)]
        items[0] *= launch["widthFactor"]
        size = list(map(round_up, items, launch["localSize"]))
        arguments = [self.argument(argument) for argument in self.info["arguments"]]
        self.kernel(self.queue, size, launch["localSize"], *arguments)


def round_up(value: int, step: int) -> int:
    return -(-value // step) * step


def upload(queue: cl.CommandQueue, data: object) -> cl.Buffer:
    return cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=data)


def compile_shader(glslcl: list[str], shader: pathlib.Path) -> tuple[str, dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        reflection = pathlib.Path(folder, "reflection.json")
        command = [*glslcl, str(shader), "-o", "-", "--reflect", str(reflection)]
        return subprocess.check_output(command, text=True), json.loads(reflection.read_text())


def main() -> int:
    width, height, colour = 101, 37, (1.0, 0.5, 0.0, 1.0)
    pixels = np.random.default_rng(1).integers(0, 256, (height, width, 4), dtype=np.uint8)
    tinted, counts = np.zeros_like(pixels), np.zeros(4, np.uint32)

    queue = cl.CommandQueue(cl.Context(cl.get_platforms()[0].get_devices()[:1]))
    shader = pathlib.Path(__file__).with_name("tint.comp")
    kernel = Kernel(queue, *compile_shader(sys.argv[1:] or ["glslcl"], shader))
    kernel.bind_image("source", upload(queue, pixels), width, height)
    kernel.bind_image("target", upload(queue, tinted), width, height)
    kernel.bind_block("Counts", upload(queue, counts))
    kernel.set_floats("colour", *colour)  # `amount` keeps its initialiser
    kernel.dispatch(width, height, 1)
    cl.enqueue_copy(queue, tinted, kernel.buffers["target"])
    cl.enqueue_copy(queue, counts, kernel.buffers["Counts"])

    error = np.abs(tinted - (0.75 * pixels + 0.25 * 255 * np.array(colour))).max()
    bright = np.count_nonzero(pixels[:, :, 1] > 127)
    print(f"largest error {error:.2f} of a code; counted {counts[0]} of {bright} bright pixels")
    return 0 if error < 0.51 and counts[0] == bright else 1


if __name__ == "__main__":
    sys.exit(main())
