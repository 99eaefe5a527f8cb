"""The virtual camera, read back as a call would."""

import os
import re
import shlex
import socket
import subprocess
import time
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np

from bars import bar_errors, colour_bars, ffmpeg
from formats import pack
from harness import Picture, wait_until
from rig import (
    ASSETS, SHARED, SMALL, SPARE, VIRTUAL, WEBCAM, CameraCase, feeding, nodes_held_by, plug,
    unload, v4l2,
)
from screen import ScreenCase

BARS = colour_bars(320, 180)
DEMO = ("-i", "demo", "--size", "64x48", "--fps", "10", "--no-window")
UNIT = ASSETS / "camfilter.service"


def read_frame(reader: BinaryIO) -> Picture:
    return np.frombuffer(os.read(reader.fileno(), 1 << 24), np.uint8)


def is_placeholder(yuyv: Picture) -> bool:
    return bool((yuyv[1::2] == 128).all() and np.median(yuyv[::2]) < 60 < yuyv[::2].max())


class Virtual(CameraCase):
    """Version 0.15 of the driver admits one reader at a time."""

    def reader(self, node: str = VIRTUAL) -> BinaryIO:
        return self.enterContext(open(node, "rb", buffering=0))

    def await_picture(self, reader: BinaryIO) -> Picture:
        return wait_until("a picture comes", lambda: [
            frame for frame in [read_frame(reader)] if not is_placeholder(frame)])[0]

    def test_ffmpeg_and_opencv_read_it(self) -> None:
        process = self.launch(*SMALL, "-f", "median", "-o", "virtual", "--no-window")
        self.await_message("virtual camera camfilter (/dev/video10): 320x180 yuyv")
        with self.reader() as reader:
            self.assertEqual(320 * 180 * 2, len(self.await_picture(reader)))
        self.assertRegex(v4l2(VIRTUAL, "--get-parm"), r"Frames per second: 10\.0")

        # Under emulation the placeholder may fill a gap, so any one frame will do.
        video = ffmpeg("-f", "v4l2", "-i", VIRTUAL, "-frames:v", "5", "-fps_mode", "passthrough",
                       "-f", "rawvideo", "-pix_fmt", "bgra", "-")
        self.assertLessEqual(min(bar_errors(video[start:start + BARS.size], BARS)
                                 for start in range(0, len(video), BARS.size)), 4)
        capture = cv2.VideoCapture(VIRTUAL, cv2.CAP_V4L2)
        self.addCleanup(capture.release)
        wait_until("OpenCV has the bars", lambda: bar_errors(
            cv2.cvtColor(capture.read()[1], cv2.COLOR_BGR2BGRA).tobytes(), BARS) <= 3)
        self.stop(process)

    def test_the_placeholder_runs_while_the_camera_is_away_and_stays_after(self) -> None:
        process = self.launch(*SMALL, "-o", VIRTUAL, "--no-window")
        self.await_message("virtual camera")
        reader = self.reader()
        self.await_picture(reader)
        plug(False)
        wait_until("the placeholder comes", lambda: is_placeholder(read_frame(reader)))
        self.assertTrue(all(is_placeholder(read_frame(reader)) for _ in range(5)))
        plug(True)
        self.await_picture(reader)
        self.stop(process)
        # Chromium would give the camera up if no more frames came.
        wait_until("the placeholder comes", lambda: is_placeholder(read_frame(reader)))
        self.assertTrue(all(is_placeholder(read_frame(reader)) for _ in range(10)))

    def test_no_frame_skips_the_filter(self) -> None:
        speckled = np.full((48, 64, 4), 200, np.uint8)
        speckled[2::8, 2::8] = 0
        with feeding(SPARE, b"YUYV", (64, 48), [pack(speckled, "yuyv")]):
            process = self.launch("-i", SPARE, "-f", "median", "-o", "virtual", "--no-window")
            self.await_message("virtual camera")
            reader = self.reader()
            self.assertGreater(self.await_picture(reader)[::2].min(), 180)
            self.stop(process)

    def test_restarts_and_kills_with_and_without_a_reader(self) -> None:
        for turn in range(5):
            process = self.launch(*DEMO, "-o", VIRTUAL)
            self.await_frames(1)
            if turn == 2:
                reader = self.reader()
            if turn >= 2:
                self.assertEqual(64 * 48 * 2, len(self.await_picture(reader)))
            if turn in (0, 3):
                process.kill()
                process.wait()
            else:
                self.stop(process)

    def test_a_call_that_streams_keeps_its_size_through_a_restart(self) -> None:
        with feeding(VIRTUAL, b"YUYV", (128, 48), [bytes(128 * 48 * 2)]):
            call = self.enterContext(subprocess.Popen(
                ["v4l2-ctl", "-d", VIRTUAL, "--stream-mmap", "--stream-to=-"],
                stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
            self.addCleanup(call.kill)
            assert call.stdout
            frames = call.stdout
            frames.read(128 * 48 * 2)
        self.launch(*DEMO, "-o", VIRTUAL)
        self.await_message("128x48")
        (picture,) = wait_until("a picture comes", lambda: [
            frame for frame in [np.frombuffer(frames.read(128 * 48 * 2), np.uint8)]
            if frame.any() and not is_placeholder(frame)])
        luma = picture[::2].reshape(48, 128)
        self.assertTrue((luma[:, :32] == 16).all() and (luma[:, 96:] == 16).all())
        self.assertGreater(luma[:, 32:96].mean(), 60)

    def test_what_browsers_need_is_done_or_told(self) -> None:
        result = self.finish("-i", "-", "--input-format", "yuyv", "--size", "65x48", "-o", SHARED)
        self.assertIn(b"66x48 yuyv", result.stderr)
        self.assertIn(b"exclusive_caps=1", result.stderr)

    def test_nodes_that_are_taken(self) -> None:
        frames = [bytes(64 * 48 * 2)]
        for node in (VIRTUAL, SHARED):
            with feeding(node, b"YUYV", (64, 48), frames):
                self.assert_refused(self.finish(*DEMO, "-o", node), 1, "already being written",
                                    f"process {os.getpid()}")
        self.assert_refused(self.finish("-i", SPARE, "--wait", "-o", SPARE), 1, "is the input")
        self.assert_refused(self.finish(*DEMO, "-o", WEBCAM), 1, "not a virtual camera")
        self.assert_refused(self.finish(*DEMO, "-o", "/dev/video99"), 1, "-o virtual")
        with feeding(VIRTUAL, b"YUYV", (64, 48), frames):
            self.launch(*DEMO, "-o", "virtual")
            self.await_message(SPARE)

    def test_the_units_command_holds_the_camera_only_while_something_reads(self) -> None:
        (command,) = re.findall(r"ExecStart=camfilter (.*)", UNIT.read_text())
        process = self.launch(*shlex.split(command.replace("${FILTER}", "none")), *SMALL)
        self.await_message(f"off until a program opens {VIRTUAL}")
        time.sleep(1)
        self.assertEqual(({VIRTUAL}, []), (nodes_held_by(process), self.rows()))

        for _ in range(2):
            first, second = self.reader(), self.reader()  # two equal events in a row
            self.await_picture(first)
            first.close()
            time.sleep(2.5)
            self.assertIn(WEBCAM, nodes_held_by(process))
            first = self.reader()
            first.close()
            second.close()
            wait_until("the camera is let go", lambda: nodes_held_by(process) == {VIRTUAL})

        # A call that outlives camfilter is served by the next one.
        call = self.enterContext(subprocess.Popen(["sleep", "600"], stdin=self.reader()))
        self.addCleanup(call.kill)
        self.stop(process)
        self.launch("-o", VIRTUAL, "--no-window", "--on-demand", *SMALL)
        self.await_frames()


class OldDriver(Virtual):
    loopback_version = "0.12"

    def test_a_node_that_an_untidy_writer_has_spoiled(self) -> None:
        ffmpeg("-f", "lavfi", "-i", "color=size=64x48", "-frames:v", "1", "-f", "v4l2", VIRTUAL)
        self.assert_refused(self.finish(*DEMO, "-o", VIRTUAL), 1, "modprobe -r v4l2loopback")


class NewDriver(CameraCase):
    def test_a_driver_that_is_missing_or_only_not_loaded(self) -> None:
        unload("v4l2loopback")
        modules = Path("/lib/modules", os.uname().release, "modules.dep")
        modules.parent.mkdir(parents=True, exist_ok=True)
        for listed, words in (("", "apt install v4l2loopback-dkms"),
                              ("updates/dkms/v4l2loopback.ko.xz:\n", "not loaded; run `sudo mod")):
            modules.write_text(listed)
            self.assert_refused(self.finish(*DEMO, "-o", "virtual"), 1, words)

    def test_on_demand_serves_a_call_whose_process_cannot_be_seen(self) -> None:
        with feeding(VIRTUAL, b"YUYV", (64, 48), [bytes(64 * 48 * 2)]):
            with open(VIRTUAL, "rb", buffering=0) as reader:
                read_frame(reader)
                # A descriptor that is on its way through a socket belongs to no process.
                ends = [self.enterContext(end) for end in socket.socketpair()]
                socket.send_fds(ends[0], [b"."], [reader.fileno()])
        self.launch(*DEMO, "-o", VIRTUAL, "--on-demand")
        self.await_frames()


class Paused(CameraCase, ScreenCase):
    def test_a_call_keeps_getting_the_held_frame_through_the_newest_filter(self) -> None:
        def steady_picture() -> list[Picture]:
            frames = [read_frame(reader) for _ in range(10)]
            return [frames[0]] if not is_placeholder(frames[0]) and all(
                np.array_equal(frame, frames[0]) for frame in frames) else []

        self.launch("-i", "demo", "--size", "64x48", "--fps", "10", "-o", VIRTUAL, "--no-overlay",
                    "-f", "median")
        self.find_window()
        self.await_frames()
        reader = self.enterContext(open(VIRTUAL, "rb", buffering=0))
        self.press("space")
        (held,) = wait_until("the call is frozen", steady_picture)
        self.press("n")
        wait_until("it is filtered again", lambda: [
            frame for frame in steady_picture() if not np.array_equal(frame, held)])
