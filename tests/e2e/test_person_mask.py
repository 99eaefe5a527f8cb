"""The mask of drawn people in a drawn room, against the drawing's own outline."""

from collections.abc import Sequence

import cv2
import numpy as np

from harness import TO_PIPE, Case, Picture, from_pipe
from rooms import portrait, with_person_model

WIDTH, HEIGHT = 640, 360


def scene(*people: tuple[float, float], size: tuple[int, int] = (WIDTH, HEIGHT)) -> Picture:
    """Each person is a place across and a share of the height. Alpha tells where they are."""
    width, height = size
    picture = np.full((height, width, 4), (180, 196, 200, 0), np.uint8)
    picture[height // 8:height // 2, width // 12:width // 4, :3] = (230, 210, 170)
    picture[height * 3 // 4:, :, :3] = (120, 160, 175)
    for middle, share in people:
        tall = round(height * min(share, width / height))
        figure = portrait(width, tall, middle)
        covered = np.abs(figure.astype(int) - (190, 200, 205, 255)).max(axis=2) > 30
        picture[-tall:][covered] = figure[covered]
    return picture


def noisy(picture: Picture, sigma: float, seed: int, light: float = 1) -> Picture:
    grain = np.random.default_rng(seed).normal(0, sigma, picture[:, :, :3].shape)
    result = picture.copy()
    result[:, :, :3] = np.clip(picture[:, :, :3] * light + grain, 0, 255)
    return result


@with_person_model
class Mask(Case):
    def masks(self, frames: Sequence[Picture], before: str = "", after: str = "") -> Picture:
        height, width = frames[0].shape[:2]
        raw = self.output_of(*from_pipe(width, height, "bgr"), "-f",
                             f"{before}background=transparent{after}", *TO_PIPE,
                             feed=b"".join(frame[:, :, :3].tobytes() for frame in frames))
        return np.frombuffer(raw, np.uint8)[3::4].reshape(len(frames), -1)

    def assert_fits(self, mask: Picture, truth: Picture, least: float = 0.96) -> None:
        found, there = mask.ravel() > 127, truth[:, :, 3].ravel() > 127
        self.assertGreater((found & there).sum() / (found | there).sum(), least)

    def test_people_are_found_wherever_they_are(self) -> None:
        for name, picture in {
            "two": scene((0.25, 0.9), (0.75, 0.8)),
            "at the edge": scene((0.97, 1)),
            "far away": scene((0.7, 0.35)),
            "upright frame": scene((0.5, 1), size=(360, 640)),
            "dim and noisy": noisy(scene((0.5, 1)), 5, 0, light=0.2),
        }.items():
            with self.subTest(name):
                self.assert_fits(self.masks([picture])[0], picture, 0.93)

    def test_an_empty_room_is_hidden_at_any_size(self) -> None:
        for size in (WIDTH, HEIGHT), (1, 1), (3, 700), (2000, 5):
            self.assertFalse(self.masks([noisy(scene(size=size), 4, i) for i in range(3)]).any())

    def test_it_does_not_lag_behind_someone_who_crosses_the_frame(self) -> None:
        frames = [scene((place, 0.9)) for place in np.linspace(-0.3, 1.3, 24)]
        for frame, mask in zip(frames, self.masks(frames)):
            near = cv2.dilate(frame[:, :, 3], np.ones((13, 13), np.uint8)).ravel()
            self.assertLess((mask[near == 0] > 25).mean(), 0.002)
            if frame[:, 0, 3].max() == frame[:, -1, 3].max() == 0 and frame[:, :, 3].any():
                self.assert_fits(mask, frame)

    def test_a_second_person_is_shown_as_soon_as_they_are_there(self) -> None:
        frames = [scene((0.25, 0.9))] * 3 + [scene((0.25, 0.9), (0.75, 0.9))]
        self.assert_fits(self.masks(frames)[-1], frames[-1])

    def test_a_cut_leaves_nothing_of_the_last_mask(self) -> None:
        person = scene((0.5, 1))
        same_colours = np.full_like(person, (110, 60, 40, 0))
        for after in scene(), same_colours:
            self.assertFalse(self.masks([person] * 3 + [after])[-1].any())

    def test_noise_does_not_make_the_edge_flicker(self) -> None:
        picture = scene((0.5, 1))
        masks = self.masks([noisy(picture, 5, seed) for seed in range(16)])[8:] / 255
        outline = np.count_nonzero(cv2.Canny(picture[:, :, 3], 100, 100))
        self.assertLess(np.abs(np.diff(masks, axis=0)).sum(axis=1).mean() / outline, 0.04)

    def test_denoise_spares_only_the_room_that_stays_hidden(self) -> None:
        """With a margin it spares nothing. The person stands, leaps, and stands again."""
        scenes = [scene((middle, 1)) for middle in [0.3] * 6 + [0.7] * 4]
        feed = b"".join(noisy(picture, 8, seed)[:, :, :3].tobytes()
                        for seed, picture in enumerate(scenes))
        spared, whole = (np.frombuffer(self.output_of(
            *from_pipe(WIDTH, HEIGHT, "bgr"), "-f", f"denoise,background=margin={margin}",
            *TO_PIPE, feed=feed), np.uint8).reshape(-1, HEIGHT, WIDTH, 4) for margin in (0, 1))
        for picture, first, second in zip(scenes, spared, whole):
            error = np.abs(first.astype(int) - second)[:, :, :3]
            for alpha in (255, 0):
                inside = cv2.erode((picture[:, :, 3] == alpha).astype(np.uint8), np.ones((31, 31)))
                self.assertLess(error[inside > 0].mean(), 0.3)

    def test_it_stays_right_before_and_after_pixels_are_moved(self) -> None:
        picture = scene((0.45, 0.9))
        lying = np.rot90(picture)
        self.assert_fits(self.masks([lying], before="rotate=90,")[0], picture)
        self.assert_fits(self.masks([picture], after=",rotate=270")[0], lying)
        self.assert_fits(self.masks([picture], before="crop=1:1,flip,")[0], picture[:, 499:139:-1])
        zoomed = cv2.resize(picture[36:324, 64:576], (WIDTH, HEIGHT))
        self.assert_fits(self.masks([picture], before="zoom=1.25,")[0], zoomed)
