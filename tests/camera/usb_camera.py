"""A mock webcam for the real uvcvideo driver, after the USB Video Class 1.0."""

import itertools
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from usbip import Device, Setup

INTERVAL = 1_000_000  # in units of 100 ns
PACKET_BYTES = 16384
TERMINAL, UNIT, OUTLET = 1, 2, 3  # the chain from the sensor to the endpoint
GUID_TAIL = bytes.fromhex("00001000800000aa00389b71")

GET_DESCRIPTOR, CLASS_INTERFACE = 6, 0x24
SET_CURRENT, GET_CURRENT, GET_MINIMUM, GET_MAXIMUM, GET_STEP, GET_INFO, GET_DEFAULT = (
    0x01, 0x81, 0x82, 0x83, 0x84, 0x86, 0x87)
COMMIT, BRIGHTNESS = 2, 2
LAST_PACKET, PACKET_ERROR, END_OF_HEADER = 0x02, 0x40, 0x80


class Mode(NamedTuple):
    fourcc: bytes  # YUY2, H264, or Y800 for gray
    width: int
    height: int

    def frame_bytes(self) -> int:
        return self.width * self.height * (1 if self.fourcc == b"Y800" else 2)


class Spoiled(bytes):
    """A frame of full length, which the camera marks as faulty."""


@dataclass
class Function:
    """One camera in a device. It sends its frames round and round, or else gray ones."""

    name: str
    modes: Sequence[Mode]  # of one format
    frames: Sequence[bytes] = ()
    refused: Sequence[Mode] = ()  # asking for these fails
    brightness: int = 50
    chosen: int = 0


def descriptor(layout: str, *fields: int | bytes) -> bytes:
    return struct.pack("<B" + layout, 1 + struct.calcsize("<" + layout), *fields)


def format_descriptors(modes: Sequence[Mode]) -> bytes:
    fourcc = modes[0].fourcc
    pixels = (1, len(modes), fourcc + GUID_TAIL, 8 if fourcc == b"Y800" else 16, 1)
    h264 = fourcc == b"H264"
    result = (descriptor("4B16s2B4xB", CLASS_INTERFACE, 0x10, *pixels, 1) if h264
              else descriptor("4B16s2B4x", CLASS_INTERFACE, 4, *pixels))
    for number, mode in enumerate(modes, 1):
        size = (number, 0, mode.width, mode.height, 1 << 20, 1 << 20)
        result += (
            descriptor("4B2H3IB2I", CLASS_INTERFACE, 0x11, *size, INTERVAL, 1, 0, INTERVAL) if h264
            else descriptor("4B2H4IBI", CLASS_INTERFACE, 5, *size, mode.frame_bytes(), INTERVAL, 1,
                            INTERVAL))
    return result


def function_descriptors(number: int, function: Function, name: int) -> bytes:
    control, streaming, endpoint = 2 * number, 2 * number + 1, 0x81 + number
    chain = (descriptor("3BH8xB3x", CLASS_INTERFACE, 2, TERMINAL, 0x201, 3)
             + descriptor("4B2xBHx", CLASS_INTERFACE, 5, UNIT, TERMINAL, 2, 1)
             + descriptor("3BHxBx", CLASS_INTERFACE, 3, OUTLET, 0x101, UNIT))
    formats = format_descriptors(function.modes)
    return (descriptor("7B", 11, control, 2, 14, 3, 0, name)
            + descriptor("8B", 4, control, 0, 0, 14, 1, 0, name)
            + descriptor("2B2HI2B", CLASS_INTERFACE, 1, 0x100, 13 + len(chain), 10**7, 1, streaming)
            + chain
            + descriptor("8B", 4, streaming, 0, 1, 14, 2, 0, 0)
            + descriptor("3BHBxB3xBx", CLASS_INTERFACE, 1, 1, 14 + len(formats), endpoint,
                         OUTLET, 1)
            + formats
            + descriptor("3BHx", 5, endpoint, 2, 512))


class UsbCamera(Device):
    def __init__(self, product: str, *functions: Function) -> None:
        self.functions = functions
        self.strings = [product, *(function.name for function in functions)]
        self.streams: dict[int, Iterator[tuple[int, bytes]]] = {}

    def describe(self, kind: int, index: int) -> bytes | None:
        if kind == 1:
            product = sum(self.strings[0].encode())
            return descriptor("BH4B3H4B", 1, 0x200, 0xEF, 2, 1, 64, 0x1209, product, 1, 0, 1, 0, 1)
        if kind == 2:
            body = b"".join(function_descriptors(number, function, number + 2)
                            for number, function in enumerate(self.functions))
            return descriptor("BH5B", 2, 9 + len(body), 2 * len(self.functions), 1, 0, 0x80,
                              50) + body
        if kind == 3:
            text = self.strings[index - 1].encode("utf-16le") if index else b"\x09\x04"
            return descriptor(f"B{len(text)}s", 3, text)
        return None

    def answer(self, setup: Setup, data: bytes) -> bytes | None:
        if setup.kind & 0x60 == 0:
            if setup.request == GET_DESCRIPTOR:
                return self.describe(*divmod(setup.value, 256))
            return bytes(setup.length)
        unit, interface = divmod(setup.target, 256)
        if interface % 2:
            return self.negotiate(interface // 2, setup, data)
        if (unit, setup.value >> 8) != (UNIT, BRIGHTNESS):
            return None
        function = self.functions[interface // 2]
        if setup.request == SET_CURRENT:
            function.brightness = int.from_bytes(data, "little")
            return b""
        values = {GET_CURRENT: function.brightness, GET_MINIMUM: 0, GET_MAXIMUM: 100, GET_STEP: 1,
                  GET_INFO: 3, GET_DEFAULT: 50}
        return values[setup.request].to_bytes(2, "little")

    def negotiate(self, number: int, setup: Setup, data: bytes) -> bytes | None:
        function = self.functions[number]
        if setup.request == SET_CURRENT:
            if function.modes[data[3] - 1] in function.refused:
                return None
            function.chosen = data[3] - 1
        mode = function.modes[function.chosen]
        if setup.request != SET_CURRENT:
            return struct.pack("<2x2BI10x2I", 1, function.chosen + 1, INTERVAL, mode.frame_bytes(),
                               PACKET_BYTES)
        if setup.value >> 8 == COMMIT:
            frames = function.frames or [b"\x80" * mode.frame_bytes()]
            self.streams[number + 1] = enumerate(itertools.cycle(frames))
            self.packets[number + 1].clear()
        return b""

    def next_packets(self, endpoint: int) -> list[bytes]:
        count, frame = next(self.streams[endpoint])
        flags = END_OF_HEADER | count % 2 | PACKET_ERROR * isinstance(frame, Spoiled)
        room = PACKET_BYTES - 2
        return [bytes([2, flags | LAST_PACKET * (start + room >= len(frame))])
                + frame[start:start + room] for start in range(0, len(frame), room)]
