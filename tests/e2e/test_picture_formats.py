"""Each sort of TIFF, BMP, WebP, GIF, HEIC and AVIF is read rightly, or refused with the cause."""

import itertools
import re
import struct
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import tifffile
from PIL import Image, ImageCms

from harness import TO_PIPE, noise
from media import colours, load, png_chunk
from picture_files import (ALPHA, GRAY, GRAY_ALPHA, HEIGHT, RGB, RGBA, WIDTH, PictureCase, as_rgba,
                           bmp_file, padded_rows)

SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
LAYOUTS: dict[str, dict[str, Any]] = {
    "strips": {"planarconfig": "contig", "rowsperstrip": 7, "byteorder": ">"},
    "tiles": {"planarconfig": "contig", "tile": (16, 16)},
    "planes": {"planarconfig": "separate", "bigtiff": True, "compression": "zlib"},
    "tiled planes": {"planarconfig": "separate", "tile": (32, 48)},
}
# The type of the samples, and their white.
DEPTHS = (("u1", 255), ("u2", 65535), ("i2", 32767), ("u4", 2**32 - 1), ("i4", 255), ("i4", 65535),
          ("f2", 1), ("f4", 1), ("f4", 255), ("f8", 1))


def set_tag(path: Path, name: str, value: Any) -> None:
    with tifffile.TiffFile(path, mode="r+b") as tiff:
        tiff.pages[0].tags[name].overwrite(value)


class Tiff(PictureCase):
    def test_every_depth_layout_and_set_of_channels(self) -> None:
        inks = np.dstack([255 - RGB, 0 * ALPHA])
        associated = np.dstack([RGB * (ALPHA[..., None] / 255), ALPHA])
        for name, stored, photometric, extras, shown in (
            ("rgb", RGB, "rgb", None, RGB),
            ("rgba", RGBA, "rgb", [2], RGBA),
            ("associated", associated, "rgb", [1], RGBA),
            ("infrared", RGBA, "rgb", [0], RGB),
            ("gray", GRAY_ALPHA, "minisblack", [2], GRAY_ALPHA),
            ("inverted", np.dstack([255 - GRAY, GRAY, ALPHA]), "miniswhite", [0, 2], GRAY_ALPHA),
            ("inks", inks, "separated", None, RGB),
            ("inks with alpha", np.dstack([inks, ALPHA]), "separated", [2], RGBA),
        ):
            for (kind, white), (layout, options) in itertools.product(DEPTHS, LAYOUTS.items()):
                samples = stored * (white / 255)
                samples = (samples if white == 1 else samples.round()).astype(kind)
                tifffile.imwrite(
                    self.add(f"{name} {kind} {white} {layout}", shown, 0.5 * (extras == [1])),
                    np.moveaxis(samples, 2, 0) if "planes" in layout else samples,
                    photometric=photometric, extrasamples=extras, **options)
        self.check_all()

    def test_packed_samples(self) -> None:
        for bits in (1, 2, 4, 10, 12, 14):
            top = 2**bits - 1
            samples = (GRAY * (top / 255)).round().astype(int)
            rows = np.packbits((samples[..., None] >> np.arange(bits)[::-1] & 1)
                               .reshape(HEIGHT, -1), axis=1)
            path = self.add(str(bits), (samples * 255 / top).round().astype(np.uint8))
            tifffile.imwrite(path, rows, photometric="minisblack")
            set_tag(path, "BitsPerSample", bits)
            set_tag(path, "ImageWidth", WIDTH)
        self.check_all()

    def test_compressions_and_colour_spaces(self) -> None:
        for mode, compression, levels in (
            ("RGB", "tiff_lzw", 0), ("RGB", "packbits", 0), ("RGB", "jpeg", 3), ("1", "group4", 0),
            ("P", "tiff_lzw", 0), ("PA", "raw", 0), ("YCbCr", "raw", 1), ("YCbCr", "jpeg", 3),
        ):
            image = Image.fromarray(RGB).convert(mode)
            image.save(self.add(f"{mode} {compression}", np.array(image.convert("RGB")), levels),
                       "tiff", compression=compression)
        self.check_all()

    def test_what_opencv_writes(self) -> None:
        """Its alpha is not declared, and its floats are LogLuv."""
        floats = (RGB[..., ::-1] / 255).astype(np.float32)
        for name, stored, shown, levels in (("alpha", RGBA[..., [2, 1, 0, 3]], RGBA, 0),
                                            ("floats", floats, RGB, 1.5)):
            self.add(name, shown, levels).write_bytes(cv2.imencode(".tif", stored)[1].tobytes())
        self.check_all()

    def test_tags_and_blocks_that_may_be_left_out(self) -> None:
        for picture in (GRAY, RGB):
            path = self.add(f"{picture.ndim} unexplained", picture)
            Image.fromarray(picture).save(path, "tiff")
            path.write_bytes(path.read_bytes().replace(struct.pack("<HH", 262, 3), b"\7\1\3\0", 1))
        tile = GRAY[:16, :16]
        tifffile.imwrite(self.add("sparse", np.hstack([tile, 0 * tile])), iter([tile, None]),
                         shape=(16, 32), dtype="u1", tile=(16, 16))
        self.check_all()

    def test_ycbcr_is_turned_once(self) -> None:
        for code, stored in ((3, RGB[::-1, ::-1]), (6, np.rot90(RGB))):
            Image.fromarray(stored).convert("YCbCr").save(self.add(str(code), RGB, 1), "tiff",
                                                          tiffinfo={274: code})
        self.check_all()

    def test_the_first_page_that_is_no_preview(self) -> None:
        with tifffile.TiffWriter(self.add("pages", RGB)) as tiff:
            tiff.write(RGB[::4, ::4], subfiletype=1)
            tiff.write(RGB)
            tiff.write(GRAY)
        self.assertIn("several pictures", self.check_all())

    def test_refusals_name_their_cause(self) -> None:
        for samples, words in ((GRAY * np.float32(40), "run from 0 to 1"),
                               (GRAY.astype(np.complex64), "does not read")):
            tifffile.imwrite(self.folder / "a.tif", samples)
            result = self.finish("-i", "a.tif", *TO_PIPE)
            self.assert_refused(result, 1, words)
            self.assertNotIn(b"damaged", result.stderr)


class OtherFormats(PictureCase):
    def test_bmp(self) -> None:
        plain = padded_rows(RGB[..., ::-1])
        for header in (12, 40, 64, 108, 124):
            self.add(f"header {header}", RGB).write_bytes(bmp_file(header, 24, plain))
        self.add("top first", RGB[::-1]).write_bytes(bmp_file(40, 24, plain, height=-HEIGHT))
        self.add("unused byte", RGB).write_bytes(
            bmp_file(40, 32, padded_rows(RGBA[..., [2, 1, 0, 3]])))

        palette, indices = noise(16, 1)[0], GRAY >> 4
        shown = palette[indices][..., 2::-1]
        nibbles = padded_rows(indices[:, ::2] << 4 | indices[:, 1::2])
        self.add("old palette", shown).write_bytes(
            bmp_file(12, 4, nibbles, palette=palette[:, :3].tobytes()))
        for bits, compression in ((8, 1), (4, 2)):
            runs = b"".join(np.dstack([row * 0 + 1, row << 8 - bits]).tobytes() + b"\0\0"
                            for row in indices[::-1]) + b"\0\1"
            self.add(f"runs of {bits}", shown).write_bytes(bmp_file(
                40, bits, runs, compression, palette=palette.tobytes().ljust(4 << bits, b"\0")))
        self.check_all()

    def test_bmp_with_bit_masks(self) -> None:
        for header, widths in ((40, (5, 6, 5)), (52, (10, 10, 10)), (56, (4, 4, 4, 4)),
                               (108, (8, 8, 8, 8)), (124, (5, 5, 5, 1))):
            tops, shifts = 2 ** np.array(widths) - 1, np.cumsum((0, *widths[:-1]))
            samples = (RGBA[..., :len(widths)] * (tops / 255)).round().astype(int)
            size = 2 if sum(widths) == 16 else 4
            rows = padded_rows((samples << shifts).sum(axis=2).astype(f"u{size}"))
            self.add(str(header), (samples * 255 / tops).round().astype(np.uint8)).write_bytes(
                bmp_file(header, 8 * size, rows, 3, list(tops << shifts)))
        self.add("alpha left zero", RGB).write_bytes(bmp_file(
            124, 32, padded_rows(np.dstack([RGB, 0 * ALPHA])), 3, [255 << 8 * i for i in range(4)]))
        self.check_all()

    def test_webp_gif_and_pnm(self) -> None:
        image = Image.fromarray(RGBA)
        image.save(self.add("lossy", RGBA, 2), "webp", quality=95)
        image.save(self.add("animated", RGBA), "webp", lossless=True, save_all=True,
                   append_images=[image.rotate(180)])
        few = Image.fromarray(RGB).quantize(50)
        sorts: list[dict[str, Any]] = [{"interlace": False}, {"transparency": 3},
                                       {"save_all": True, "append_images": [few.rotate(180)]}]
        for options in sorts:
            few.save(self.folder / "a.gif", **options)
            (self.folder / "a.gif").rename(self.add(str(len(self.expected)), self.folder / "a.gif"))
        for shown in (RGB, GRAY, GRAY > 128):
            Image.fromarray(shown).save(self.add(str(len(self.expected)), shown), "ppm")
        self.assertEqual(2, self.check_all().count("several pictures"))

    def test_avif(self) -> None:
        for options, stored, shown in (
            ("-y 420 -r l --cicp 1/13/1", RGB, RGB),
            ("-d 12 --cicp 1/13/9", RGBA, RGBA),
            ("-y 400 -r l", GRAY_ALPHA, GRAY_ALPHA),
            ("--premultiply", RGBA, RGBA),
            ("--irot 1", RGBA, np.rot90(RGBA)),
            ("--irot 2 --imir 0 -d 10", RGBA, RGBA[:, ::-1]),
            ("--irot 3 --imir 1", RGBA, np.rot90(RGBA, 3)[:, ::-1]),
            ("--crop 10,6,40,30", RGB, RGB[6:36, 10:50]),
        ):
            self.encode("avifenc", stored, self.add(options.replace("/", " "), shown, 2), options)
        self.check_all()

    def test_heic(self) -> None:
        for options, picture in (("-t 32", RGB), ("-b 10", RGBA), ("", GRAY),
                                 ("--matrix_coefficients=1 --full_range_flag=0", RGBA)):
            self.encode("heif-enc", picture, self.add(f"a {options}", picture, 2.5), options)
        self.check_all()

    def test_heic_is_turned(self) -> None:
        """heif-enc cannot write the box for that, so it replaces a profile."""
        stored = colours(128, 64)[..., :3]
        for box, shown in ((b"irot\1", np.rot90(stored)), (b"imir\1", stored[:, ::-1])):
            path = self.add(box[:4].decode(), shown, 3)
            self.encode("heif-enc", stored, path, profile=SRGB)
            path.write_bytes(path.read_bytes().replace(b"colrp", box))
        self.check_all()

    def test_hdr_is_tone_mapped(self) -> None:
        """As PQ, level 96 is 25 nits. That is an eighth of white's light, or level 106."""
        stored, shown = (np.full((64, 64, 3), level, np.uint8) for level in (96, 106))
        self.encode("avifenc", stored, self.add("avif", shown, 1), "-d 10 --cicp 9/16/9")
        # heif-enc leaves out the box with the codes, so they replace a profile.
        path = self.add("heic", shown, 1)
        self.encode("heif-enc", stored, path, "-b 10", SRGB)
        path.write_bytes(re.sub(rb"(?s)colrprof.{7}", b"colrnclx\0\x09\0\x10\0\6\x80",
                                path.read_bytes()))
        png, codes = cv2.imencode(".png", stored)[1].tobytes(), png_chunk(b"cICP", b"\x09\x10\0\1")
        self.add("png", shown, 1).write_bytes(png[:33] + codes + png[33:])
        self.check_all()

    def test_opaque_pictures_have_the_bytes_of_opencv(self) -> None:
        for kind, mode, compression in (("webp", "RGB", ""), ("tiff", "RGB", "jpeg"),
                                        ("tiff", "CMYK", "raw"), ("tiff", "P", "raw"),
                                        ("tiff", "YCbCr", "raw"), ("bmp", "P", "")):
            image = Image.frombytes("CMYK", (40, 30), noise(40, 30).tobytes())
            image = image if mode == "CMYK" else image.convert("RGB")
            image.convert(mode).save(self.folder / "a", kind, compression=compression)
            (self.folder / "a").rename(
                self.add(f"{kind} {mode}", load(self.folder / "a")[..., 2::-1]))
        self.check_all()


class EachFormat(PictureCase):
    def make_one_of_each(self) -> dict[str, bytes]:
        picture, path = noise(64, 64)[..., :3], self.folder / "one"
        files = {}
        for kind in ("png", "jpeg", "webp", "tiff", "bmp", "gif", "heic", "avif"):
            if kind in ("heic", "avif"):
                self.encode("heif-enc" if kind == "heic" else "avifenc", picture, path)
            else:
                Image.fromarray(picture).save(path, kind)
            files[kind] = path.read_bytes()
        return files

    def test_a_file_alone_needs_no_extension(self) -> None:
        for kind, file in self.make_one_of_each().items():
            with self.subTest(kind):
                (self.folder / "photo").write_bytes(file)
                self.output_of("-i", "photo", "-o", f"{kind}/")
                self.assertEqual(["photo.png"], self.names(kind))

    def test_animations_alone_are_videos(self) -> None:
        for words in ("a.gif", "a.apng", "-f mjpeg a.dat", "-f image2pipe -c:v png a.bin"):
            with self.subTest(words):
                self.make_video(words, count=3)
                video = self.output_of("-i", words.split()[-1], *TO_PIPE)
                self.assertEqual(3 * 96 * 64 * 4, len(video))

    def test_damage_is_reported(self) -> None:
        for kind, file in self.make_one_of_each().items():
            for length in (40, len(file) // 2, len(file) - 40):
                (self.folder / "in" / f"{length}.{kind}").write_bytes(file[:length])
        for compression in ("tiff_lzw", "tiff_adobe_deflate", "jpeg", "packbits"):
            path = self.folder / "in" / f"{compression}.tif"
            Image.fromarray(RGB).save(path, compression=compression)
            file = path.read_bytes()
            path.write_bytes(file[:100] + b"\xff\xd9\x81" * 100 + file[400:])
        tifffile.imwrite(self.folder / "in/strips.tif", RGB, rowsperstrip=5, compression="zlib")
        set_tag(self.folder / "in/strips.tif", "ImageLength", 2 * HEIGHT)
        file = cv2.imencode(".jpg", RGB, [cv2.IMWRITE_JPEG_PROGRESSIVE, 1])[1].tobytes()
        (self.folder / "in/scans.jpg").write_bytes(file[:file.rindex(b"\xff\xc4")])
        result = self.finish("-i", "in", "-o", "out")
        self.assertEqual(1, result.returncode)
        for name in self.names("in"):
            self.assertIn(f"'in/{name}': it is damaged", result.stderr.decode())
        self.assertRegex(result.stderr.decode(), r"\A(camfilter: .*\n)*\Z")

    def test_a_gif_frame_lies_on_a_transparent_canvas(self) -> None:
        few = Image.fromarray(RGB).quantize(50)
        shown = np.pad(as_rgba(np.array(few.convert("RGB"))), ((0, 3), (0, 5), (0, 0)))
        path = self.add("canvas", shown)
        few.save(path, "gif")
        file = path.read_bytes()
        path.write_bytes(file[:6] + struct.pack("<HH", WIDTH + 5, HEIGHT + 3) + file[10:])
        self.check_all()
