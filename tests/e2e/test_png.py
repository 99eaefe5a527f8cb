"""The PNG module, which needs no other, against OpenCV."""

import struct
import zlib

import cv2
import numpy as np

from harness import TO_PIPE, noise
from media import MediaCase, load, png_chunk

SORTS = {1: 0, 2: 4, 3: 2, 4: 6}  # by the number of channels


def random_rows(width: int, height: int, channels: int) -> bytes:
    """Each with another predictor."""
    rows = np.random.default_rng(width).integers(0, 256, (height, 1 + width * channels), np.uint8)
    rows[:, 0] = (np.arange(height) + channels) % 5
    return rows.tobytes()


def png_of(width: int, height: int, channels: int, stream: bytes, step: int = 1 << 30) -> bytes:
    header = struct.pack(">IIBB3x", width, height, 8, SORTS[channels])
    parts = [stream[at:at + step] for at in range(0, len(stream), step)]
    return b"".join((b"\x89PNG\r\n\x1a\n", png_chunk(b"IHDR", header),
                     png_chunk(b"tEXt", b"Title\0IDAT"), png_chunk(b"IDAT", b""),
                     *(png_chunk(b"IDAT", part) for part in parts), png_chunk(b"IEND", b"")))


class Png(MediaCase):
    def setUp(self) -> None:
        super().setUp()
        self.keep_only_modules("png")
        self.file = self.folder / "in.png"

    def test_every_sort_and_size_is_written_back(self) -> None:
        for width, height in ((1, 7), (701, 403), (16384, 11)):
            for channels in SORTS:
                with self.subTest(width=width, channels=channels):
                    stream = zlib.compress(random_rows(width, height, channels), 1)
                    self.file.write_bytes(png_of(width, height, channels, stream, 8192))
                    expected = load(self.file)
                    if channels % 2 == 0:
                        expected[expected[..., 3] == 0] = 0
                    self.output_of("-i", "in.png", "-y", "-o", "out.png")
                    self.assert_same(expected, load(self.folder / "out.png"))

    def test_flat_pictures_become_small(self) -> None:
        flat = np.repeat(np.repeat(noise(4, 4)[..., :3], 256, 0), 256, 1)
        cv2.imwrite(str(self.file), flat)
        self.output_of("-i", "in.png", "-o", "out.png")
        self.assert_same(flat, load(self.folder / "out.png"))
        self.assertLess((self.folder / "out.png").stat().st_size, flat.size / 100)

    def test_damage_is_refused(self) -> None:
        rows = random_rows(20, 10, 3)
        stream = zlib.compress(rows)
        whole = png_of(20, 10, 3, stream)
        for name, file in {
            "chunk's checksum": whole[:-13] + bytes([whole[-13] ^ 1]) + whole[-12:],
            "stream's checksum": png_of(20, 10, 3, stream[:-1] + bytes([stream[-1] ^ 1])),
            "short stream": png_of(20, 10, 3, stream[:-50]),
            "few rows": png_of(20, 11, 3, stream),
            "predictor": png_of(20, 10, 3, zlib.compress(b"\x05" + rows[1:])),
        }.items():
            with self.subTest(name):
                self.file.write_bytes(file)
                self.assert_refused(self.finish("-i", "in.png", *TO_PIPE), 1, "damaged")
