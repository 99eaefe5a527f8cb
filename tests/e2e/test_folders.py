"""Which files of a folder are read, what their outputs are called, and what -y removes."""

import shutil
import subprocess

import numpy as np
from PIL import Image

from harness import from_pipe, noise, send, wait_until
from media import limit_files, load, save
from picture_files import PictureCase, as_rgba


def numbered(*numbers: int) -> list[str]:
    return [f"{number:06}.png" for number in numbers]


class Reading(PictureCase):
    def test_each_picture_has_its_place_and_its_own_output(self) -> None:
        # In natural order, each with the name of its output.
        files = (("a.avif", "a.png"), ("b", "b.png"), ("c.HEIC", "c.HEIC.png"),
                 ("c.gif", "c.gif.png.png"), ("c.gif.png", "c.gif.png"), ("d.gif", "d.gif.png"),
                 ("d.png", "d.png"), ("e.ppm", "e.png"), ("f.2021", "f.2021.png"))
        levels = dict(zip(files, range(20, 255, 25)))
        for (name, _), level in levels.items():
            picture, path = np.full((64, 64, 3), level, np.uint8), self.folder / "in" / name
            if tool := {".avif": "avifenc", ".HEIC": "heif-enc"}.get(path.suffix):
                self.encode(tool, picture, path)
            else:
                kind = {".gif": "gif", ".ppm": "ppm"}.get(path.suffix, "png")
                Image.fromarray(picture).save(path, kind)
        shutil.copy(self.folder / "in/d.png", self.folder / "in/g.png.part")
        (self.folder / "in/labels.txt").write_text("BMW, P1 or IIa? None of them is a picture.")
        self.output_of("-i", "in", "-o", "out", "-o", "batch.npy")
        self.assertEqual(sorted(output for _, output in files), self.names("out"))
        for (_, output), level in levels.items():
            self.assertAlmostEqual(level, as_rgba(self.folder / "out" / output)[0, 0, 0], delta=2)
        np.testing.assert_allclose(np.load(self.folder / "batch.npy")[:, 0, 0, 0] * 255,
                                   list(levels.values()), atol=2)

    def test_a_picture_that_cannot_be_read_is_named(self) -> None:
        for name in ("a.png", "b.tif"):
            save(self.folder / "in" / name, noise(8, 8)[..., :3])
        (self.folder / "in/b.tif").rename(self.folder / "in/b.NEF")
        (self.folder / "in/c.jxl").write_bytes(b"\xff\x0a" + bytes(99))
        result = self.finish("-q", "-i", "in", "-o", "batch.npy")
        self.assertEqual(1, result.returncode)
        self.assertRegex(result.stderr.decode(), r"(?s)b\.NEF.*raw.*c\.jxl.*2 of the 3")
        self.assertEqual(1, len(np.load(self.folder / "batch.npy")))


class EarlierFrames(PictureCase):
    def setUp(self) -> None:
        super().setUp()
        self.out = self.folder / "out"
        self.assertEqual(0, self.write(6).returncode)

    def write(self, count: int, *arguments: str) -> "subprocess.CompletedProcess[bytes]":
        return self.finish(*from_pipe(64, 64), "-o", "out/", *arguments,
                           feed=noise(64, 64 * count, count).tobytes())

    def test_only_our_numbered_frames_are_removed(self) -> None:
        (self.out / "000004.png").unlink()
        others = ["0000005.png", "000005.PNG", "000005.png.txt", "5.png", "best.png"]
        for name in others:
            shutil.copy(self.out / "000001.png", self.out / name)
        save(self.out / "000007.png", noise(64, 64))
        Image.fromarray(noise(64, 64)).save(self.out / "000008.png", compress_level=1)
        (self.out / "000009.png").symlink_to("best.png")
        (self.out / "000010.png").mkdir()
        self.assert_refused(self.write(2, "-y"), 0, "000007.png", "not removed")
        self.assertEqual(sorted(others + numbered(1, 2, 7, 8, 9, 10)), self.names("out"))
        self.assert_same(noise(64, 128, 2)[64:], load(self.out / "000002.png"))

    def test_they_are_gone_once_the_first_new_frame_is_there(self) -> None:
        process = self.start(*from_pipe(64, 64), "-y", "-o", "out/")
        send(process, noise(64, 64))
        wait_until("the old frames are gone", lambda: self.names("out") == numbered(1))
        self.assert_same(noise(64, 64), load(self.out / "000001.png"))

    def test_a_run_that_fails_at_once_loses_nothing(self) -> None:
        before = {path: path.read_bytes() for path in self.out.iterdir()}
        self.assertEqual(1, self.write(0, "-y").returncode)
        self.assertNotEqual(0, self.write(2, "-y", "-f", "crop=99x99").returncode)
        process = self.start(*from_pipe(600, 600), "-y", "-o", "out/")
        limit_files(process, 1 << 20)
        self.assertIn(b"000001.png", process.communicate(noise(600, 600).tobytes())[1])
        self.assertEqual(before, {path: path.read_bytes() for path in self.out.iterdir()})

    def test_without_y_they_stop_the_run(self) -> None:
        for name in numbered(1, 2):
            (self.out / name).unlink()
        self.assert_refused(self.write(2), 1, "000003.png", "-y")
        self.assertEqual(numbered(3, 4, 5, 6), self.names("out"))

    def test_pictures_with_names_of_their_own_remove_nothing(self) -> None:
        save(self.folder / "a.png", noise(8, 8))
        self.output_of("-i", "a.png", "-y", "-o", "out/")
        self.assertEqual(numbered(*range(1, 7)) + ["a.png"], self.names("out"))
