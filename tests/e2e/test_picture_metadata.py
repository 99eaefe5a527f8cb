"""What converted pictures keep besides their pixels, and what they drop."""

import io
import struct
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image, ImageCms

from harness import Picture, noise
from media import png_chunk
from picture_files import RGB, PictureCase, as_rgba

EXIF, GPS, CAMERA = 0x8769, 0x8825, 0x110
TIME, SUBSECOND, OFFSET = 0x9003, 0x9291, 0x9011
DATE = {TIME: "2021:06:05 14:03:02", SUBSECOND: "045", OFFSET: "-03:30"}
KINDS = ("png", "jpg", "webp", "tif")


def exif_with(date: dict[int, str]) -> bytes:
    exif = Image.Exif()
    exif.update({EXIF: date, GPS: {27: b"secret place"}, CAMERA: "secret camera"})
    return bytes(exif.tobytes()) + b"secret thumbnail"


def date_of(path: Path) -> Any:
    with Image.open(path) as image:
        return {tag: value for tag, value in image.getexif().get_ifd(EXIF).items() if tag in DATE}


def as_shown(path: Path) -> Picture:
    with Image.open(path) as image:
        own = io.BytesIO(image.info["icc_profile"])
        return np.array(ImageCms.profileToProfile(image, own, ImageCms.createProfile("sRGB")))


def press_profile() -> bytes:
    """A press that prints middle gray, whatever its inks."""
    table = (b"mft1" + bytes(4) + bytes([4, 3, 2, 0]) + (np.eye(3) * 65536).astype(">i4").tobytes()
             + bytes(range(256)) * 4 + bytes([128] * 3) * 16 + bytes(range(256)) * 3)
    header = struct.pack(">I4xI12s12x4s88x", 144 + len(table), 2 << 24, b"prtrCMYKLab ", b"acsp")
    return header + struct.pack(">I4sII", 1, b"A2B0", 144, len(table)) + table


class Dates(PictureCase):
    def photo(self, name: str, date: dict[int, str]) -> None:
        Image.fromarray(RGB).save(self.folder / name, exif=exif_with(date))

    def test_each_format_gives_and_takes_the_date_alone(self) -> None:
        self.photo("a.jpg", DATE)
        self.output_of("-i", "a.jpg", *(f"-oin/again {kind}.{kind}" for kind in KINDS))
        for kind in KINDS[:3]:
            self.photo(f"in/{kind}.{kind}", DATE)
        self.run_tool("heif-enc", "a.jpg", "-o", "in/heic.heic")
        self.run_tool("avifenc", "-s", "10", "a.jpg", "in/avif.avif")
        self.output_of("-i", "in", "-f", "median", "-o", "out")
        self.assertEqual(9, len(self.names("out")))
        for name in self.names("out"):
            with self.subTest(name):
                self.assertEqual(DATE, date_of(self.folder / "out" / name))
                self.assertNotIn(b"secret", (self.folder / "out" / name).read_bytes())
        self.assert_refused(self.finish("-i", "a.jpg", "-o", "a.bmp"), 0, "date")

    def test_no_date_is_made_up(self) -> None:
        self.photo("in/1.jpg", DATE)
        self.photo("in/2.jpg", {TIME: DATE[TIME], OFFSET: "   :  "})
        self.photo("in/3.jpg", {TIME: "0000:00:00 00:00:00"})
        self.photo("in/4.jpg", {})
        self.output_of("-i", "in", "-o", "out")
        self.assertEqual([DATE, {TIME: DATE[TIME]}, {}, {}],
                         [date_of(self.folder / "out" / name) for name in self.names("out")])

    def test_the_date_crosses_to_a_video_and_back(self) -> None:
        self.photo("a.jpg", {TIME: DATE[TIME], OFFSET: "-03:30"})
        self.output_of("-i", "a.jpg", "-o", "a.mp4")
        tags = self.probe("a.mp4", "-show_format")["format"]["tags"]
        self.assertRegex(tags["creation_time"], "^2021-06-05T17:33:02")
        self.make_video("-metadata creation_time=2020-02-03T04:05:06Z b.mp4", count=1)
        self.output_of("-i", "b.mp4", "-o", "b.jpg")
        date = date_of(self.folder / "b.jpg")
        self.assertEqual(("2020:02:03 04:05:06", "+00:00"), (date[TIME], date[OFFSET]))


class Colours(PictureCase):
    def test_the_profile_is_kept(self) -> None:
        usual = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
        padded = usual.replace(b"s\0R\0G\0B", b"w\0i\0d\0e") + noise(150, 150).tobytes()
        profile = struct.pack(">I", len(padded)) + padded[4:]
        for kind in KINDS:
            Image.fromarray(RGB).save(self.folder / "in" / f"{kind}.{kind}", icc_profile=profile)
        self.run_tool("heif-enc", "in/png.png", "-o", "in/heic.heic")
        self.run_tool("avifenc", "-s", "10", "in/png.png", "in/avif.avif")
        self.output_of("-i", "in", "-o", "out")
        self.assertEqual(6, len(self.names("out")))
        for name in self.names("out"):
            with self.subTest(name), Image.open(self.folder / "out" / name) as image:
                self.assertEqual(profile, image.info["icc_profile"])
        for name in ("a.bmp", "a.npy"):
            self.assert_refused(self.finish("-i", "in/jpg.jpg", "-o", name), 0, "colour profile")
        Image.fromarray(RGB).save(self.folder / "usual.jpg", icc_profile=usual)
        result = self.finish("-i", "usual.jpg", "-o", "b.bmp", "-o", "b.npy")
        self.assertEqual((0, b""), (result.returncode, result.stderr))

    def test_colours_that_are_given_as_numbers_become_a_profile(self) -> None:
        stored = np.full((8, 8, 3), (200, 100, 50), np.uint8)
        self.encode("avifenc", stored, self.folder / "in/p3.avif", "--cicp 12/13/6")
        png = cv2.imencode(".png", stored[..., ::-1])[1].tobytes()
        for name, gamma in (("linear", 100000), ("usual", 45455)):
            (self.folder / f"in/{name}.png").write_bytes(
                png[:33] + png_chunk(b"gAMA", struct.pack(">I", gamma)) + png[33:])
        self.output_of("-i", "in", "-o", "out")
        for name, shown in (("p3", (215, 93, 31)), ("linear", (229, 168, 122))):
            pixel = as_shown(self.folder / f"out/{name}.png")[0, 0]
            np.testing.assert_allclose(pixel, shown, atol=2)
        self.assertNotIn(b"iCCP", (self.folder / "out/usual.png").read_bytes())

    def test_inks_go_through_their_profile(self) -> None:
        for kind in ("jpeg", "tiff"):
            Image.fromarray(RGB).convert("CMYK").save(
                self.folder / "in" / f"{kind}.png", kind, icc_profile=press_profile())
        self.output_of("-i", "in", "-o", "out")
        for kind in ("jpeg", "tiff"):
            printed = as_rgba(self.folder / f"out/{kind}.png")[..., :3]
            np.testing.assert_allclose(printed, 119, atol=2)
