"""What denoise must and must not do, on drawn scenes whose clean form is known."""

from collections.abc import Sequence

import cv2
import numpy as np
import numpy.typing as npt

from harness import TO_PIPE, Case, Picture, from_pipe, noise

WIDTH, HEIGHT = 322, 243


def scene(seed: int) -> Picture:
    """Discs and lines over a soft background."""
    random = np.random.default_rng(seed)
    picture = cv2.resize(noise(5, 4, seed) // 2 + 64, (WIDTH, HEIGHT), None, 0, 0, cv2.INTER_CUBIC)
    for _ in range(25):
        points = random.integers(0, WIDTH, 4).tolist()
        colour = random.integers(40, 216, 3).tolist()
        cv2.circle(picture, points[:2], points[2] // 12, colour, -1, cv2.LINE_AA)
        cv2.line(picture, points[:2], points[2:], colour, 1, cv2.LINE_AA)
    picture[:, :, 3] = 255
    return np.asarray(picture)


def spoiled(frames: Sequence[Picture], deviation: float) -> list[Picture]:
    grain = np.random.default_rng(7).normal(0, deviation, (len(frames), HEIGHT, WIDTH, 4))
    grain[..., 3] = 0
    return list(np.clip(np.rint(np.array(frames) + grain), 0, 255).astype(np.uint8))


def textured(seed: int, width: int = WIDTH, height: int = HEIGHT) -> Picture:
    """Gray detail everywhere, which no filter in space can tell from noise."""
    grain = cv2.GaussianBlur(np.random.default_rng(seed).normal(0, 1, (height, width)), (0, 0), 1.2)
    gray = np.clip(128 + 90 * grain, 0, 255).astype(np.uint8)
    return np.asarray(cv2.cvtColor(gray, cv2.COLOR_GRAY2BGRA))


def from_a_sensor(frames: Sequence[Picture], deviation: float, quality: int) -> list[Picture]:
    """Noise in a Bayer mosaic, which grows with brightness; then demosaicing and JPEG."""
    random, result = np.random.default_rng(3), []
    for frame in frames:
        mosaic = frame[..., 1].astype(float)
        mosaic[::2, ::2], mosaic[1::2, 1::2] = frame[::2, ::2, 2], frame[1::2, 1::2, 0]
        mosaic += random.normal(0, deviation, mosaic.shape) * np.sqrt(mosaic / 128)
        colour = cv2.cvtColor(np.clip(np.rint(mosaic), 0, 255).astype(np.uint8),
                              cv2.COLOR_BayerBG2BGR)
        packed = cv2.imencode(".jpg", colour, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
        result.append(cv2.cvtColor(cv2.imdecode(packed, cv2.IMREAD_COLOR), cv2.COLOR_BGR2BGRA))
    return result


def lit(picture: Picture, gains: npt.NDArray[np.float64]) -> Picture:
    result = picture.copy()
    result[..., :3] = np.clip(np.rint(picture[..., :3] * gains), 0, 255)
    return result


def error(picture: Picture, clean: Picture) -> float:
    return float(np.sqrt(np.mean((picture[..., :3].astype(float) - clean[..., :3]) ** 2)))


class Denoise(Case):
    def denoised(self, frames: Sequence[Picture], *more: str, chain: str = "denoise") -> Picture:
        height, width = frames[0].shape[:2]
        video = self.output_of(*from_pipe(width, height), "-f", chain, *more, *TO_PIPE,
                               feed=b"".join(frame.tobytes() for frame in frames))
        return np.frombuffer(video, np.uint8).reshape(len(frames), height, width, 4)

    def test_noise_falls_at_once_and_further_with_time_in_both_layouts(self) -> None:
        clean = scene(1)
        for deviation, memory in ((5, "buffer"), (20, "buffer"), (10, "image")):
            result = self.denoised(spoiled([clean] * 30, deviation), "--memory", memory)
            self.assertLess(error(result[0], clean), 0.7 * deviation)
            self.assertLess(error(result[-1], clean), 0.3 * deviation)

    def test_a_clean_picture_stays_above_45_db(self) -> None:
        frames = [np.roll(scene(2), 3 * number, axis=1) for number in range(10)]
        for made, clean in zip(self.denoised(frames), frames):
            self.assertLess(error(made, clean), 255 / 10 ** (45 / 20))

    def test_bars_and_blown_highlights_do_not_hide_the_noise(self) -> None:
        clean = scene(1)
        for level in (0, 128, 255):
            noisy = spoiled([clean] * 20, 10)
            for frame in noisy:
                frame[:80, :, :3] = level
            self.assertLess(error(self.denoised(noisy)[-1, 100:], clean[100:]), 3.5)

    def test_clean_text_is_not_taken_for_noise(self) -> None:
        page = np.full((HEIGHT, WIDTH, 4), 255, np.uint8)
        for row in range(20, 200, 16):
            cv2.putText(page, "The quick brown fox jumps", (9, row), 0, 0.5, (0, 0, 0, 255), 1, 16)
        frames = [np.roll(page, 3 * number, axis=0) for number in range(5)]
        for made, clean in zip(self.denoised(frames), frames):
            self.assertLess(error(made, clean), 255 / 10 ** (45 / 20))

    def test_motion_leaves_no_trail(self) -> None:
        for colour in ((220, 220, 220, 255), (140, 140, 140, 255), (60, 120, 180, 255)):
            frames = [np.full((HEIGHT, WIDTH, 4), (120, 120, 120, 255), np.uint8)] * 35
            frames = [frame.copy() for frame in frames]
            for number, frame in enumerate(frames):
                left = 40 + 16 * max(number - 25, 0)
                frame[60:180, left:left + 40] = colour
            behind = self.denoised(spoiled(frames, 10))[-1, 70:170, 40:178, :3]
            self.assertLess(np.abs(behind.mean(axis=0) - 120).max(), 3)

    def test_a_slow_fade_does_not_lag(self) -> None:
        frames = [np.rint(scene(3) * (1 - 0.002 * step)).astype(np.uint8) for step in range(120)]
        last = self.denoised(spoiled(frames, 10))[-1]
        self.assertLess(abs(np.mean(last[..., :3].astype(float) - frames[-1][..., :3])), 0.3)
        self.assertLess(error(last, frames[-1]), 3.2)

    def test_a_cut_leaves_nothing_of_the_scene_before(self) -> None:
        before, after = scene(4), scene(5)
        noisy = spoiled([before] * 25 + [after], 10)
        made = self.denoised(noisy)[-1]
        self.assertLess(error(made, after), 1.1 * error(self.denoised(noisy[-1:])[0], after))
        ghost = (before.astype(float) - after)[..., :3]
        after_another = self.denoised(spoiled([scene(6)] * 25 + [after], 10))[-1]
        from_cut = (made.astype(float) - after_another)[..., :3]
        self.assertLess(abs((from_cut * ghost).sum() / (ghost * ghost).sum()), 0.003)

    def test_a_cut_to_a_like_scene_forgets_even_faint_detail(self) -> None:
        before, after = scene(4), scene(5)
        before[:60], after[:60] = 128, 128
        cv2.putText(before, "private", (20, 45), 0, 1.5, (134, 134, 134, 128), 3)
        noisy = spoiled([before] * 25 + [after], 10)
        self.assertTrue(np.array_equal(self.denoised(noisy, chain="denoise=10")[-1],
                                       self.denoised(noisy[-1:], chain="denoise=10")[0]))

    def test_a_wall_keeps_a_fifth_of_a_cheap_sensors_shimmer(self) -> None:
        wall = cv2.resize(noise(3, 2, 1) // 4 + 80, (WIDTH, HEIGHT))
        for deviation, quality in ((4, 75), (6, 90), (15, 80)):
            noisy = from_a_sensor([wall] * 30, deviation, quality)
            steps = [np.diff(np.array(clip[15:], float)[..., :3], axis=0).std()
                     for clip in (noisy, list(self.denoised(noisy)))]
            self.assertLess(steps[1], steps[0] / 5)

    def test_a_photo_from_a_cheap_sensor_is_denoised(self) -> None:
        clean, noisy = (from_a_sensor([scene(2)], *how)[0] for how in ((0, 100), (15, 85)))
        self.assertLess(error(self.denoised([noisy])[0], clean), 0.65 * error(noisy, clean))

    def test_moving_detail_is_averaged_too(self) -> None:
        large = textured(1, 3 * WIDTH, 2 * HEIGHT)
        for across, down in ((0.6, 0.3), (-3.4, 2), (17, -5.5)):
            frames = [cv2.warpAffine(large, np.array([[1, 0, 300 + across * step],
                                                      [0, 1, 120 + down * step]]), (WIDTH, HEIGHT),
                                     flags=cv2.INTER_LANCZOS4 | cv2.WARP_INVERSE_MAP)
                      for step in range(12)]
            noisy, middle = spoiled(frames, 10), np.s_[50:-50, 90:-90]
            alone = self.denoised(noisy[-1:], chain="denoise=10")[0]
            self.assertLess(error(self.denoised(noisy)[-1][middle], frames[-1][middle]),
                            0.8 * error(alone[middle], frames[-1][middle]))

    def test_bands_and_exposure_steps_neither_restart_the_mean_nor_are_smeared(self) -> None:
        rows = np.arange(HEIGHT)[:, None, None] / HEIGHT
        lights = [[1 + depth * np.sin(19 * rows + 2.1 * step) for step in range(25)]
                  for depth in (0.1, 0.02)]
        lights.append([np.full_like(rows, 1 - 0.2 * (step // 4 % 2)) for step in range(25)])
        clean = textured(2)
        steady = error(self.denoised(spoiled([clean] * 25, 10))[-1], clean)
        for light, most in zip(lights, (0.8, 0.4, 0.4)):
            frames = [lit(clean, gains) for gains in light]
            made = self.denoised(spoiled(frames, 10))[-1]
            self.assertLess(error(made, frames[-1]), 1.4 * steady)
            by_row = (made.astype(float) - frames[-1])[..., :3].mean(axis=(1, 2))
            self.assertLess(np.sqrt(np.mean(by_row ** 2)), most)

    def test_a_camera_that_repeats_its_frames_is_denoised(self) -> None:
        for repeats in (2, 3):
            noisy = [frame for frame in spoiled([scene(1)] * 15, 10) for _ in range(repeats)]
            for made in self.denoised(noisy)[-repeats:]:
                self.assertLess(error(made, scene(1)), 3.5)

    def test_the_estimate_follows_noise_that_comes_and_goes(self) -> None:
        clean = textured(4)
        made = self.denoised([clean] * 8 + spoiled([clean] * 20, 10) + [clean] * 25)
        self.assertLess(error(made[27], clean), 3.5)
        self.assertLess(error(made[-1], clean), 0.5)

    def test_clean_still_texture_is_not_taken_for_noise(self) -> None:
        clean = textured(3)
        self.assertLess(error(self.denoised([clean] * 4)[-1], clean), 0.5)

    def test_strength_overrides_the_estimate(self) -> None:
        noisy = spoiled([scene(6)] * 5, 10)
        self.assertLess(error(self.denoised(noisy, chain="denoise=0.5")[-1], noisy[-1]), 0.5)
        self.assertLess(error(self.denoised(noisy, chain="denoise=10")[-1], scene(6)), 5)

    def test_any_size_works_and_alpha_is_kept(self) -> None:
        for width, height in ((1, 1), (2, 7), (17, 1), (129, 33), (1, 300)):
            frames = [noise(width, height, seed) for seed in range(3)]
            for frame in frames:
                frame[..., :3] = (0, 99, 255)
            self.assertTrue(np.array_equal(frames, self.denoised(frames)))
