"""Pictures and folders, in and out."""

import os
import struct
import zlib

import cv2
import numpy as np
from PIL import Image

from harness import TO_PIPE, Picture, from_pipe, median, noise
from media import MediaCase, colours, limit_files, load, png_chunk, save
from picture_files import as_rgba

PICTURE = noise(37, 23)
OPAQUE = np.ascontiguousarray(PICTURE[..., :3])


def opaque_noise(width: int, height: int, seed: int = 0) -> Picture:
    return noise(width, height, seed) | np.array([0, 0, 0, 255], np.uint8)


def image_of(picture: Picture) -> Image.Image:
    return Image.fromarray(np.ascontiguousarray(picture[..., [2, 1, 0, 3][:picture.shape[2]]]))


class Pictures(MediaCase):
    def convert(self, name: str, *arguments: str) -> Picture:
        result = self.finish("-i", name, "-y", "-o", "out.png", *arguments)
        self.assertEqual((0, b""), (result.returncode, result.stderr))
        return load(self.folder / "out.png")

    def test_each_kind_is_read_and_written_as_opencv_does(self) -> None:
        for kind in ("png", "jpg", "webp", "tif", "bmp"):
            with self.subTest(kind):
                save(self.folder / f"in.{kind}", OPAQUE)
                expected = median(load(self.folder / f"in.{kind}"), 5)
                self.assert_same(expected, self.convert(
                    f"in.{kind}", "-f", "median=5", "-o", f"same.{kind}"))
                save(self.folder / f"expected.{kind}", expected)
                self.assert_same(load(self.folder / f"expected.{kind}"),
                                 load(self.folder / f"same.{kind}"))

    def test_gray_palette_and_ink(self) -> None:
        for mode, kind in (("L", "png"), ("L", "jpg"), ("1", "png"), ("P", "png"), ("P", "bmp"),
                           ("P", "tif"), ("LA", "png"), ("CMYK", "jpg"), ("CMYK", "tif")):
            with self.subTest(mode, kind=kind):
                source = PICTURE if mode == "LA" else colours(37, 23)[..., :3]
                image_of(source).convert(mode).save(self.folder / f"in.{kind}")
                shown = {"L": "L", "1": "L", "LA": "RGBA"}.get(mode, "RGB")
                self.convert(f"in.{kind}")
                self.assert_alike(np.array(Image.open(self.folder / f"in.{kind}").convert(shown)),
                                  np.array(Image.open(self.folder / "out.png")), 0.5)

    def test_a_transparent_colour_is_kept(self) -> None:
        for mode in ("P", "L"):
            with self.subTest(mode):
                image = image_of(OPAQUE).convert(mode)
                image.save(self.folder / "in.png", transparency=image.getpixel((0, 0)))
                expected = as_rgba(self.folder / "in.png")
                self.assert_same(expected[..., [2, 1, 0, 3]], self.convert("in.png"))

    def test_losing_depth_is_said_once(self) -> None:
        for name in ("a.png", "b.tif"):
            save(self.folder / "in" / name, OPAQUE.astype(np.uint16) * 257)
        self.assert_refused(self.finish("-i", "in", "-o", "out"), 0, "8 bits")
        for name in ("a.png", "b.tif"):
            self.assert_same(OPAQUE, load(self.folder / "out" / name))

    def test_every_orientation(self) -> None:
        upright = colours(70, 40)[..., :3]
        turned = upright.transpose(1, 0, 2)
        stored = [upright, upright[:, ::-1], upright[::-1, ::-1], upright[::-1],
                  turned, turned[::-1], turned[::-1, ::-1], turned[:, ::-1]]
        (self.folder / "in").mkdir()
        for code, picture in enumerate(stored, 1):
            exif = Image.Exif()
            exif[274] = code
            for kind in ("jpg", "png", "webp", "tif"):
                extra = {} if kind == "tif" else {"quality": 98, "lossless": True}
                image_of(picture).save(self.folder / "in" / f"{code}.{kind}", exif=exif, **extra)
        self.output_of("-i", "in", "-o", "out")
        self.assertEqual(self.names("in"), self.names("out"))
        for name in self.names("out"):
            with self.subTest(name):
                self.assert_alike(upright, load(self.folder / "out" / name), 4)

    def test_a_folder_of_one(self) -> None:
        save(self.folder / "in/a.png", PICTURE)
        self.output_of("-i", "in", "-o", "out")
        self.assertEqual(["a.png"], self.names("out"))

    def test_odd_names(self) -> None:
        for name in ("mon été 100%d.PNG", "http:x%03d.JpEg", "-a: b.Tiff"):
            save(self.folder / name, OPAQUE)
            self.output_of("-i", name, "-o", f"%d {name}.PNG")
            self.assert_same(load(self.folder / name), load(self.folder / f"%d {name}.PNG"))

    def test_a_picture_named_like_another_kind_or_with_a_bad_profile(self) -> None:
        file = cv2.imencode(".png", OPAQUE)[1].tobytes()
        (self.folder / "in.jpg").write_bytes(
            file[:33] + png_chunk(b"iCCP", b"x\0\0bad") + file[33:])
        self.assert_same(OPAQUE, self.convert("in.jpg"))

    def test_folder_in_natural_order_with_strays(self) -> None:
        names = ("a.png", "a (2).png", "a (10).png", "B1.PNG", "b02.png", "b3.png")
        for number, name in enumerate(names):
            save(self.folder / "in" / name, opaque_noise(8, 8, number))
        (self.folder / "in" / "notes.txt").write_text("text")
        (self.folder / "in" / "._a.png").write_text("a resource fork")
        (self.folder / "in" / "folder.png").mkdir()
        result = self.finish("-i", "in", *TO_PIPE)
        self.assert_refused(result, 0, "skipping")
        self.assertEqual(b"".join(opaque_noise(8, 8, n).tobytes() for n in range(6)), result.stdout)

    def test_pictures_keep_their_order_and_names_however_long_each_takes(self) -> None:
        pictures = [opaque_noise(900 if seed % 3 == 0 else 9, 600, seed) for seed in range(20)]
        for number, picture in enumerate(pictures):
            save(self.folder / f"in/{number}.png", picture)
        video = self.output_of("-i", "in", "-f", "crop=9x600:0:0", "-o", "out/", *TO_PIPE)
        self.assertEqual(b"".join(picture[:, :9].tobytes() for picture in pictures), video)
        for number, picture in enumerate(pictures):
            self.assert_same(picture[:, :9, :3], load(self.folder / f"out/{number}.png"))

    def test_a_full_disk_at_the_last_picture_is_told(self) -> None:
        process = self.start(*from_pipe(600, 600), "-o", "out/")
        limit_files(process, 1 << 20)
        feed = bytes(600 * 600 * 4) + noise(600, 600).tobytes()
        self.assertIn(b"000002.png", process.communicate(feed)[1])
        self.assertEqual((1, ["000001.png"]), (process.returncode, self.names("out")))

    def test_mixed_sizes_stay_in_a_folder_and_are_fitted_in_a_video(self) -> None:
        pictures = {"1.png": colours(64, 32), "2.png": noise(301, 7)[..., :3],
                    "3.png": colours(64, 64)}
        for name, picture in pictures.items():
            save(self.folder / "in" / name, picture)
        self.output_of("-i", "in", "-f", "median", "-o", "new/out/", "-o", "out.y4m")
        self.assert_same(median(pictures["2.png"], 3), load(self.folder / "new/out/2.png"))
        last = self.play("out.y4m", 64, 32)[2]
        self.assertEqual(0, last[:, :16, :3].max())
        self.assert_alike(colours(32, 32), last[:, 16:48], 3)

    def test_other_frames_are_numbered_and_a_picture_takes_the_first(self) -> None:
        feed = PICTURE.tobytes() + noise(37, 23, 1).tobytes()
        self.output_of(*from_pipe(37, 23), "-o", "out/", "-o", "first.png", feed=feed)
        self.assertEqual(["000001.png", "000002.png"], self.names("out"))
        self.assert_same(noise(37, 23, 1), load(self.folder / "out/000002.png"))
        self.assert_same(PICTURE, load(self.folder / "first.png"))
        self.output_of("-i", "demo", "--size", "40x30", "-o", "demo.png")
        self.assertEqual((30, 40, 3), load(self.folder / "demo.png").shape)

    def test_bad_pictures_do_not_stop_a_folder(self) -> None:
        kinds = ("png", "jpg", "webp", "tif", "bmp")
        for kind in kinds:
            save(self.folder / "in" / f"cut.{kind}", noise(99, 99)[..., :3])
            path = self.folder / "in" / f"cut.{kind}"
            os.truncate(path, path.stat().st_size // 2)
        (self.folder / "in" / "empty.png").touch()
        os.mkfifo(self.folder / "in" / "fifo.png")
        for name in ("a.png", "z.png"):
            save(self.folder / "in" / name, PICTURE)
        result = self.finish("-i", "in", "-o", "out")
        self.assertEqual(1, result.returncode)
        self.assertRegex(result.stderr.decode(), r"\A(camfilter: .*\n){8}\Z")
        for words in (*(f"cut.{kind}" for kind in kinds), "empty.png", "7 of the 9"):
            self.assertIn(words, result.stderr.decode())
        self.assertEqual(["a.png", "z.png"], self.names("out"))

    def test_libpng_says_nothing_itself(self) -> None:
        start = b"\x89PNG\r\n\x1a\n" + png_chunk(b"IHDR", struct.pack(">IIB4x", 1, 1, 8))
        for pixels, more, status in ((b"\0Z" * 9, b"", 0), (b"\0Z", png_chunk(b"tRNS", b"bad"), 0),
                                     (b"\0", b"", 1), (b"\x09Z", b"", 1)):
            (self.folder / "in.png").write_bytes(
                start + more + png_chunk(b"IDAT", zlib.compress(pixels)) + png_chunk(b"IEND", b""))
            result = self.finish("-i", "in.png", *TO_PIPE)
            if status:
                self.assert_refused(result, status, "in.png", "damaged")
            else:
                self.assertEqual((b"ZZZ\xff", b""), (result.stdout, result.stderr))

    def test_a_picture_past_the_limit_is_refused_by_its_header(self) -> None:
        jpeg = bytearray(cv2.imencode(".jpg", OPAQUE)[1].tobytes())
        struct.pack_into(">HH", jpeg, jpeg.index(b"\xff\xc0") + 5, 30000, 20000)
        entries = b"".join(struct.pack("<HHII", tag, 4, 1, value)
                           for tag, value in ((256, 20000), (257, 30000), (273, 8), (279, 8)))
        files = {
            "png": b"\x89PNG\r\n\x1a\n" + png_chunk(b"IHDR", struct.pack(">II5x", 20000, 30000)),
            "jpg": bytes(jpeg),
            "bmp": b"BM" + struct.pack("<12xIii28x", 40, 20000, -30000),
            "tif": b"II*\0" + struct.pack("<IH", 8, 4) + entries + bytes(4),
            "webp": b"RIFFfull" + b"WEBPVP8X" + struct.pack("<I4xHxHx", 10, 19999, 29999),
            "gif": b"GIF89a" + struct.pack("<HH3xc4xHHxB", 20000, 30000, b",", 1, 1, 2),
        }
        for kind, file in files.items():
            (self.folder / f"in.{kind}").write_bytes(file)
            self.assert_refused(self.finish("-i", f"in.{kind}", "-o", "out.png"),
                                1, f"in.{kind}", "20000x30000", "16384")

    def test_what_is_missing_or_unknown(self) -> None:
        (self.folder / "empty").mkdir()
        self.assert_refused(self.finish("-i", "empty"), 1, "no pictures")
        self.assert_refused(self.finish("-i", "gone.png"), 1, "gone.png", "No such file")
        self.assert_refused(self.finish("-i", "demo", "-o", "a.xyz"), 2, "a.xyz", ".png")
        self.assert_refused(self.finish("-i", "demo", "-o", "no/a.png"), 1, "create its folder")
