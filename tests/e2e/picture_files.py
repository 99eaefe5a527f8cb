"""A test picture, and ways to store it in many sorts of file."""

import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from harness import Picture
from media import MediaCase, colours

WIDTH, HEIGHT = 70, 50
RGB = np.ascontiguousarray(colours(WIDTH, HEIGHT)[..., :3])
GRAY = np.ascontiguousarray(RGB[..., 1])
ALPHA = np.tile(np.linspace(60, 255, WIDTH).astype(np.uint8), (HEIGHT, 1))
RGBA = np.dstack([RGB, ALPHA])
GRAY_ALPHA = np.dstack([GRAY, ALPHA])


def as_rgba(picture: Any) -> Picture:
    """Takes an array or a path. What is under fully transparent pixels becomes black."""
    with Image.open(picture) if isinstance(picture, Path) else Image.fromarray(picture) as image:
        rgba: Picture = np.array(image.convert("RGBA"))
    rgba[rgba[..., 3] == 0] = 0
    return rgba


def padded_rows(pixels: Any) -> bytes:
    return b"".join(row.tobytes() + bytes(-row.nbytes % 4) for row in pixels[::-1])


def bmp_file(header: int, bits: int, data: bytes, compression: int = 0, masks: Sequence[int] = (),
             palette: bytes = b"", height: int = HEIGHT) -> bytes:
    if header == 12:
        info = struct.pack("<IHHHH", header, WIDTH, height, 1, bits)
    else:
        info = struct.pack(f"<IiiHHII16x{len(masks)}I", header, WIDTH, height, 1, bits,
                           compression, len(data), *masks).ljust(header, b"\0")
    start = 14 + len(info) + len(palette)
    return b"BM" + struct.pack("<I4xI", start + len(data), start) + info + palette + data


class PictureCase(MediaCase):
    """Collects files in the folder `in`, so that one run reads them all."""

    def setUp(self) -> None:
        super().setUp()
        (self.folder / "in").mkdir()
        self.expected: dict[str, tuple[Picture, float]] = {}

    def add(self, name: str, picture: Any, levels: float = 0) -> Path:
        """Gives the path for a file that should be read as `picture`, within `levels` on average.
        Every name ends in .png, which is mostly wrong, and so does every output's."""
        self.expected[f"{name}.png"] = (as_rgba(picture), levels)
        return self.folder / "in" / f"{name}.png"

    def encode(self, tool: str, picture: Picture, path: Path, options: str = "",
               profile: bytes = b"") -> None:
        """With avifenc or heif-enc. The latter makes 10 bits only from 16."""
        Image.fromarray(picture).save(self.folder / "source.png", icc_profile=profile)
        if "-b 10" in options:
            self.ffmpeg("-i source.png -pix_fmt rgba64be deep.png")
            (self.folder / "deep.png").replace(self.folder / "source.png")
        quality = "-q 95" if tool == "heif-enc" else "-j 1 -s 10 --min 0 --max 4"
        self.run_tool(tool, *quality.split(), *options.split(), "source.png", "-o", "encoded")
        (self.folder / "encoded").replace(path)

    def check_all(self) -> str:
        """Gives what the run said."""
        result = self.finish("-i", "in", "-o", "out")
        self.assertEqual(0, result.returncode, result.stderr)
        self.assertEqual(sorted(self.expected), self.names("out"))
        for name, (expected, levels) in self.expected.items():
            with self.subTest(name):
                self.assert_alike(expected, as_rgba(self.folder / "out" / name), levels + 1e-9)
        return result.stderr.decode()
