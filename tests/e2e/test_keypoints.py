"""AKAZE keypoints in the window, against OpenCV's own."""

import time

import cv2
import numpy as np
import numpy.typing as npt

from harness import (
    TO_PIPE, Picture, ending_of, from_pipe, median, receive, send, wait_until,
)
from screen import ScreenCase

WIDTH, HEIGHT = 320, 200


def scene() -> Picture:
    """Gray discs of several sizes, so that anything green is a ring."""
    picture = np.full((HEIGHT, WIDTH, 4), 255, np.uint8)
    for x, y, radius in ((60, 50, 3), (150, 60, 5), (250, 70, 7), (90, 140, 4)):
        cv2.circle(picture, (x, y), radius, (0, 0, 0, 255), -1)
    return picture


def keypoints_of(picture: Picture) -> list[tuple[float, float, float]]:
    found = cv2.AKAZE_create().detect(cv2.cvtColor(picture, cv2.COLOR_BGRA2GRAY))
    return [(point.pt[0], point.pt[1], point.size / 2) for point in found]


class Keypoints(ScreenCase):
    def green(self) -> npt.NDArray[np.intp]:
        """The places (y, x) of green pixels."""
        shown = self.screenshot().astype(int)
        return np.argwhere(shown[:, :, 1] > shown[:, :, 2] + 100)

    def test_rings_lie_on_the_filtered_pictures_keypoints_and_in_no_output(self) -> None:
        filtered = median(scene(), 9)
        expected = keypoints_of(filtered)
        self.assertLess(0, len(expected))
        self.assertNotEqual(len(keypoints_of(scene())), len(expected))
        with (self.folder / "log").open("wb") as log:
            process = self.start(*from_pipe(WIDTH, HEIGHT), "-f", "median=9", "--keypoints", "-v",
                                 "--no-overlay", *TO_PIPE, stderr=log)
        self.find_window()
        for _ in range(2):
            send(process, scene())
            self.assertEqual(filtered.tobytes(), receive(process, filtered.nbytes))
            wait_until("there are rings", lambda: len(self.green()))

        green = self.green()
        gaps = np.array([np.hypot(green[:, 1] - x, green[:, 0] - y) - max(radius, 3)
                         for x, y, radius in expected])
        self.assertLess(gaps.min(axis=0).max(), 1, "green outside every ring")
        self.assertGreater((abs(gaps) < 1).sum(axis=1).min(), 12, "a ring is missing")
        self.assertRegex((self.folder / "log").read_text(),
                         rf"AKAZE: {len(expected)} keypoints? in \d+ ms")

    def test_the_key_works_on_a_still_picture_and_shows_a_caption(self) -> None:
        process = self.start(*from_pipe(WIDTH, HEIGHT), "--no-overlay")
        self.find_window()
        send(process, scene())
        for _ in range(2):
            wait_until("the picture is plain", lambda: self.shows(scene()))
            self.press("k")
            wait_until("there are rings", lambda: len(self.green()))
            self.press("i")
            time.sleep(2.5)  # longer than the key's own notice
            wait_until("it has a caption", lambda: int((self.screenshot()[130:] < 60).sum()) > 5000)
            self.press("k", "i", "i")
        self.press("k", "q")
        self.assertEqual(0, ending_of(process).returncode)

    def test_pictures_too_small_or_too_large(self) -> None:
        for size, words in (("1x1", "0 keypoints"), ("4100x2200", "too large for keypoints")):
            with (self.folder / size).open("wb") as log:
                process = self.start("-i", "demo", "--size", size, "--fps", "1", "--keypoints",
                                     "-v", stderr=log)
            wait_until(words, lambda: words in (self.folder / size).read_text())
            process.terminate()
            self.assertEqual(0, process.wait())

    def test_they_need_the_window(self) -> None:
        self.assert_refused(self.finish("--keypoints", "--no-window"), 2, "--keypoints")
