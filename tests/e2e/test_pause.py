"""Pausing, stepping, and changing the filter of a held frame."""

import time

import cv2
import numpy as np

from harness import (
    TO_PIPE, Picture, ending_of, gaussian, median, receive, send, wait_until,
)
from piped_window import FRAME, PipedWindow

DEMO = ("-i", "demo", "--size", "160x90")


class Pause(PipedWindow):
    def pause(self) -> int:
        """How many frames there have been, once the last is through."""
        def is_still() -> bool:
            before = len(self.rows())
            time.sleep(1.5)
            return len(self.rows()) == before

        wait_until("frames flow", self.rows)
        self.press("space")
        wait_until("the title says so", lambda: "paused" in self.title())
        wait_until("frames stop", is_still)
        return len(self.rows())

    def demo_frame(self, number: int) -> Picture:
        frames = self.output_of(*DEMO, "--frames", str(number + 1), *TO_PIPE)
        return np.frombuffer(frames[-160 * 90 * 4:], np.uint8).reshape(90, 160, 4)

    def test_keys_refilter_the_held_frame_and_a_step_is_one_frame(self) -> None:
        process = self.start(*DEMO, "--no-overlay", "--stats", "stats.csv")
        self.find_window()
        count = self.pause()
        number = count - 1 + sum(int(row["dropped"]) for row in self.rows())
        held = self.demo_frame(number)
        self.await_picture(held)
        for key, expected in (("5", median(held, 5)), ("g", gaussian(held, 3)), ("n", held)):
            self.press(key)
            self.await_picture(expected)
        for step in (1, 2):
            self.press("period")
            self.await_picture(self.demo_frame(number + step))
        self.assertEqual(["0", "0"], [row["dropped"] for row in self.rows()[count:]])
        self.press("space")
        wait_until("frames flow again", lambda: len(self.rows()) > count + 10)
        self.pause()
        self.press("q")
        self.assertEqual(0, ending_of(process).returncode)

    def test_a_paused_conversion_loses_and_repeats_nothing(self) -> None:
        process = self.open("--window", *TO_PIPE, piped=True)
        send(process, FRAME)
        self.assertEqual(FRAME.tobytes(), receive(process, FRAME.size))
        self.pause()
        send(process, FRAME[::-1])
        self.press("3")
        self.await_picture(median(FRAME, 3))
        self.press("space")
        self.assertEqual(median(FRAME, 3)[::-1].tobytes(), receive(process, FRAME.size))

    def test_outputs_of_a_camera_freeze_but_take_a_new_filter(self) -> None:
        def pictures() -> list[Picture]:
            return [cv2.imread(str(path)) for path in sorted(self.folder.glob("out/[!.]*.png"))]

        process = self.start("-i", "gst:videotestsrc is-live=true pattern=snow ! "
                             "video/x-raw,width=160,height=90", "--no-overlay", "-o", "out/",
                             "--stats", "stats.csv")
        self.find_window()
        self.pause()
        wait_until("the output has what is shown", lambda: self.shows(pictures()[-1]))
        frozen = pictures()
        self.press("5")
        self.await_picture(median(frozen[-1], 5))
        wait_until("the output has it too", lambda: self.shows(pictures()[-1]))
        self.assertEqual(len(frozen) + 1, len(pictures()))
        count = len(self.rows())
        self.press("period")
        wait_until("there is one more", lambda: len(self.rows()) > count)
        self.press("q")
        self.assertEqual(0, ending_of(process).returncode)
        (row,) = self.rows()[count:]
        self.assertLess(int(row["dropped"]), 10, "frames during the pause count as dropped")

    def test_a_pause_before_the_first_frame_holds_that(self) -> None:
        process = self.open()
        self.press("space")
        wait_until("the title says so", lambda: "paused" in self.title())
        send(process, FRAME)
        self.await_picture(FRAME)
