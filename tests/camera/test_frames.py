"""What comes out of each kind of camera."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from bars import bar_errors, colour_bars, without_huffman_tables
from formats import pack
from harness import TO_PIPE
from rig import SMALL, SPARE, VIVID, WEBCAM, CameraCase, feeding, load, quirk, v4l2

BARS = colour_bars(320, 180)


class Frames(CameraCase):
    def frame(self, *arguments: str) -> bytes:
        return self.output_of(*arguments, "--frames", "1", *TO_PIPE)

    def drivers_frame(self) -> bytes:
        """In the format that was last set."""
        v4l2(WEBCAM, "--stream-mmap", "--stream-count=1", f"--stream-to={self.folder}/frame")
        return (self.folder / "frame").read_bytes()

    def assert_bars(self, names: Sequence[str], setting: Mapping[str, str] | None = None) -> None:
        for name in names:
            with self.subTest(name):
                # Unconverted, since each kernel is slow to build under emulation.
                result = self.finish(*SMALL, "--input-format", name, "--frames", "1", "-o", "-",
                                     "--output-format", name, "--control", "osd_text_mode=2",
                                     setting=setting)
                self.assertEqual(0, result.returncode, result.stderr)
                expected = self.drivers_frame() if name == "gray" else pack(BARS, name)
                errors = np.frombuffer(result.stdout, np.uint8) - np.array(list(expected))
                self.assertLessEqual(np.abs(errors).max(), 2)

    def test_formats(self) -> None:
        self.assert_bars(("uyvy", "nv12", "nv21", "i420", "yv12", "bgr", "rgb", "gray"))

    def test_the_drivers_matrix_and_range_are_followed(self) -> None:
        for setting in ("y_cbcr_encoding=0", "colorspace=1", "quantization=1", "y_cbcr_encoding=1"):
            with self.subTest(setting):
                v4l2(WEBCAM, "-c", setting)
                self.assertLessEqual(bar_errors(self.frame(*SMALL), BARS), 3)  # vivid rounds down
        self.assertGreater(bar_errors(self.frame(*SMALL, "--input-matrix", "709"), BARS), 10)

    def test_a_format_that_only_opencv_converts(self) -> None:
        ramp = np.tile(np.arange(64, dtype=np.uint8) * 4, (48, 1))
        with feeding(SPARE, b"Y16 ", (64, 48), [(ramp.astype("<u2") << 8).tobytes()]):
            result = self.finish("-i", SPARE, "--frames", "1", "-o", "-", "--output-format", "bgr")
        self.assertIn(b"64x48 Y16 at 30 fps, converted by OpenCV", result.stderr)
        self.assertEqual(ramp.repeat(3).tobytes(), result.stdout)

    def test_widths_that_opencv_would_shear(self) -> None:
        for fourcc, name, size, length in ((b"YU12", "i420", (854, 480), 854 * 720),
                                           (b"NV12", "nv12", (1366, 768), 1366 * 1152),
                                           (b"BGR3", "bgr", (66, 48), 66 * 48 * 3)):
            frame = np.random.default_rng(0).bytes(length)
            with self.subTest(name), feeding(SPARE, fourcc, size, [frame[:-1], frame]):
                self.assertTrue(3 * frame == self.output_of(
                    "-i", SPARE, "--frames", "3", "-o", "-", "--output-format", name))

    def test_multi_planar_cameras_and_padded_rows(self) -> None:
        load("vivid", VIVID + " multiplanar=2,2")
        self.assert_bars(["uyvy"])
        for code, name in (("YM12", "i420"), ("NV12", "nv12")):
            self.assert_bars([name], quirk(PADDED_FORMAT=code))
        load("vivid", VIVID)
        for code, name in (("YUYV", "yuyv"), ("YV12", "yv12")):
            self.assert_bars([name], quirk(PADDED_FORMAT=code))
            self.assertRegex(v4l2(WEBCAM, "-V"), r"Bytes per Line *: 704")

    def test_mjpeg_with_quirks_and_damage(self) -> None:
        jpeg = cv2.imencode(".jpg", BARS[..., :3])[1].tobytes()
        bare = jpeg
        while b"\xff\xc4" in bare:
            bare = without_huffman_tables(bare)
        frames = [bare, jpeg[:-2] + bytes(9) + jpeg[-2:], jpeg[:len(jpeg) // 2]]
        with feeding(SPARE, b"MJPG", (320, 180), frames):
            result = self.finish("-i", SPARE, "--frames", "12", *TO_PIPE, "--stats", "stats.csv")
        self.assertEqual(0, result.returncode, result.stderr)
        self.assertEqual(1, result.stderr.count(b"damaged"))
        self.assertEqual(12 * BARS.size, len(result.stdout))
        for start in range(0, len(result.stdout), BARS.size):
            self.assertLessEqual(bar_errors(result.stdout[start:start + BARS.size], BARS), 2)
        self.assertGreaterEqual(sum(int(row["dropped"]) for row in self.rows()), 5)
