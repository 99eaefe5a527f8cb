"""What capturing does on a machine with no camera: pipelines, the demo, and messages."""

import shutil
import signal
import subprocess
import time
import unittest
from pathlib import Path

import numpy as np

from harness import PROGRAM, TO_PIPE, Case, ending_of, read_stats, wait_until
from screen import ScreenCase

without_video_nodes = unittest.skipIf(any(Path("/dev").glob("video*")), "this machine has cameras")


class Pipelines(Case):
    def test_colours_come_out_right_whatever_the_pipeline_ends_in(self) -> None:
        start = ("gst:videotestsrc is-live=true pattern=solid-color foreground-color=0xffc86432 ! "
                 "video/x-raw,width=66,height=39,format=")
        for ending in ("RGB", "BGR", "NV12", "NV21", "YV12", "UYVY", "Y42B", "I420_10LE",
                       "I420,colorimetry=bt709", "RGBx ! appsink",
                       "YUY2 ! appsink name=a drop=true",
                       "RGB ! videoconvert ! video/x-raw,format=Y444,colorimetry=1:4:0:0"):
            with self.subTest(ending):
                video = self.output_of("-i", start + ending, "--frames", "3", *TO_PIPE)
                frames = np.frombuffer(video, np.uint8).reshape(-1, 39, 66, 4)
                self.assertLessEqual(np.abs(frames - np.array([0x32, 0x64, 0xc8, 255])).max(), 3)

    def test_the_run_ends_with_the_pipeline(self) -> None:
        self.output_of("-i", "gst:videotestsrc is-live=true num-buffers=60", "--stats", "stats.csv")
        self.assertEqual("320", read_stats(self.folder / "stats.csv")[0]["width"])

    def test_a_failure_on_the_way_is_no_clean_end(self) -> None:
        result = self.finish("-i", "gst:videotestsrc ! identity error-after=5", "--no-window")
        self.assert_refused(result, 1, "GStreamer", "identity")

    def test_a_wrong_pipeline(self) -> None:
        for pipeline, words in (("nonesuch", 'no element "nonesuch"'), ("", "cannot build"),
                                ("videotestsrc ! fakesink", "could not link"),
                                ("filesrc location=absent ! jpegdec", "does not start")):
            self.assert_refused(self.finish("-i", "gst:" + pipeline), 1, "GStreamer", words)

    def test_a_signal_ends_a_pipeline_that_never_starts(self) -> None:
        process = self.start("-i", "gst:fdsrc ! jpegdec", "--no-window")
        maps = Path(f"/proc/{process.pid}/maps")
        wait_until("GStreamer is loaded", lambda: "libgstjpeg" in maps.read_text())
        process.send_signal(signal.SIGTERM)
        self.assertEqual(0, process.wait(20))


class Modules(Case):
    def test_a_missing_module_is_named(self) -> None:
        alone = shutil.copy(PROGRAM, self.folder)
        for arguments, module in ((("-i", "gst:videotestsrc"), "camfilter-gstreamer.so"),
                                  (("-i", "-", "--input-format", "mjpeg"), "camfilter-jpeg.so")):
            result = subprocess.run([alone, *arguments, "--no-window"], capture_output=True,
                                    input=b"\xff\xd8\xff\xd9")
            self.assert_refused(result, 1, module)


@without_video_nodes
class NoCamera(Case):
    def test_the_demo_stands_in_only_where_nothing_is_written(self) -> None:
        result = self.finish("--size", "64x64", "--frames", "1", "--print-latency")
        self.assertEqual(0, result.returncode)
        self.assertIn(b"no camera is connected, so this is the demo", result.stderr)
        self.assert_refused(self.finish(*TO_PIPE), 1, "no camera", "-i demo")

    def test_absent_cameras(self) -> None:
        for wish in ("3", "/dev/video3", "/dev/v4l/by-id/usb-gone", "Brio"):
            self.assert_refused(self.finish("-i", wish), 1, wish, "--list-cameras")
        self.assertEqual(b"[]\n", self.output_of("--list-cameras", "--json"))
        self.assert_refused(self.finish("--list-controls"), 1, "no camera")

    def test_no_loopback_driver(self) -> None:
        for output in ("virtual", "/dev/video10"):
            self.assert_refused(self.finish("-i", "demo", "-o", output), 1,
                                "sudo apt install v4l2loopback-dkms",
                                "sudo modprobe v4l2loopback exclusive_caps=1")

    def test_options_that_need_a_camera(self) -> None:
        for arguments, remedy in (("--on-demand", "-o virtual"), ("--control gain", "NAME=VALUE"),
                                  ("--control gain=1", "for cameras")):
            self.assert_refused(self.finish("-i", "demo", *arguments.split()), 2, remedy)


@without_video_nodes
class Notices(ScreenCase):
    def test_waiting_is_shown_and_keys_work(self) -> None:
        process = self.start("--wait")
        self.find_window()
        wait_until("there is white text", lambda: 255 in self.screenshot())
        self.press("5")
        wait_until("the key acts", lambda: self.title().endswith("Median 5x5"))
        self.press("q")
        result = ending_of(process)
        self.assertEqual((0, 1), (result.returncode, result.stderr.count(b"no camera")))

    def test_no_overlay_hides_the_notice(self) -> None:
        process = self.start("--wait", "--no-overlay")
        self.find_window()
        assert process.stderr
        self.assertIn(b"no camera", process.stderr.readline())
        time.sleep(0.5)
        self.assertEqual({0}, set(np.unique(self.screenshot())))


class SlowOutput(Case):
    def test_each_output_gets_as_many_frames_as_asked(self) -> None:
        process = self.start(
            "-i", "gst:videotestsrc is-live=true ! video/x-raw,width=640,height=480", "--no-window",
            "--frames", "10", "-o", "fast.npy", "--stats", "stats.csv", *TO_PIPE)
        wait_until("frames pass by", lambda: len(read_stats(self.folder / "stats.csv")) > 40)
        self.assertEqual(10 * 640 * 480 * 4, len(process.communicate()[0]))
        self.assertEqual(10, len(np.load(self.folder / "fast.npy")))
