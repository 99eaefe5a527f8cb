"""A session with a sound server and microphones, and a camera that flashes when they beep."""

import json
import math
import subprocess
import threading
import time
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

import harness
from desktop import DesktopCase, Process, Tap
from harness import PATIENCE, wait_until
from live_run import Commanding
from media import MediaCase

Numbers = npt.NDArray[np.float64]

SIDE, FPS = 32, 20
CAMERA = ("-i", f"gst:fdsrc blocksize={SIDE * SIDE * 4} ! "
          f"rawvideoparse format=bgrx width={SIDE} height={SIDE} framerate={FPS}/1 ! "
          "appsink sync=false")
RATE = 8000  # of MediaCase.sound()
DESK, HEADSET = 200, 500  # the pitch of each one's hum
LIMIT = 0.04  # seconds between sound and picture


class Camera:
    """Sends frames on time or not at all. That of each whole second is white."""

    def __init__(self, process: Process) -> None:
        self.process, self.stalled, self.drops = process, False, False
        self.flashes = 0
        self.thread = threading.Thread(target=self.send, daemon=True)
        self.thread.start()

    def send(self) -> None:
        assert self.process.stdin
        chance = np.random.default_rng(1)
        while self.process.returncode is None:
            tick = math.floor(time.monotonic() * FPS) + 1
            time.sleep(max(tick / FPS - time.monotonic(), 0))
            flash, late = tick % FPS == 0, time.monotonic() > tick / FPS + 0.005
            if self.stalled or (late if flash else self.drops and chance.random() < 0.5):
                continue
            try:
                self.process.stdin.raw.write(  # type: ignore[attr-defined]
                    bytes([255 if flash else 0]) * (SIDE * SIDE * 4))
            except (OSError, ValueError):
                return
            self.flashes += flash

    def await_flashes(self, count: int) -> None:
        goal = self.flashes + count
        wait_until("it flashes", lambda: self.flashes >= goal)
        time.sleep(0.3)


class Studio(DesktopCase, MediaCase, Commanding):
    def setUp(self) -> None:
        super().setUp()
        self.environment.update(PULSE_SERVER=f"unix:{self.runtime}/pulse/native",
                                XDG_VIDEOS_DIR=str(self.folder))
        self.start_server()

    def start_server(self) -> None:
        self.server = self.serve("pipewire-pulse")
        wait_until("the sound server runs", lambda: self.pactl("info"))

    def pactl(self, *words: str) -> str:
        return self.printed_by("pactl", *words)

    def plug_in(self, name: str = "desk", pitch: int = DESK, drift: float = 0) -> Process:
        mock = Path(harness.PROGRAM).with_name("mock_microphone")
        process = self.serve(str(mock), name, str(pitch), str(drift))
        wait_until(f"{name} is listed", lambda: name in self.pactl("list", "short", "sources"))
        return process

    def make_default(self, name: str) -> None:
        def is_default() -> bool:
            self.pactl("set-default-source", name)
            return self.pactl("get-default-source").strip() == name

        wait_until(f"{name} is the default", is_default)

    def await_listeners(self, count: int) -> None:
        """Waits until the sound server has this many streams that record."""
        wait_until(f"{count} record", lambda: count == len(
            self.pactl("list", "short", "source-outputs").splitlines()))

    def film(self, *arguments: str) -> Camera:
        self.process = self.start(*CAMERA, "--no-window", *arguments, stdout=subprocess.DEVNULL)
        self.messages = Tap(self.process.stderr)
        camera = Camera(self.process)
        self.await_run()
        wait_until("frames come", lambda: bool(self.status()["timing"]["frames"]))
        return camera

    def microphone(self) -> dict[str, Any]:
        return dict(self.status()["microphone"])

    def await_sound(self) -> None:
        wait_until("sound comes", lambda: bool(self.microphone()["open"]))

    def end(self) -> None:
        self.process.terminate()
        self.assertEqual(0, self.process.wait(PATIENCE), self.messages.text)
        self.messages.thread.join(PATIENCE)

    def microphones(self) -> Any:
        return json.loads(self.output_of("--list-microphones", "--json"))

    def tracks(self, name: str) -> list[str]:
        return [stream["codec_type"] for stream in self.probe(name)["streams"]]

    def story(self, name: str) -> str:
        """A letter for each tenth of a second: the desk's hum, the headset's, or a dot for none."""
        sound = self.sound(name) / 32768
        tenths = sound[:len(sound) // 800 * 800].reshape(-1, 800)
        levels = np.abs(np.fft.rfft(tenths))[:, [DESK // 10, HEADSET // 10]] / 400
        return "".join("h" if headset > 0.03 else "d" if desk > 0.03 else "."
                       for desk, headset in levels)

    def offsets(self, name: str) -> Numbers:
        """For each flash with sound beside it, by how many seconds the nearest beep follows it."""
        lines = self.ffmpeg(f"-copyts -i {name} -an -vf signalstats,"
                            "metadata=print:key=lavfi.signalstats.YAVG:file=- -f null -").split(
                                b"frame:")[1:]
        clock = self.probe(name)["streams"][0]["time_base"].split("/")
        times = np.array([int(line.split()[1][4:]) for line in lines]) / int(clock[1])
        white = np.array([float(line.split(b"=")[1]) > 128 for line in lines])
        flashes = times[1:][white[1:] & ~white[:-1]]
        level = np.abs(self.sound(name) / 32768)
        loud = np.flatnonzero(level > 0.35)
        beeps = loud[np.diff(loud, prepend=-RATE) > RATE / 2] / RATE
        heard = [flash for flash in flashes
                 if all(level[max(int((flash + step) * RATE), 0):][:80].max(initial=0) > 0.03
                        for step in (-0.2, 0.2))]
        return np.array([min(beeps - flash, key=abs) for flash in heard])

    def assert_in_step(self, offsets: Numbers, least: int = 2) -> None:
        """A busy machine can delay a flash on its way, so the median counts."""
        self.assertGreaterEqual(len(offsets), least)
        self.assertLess(abs(np.median(offsets)), LIMIT, offsets)
