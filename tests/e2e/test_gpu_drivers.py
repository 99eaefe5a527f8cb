"""The self-test, and the way to the CPU. tests/kernel/mock_gpu.c makes a GPU of a PoCL device."""

import csv
import os
import shutil
import subprocess
import time
from pathlib import Path

from harness import PROGRAM, TO_PIPE, Case, ending_of, from_pipe, median, noise, wait_until
from piped_window import FRAME, PipedWindow

FRAMES = [noise(96, 20, seed) for seed in range(6)]
RIGHT = b"".join(median(frame, 5).tobytes() for frame in FRAMES)


class WithMockGpu(Case):
    def setUp(self) -> None:
        super().setUp()
        vendors = self.folder / "vendors"
        vendors.mkdir()
        shutil.copy("/etc/OpenCL/vendors/pocl.icd", vendors)
        self.environment.pop("OPENCV_OPENCL_DEVICE", None)
        # A driver version of its own keeps each test's verdicts apart, and compiled kernels shared.
        self.environment.update(
            OCL_ICD_VENDORS=str(vendors), POCL_DEVICES="pthread pthread",
            OPENCL_LAYERS=str(Path(PROGRAM).parent / "libmock_gpu.so"),
            MOCK_GPU_DRIVER=os.urandom(8).hex())


class Converting(WithMockGpu):
    def convert(self, gpu: str, *arguments: str) -> "subprocess.CompletedProcess[bytes]":
        return self.finish(*from_pipe(96, 20), "-f", "median=5", *TO_PIPE, "-y", "--stats", "s.csv",
                           *arguments, feed=b"".join(frame.tobytes() for frame in FRAMES),
                           setting={"MOCK_GPU": gpu})

    def check(self, gpu: str, on_gpu: int, *arguments: str) -> str:
        """Every frame must be right, and only the first `on_gpu` made there. Gives the messages."""
        result = self.convert(gpu, "-v", *arguments)
        self.assertEqual(0, result.returncode, result.stderr)
        self.assertEqual(RIGHT, result.stdout)
        rows = csv.DictReader((self.folder / "s.csv").read_text().splitlines())
        self.assertEqual([index < on_gpu for index in range(len(FRAMES))],
                         [row["device"] == "Mock GPU" for row in rows], result.stderr)
        return result.stderr.decode()

    def test_a_good_driver_is_tested_once_for_each_version(self) -> None:
        self.assertIn("self-test of Mock GPU took", self.check("", 6))
        self.assertNotIn("self-test", self.check("", 6))
        self.assertNotIn("self-test", self.check("", 6, "--device", "gpu"))
        self.environment["MOCK_GPU_DRIVER"] += ".1"
        self.assertIn("self-test of Mock GPU took", self.check("", 6))

    def test_one_wrong_level_is_found_and_remembered(self) -> None:
        complaint = r"passing over Mock GPU: .* self-test \(in the median, it gave \d+ where"
        self.assertRegex(self.check("miscompiles", 0), complaint)
        again = self.check("", 0)
        self.assertRegex(again, complaint)
        self.assertNotIn("took", again)
        self.check("", 6, "--device", "0")
        self.check("", 6)

    def test_a_refused_read_leads_to_the_cpu_unless_the_gpu_was_named(self) -> None:
        self.assertRegex(self.check("refuses-reads", 0), "passing over Mock GPU.*cannot download")
        result = self.convert("refuses-reads", "--device", "gpu")
        self.assert_refused(result, 1, "failed its self-test", "--device cpu")
        self.assertEqual(b"", result.stdout)

    def test_a_crash_in_the_driver_does_not_end_the_run(self) -> None:
        self.assertRegex(self.check("crashes", 0), "passing over Mock GPU.*it crashed")

    def test_no_frame_is_lost_when_the_gpu_fails_later(self) -> None:
        for gpu, on_gpu in (("tires=1", 0), ("tires=4", 3), ("integrated tires=2", 1)):
            with self.subTest(gpu):
                self.assertRegex(self.check(gpu, on_gpu), "passing over Mock GPU.*run a kernel")

    def test_a_named_gpu_that_fails_later_ends_the_conversion(self) -> None:
        """A slow reader still gets the frame before, which is larger than a pipe holds."""
        frame = noise(96, 4000)
        (self.folder / "frames").write_bytes(2 * frame.tobytes())
        self.environment["MOCK_GPU"] = "tires=2"
        with (self.folder / "frames").open("rb") as frames:
            process = self.start(*from_pipe(96, 4000), "-f", "median=5", *TO_PIPE,
                                 "--device", "gpu", stdin=frames)
        assert process.stdout and process.stderr
        self.assertIn(b"cannot run a kernel", process.stderr.readline())
        time.sleep(1)
        self.assertTrue(median(frame, 5).tobytes() == process.stdout.read())
        self.assertEqual(1, ending_of(process).returncode)

    def test_frames_that_cannot_be_pinned_do_not_end_the_run(self) -> None:
        frame = noise(640, 480)
        for gpu, leaves in (("pins-little", False), ("integrated pins-little", True)):
            result = self.finish(*from_pipe(640, 480), "-f", "median=5", "--memory", "buffer",
                                 *TO_PIPE, feed=3 * frame.tobytes(), setting={"MOCK_GPU": gpu})
            self.assertEqual((0, leaves), (result.returncode, b"passing over" in result.stderr))
            self.assertTrue(3 * median(frame, 5).tobytes() == result.stdout)

    def test_an_integrated_gpu_copies_no_raw_frame(self) -> None:
        arguments = (*from_pipe(96, 40, "yuyv"), "-f", "median=5", "-o", "-",
                     "--output-format", "yuyv", "--device")
        feed = b"".join(frame.tobytes() for frame in FRAMES)
        self.environment["MOCK_GPU"] = "integrated refuses-copies"
        self.assertEqual(self.output_of(*arguments, "cpu", feed=feed),
                         self.output_of(*arguments, "igpu", feed=feed))


class Previewing(WithMockGpu, PipedWindow):
    def test_a_live_run_leaves_even_a_named_gpu_and_says_so(self) -> None:
        self.environment["MOCK_GPU"] = "tires=2"
        self.start("-i", "demo", "--size", "96x64", "-f", "median=5", "--device", "gpu",
                   "--stats", "stats.csv", stderr=self.enterContext(
                       (self.folder / "said").open("wb")))
        wait_until("the CPU filters", lambda: any(
            row["device"] != "Mock GPU" for row in self.rows()))
        self.assertIn("passing over Mock GPU", (self.folder / "said").read_text())

    def test_a_screen_buffer_that_is_refused_is_not_asked_for_again(self) -> None:
        self.environment["MOCK_GPU"] = "refuses-pages"
        process = self.open("-f", "median=5")
        self.feed_until_shown(process, median(FRAME, 5))
        for _ in range(10):
            self.assertEqual("Mock GPU", self.feed_one(process)["device"])
        self.press("q")
        self.assertEqual(1, ending_of(process).stderr.count(b"pages refused"))
