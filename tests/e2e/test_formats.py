"""Raw pixel formats in and out, against their definitions."""

import shutil
import subprocess
import unittest

import numpy as np

from formats import RAW_FORMATS, pack, sample
from harness import PROGRAM, TO_PIPE, Case, from_pipe, median, noise, unsanitized

SIZES = ((1, 1), (531, 35), (48, 18))
OCLGRIND = ("oclgrind", "--data-races", "--build-options", "-Drestrict=")


class Formats(Case):
    def assert_close(self, expected: bytes, actual: bytes) -> None:
        """Only a level that lies half way may be rounded differently."""
        self.assertEqual(len(expected), len(actual))
        errors = np.subtract(np.frombuffer(expected, np.uint8), np.frombuffer(actual, np.uint8),
                             dtype=int)
        self.assertLessEqual(np.abs(errors).max(), 1)
        self.assertLessEqual(np.count_nonzero(errors), len(errors) // 200)

    def check_both_ways(self, name: str, width: int, height: int, memory: str) -> None:
        picture = noise(width, height)
        raw, expected = sample(name, picture)
        self.assert_close(expected.tobytes() * 2, self.output_of(
            *from_pipe(width, height, name), *TO_PIPE, "--memory", memory, feed=raw * 2))
        self.assert_close(pack(picture, name) * 2, self.output_of(
            *from_pipe(width, height), "-o", "-", "--output-format", name, "--memory", memory,
            feed=picture.tobytes() * 2))

    def test_every_format_in_buffers(self) -> None:
        for name in RAW_FORMATS:
            for width, height in SIZES:
                with self.subTest(name, width=width):
                    self.check_both_ways(name, width, height, "buffer")

    def test_images(self) -> None:
        for name in ("rgb", "yuyv", "i420"):
            for width, height in SIZES:
                with self.subTest(name, width=width):
                    self.check_both_ways(name, width, height, "image")

    @unsanitized
    @unittest.skipUnless(shutil.which("oclgrind"), "needs Oclgrind")
    def test_standard_opencl_keeps_within_its_buffers(self) -> None:
        for name in RAW_FORMATS:
            for width, memory in ((7, "buffer"), (12, "buffer"), (12, "image")):
                raw, picture = sample(name, noise(width, 5))
                filtered = median(picture, 3)
                result = subprocess.run(
                    [*OCLGRIND, PROGRAM, *from_pipe(width, 5, name), "-f", "median",
                     "--memory", memory, "-o", "-", "--output-format", name],
                    input=raw, capture_output=True)
                self.assertRegex(result.stderr, rb"\A(\d+ warnings? generated.\n)*\Z", name)
                self.assert_close(pack(filtered, name), result.stdout)

    def test_matrix_and_range(self) -> None:
        for matrix in ("601", "709", "2020"):
            for levels in ("limited", "full"):
                raw, expected = sample("nv12", noise(64, 64), matrix, levels == "full")
                self.assert_close(expected.tobytes(), self.output_of(
                    *from_pipe(64, 64, "nv12"), "--input-matrix", matrix, "--input-range", levels,
                    *TO_PIPE, feed=raw))

    def test_ffmpeg_names_and_the_range_they_imply(self) -> None:
        for name, full in (("yuv420p", False), ("yuvj420p", True)):
            raw, expected = sample("i420", noise(64, 64), full=full)
            self.assert_close(
                expected.tobytes(), self.output_of(*from_pipe(64, 64, name), *TO_PIPE, feed=raw))

    def test_filter_runs_between_the_conversions(self) -> None:
        raw, picture = sample("rgb", noise(70, 33))
        for memory in ("buffer", "image"):
            self.assert_close(pack(median(picture, 3), "yuyv"), self.output_of(
                *from_pipe(70, 33, "rgb"), "-f", "median", "-o", "-", "--output-format", "yuyv",
                "--memory", memory, feed=raw))

    def test_no_filter_and_no_change_of_format_keeps_every_byte(self) -> None:
        raw, _ = sample("i420", noise(33, 17))
        self.assertEqual(raw, self.output_of(
            *from_pipe(33, 17, "i420"), "-o", "-", "--output-format", "i420", feed=raw))

    def test_unknown_names(self) -> None:
        for option, remedy in (("--input-format", "yuyv"), ("--output-format", "bgra"),
                               ("--input-matrix", "709"), ("--input-range", "limited")):
            self.assert_refused(self.finish(option, "other"), 2, "other", remedy)
