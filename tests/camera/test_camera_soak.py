"""The soak, shorter, with two webcams for Tab to switch between."""

from rig import SMALL, CameraCase
from soak import SoakCase


class Soak(CameraCase, SoakCase):
    def test_nothing_crashes_or_grows(self) -> None:
        self.soak(2000, *SMALL)
