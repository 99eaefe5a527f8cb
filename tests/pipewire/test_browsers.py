"""Real browsers list the PipeWire camera, and show what camfilter sends in its true colours."""

import shutil
import unittest
from collections.abc import Callable

import cv2
import numpy as np

from bars import colour_bars
from browser import BrowserCase
from harness import PATIENCE


class Call(BrowserCase):
    def join_with(self, start_browser: Callable[[], None]) -> None:
        # From 720 rows on, a reader that guesses the matrix would take BT.709.
        bars = colour_bars(1280, 720)
        cv2.imwrite(str(self.folder / "bars.png"), bars)
        process, _ = self.launch("-i", "bars.png", "--fps", "29.97", "-f", "median=5", "-o",
                                 "pipewire", "--on-demand")
        self.await_camera()
        start_browser()
        first = self.await_report("the bars show", lambda report: report["colours"][0][0] > 100)
        report = self.await_report("it plays", lambda now: now["frames"] > first["frames"] + 30
                                   and now["colours"][0][0] > 100)
        self.assertEqual((["camfilter"], 1280, 720),
                         (report["labels"], report["width"], report["height"]))
        error = np.abs(np.array(report["colours"]) - bars[0, 80::160, 2::-1])
        self.assertLessEqual(error.max(), 2, report["colours"])
        process.terminate()
        self.assertEqual(0, process.wait(PATIENCE))
        self.await_report("no picture is left", lambda now: np.max(now["colours"]) < 50)


@unittest.skipUnless(shutil.which("chromium"), "needs Chromium")
class Chromium(Call):
    def test_call(self) -> None:
        self.join_with(self.start_chromium)


@unittest.skipUnless(shutil.which("firefox-esr") or shutil.which("firefox"), "needs Firefox")
class Firefox(Call):
    def test_call(self) -> None:
        self.join_with(self.start_firefox)
