"""The PipeWire camera: its delay and processor time beside GStreamer's pipewiresink, and the rate
at which browsers play it. It runs in a PipeWire session of its own.

Raw 1280x720 frames go to the sender's standard input at 30 a second, each of one gray level. The
delay runs from the start of a frame's write until GStreamer's pipewiresrc has handed it to this
script. Both senders get BGRA and make YUYV of it; pipewiresink is also timed with no conversion.
"""

import contextlib
import itertools
import statistics
import subprocess
import sys
import threading
import time
import unittest
from collections.abc import Callable
from pathlib import Path

TESTS = Path(__file__).parents[1]
sys.path += [str(TESTS / "e2e"), str(TESTS / "pipewire")]

from browser import BrowserCase  # noqa: E402
from desktop import Process, stop  # noqa: E402
from harness import PROGRAM, from_pipe  # noqa: E402
from live import processor_seconds, widen  # noqa: E402

WIDTH, HEIGHT, RATE = 1280, 720, 30
WARM_UP, SECONDS, LEVELS = 3, 8, 32


def pipewiresink(given: str, width: int = WIDTH, height: int = HEIGHT) -> list[str]:
    """It crashes on PipeWire 0.3.65 if videoconvert writes straight into its buffers."""
    frame_bytes = width * height * (2 if given == "yuy2" else 4)
    return (f"gst-launch-1.0 -qf fdsrc blocksize={frame_bytes} ! rawvideoparse format={given} "
            f"width={width} height={height} framerate={RATE}/1 ! videoconvert dither=none ! "
            "video/x-raw,format=YUY2 ! identity drop-allocation=true ! "
            "pipewiresink mode=provide sync=false stream-properties="
            "p,media.class=Video/Source,media.role=Camera,node.name=camfilter").split()


def frame_of(level: int, yuyv: bool) -> bytes:
    gray = 8 * level
    pixel = [round(16 + gray * 219 / 255), 128] if yuyv else [gray, gray, gray, 255]
    return bytes(pixel) * (WIDTH * HEIGHT)


def feed(sender: Process, yuyv: bool, written: dict[int, float]) -> None:
    """Notes when each level was last written. It ends with the sender."""
    assert sender.stdin
    frames = [frame_of(level, yuyv) for level in range(LEVELS)]
    due = time.monotonic()
    with contextlib.suppress(BrokenPipeError):
        for number in itertools.count():
            due = max(due + 1 / RATE, time.monotonic())
            time.sleep(max(due - time.monotonic(), 0))
            written[number % LEVELS] = time.monotonic()
            sender.stdin.write(frames[number % LEVELS])


class Calls(BrowserCase):
    def time_sender(self, name: str, command: list[str], yuyv: bool = False) -> None:
        sender = self.serve(*command, stdin=subprocess.PIPE, bufsize=0)
        widen(sender.stdin)
        written: dict[int, float] = {}
        feeder = threading.Thread(target=feed, args=(sender, yuyv, written))
        feeder.start()
        # Only the first row leaves the reader, so that its pipe adds no delay.
        reader = self.start_reader(then=f"video/x-raw ! videocrop bottom={HEIGHT - 1}")
        assert reader.stdout
        begun = time.monotonic()
        while time.monotonic() < begun + WARM_UP:
            reader.stdout.read(2 * WIDTH)
        used, begun, delays = processor_seconds(sender), time.monotonic(), []
        while time.monotonic() < begun + SECONDS:
            level = round((reader.stdout.read(2 * WIDTH)[0] - 16) * 255 / 219 / 8)
            delays.append(1e3 * (time.monotonic() - written[level]))
        used = processor_seconds(sender) - used
        stop(reader)
        stop(sender)
        feeder.join()
        print(f"| {name} | {len(delays) / SECONDS:.1f} | {statistics.median(delays):.1f} | "
              f"{statistics.quantiles(delays, n=20)[-1]:.1f} | {1e3 * used / len(delays):.1f} |")

    def test_1_senders(self) -> None:
        print("| Sender | Frames a second | Delay, ms | 95th percentile | Processor ms a frame |")
        print("|---|---|---|---|---|")
        self.time_sender("camfilter, from BGRA", [PROGRAM, *from_pipe(WIDTH, HEIGHT), "-f", "none",
                                                  "-o", "pipewire", "--no-window"])
        self.time_sender("pipewiresink, from BGRA", pipewiresink("bgra"))
        self.time_sender("pipewiresink, from YUYV", pipewiresink("yuy2"), True)

    def test_2_idle(self) -> None:
        process, said = self.launch("-i", "demo", "-o", "pipewire", "--on-demand")
        said.await_text("the camera is off")
        time.sleep(WARM_UP)
        used = processor_seconds(process)
        time.sleep(SECONDS)
        print(f"--on-demand with no reader: {(processor_seconds(process) - used) / SECONDS:.2%} "
              "of a core")

    def time_browser(self, name: str, start: Callable[[], None]) -> None:
        self.launch("-i", "demo", "--size", f"{WIDTH}x{HEIGHT}", "-f", "median=5", "-o", "pipewire")
        self.await_camera()
        start()
        first = self.await_report("it plays", lambda report: report["frames"] > WARM_UP * RATE)
        last = self.await_report("it goes on", lambda now: now["seconds"] > first["seconds"] + 10)
        rate = (last["frames"] - first["frames"]) / (last["seconds"] - first["seconds"])
        print(f"{name} plays {rate:.1f} frames a second at {last['width']}x{last['height']}")

    def test_3_chromium(self) -> None:
        self.time_browser("Chromium", self.start_chromium)

    def test_4_firefox(self) -> None:
        self.time_browser("Firefox", self.start_firefox)


if __name__ == "__main__":
    unittest.main(verbosity=0)
