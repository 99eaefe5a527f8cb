"""A desktop session of a test's own: D-Bus, PipeWire and WirePlumber, which see no hardware."""

import json
import os
import signal
import subprocess
import tempfile
import threading
from pathlib import Path
from typing import IO, Any

import numpy as np

from harness import PATIENCE, Case, Picture, wait_until

Process = subprocess.Popen[bytes]

# With no folder of services, the bus starts no program by itself.
BUS = """<busconfig><type>session</type><listen>unix:path={}</listen><policy context="default">
<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>"""

# The first two are for WirePlumber 0.4, and the last for 0.5.
NO_HARDWARE = {
    "main.lua.d/60-test.lua": "for _, monitor in pairs({alsa_monitor, v4l2_monitor, "
                              "libcamera_monitor}) do monitor.enable = function() end end",
    "bluetooth.lua.d/90-enable-all.lua": "",
    "wireplumber.conf.d/test.conf": "wireplumber.profiles = { main = { hardware.audio = disabled, "
                                    "hardware.bluetooth = disabled, "
                                    "hardware.video-capture = disabled } }",
}


class Tap:
    """Keeps reading a stream of frames, and has the newest. A size of 0 takes lines."""

    def __init__(self, stream: IO[bytes] | None, size: int = 0) -> None:
        assert stream
        self.count, self.last, self.text = 0, b"", ""
        self.kept: list[bytes] | None = None
        self.thread = threading.Thread(target=self.drain, args=(os.dup(stream.fileno()), size),
                                       daemon=True)
        self.thread.start()

    def drain(self, descriptor: int, size: int) -> None:
        with open(descriptor, "rb") as stream:
            while (piece := stream.read(size) if size else stream.readline()):
                if self.kept is not None:
                    self.kept.append(piece)
                self.last = piece
                self.text += "" if size else piece.decode()
                self.count += 1

    def keep(self) -> list[bytes]:
        """A list that gets every further frame."""
        self.kept = []
        return self.kept

    def await_more(self, count: int = 3) -> None:
        goal = self.count + count
        wait_until("frames come", lambda: self.count >= goal)

    def await_text(self, words: str, times: int = 1) -> None:
        wait_until(f"it says '{words}'",
                   lambda: self.text.count(words) >= times or not self.thread.is_alive())
        assert self.text.count(words) >= times, self.text


def stop(process: Process) -> None:
    """Ends a process that leads a group of its own, and all of that group."""
    if process.returncode is None:
        os.killpg(process.pid, signal.SIGKILL)
    process.wait(PATIENCE)


def is_placeholder(yuyv: bytes) -> bool:
    samples: Picture = np.frombuffer(yuyv, np.uint8)
    return bool(yuyv) and samples[0] == 44 and bool((samples[1::2] == 128).all())


class DesktopCase(Case):
    """Everything that the test starts finds this session, and no other."""

    wireplumber_settings = NO_HARDWARE

    def setUp(self) -> None:
        super().setUp()
        self.runtime = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.environment.pop("WAYLAND_DISPLAY", None)
        self.environment.update(
            XDG_RUNTIME_DIR=str(self.runtime), PIPEWIRE_RUNTIME_DIR=str(self.runtime),
            PIPEWIRE_REMOTE=str(self.runtime / "pipewire-0"),
            DBUS_SESSION_BUS_ADDRESS=f"unix:path={self.runtime}/bus",
            DBUS_SYSTEM_BUS_ADDRESS=f"unix:path={self.runtime}/no-system-bus")
        for name, text in self.wireplumber_settings.items():
            path = self.settings / "config/wireplumber" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        (self.runtime / "bus.conf").write_text(BUS.format(self.runtime / "bus"))
        self.serve("dbus-daemon", f"--config-file={self.runtime}/bus.conf")
        wait_until("the bus runs", (self.runtime / "bus").exists)
        self.start_pipewire()

    def serve(self, *command: str, **streams: Any) -> Process:
        """Runs a program until the test ends, also where the test is killed."""
        quiet: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        process: Process = subprocess.Popen(["setpriv", "--pdeathsig", "KILL", *command],
                                            env=self.environment, start_new_session=True,
                                            **{**quiet, **streams})
        self.enterContext(process)
        self.addCleanup(stop, process)
        return process

    def start_pipewire(self, managed: bool = True) -> None:
        self.daemons = [self.serve("pipewire")]
        wait_until("PipeWire runs", self.graph)
        if managed:
            self.daemons.append(self.serve("wireplumber"))
            wait_until("WirePlumber runs",
                       lambda: '"default"' in self.printed_by("pw-cli", "ls", "Metadata"))

    def stop_pipewire(self) -> None:
        for daemon in self.daemons:
            stop(daemon)

    def printed_by(self, *command: str) -> str:
        return subprocess.run(command, env=self.environment, capture_output=True,
                              timeout=PATIENCE).stdout.decode()

    def graph(self) -> list[dict[str, Any]]:
        """Empty while no daemon runs."""
        dump = self.printed_by("pw-dump")
        # Objects that change while it runs follow in further arrays.
        return list(json.JSONDecoder().raw_decode(dump)[0]) if dump else []

    def cameras(self) -> dict[str, dict[str, Any]]:
        nodes = [item.get("info") or {} for item in self.graph()]
        return {node["props"]["node.name"]: node for node in nodes
                if node.get("props", {}).get("media.class") == "Video/Source"
                and node.get("params", {}).get("EnumFormat")}

    def await_camera(self, name: str = "camfilter") -> dict[str, Any]:
        return wait_until(f"{name} is listed", lambda: self.cameras().get(name, {}))

    def launch(self, *arguments: str) -> tuple[Process, Tap]:
        """camfilter and its messages."""
        process = self.start(*arguments, "--no-window")
        return process, Tap(process.stderr)

    def start_reader(self, name: str = "camfilter", then: str = "video/x-raw") -> Process:
        """GStreamer, which writes the camera's frames to its standard output."""
        serial = self.await_camera(name)["props"]["object.serial"]
        return self.serve("gst-launch-1.0", "-q", "pipewiresrc", f"target-object={serial}", "!",
                          *then.split(), "!", "fdsink", "sync=false", stdout=subprocess.PIPE)
