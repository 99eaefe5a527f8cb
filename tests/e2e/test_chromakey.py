"""Green and blue screens as cameras see them, and rooms that have none."""

from typing import Any

import cv2
import numpy as np

from harness import TO_PIPE, Case, Picture, from_pipe
from rooms import room, shows_room

WIDTH, HEIGHT = 320, 180
GREEN, PALE_GREEN, BLUE = (70, 170, 50), (140, 230, 125), (190, 90, 30)
SKIN = (115, 140, 195)
Y, X = np.mgrid[:HEIGHT, :WIDTH]
DISTANCE = np.hypot(X - 150, (Y - 130) * 0.7) - 55  # from the person's outline
INSIDE, OUTSIDE = DISTANCE < -4, DISTANCE > 4


def filmed(screen: tuple[int, ...], person: tuple[int, ...] = SKIN, seed: int = 0) -> Picture:
    """With uneven light, the person's shadow, noise and JPEG's coarse colour."""
    shadow = cv2.GaussianBlur(np.roll(INSIDE, 30, 1).astype(float), (0, 0), 3)
    light = (1.05 - 0.45 * X / WIDTH) * (1 - 0.35 * shadow)
    cover = np.clip(0.5 - DISTANCE, 0, 1)[:, :, None]
    levels = cover * person + (1 - cover) * light[:, :, None] * screen
    levels += np.random.default_rng(seed).normal(0, 3, levels.shape)
    jpeg = cv2.imencode(".jpg", np.clip(levels, 0, 255), (cv2.IMWRITE_JPEG_QUALITY, 85))[1]
    return np.asarray(cv2.cvtColor(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), cv2.COLOR_BGR2BGRA))


class Chromakey(Case):
    def keyed(self, values: str, *frames: Picture) -> Any:
        result = self.finish(*from_pipe(WIDTH, HEIGHT), "-f", f"chromakey={values}", *TO_PIPE,
                             feed=np.array(frames).tobytes())
        self.said = result.stderr.decode()
        self.assertEqual(0, result.returncode, self.said)
        return np.frombuffer(result.stdout, np.uint8).reshape(-1, HEIGHT, WIDTH, 4)

    def test_screens_go_and_people_stay(self) -> None:
        for colour, screen in (("auto", GREEN), ("auto", PALE_GREEN), ("auto", BLUE),
                               ("green", GREEN), ("0x00ff00", PALE_GREEN), ("blue", BLUE)):
            for person in (SKIN, (25, 28, 32), (235, 235, 235)):
                with self.subTest(colour=colour, screen=screen, person=person):
                    alpha = self.keyed(f"{colour}:behind=transparent",
                                       filmed(screen, person))[0, :, :, 3]
                    self.assertLess(alpha[OUTSIDE].mean(), 0.2)
                    self.assertGreater(alpha[INSIDE].mean(), 254)
                    self.assertLess(np.abs(alpha / 255 - (DISTANCE < 0))[abs(DISTANCE) < 4].mean(),
                                    0.1)

    def test_no_green_is_left(self) -> None:
        for behind in ("blur", "black", "white"):
            result = self.keyed(f"behind={behind}", filmed(GREEN))[0].astype(int)
            self.assertLess((result[:, :, 1] - result[:, :, (0, 2)].max(2)).max(), 3, behind)

    def test_spill_is_a_share(self) -> None:
        frame = filmed(GREEN, (203, 220, 200))
        casts = [np.diff(self.keyed(f"spill={spill}", frame)[0][INSIDE].mean(0))[0]
                 for spill in (0, 0.5, 1)]
        np.testing.assert_allclose(casts, (17, 8.5, 0), atol=2.5)

    def test_it_is_steady_in_noise(self) -> None:
        frames = [filmed(GREEN, seed=seed) for seed in range(12)]
        alpha = self.keyed("behind=transparent", *frames)[:, :, :, 3]
        self.assertLess(alpha.std(0)[INSIDE | OUTSIDE].mean(), 0.3)

    def test_without_a_screen_everything_is_hidden(self) -> None:
        plain, shirt = room(WIDTH, HEIGHT), room(WIDTH, HEIGHT)
        shirt[HEIGHT // 2:, WIDTH // 5:-WIDTH // 5, :3] = BLUE
        for frame in (plain, shirt):
            self.assertFalse(shows_room(self.keyed("auto", frame)[0]))
            self.assertIn("no green or blue screen", self.said)
            self.assertFalse(self.keyed("behind=transparent", frame).any())

    def test_a_screen_that_falls_hides_the_room_at_once(self) -> None:
        frames = (filmed(GREEN), filmed(GREEN), room(WIDTH, HEIGHT), filmed(BLUE))
        alpha = self.keyed("behind=transparent", *frames)[:, :, :, 3]
        self.assertFalse(alpha[2].any())
        self.assertEqual([255, 255, 0, 255], list(alpha[:, 130, 150]))
        self.assertLess(alpha[3][OUTSIDE].mean(), 0.2)

    def test_a_gray_screen_is_refused(self) -> None:
        self.assert_refused(self.finish("-i", "demo", "--frames", "1", "-f", "chromakey=white",
                                        *TO_PIPE), 2, "gray", "background")
