"""Seeded random chains, sizes, formats and layouts, against each step done apart in NumPy."""

import random

import numpy as np

from formats import RAW_FORMATS, pack, sample
from harness import Case, Picture, from_pipe, gaussian, median, noise

ROUNDS = 30


def random_step(dice: random.Random, frames: list[Picture]) -> tuple[str, list[Picture]]:
    height, width = frames[0].shape[:2]
    x, y = dice.randrange(width), dice.randrange(height)
    across, down = dice.randint(1, width - x), dice.randint(1, height - y)
    size = dice.choice((3, 5))
    kind = dice.randrange(6)
    text = (f"median={size}", f"gaussian={size}", "hflip", "flip=both",
            f"crop={across}x{down}:{x}:{y}", f"resize={2 * width}x{height}:nearest")[kind]
    return text, [np.ascontiguousarray((
        median(frame, size), gaussian(frame, size), frame[:, ::-1], frame[::-1, ::-1],
        frame[y:y + down, x:x + across], frame.repeat(2, axis=1))[kind]) for frame in frames]


class Properties(Case):
    def convert(self, frames: bytes, shape: tuple[str, ...], name: str, *more: str) -> bytes:
        return self.output_of(*shape, "-o", "-", "--output-format", name, *more, feed=frames)

    def test_a_chain_is_its_filters_one_after_another(self) -> None:
        for seed in range(ROUNDS):
            dice = random.Random(seed)
            width, height = (round(dice.uniform(1, 12) ** 2) for _ in "xy")
            given = frames = [noise(width, height, 3 * seed + number) for number in range(3)]
            chain = []
            for _ in range(dice.randint(1, 16)):
                text, frames = random_step(dice, frames)
                chain.append(text)
            memory = dice.choice(("image", "buffer"))
            with self.subTest(seed=seed, chain=chain, memory=memory):
                self.assertEqual(np.stack(frames).tobytes(), self.convert(
                    np.stack(given).tobytes(), from_pipe(width, height), "bgra",
                    "-f", ",".join(chain), "--memory", memory))

    def test_formats_come_back_through_bgra(self) -> None:
        """Mild colours, which no matrix clips. BGRA's rounding moves a sample by a level."""
        for seed in range(ROUNDS):
            dice = random.Random(seed)
            name = RAW_FORMATS[seed % len(RAW_FORMATS)]
            width, height = dice.randint(1, 150), dice.randint(1, 20)
            raw, picture = sample(name, (noise(width, height, seed) // 4 + 96).astype(np.uint8))
            with self.subTest(seed=seed, name=name):
                back = self.convert(raw, from_pipe(width, height, name), name, "-f", "hflip,hflip")
                for expected in (raw, pack(picture, name)):
                    self.assertLessEqual(np.abs(np.subtract(
                        np.frombuffer(expected, np.uint8), np.frombuffer(back, np.uint8), dtype=int
                    )).max(), 1)
