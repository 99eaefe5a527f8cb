"""Pipe to screen, measured from outside: camfilter, ffplay and mpv on one virtual display.

Raw 1280x720 frames are written at 30 a second. Each has a patch of its own colour in the corner
that is drawn last, and the delay runs from the start of its write until that colour is in the
display's framebuffer.
"""

import contextlib
import mmap
import os
import statistics
import struct
import subprocess
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from footage import CLIP, Footage
from live import in_turns
from stage import PROGRAM, display, read_column, scratch_folder

WIDTH, HEIGHT, RATE = 1280, 720, 30
WARM_UP, SECONDS, ROUNDS = 3, 3, 3
PATCH, LEVELS = 24, 6  # a colour has one of these levels in each channel
LOOK_SECONDS = 0.00025

# On a virtual display this halves ffplay's delay, and quarters mpv's.
WITHOUT_OPENGL = ("env", "SDL_RENDER_DRIVER=software", "SDL_FRAMEBUFFER_ACCELERATION=0")

# Ours, and ffmpeg's nearest. Its median takes a radius.
FILTERS = (("none", ""), ("gaussian=5", "gblur=sigma=1.1"), ("median=5", "median=radius=2"))


def camfilter(chain: str, stats: Path) -> list[str]:
    return [PROGRAM, "-q", "-i", "-", "--input-format", "bgra", "--size", f"{WIDTH}x{HEIGHT}",
            "-f", chain, "--stats", str(stats), "-y"]


def ffplay(graph: str) -> list[str]:
    return [*WITHOUT_OPENGL, "ffplay", "-loglevel", "error", "-fflags", "nobuffer",
            "-flags", "low_delay", "-probesize", "32", "-analyzeduration", "0", "-framedrop",
            "-sync", "ext", "-left", "0", "-top", "0", "-f", "rawvideo", "-pixel_format", "bgra",
            "-video_size", f"{WIDTH}x{HEIGHT}", "-framerate", str(RATE),
            "-vf", ",".join(filter(None, ("setpts=0", graph))), "-i", "-"]


def mpv(graph: str, width: int = WIDTH, height: int = HEIGHT, pixels: str = "bgra") -> list[str]:
    return [*WITHOUT_OPENGL, "mpv", "--no-config", "--really-quiet", "--profile=low-latency",
            "--untimed", "--cache=no", "--no-osc", "--vo=sdl", "--sdl-sw", "--geometry=+0+0",
            "--demuxer=rawvideo", f"--demuxer-rawvideo-w={width}", f"--demuxer-rawvideo-h={height}",
            f"--demuxer-rawvideo-mp-format={pixels}", f"--demuxer-rawvideo-fps={RATE}",
            *([f"--vf=lavfi=[{graph}]"] if graph else []), "-"]


def colour_of(number: int) -> list[int]:
    return [number // LEVELS**channel % LEVELS * 255 // (LEVELS - 1) for channel in range(3)]


def number_of(pixel: bytes) -> int:
    return sum(round(pixel[channel] * (LEVELS - 1) / 255) * int(LEVELS**channel)
               for channel in range(3))


@contextlib.contextmanager
def corner_pixel(folder: Path) -> Iterator[memoryview]:
    """The middle of the patch, live, in Xvfb's dump of its screen."""
    with (folder / "Xvfb_screen0").open("rb") as file:
        with mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as screen:
            header = struct.unpack(">25I", screen[:100])
            start = header[0] + 12 * header[19]
            start += (HEIGHT - PATCH // 2) * header[12] + 4 * (WIDTH - PATCH // 2)
            with memoryview(screen) as whole, whole[start:start + 3] as pixel:
                yield pixel


def feed(descriptor: int, seconds: float, written: list[float]) -> None:
    """Like a camera, it skips the frames that a reader is too slow for."""
    frames = [np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA))
              for picture in Footage(CLIP, WIDTH, HEIGHT, 4, RATE).pictures()]
    start = time.monotonic()
    while time.monotonic() < start + seconds:
        frame = frames[len(written) % len(frames)]
        frame[-PATCH:, -PATCH:, :3] = colour_of(len(written))
        time.sleep((start - time.monotonic()) % (1 / RATE))
        written.append(time.monotonic())
        os.write(descriptor, frame.data)


@dataclass
class Watch:
    delays: list[float]  # in ms
    rates: list[float]


def watch(command: list[str], folder: Path, into: Watch) -> None:
    written: list[float] = []
    delays: list[float] = []
    with subprocess.Popen(command, stdin=subprocess.PIPE) as player, corner_pixel(folder) as pixel:
        assert player.stdin
        feeder = threading.Thread(
            target=feed, args=(player.stdin.fileno(), WARM_UP + SECONDS, written))
        feeder.start()
        last = bytes(pixel)
        while feeder.is_alive():
            time.sleep(LOOK_SECONDS)
            if pixel == last or not written:
                continue
            last, now = bytes(pixel), time.monotonic()
            age = (len(written) - 1 - number_of(last)) % LEVELS**3
            is_patch = np.allclose(colour_of(number_of(last)), list(last), atol=6)
            if now > written[0] + WARM_UP and is_patch and age < len(written):
                delays.append((now - written[-1 - age]) * 1e3)
        player.kill()
    into.delays += delays
    into.rates.append(len(delays) / SECONDS)


def describe(seen: Watch) -> str:
    if not seen.delays:
        return f"{'showed nothing':>24}"
    median, worst = np.percentile(seen.delays, (50, 99))
    return f"{median:10.1f}{worst:7.1f}{statistics.mean(seen.rates):7.1f}"


def main() -> None:
    print(f"{'':12}" + "".join(f"{name:>24}" for name in ("camfilter", "ffplay", "mpv")))
    print(f"{'ms':12}" + f"{'p50':>10}{'p99':>7}{'fps':>7}" * 3 + "   lead   total_ms p50")
    with scratch_folder() as folder, display(f"{WIDTH}x{HEIGHT}", dump_into=folder):
        stats = folder / "stats.csv"
        for chain, graph in FILTERS:
            commands = (camfilter(chain, stats), ffplay(graph), mpv(graph))
            watches = [Watch([], []) for _ in commands]
            own: list[float] = []
            for index in in_turns(range(len(commands)), ROUNDS):
                watch(commands[index], folder, watches[index])
                if index == 0:
                    own += map(float, read_column(stats, "total_ms")[-SECONDS * RATE:])
            ours, *peers = (statistics.median(seen.delays or [np.inf]) for seen in watches)
            print(f"{chain:12}{''.join(map(describe, watches))}{min(peers) / ours:6.1f}x"
                  f"{statistics.median(own):15.1f}", flush=True)


if __name__ == "__main__":
    main()
