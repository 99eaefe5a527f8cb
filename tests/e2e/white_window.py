"""A window with a white picture, on which the overlay's dark boxes are easy to find."""

import subprocess

import cv2
import numpy as np

from harness import from_pipe, send, wait_until
from screen import ScreenCase

WHITE = np.full((480, 640, 4), 255, np.uint8)


class WhiteWindow(ScreenCase):
    def open(self, *arguments: str) -> "subprocess.Popen[bytes]":
        process = self.start(*from_pipe(640, 480), *arguments)
        self.find_window()
        self.point(5, 475)
        send(process, WHITE)
        return process

    def panels(self) -> list[tuple[int, ...]]:
        """Left, top, width and height of each dark area on the white picture, from the top."""
        shot = self.screenshot()
        dark = (shot.max(axis=2) < 110).astype(np.uint8)
        boxes = cv2.connectedComponentsWithStats(dark)[2][1:] if shot.size else []
        found = [tuple(map(int, box[:4])) for box in boxes if box[2] > 50 and box[3] > 15]
        return [box for box in found if not any(
            other != box and other[0] <= box[0] < other[0] + other[2]
            and other[1] <= box[1] < other[1] + other[3] for other in found)]

    def await_panels(self, count: int) -> list[tuple[int, ...]]:
        return wait_until(f"there are {count} panels",
                          lambda: found if len(found := self.panels()) == count else [])

    def await_plain(self) -> None:
        wait_until("the picture is plain", lambda: self.shows(WHITE))

    def await_full_overlay(self) -> tuple[int, ...]:
        """Presses the key for it, and returns its box."""
        self.press("i")
        return wait_until("it is full", lambda: [box for box in self.panels()
                                                 if 100 < box[3] < 300 and box[0] > 0])[0]
