"""The raw pixel formats, written out plainly from their definitions."""

import numpy as np
import numpy.typing as npt

from harness import Picture

Levels = npt.NDArray[np.float64]

# Pixels to a colour sample, across and down.
YUV_STEPS = {
    "yuyv": (2, 1), "uyvy": (2, 1), "nv12": (2, 2), "i420": (2, 2), "i422": (2, 1), "i444": (1, 1),
    "nv21": (2, 2), "yv12": (2, 2),
}
RAW_FORMATS = ("bgr", "rgb", "gray", *YUV_STEPS)
WEIGHTS = {"601": (0.299, 0.114), "709": (0.2126, 0.0722), "2020": (0.2627, 0.0593)}


def to_bytes(levels: Levels) -> Picture:
    return np.asarray(np.clip(np.rint(levels), 0, 255), np.uint8)


def encoding(matrix: str, full: bool) -> tuple[Levels, Levels]:
    """YUV is the first result times BGR, plus the second."""
    red, blue = WEIGHTS[matrix]
    luma = np.array([blue, 1 - red - blue, red])
    u = (np.array([1, 0, 0]) - luma) / (2 - 2 * blue)
    v = (np.array([0, 0, 1]) - luma) / (2 - 2 * red)
    gains = np.array([255, 255, 255] if full else [219, 224, 224]) / 255
    return np.stack([luma, u, v]) * gains[:, None], np.array([0.0 if full else 16.0, 128, 128])


def arrange(name: str, y: Picture, u: Picture, v: Picture) -> bytes:
    if name in ("nv21", "yv12"):
        return arrange("nv12" if name == "nv21" else "i420", y, v, u)
    colour = np.stack([u, v], axis=2).reshape(len(u), -1)
    if name in ("yuyv", "uyvy"):
        y = np.pad(y, ((0, 0), (0, y.shape[1] % 2)), mode="edge")
        return bytes(np.stack([y, colour] if name == "yuyv" else [colour, y], axis=2))
    return b"".join(plane.tobytes() for plane in ((y, colour) if name == "nv12" else (y, u, v)))


def pack(picture: Picture, name: str, matrix: str = "601", full: bool = False) -> bytes:
    if name in ("bgr", "rgb"):
        return (picture[..., :3] if name == "bgr" else picture[..., 2::-1]).tobytes()
    factors, offsets = encoding(matrix, full or name == "gray")
    yuv = picture[..., :3] @ factors.T + offsets
    if name == "gray":
        return to_bytes(yuv[..., 0]).tobytes()
    across, down = YUV_STEPS[name]
    even = np.pad(yuv, ((0, -len(yuv) % down), (0, -yuv.shape[1] % across), (0, 0)), mode="edge")
    means = to_bytes(even.reshape(len(even) // down, down, -1, across, 3).mean(axis=(1, 3)))
    return arrange(name, to_bytes(yuv[..., 0]), means[..., 1], means[..., 2])


def sample(
    name: str, source: Picture, matrix: str = "601", full: bool = False
) -> tuple[bytes, Picture]:
    """A frame whose samples are the bytes of `source`, and the BGRA that it stands for."""
    height, width = source.shape[:2]
    expected = np.full_like(source, 255)
    if name in ("bgr", "rgb", "gray"):
        expected[..., :3] = source[..., :1] if name == "gray" else source[..., :3]
        return pack(expected, name), expected
    across, down = YUV_STEPS[name]
    colour = source[::down, ::across, 1:3]
    spread = colour.repeat(down, axis=0).repeat(across, axis=1)[:height, :width]
    factors, offsets = encoding(matrix, full)
    yuv = np.dstack([source[..., 0], spread])
    expected[..., :3] = to_bytes((yuv - offsets) @ np.linalg.inv(factors).T)
    return arrange(name, source[..., 0], colour[..., 0], colour[..., 1]), expected
