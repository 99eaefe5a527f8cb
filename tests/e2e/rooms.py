"""An empty room whose detail is easy to find in a result, a drawn person, and a green screen."""

import subprocess
import unittest

import cv2
import numpy as np

from harness import PROGRAM, Picture


def has_person_model() -> bool:
    result = subprocess.run([PROGRAM, "-f", "follow", "--version"], capture_output=True)
    return b"needs the person model" not in result.stderr


with_person_model = unittest.skipUnless(has_person_model(), "this build lacks the person model")


def room(width: int, height: int) -> Picture:
    """A wall with fine stripes."""
    picture = np.full((height, width, 4), (150, 120, 90, 255), np.uint8)
    picture[:, ::2, :3] += 60
    return picture


def shows_room(picture: Picture) -> bool:
    steps = np.abs(np.diff(picture[:, :, 1].astype(int), axis=1))
    return bool((steps > 20).mean() > 0.2)


def portrait(width: int, height: int, middle: float = 0.5) -> Picture:
    """A head and shoulders before a plain wall, which the network takes for a person."""
    picture = np.full((240, 240 * width // height, 4), (190, 200, 205, 255), np.uint8)
    x = round(middle * picture.shape[1])
    for across, y, axes, colour in (
        (0, 145, (17, 30), (120, 150, 200)), (0, 250, (95, 95), (110, 60, 40)),
        (0, 80, (44, 52), (25, 30, 45)), (0, 95, (36, 46), (135, 165, 220)),
        (-15, 88, (6, 3), (30, 30, 30)), (15, 88, (6, 3), (30, 30, 30)),
        (0, 120, (12, 4), (90, 90, 170)),
    ):
        cv2.ellipse(picture, (x + across, y), axes, 0, 0, 360, (*colour, 255), -1)
    return np.asarray(cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA))


def green_screen(width: int, height: int) -> Picture:
    """A red box in the middle of it."""
    picture = np.full((height, width, 4), (60, 180, 20, 255), np.uint8)
    picture[height // 4:-height // 4, width // 4:-width // 4] = (40, 60, 200, 255)
    return picture
