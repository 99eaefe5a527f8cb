"""A long run in a window, on a folder whose pictures differ in size and kind."""

import os

from harness import noise
from media import save
from soak import SoakCase


class Soak(SoakCase):
    def test_nothing_crashes_or_grows(self) -> None:
        sizes = ((96, 64), (33, 17), (160, 90), (9, 120), (64, 64), (128, 8))
        for number in range(300):
            kind = ("png", "jpg", "bmp")[number % 3]
            save(self.folder / f"in/{number}.{kind}", noise(*sizes[number // 50], number))
        self.environment.setdefault("POCL_DEVICES", "pthread basic")  # for the next device's key
        self.soak(int(os.environ.get("SOAK_FRAMES", "100000")), "-i", "in", "--fps", "1000")
