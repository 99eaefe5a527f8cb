"""Moving between OpenCL devices while frames flow. PoCL has several, and Oclgrind a small one."""

import json
import os
import shutil
import subprocess

import cv2

from harness import ending_of, median, noise, send, wait_until
from piped_window import FRAME, HEIGHT, WIDTH, PipedWindow


class Devices(PipedWindow):
    def setUp(self) -> None:
        super().setUp()
        self.vendors = self.folder / "vendors"
        self.vendors.mkdir()
        shutil.copy("/etc/OpenCL/vendors/pocl.icd", self.vendors)
        self.environment["OCL_ICD_VENDORS"] = str(self.vendors)

    def add_small_device(self, memory: int) -> None:
        library = "/usr/lib/oclgrind/liboclgrind-rt-icd.so"
        if not os.path.exists(library):
            self.skipTest("Oclgrind is not installed")
        (self.vendors / "oclgrind.icd").write_text(f"{library}\n")
        self.environment["OCLGRIND_GLOBAL_MEM_SIZE"] = str(memory)

    def await_device(self, process: "subprocess.Popen[bytes]", name: str) -> None:
        wait_until(f"{name} filters", lambda: name in self.feed_one(process)["device"])

    def test_the_key_goes_round_and_the_picture_stays_right(self) -> None:
        self.environment["POCL_DEVICES"] = "basic pthread"
        first, second = (device["name"]
                         for device in json.loads(self.output_of("--list-devices", "--json")))
        process = self.open("-f", "median=5", "--device", "1")
        for name in (first, second, first):
            self.press("o")
            self.await_device(process, name)
            frame = noise(WIDTH, HEIGHT, len(self.rows()))
            send(process, frame)
            self.await_picture(median(frame, 5))
        self.press("space", "o", "3")
        self.await_picture(median(frame, 3))
        self.press("q")
        self.assertEqual(0, ending_of(process).returncode)
        self.assertEqual(2, self.printed.read_text().count("Latency in ms on"))

    def test_with_one_device_it_says_so(self) -> None:
        process = self.open()
        self.press("o")
        assert process.stderr
        self.assertIn(b"there is no other OpenCL device", process.stderr.readline())

    def test_a_device_that_fails_is_reported_and_passed_over(self) -> None:
        self.environment["POCL_DEVICES"] = "basic pthread"
        self.add_small_device(100_000)
        process = self.open("-f", "median=3", "--device", "pthread")
        self.press("o")
        self.await_device(process, "basic")
        self.feed_until_shown(process, median(FRAME, 3))
        self.press("q")
        result = ending_of(process)
        self.assertRegex(result.stderr.decode(), "passing over Oclgrind.*over the limit")
        self.assertEqual(0, result.returncode)

    def test_auto_passes_over_one_at_the_start(self) -> None:
        self.add_small_device(100_000)
        self.environment["OPENCV_OPENCL_DEVICE"] = "Oclgrind::"
        arguments = ("-i", "demo", "--frames", "1", "--no-window", "--stats", "-")
        result = self.finish(*arguments)
        self.assertIn(b"passing over Oclgrind", result.stderr)
        self.assertIn(b"pthread", result.stdout)
        self.assert_refused(self.finish(*arguments, "--device", "Oclgrind"), 1, "over the limit")

    def test_a_live_run_outlasts_a_device_that_fails_under_it(self) -> None:
        self.add_small_device(100_000)
        (self.folder / "in").mkdir()
        for name, picture in (("a.png", FRAME[:8, :8]), ("b.png", FRAME)):
            cv2.imwrite(str(self.folder / "in" / name), picture)
        self.start("-i", "in", "--device", "Oclgrind", "--fps", "5", "--stats", "stats.csv",
                   "-f", "flip=h")
        wait_until("the large picture is filtered", lambda: any(
            row["width"] == "322" and "pthread" in row["device"] for row in self.rows()))
        self.assertIn("Oclgrind", self.rows()[0]["device"])
