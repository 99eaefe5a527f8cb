"""Neighbouring filters that go over the frame once."""

import re

import numpy as np

from harness import TO_PIPE, Case, from_pipe, wait_until
from live_run import FRAME, HEIGHT, WIDTH, LiveRun
from media import load, save

SHARES = re.compile(r"filter [\d.]+ = ([\d. +]+),")


def shares_in(text: str) -> list[list[float]]:
    """Each filter's time in each latency line."""
    return [[float(ms) for ms in line.split("+")] for line in SHARES.findall(text)]


class Converting(Case):
    def test_a_pass_gives_the_bytes_of_its_filters_in_turn(self) -> None:
        feed = (FRAME // 2).tobytes()
        for filters in (["gamma=1.4", "color=0.5:saturation=1.5", "gray"],
                        ["normalize", "gamma=0.7", "gamma=1.9"],
                        ["flip=h", "rotate=180", "flip=v", "flip=h"]):
            expected = feed
            for text in filters:
                expected = self.output_of(*from_pipe(WIDTH, HEIGHT), *TO_PIPE, "-f", text,
                                          feed=expected)
            self.assertTrue(expected == self.output_of(*from_pipe(WIDTH, HEIGHT), *TO_PIPE, "-f",
                                                       ",".join(filters), feed=feed), filters)

    def test_a_pass_keeps_alpha_and_leaves_black_under_it(self) -> None:
        picture = FRAME.copy()
        picture[:, :WIDTH // 2, 3] = 0
        save(self.folder / "in.png", picture)
        self.output_of("-i", "in.png", "-f", "gamma=1.4,color=contrast=0.5,gray", "-o", "out.png")
        result = load(self.folder / "out.png")
        self.assertFalse(result[:, :WIDTH // 2].any())
        self.assertTrue((result[:, WIDTH // 2:, 3] == 255).all())

    def test_the_members_share_its_time(self) -> None:
        result = self.finish("-i", "demo", "--frames", "3", "--no-window", "--print-latency",
                             "-f", "gamma=1.4,color=1,gray,median")
        shares = shares_in(result.stdout.decode())[-1]
        self.assertEqual(1, len(set(shares[:3])), shares)
        self.assertGreater(min(shares), 0)


class Changing(LiveRun):
    def test_values_are_live_before_and_after_the_pass_is_built(self) -> None:
        self.begin("-f", "gamma=1.4,color=1,gray", "--print-latency")
        self.command("set", "gamma=0.8")
        self.expect(self.converted("gamma=0.8,color=1,gray"))

        def is_shared() -> bool:
            for _ in range(3):
                self.filtered()
            last = shares_in(self.messages())[-3:]
            return len(last) == 3 and all(np.ptp(shares) == 0 for shares in last)

        wait_until("the filters share a pass", is_shared)
        for chain in ("gamma=2,color=-1,gray", "gamma=2,color=0.25:contrast=2,gray"):
            self.command("filter", chain)
            self.expect(self.converted(chain))
        self.end()
