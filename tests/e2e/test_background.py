"""What `background` makes of a room, with the real mask."""

import cv2
import numpy as np

from harness import TO_PIPE, Case, Picture, from_pipe
from media import save
from rooms import portrait, with_person_model


@with_person_model
class Background(Case):
    def filtered(self, picture: Picture, chain: str) -> Picture:
        raw = self.output_of(*from_pipe(picture.shape[1], picture.shape[0]), "-f", chain, *TO_PIPE,
                             feed=picture.tobytes())
        return np.frombuffer(raw, np.uint8).reshape(picture.shape)

    def test_the_blur_is_a_smooth_gaussian_in_proportion_to_the_frame(self) -> None:
        for width, height, strength in ((640, 360, 3), (1283, 721, 1.8), (1920, 1080, 3),
                                        (480, 854, 10)):
            wall = np.full((height, width, 4), 255, np.uint8)
            wall[:, :width // 2, :3] = 0
            wall[:height // 3, :, 0] = 100
            true = cv2.GaussianBlur(wall, (0, 0), strength / 100 * min(width, height))
            ours = self.filtered(wall, f"background=strength={strength}")
            self.assertLessEqual(cv2.absdiff(true, ours).max(), 4, (width, height))

    def test_writing_cannot_be_read(self) -> None:
        wall = np.full((720, 1280, 4), 255, np.uint8)
        for row in range(100, 720, 100):
            cv2.putText(wall, "PIN 4711 " * 4, (0, row), cv2.FONT_HERSHEY_SIMPLEX, 2, (0,) * 4, 5)
        gray = self.filtered(wall, "background")[:, :, 1].astype(np.float32)
        self.assertLess(np.abs(gray - cv2.GaussianBlur(gray, (0, 0), 6)).max(), 5)

    def test_every_mode_keeps_the_person_and_replaces_the_room(self) -> None:
        picture = portrait(640, 360)
        save(self.folder / "wall.png", np.full((9, 16, 3), (10, 200, 30), np.uint8))
        mask = self.filtered(picture, "background=transparent")[:, :, 3]
        self.assertEqual(255, mask[150, 320])
        self.assertGreater((mask == 0).mean(), 0.6)
        for mode, behind in (("transparent", (0, 0, 0, 0)), ("#102030", (48, 32, 16, 255)),
                             ("wall.png", (10, 200, 30, 255)), ("blur", picture[0, 0])):
            result = self.filtered(picture, f"background={mode}")
            self.assertTrue((result[mask == 255] == picture[mask == 255]).all(), mode)
            self.assertLess(np.abs(result[mask == 0] - np.array(behind, int)).mean(), 1, mode)

    def test_the_margin_is_in_pixels(self) -> None:
        widths = [np.count_nonzero(self.filtered(
            portrait(640, 360), f"background=transparent:margin={margin}")[135, :, 3] > 127)
            for margin in (-8, 0, 8)]
        np.testing.assert_allclose(np.diff(widths), 16, atol=3)
