"""The benchmark of all paths runs each program, and finds that each has done the whole job."""

import sys
from pathlib import Path

from media import MediaCase

SCRIPT = Path(__file__).resolve().parents[1] / "bench/paths.py"


class Paths(MediaCase):
    def test_each_row_has_times_and_a_lead(self) -> None:
        self.make_video("clip.avi")
        words = ("--clip clip.avi --size 320x240 --frames 2 --runs 1 "
                 "--all --source jpgs --filter median --output raw mp4")
        table = self.run_tool(sys.executable, "-B", str(SCRIPT), *words.split()).decode()
        self.assertRegex(table, r"\| jpgs \| median \| raw \| \d+ / >?\d+ / >?\d+ \(.+×")
        self.assertRegex(table, r"\| jpgs \| median \| mp4 \| \d+ / >?\d+ / – \(.+×")
