"""Times how camfilter meets a camera that misbehaves. Run it from the repository's root:

    tests/camera/camera-vm env PYTHONPATH=tests/camera:tests/e2e POCL_CACHE_DIR=build/vm-cache \\
        /usr/bin/python3 -B tests/bench/camera_recovery.py

The machine is emulated, so real ones are quicker.
"""

import os
import subprocess
import time
import unittest
from collections.abc import Callable
from pathlib import Path

from harness import wait_until
from rig import SMALL, VIRTUAL, WEBCAM, CameraCase, nodes_held_by, plug, stall

Process = subprocess.Popen[bytes]


def show_time(what: str, wait: Callable[[], object]) -> None:
    start = time.monotonic()
    wait()
    print(f"{what}: {time.monotonic() - start:.2f} s", flush=True)


def show_load(what: str, process: Process) -> None:
    def used() -> float:
        fields = Path(f"/proc/{process.pid}/stat").read_text().split()
        return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")

    before = used()
    time.sleep(10)
    print(f"load while {what}: {(used() - before) * 10:.1f}% of a core", flush=True)


class Timings(CameraCase):
    def test_mishaps(self) -> None:
        def unplug(away: bool) -> None:
            plug(not away)

        for state, cause, words in (("unplugged", unplug, "plug it in again"),
                                    ("stalled", stall, "sends no pictures")):
            process = self.launch("--size", "320x180", "-o", VIRTUAL, "--no-window")
            self.await_frames(30)
            cause(True)
            show_time(f"notice when {state}", lambda: self.await_message(words))
            show_load(state, process)
            cause(False)
            show_time(f"first frame after being {state}", lambda: self.await_frames(1))
            cause(True)
            time.sleep(1)
            show_time(f"quitting while {state}", lambda: self.stop(process))
            cause(False)

    def test_on_demand(self) -> None:
        process = self.launch(*SMALL, "-o", VIRTUAL, "--no-window", "--on-demand")
        self.await_message("the camera is off")
        show_load("nothing reads", process)
        with open(VIRTUAL, "rb"):
            show_time("first frame after a reader comes", lambda: self.await_frames(1))
        show_time("camera off after it leaves",
                  lambda: wait_until("it is let go", lambda: WEBCAM not in nodes_held_by(process)))
        show_time("quitting while nothing reads", lambda: self.stop(process))


if __name__ == "__main__":
    unittest.main()
