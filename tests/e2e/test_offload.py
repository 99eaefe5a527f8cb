"""camfilter-bench --offload. It fails by itself where two ways of doing a job disagree."""

import json
import subprocess
from pathlib import Path

import cv2

from harness import PATIENCE, PROGRAM, Case

JOBS = ("gray", "square root", "vector addition", "sines and cosines", "median 5x5")
SIZES = ("3x2", "67x33", "256x256")


class Offload(Case):
    def test_the_table_agrees_with_the_times(self) -> None:
        printed = subprocess.run(
            [Path(PROGRAM).with_name("camfilter-bench"), "--offload", "--size", ",".join(SIZES),
             "--json", "times.json", "--plot", "plot.png"],
            cwd=self.folder, stdout=subprocess.PIPE, text=True, check=True, timeout=PATIENCE,
        ).stdout
        results = json.loads((self.folder / "times.json").read_text())["results"]
        wins = [line.split()[3:] for line in printed.splitlines() if "beats OpenMP" in line]
        self.assertEqual(len(JOBS), len(wins))
        for job, row in zip(JOBS, wins):
            times = [result["ms"] for result in results if result["job"] == job]
            expected = []
            for way in list(times[0])[2:]:
                lost = [i for i, ms in enumerate(times) if ms[way] >= ms["C OpenMP"]]
                expected.append((*SIZES, "never")[max(lost, default=-1) + 1])
            self.assertGreaterEqual(len(expected), 2)
            self.assertEqual(expected, row)
        self.assertGreater(cv2.imread(str(self.folder / "plot.png")).std(), 10)
