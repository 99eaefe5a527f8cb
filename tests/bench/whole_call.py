"""A whole call, from a camera's MJPEG to YUYV at 30 frames a second, beside ffmpeg's `hqdn3d`.

Prints the processor time of the whole process for each frame, and the delay from the start of a
frame's write into one pipe until it has been read from another. Each is measured alone, and with
another program that keeps one core busy. "As in a call" has the threads that a run with a virtual
camera takes.
"""

import argparse
import contextlib
import os
import subprocess
from pathlib import Path

from footage import FFMPEG, Footage
from live import RATE, Cost, Session, busy_core, in_turns, median_cost
from stage import PROGRAM

CHAINS = ("none", "denoise", "denoise,enhance", "denoise,enhance,background")
FRAMES = 30
CALL_WORKERS = max(1, min(len(os.sched_getaffinity(0)) // 2, 4))


def camfilter(chain: str) -> list[str]:
    return [PROGRAM, "-q", "-i", "-", "--input-format", "mjpeg", "--fps", str(RATE), "-f", chain,
            "--no-window", "-o", "-", "--output-format", "yuyv"]


def ffmpeg(graph: str) -> list[str]:
    return [*FFMPEG, "-probesize", "32", "-flags", "low_delay", "-framerate", str(RATE), "-f",
            "mjpeg", "-i", "-", "-vf", graph, "-f", "rawvideo", "-pix_fmt", "yuyv422", "-"]


def measure(command: list[str], frames: list[bytes], frame_bytes: int, seconds: float) -> Cost:
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          bufsize=0) as process:
        session = Session([process], frames)
        session.read_from(process.stdout, frame_bytes)
        cost = session.measure(seconds, session.read)
        process.kill()
    return cost


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path, help="footage of a person")
    parser.add_argument("--size", default="1280x720")
    parser.add_argument("--chain", nargs="+", default=CHAINS)
    parser.add_argument("--load", nargs="+", choices=("idle", "busy"), default=["idle", "busy"])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=3)
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    width, height = map(int, options.size.split("x"))
    frames = Footage(options.clip, width, height, FRAMES, RATE).as_webcam()
    commands = {"ffmpeg hqdn3d": ffmpeg("hqdn3d"),
                **{chain: camfilter(chain) for chain in options.chain},
                "the last, as in a call": ["env", f"POCL_MAX_PTHREAD_COUNT={CALL_WORKERS}",
                                           *camfilter(options.chain[-1])]}
    print(f"{options.size}, {sum(map(len, frames)) // len(frames) // 1000} kB a frame")
    print(f"{'ms':36}{'processor':>10}{'delay':>8}{'fps':>6}")
    for load in options.load:
        costs: dict[str, list[Cost]] = {name: [] for name in commands}
        with busy_core() if load == "busy" else contextlib.nullcontext():
            for name in in_turns(list(commands), options.rounds):
                costs[name].append(measure(commands[name], frames, 2 * width * height,
                                           options.seconds))
        for name, turns in costs.items():
            cost = median_cost(turns)
            print(f"{load:6}{name:30}{cost.processor_ms:10.2f}{cost.delay_ms:8.1f}{cost.rate:6.0f}",
                  flush=True)


if __name__ == "__main__":
    main()
