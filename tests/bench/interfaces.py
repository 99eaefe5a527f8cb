"""Each filter through the pipe, the window and the virtual cameras, beside the nearest peer.

YUYV frames come through a pipe at 30 a second. A cell has the processor milliseconds for each frame
that got through, ours / the peer's, then the lead, and then our median `total_ms`. The peers are
ffmpeg, mpv for the window, and ffmpeg with GStreamer's pipewiresink. It runs in a PipeWire session
of its own.
"""

import argparse
import contextlib
import math
import os
import statistics
import subprocess
import sys
from pathlib import Path

import cv2

TESTS = Path(__file__).parents[1]
sys.path += [str(TESTS / "e2e"), str(TESTS / "pipewire")]

from calls import pipewiresink  # noqa: E402
from delay import mpv  # noqa: E402
from desktop import DesktopCase, stop  # noqa: E402
from footage import FFMPEG, Footage  # noqa: E402
from light import write_cube  # noqa: E402
from live import RATE, Cost, Session, in_turns, median_cost  # noqa: E402
from stage import PROGRAM, display, read_column  # noqa: E402

FRAMES = 8
KEY = "chromakey=0x32b446:0.1:0.05,despill"
# For camfilter, and ffmpeg's nearest. It has nothing that finds people.
FILTERS = {
    "none": ("none", "null"),
    "denoise": ("denoise", "hqdn3d"),
    "enhance": ("enhance", "normalize"),
    "color": ("color=0.2:1.2:1.3", "eq=1.2:0.05:1.3"),
    "lut": ("lut=grade.cube", "lut3d=grade.cube"),
    "zoom": ("zoom=1.5", "crop=iw/1.5:ih/1.5,scale={width}:{height}"),
    "rotate": ("rotate=5", "rotate=5*PI/180"),
    "turn": ("rotate=90", "transpose=clock"),
    "edges": (f"kernel={TESTS.parent}/assets/edges.cl", "format=gray,sobel"),
    "chromakey": ("chromakey=0x32b446:behind=black", KEY),
    "background": ("background", ""),
    "picture": ("background=wall.png", ""),
    "follow": ("follow", ""),
    "call": ("denoise,enhance,background,follow", ""),
}
INTERFACES = ("pipe", "window", "pipewire", "loopback")


class Bench(DesktopCase):
    def prepare(self, options: argparse.Namespace, size: str) -> None:
        self.options = options
        self.width, self.height = map(int, size.split("x"))
        footage = Footage(options.clip, self.width, self.height, FRAMES, RATE)
        data = Path(footage.file("yuyv")).read_bytes()
        self.frame_bytes = len(data) // FRAMES
        self.frames = [data[i * self.frame_bytes:][:self.frame_bytes] for i in range(FRAMES)]
        write_cube(Path("grade.cube"), 33, 3)
        cv2.imwrite("wall.png", next(footage.pictures()))

    def ours(self, name: str, interface: str) -> list[list[str]]:
        words = {"pipe": "--no-window -o - --output-format yuyv", "window": "--window",
                 "pipewire": "--no-window -o pipewire",
                 "loopback": f"--no-window -o {self.options.loopback}"}[interface]
        return [[PROGRAM, "-qy", "-i", "-", "--input-format", "yuyv", "--size",
                 f"{self.width}x{self.height}", "-f", FILTERS[name][0], "--stats", "stats.csv",
                 *words.split()]]

    def peer(self, name: str, interface: str) -> list[list[str]]:
        graph = FILTERS[name][1].format(width=self.width, height=self.height)
        if interface == "window":
            return [mpv(graph, self.width, self.height, "yuyv422")]
        target = f"v4l2 {self.options.loopback}" if interface == "loopback" else "rawvideo -"
        ffmpeg = [*FFMPEG, "-probesize", "32", "-f", "rawvideo", "-pix_fmt", "yuyv422", "-s",
                  f"{self.width}x{self.height}", "-i", "-", "-vf", graph, "-pix_fmt", "yuyv422",
                  "-f", *target.split()]
        width, height = (self.height, self.width) if name == "turn" else (self.width, self.height)
        return [ffmpeg, *[pipewiresink("yuy2", width, height)] * (interface == "pipewire")]

    def measure(self, commands: list[list[str]], interface: str) -> Cost:
        processes = [self.serve(*commands[0], stdin=subprocess.PIPE, stdout=subprocess.PIPE)]
        processes += [self.serve(*command, stdin=processes[0].stdout) for command in commands[1:]]
        session, readers = Session(processes, self.frames), []
        if interface == "pipe":
            session.read_from(processes[0].stdout, self.frame_bytes)
        if interface == "pipewire":
            # Only a part of the first row leaves the reader, whose time does not count.
            readers.append(self.start_reader(then="video/x-raw ! videocrop right=-1 bottom=-1 ! "
                                                  "video/x-raw,width=2,height=1"))
            session.read_from(readers[0].stdout, 4)
        cost = session.measure(self.options.seconds, session.read
                               if interface in ("pipe", "pipewire") else session.written)
        for process in readers + processes:
            stop(process)
        return cost

    def measure_ours(self, name: str, interface: str) -> Cost:
        """It is charged for the frames that it has dropped."""
        cost = self.measure(self.ours(name, interface), interface)
        count = round(cost.rate * self.options.seconds) + 1
        delays, dropped = ([float(value) for value in read_column(Path("stats.csv"), column)
                            [-count:-1] if value] for column in ("total_ms", "dropped"))
        unseen = sum(dropped) / max(len(dropped), 1) if interface in ("window", "loopback") else 0
        return Cost(cost.processor_ms * (1 + unseen), statistics.median(delays or [math.nan]),
                    cost.rate)

    def cell(self, name: str, interface: str, first: int) -> str:
        costs: dict[str, list[Cost]] = {"ours": [], **({"peer": []} if FILTERS[name][1] else {})}
        for who in in_turns(list(costs), self.options.rounds, first):
            costs[who].append(self.measure_ours(name, interface) if who == "ours"
                              else self.measure(self.peer(name, interface), interface))
        ours, *peers = map(median_cost, costs.values())
        beside = "".join(f" / {theirs:.1f} ({theirs / ours.processor_ms:.1f}×)"
                         for theirs in (peer.processor_ms for peer in peers))
        return f"{ours.processor_ms:.1f}{beside}, {ours.delay_ms:.1f}"

    def warm_up(self, name: str) -> None:
        subprocess.run(self.ours(name, "pipe")[0], input=b"".join(self.frames[:2]), check=True,
                       env=self.environment, stdout=subprocess.DEVNULL)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path, help="footage of a person")
    parser.add_argument("--size", nargs="+", default=["320x240", "1282x722", "3840x2160"])
    parser.add_argument("--filter", nargs="+", choices=FILTERS, default=list(FILTERS))
    parser.add_argument("--interface", nargs="+", choices=INTERFACES, default=INTERFACES[:3])
    parser.add_argument("--loopback", default="/dev/video10", help="the node for that interface")
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=1.5)
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    options.clip = options.clip.resolve(strict=True)
    print("| Size | Filter |", " | ".join(options.interface), "|")
    print("|---" * (2 + len(options.interface)) + "|")
    with contextlib.ExitStack() as stack:
        if "window" in options.interface:
            stack.enter_context(display("3840x2160"))
        bench = Bench()
        stack.callback(bench.doCleanups)
        bench.setUp()
        bench.environment["DISPLAY"] = os.environ.get("DISPLAY", "")
        stack.enter_context(contextlib.chdir(bench.folder))
        for size in options.size:
            bench.prepare(options, size)
            for first, name in enumerate(options.filter):
                bench.warm_up(name)
                cells = (bench.cell(name, interface, first) for interface in options.interface)
                print(f"| {size} | {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
