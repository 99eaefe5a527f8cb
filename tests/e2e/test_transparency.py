"""What is under transparent pixels never shows, and the shapes in alpha are filtered too."""

from pathlib import Path

import numpy as np
from PIL import Image

from harness import TO_PIPE, from_pipe, median, noise, wait_until
from media import load
from picture_files import RGB, RGBA, PictureCase, as_rgba

PIXELATE = Path(__file__).parents[2] / "assets" / "pixelate.cl"
STRIPES = np.tile(np.repeat(np.array([0, 255], np.uint8), 2), (64, 16))
FULL = np.full_like(STRIPES, 255)


class Transparency(PictureCase):
    def test_white_on_clear_gets_no_dark_fringe(self) -> None:
        picture = np.zeros((64, 64, 4), np.uint8)
        picture[16:48, 16:48] = 255
        for kind in ("png", "tiff", "webp", "gif"):
            Image.fromarray(picture).save(self.folder / f"in/{kind}.png", kind, lossless=True)
        for chain in ("resize=200x200", "resize=22x22", "gaussian=9"):
            self.output_of("-i", "in", "-f", chain, "-y", "-o", "out")
            for name in self.names("in"):
                with self.subTest(chain, name=name):
                    result = as_rgba(self.folder / "out" / name)
                    alpha = result[..., 3]
                    self.assertTrue(((alpha > 0) & (alpha < 255)).any())
                    self.assertGreaterEqual(result[alpha > 0][:, :3].min(), 254)

    def test_text_that_is_only_in_alpha_is_made_unreadable(self) -> None:
        Image.fromarray(np.dstack([0 * FULL] * 3 + [STRIPES])).save(self.folder / "a.png")
        for chain in (f"kernel={PIXELATE}:64", "gaussian=31"):
            with self.subTest(chain):
                self.output_of("-i", "a.png", "-f", chain, "-y", "-o", "b.png")
                self.assertLess(np.ptp(as_rgba(self.folder / "b.png")[16:48, 16:48, 3]), 4)

    def test_a_kernel_that_changes_only_tones_keeps_alpha(self) -> None:
        ramp = np.tile(np.arange(0, 256, 4, dtype=np.uint8), (64, 1))
        Image.fromarray(np.dstack([FULL // 5] * 3 + [ramp])).save(self.folder / "a.png")
        (self.folder / "root.cl").write_text(
            "float3 filter(PICTURE p, int x, int y) { return sqrt(get_pixel(p, x, y)); }")
        for kernel in (PIXELATE.with_name("cartoon.cl"), "root.cl"):
            self.output_of("-i", "a.png", "-f", f"kernel={kernel}", "-y", "-o", "b.png")
            self.assert_same(ramp, as_rgba(self.folder / "b.png")[..., 3])
        self.assertEqual({114}, set(as_rgba(self.folder / "b.png")[:, 1:, :3].flat))

    def test_a_snapshot_keeps_alpha(self) -> None:
        Image.fromarray(RGBA).save(self.folder / "a.png")
        self.environment["XDG_PICTURES_DIR"] = str(self.folder / "out")
        self.start("-i", "a.png", "--stats", "/dev/null")
        wait_until("it is saved", lambda: self.finish("--send", "snapshot").returncode == 0)
        self.assert_same(RGBA, as_rgba(self.folder / "out" / self.names("out")[0]))

    def test_what_was_erased_shows_in_no_output(self) -> None:
        picture = np.dstack([STRIPES] * 3 + [0 * FULL])
        picture[:16] = 255
        Image.fromarray(picture).save(self.folder / "a.png")
        kinds = ("png", "tif", "webp", "jpg", "bmp")
        result = self.finish("-i", "a.png", *(f"-ob.{kind}" for kind in (*kinds, "npy", "mp4")))
        self.assertEqual(0, result.returncode)
        for kind in ("jpg", "bmp", "npy", "mp4"):
            self.assertRegex(result.stderr.decode(), f"b.{kind}.*transparen")
        outputs = {kind: load(self.folder / f"b.{kind}") for kind in kinds}
        outputs["npy"] = np.load(self.folder / "b.npy")[0] * 255
        outputs["mp4"] = self.play("b.mp4", 64, 64)[0]
        for kind, output in outputs.items():
            with self.subTest(kind):
                self.assertLess(output[20:, :, :3].max(), 4)
                self.assertGreater(output[:12].min(), 250)

    def test_a_folder_flattens_only_where_the_format_must(self) -> None:
        for name in ("a.png", "b.bmp", "c.tif", "d.webp"):
            Image.fromarray(RGBA).save(self.folder / "in" / name, "png")
        Image.fromarray(RGB).save(self.folder / "in/e.png")
        self.assert_refused(self.finish("-i", "in", "-o", "out"), 0, "b.bmp", "transparency")
        flat = (RGB * (RGBA[..., 3:] / 255)).round().astype(np.uint8)
        for name, shown in zip(self.names("in"), (RGBA, flat, RGBA, RGBA, RGB)):
            with self.subTest(name):
                self.assert_same(as_rgba(shown), as_rgba(self.folder / "out" / name))

    def test_raw_bgra_keeps_the_bytes_of_opencv(self) -> None:
        picture = noise(37, 23)
        piped = self.output_of(*from_pipe(37, 23), "-f", "median", "-o", "a.png", "-o", "a.bmp",
                               *TO_PIPE, feed=picture.tobytes())
        self.assertEqual(median(picture, 3).tobytes(), piped)
        self.assert_same(median(picture, 3), load(self.folder / "a.png"))
        self.assert_same(median(picture, 3)[..., :3], load(self.folder / "a.bmp"))
