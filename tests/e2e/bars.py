"""Test pictures in the formats that cameras send, made by ffmpeg."""

import subprocess

import numpy as np

from harness import Picture


def ffmpeg(*arguments: str, feed: bytes = b"") -> bytes:
    return subprocess.run(["ffmpeg", "-v", "error", *arguments], input=feed, check=True,
                          stdout=subprocess.PIPE).stdout


def jpeg_of(picture: Picture, sampling: str = "yuvj422p") -> bytes:
    """With the standard Huffman tables, as cameras use."""
    height, width = picture.shape[:2]
    return ffmpeg("-f", "rawvideo", "-pix_fmt", "bgra", "-s", f"{width}x{height}", "-i", "-",
                  "-pix_fmt", sampling, "-q:v", "2", "-huffman", "default", "-f", "mjpeg", "-",
                  feed=picture.tobytes())


def without_huffman_tables(jpeg: bytes) -> bytes:
    start = jpeg.index(b"\xff\xc4")
    return jpeg[:start] + jpeg[start + 2 + int.from_bytes(jpeg[start + 2:start + 4], "big"):]


def colour_bars(width: int, height: int) -> Picture:
    """White, yellow, cyan, green, magenta, red, blue and black, at 75%."""
    bars = np.array([[191 * (code >> bit & 1) for bit in (0, 2, 1)] + [255]
                     for code in range(7, -1, -1)], np.uint8)
    return np.tile(bars[np.arange(width) * 8 // width], (height, 1, 1))


def bar_errors(frame: bytes, expected: Picture) -> int:
    """The largest difference in the middles of the bars, near the bottom."""
    height, width = expected.shape[:2]
    middles = (height - 4, slice(width // 16, None, width // 8))
    actual = np.frombuffer(frame, np.uint8).reshape(expected.shape)
    return int(np.abs(actual[middles].astype(int) - expected[middles]).max())
