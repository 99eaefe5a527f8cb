"""The panel on a desktop of the test's own, with a display, PipeWire and a mock of systemctl."""

import json
import os
import signal
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from accessible import KINDS, State, Widget, accessibility_bus, application_of
from desktop import Process
from harness import PATIENCE, PROGRAM, wait_until
from live_run import Commanding
from test_input import CameraCase

# The file `unit` has what is-enabled says. Without it, systemd does not know the service.
SYSTEMCTL = """#!/bin/sh
cd "$(dirname "$0")" && echo "$*" >>calls && test -f unit || exit 1
case $2 in
is-enabled) cat unit && grep -qx enabled unit ;;
enable | disable) echo "$2d" >unit ;;
esac
"""


class PanelCase(CameraCase, Commanding):
    screen = "1366x900x24"

    def setUp(self) -> None:
        super().setUp()
        server = self.serve("Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", self.screen,
                            stdout=subprocess.PIPE)
        assert server.stdout
        self.tools = self.settings / "tools"
        self.tools.mkdir()
        (self.tools / "systemctl").write_text(SYSTEMCTL)
        (self.tools / "systemctl").chmod(0o755)
        self.environment.pop("GTK_THEME", None)
        self.environment.update(
            DISPLAY=":" + server.stdout.readline().decode().strip(), GDK_BACKEND="x11",
            AT_SPI_BUS_ADDRESS=accessibility_bus(), GTK_A11Y="atspi", LC_ALL="C.UTF-8",
            GSETTINGS_BACKEND="memory", GIO_USE_VFS="local", XDG_DATA_HOME=str(self.settings),
            XDG_PICTURES_DIR=str(self.folder), XDG_VIDEOS_DIR=str(self.folder),
            PATH=f"{self.tools}:{self.environment['PATH']}")
        self.serve("openbox")
        wait_until("the window manager runs", lambda: self.printed_by("wmctrl", "-m"))
        self.addCleanup(self.end_run)

    def end_run(self) -> None:
        """One that the panel has started is in no process group of the test's."""
        if not (result := self.finish("--send", "status")).returncode:
            pid = json.loads(result.stdout).get("pid")
            if pid:
                os.kill(pid, signal.SIGKILL)

    def begin(self, *arguments: str) -> Process:
        """A run on a mock camera."""
        if "webcam" not in self.cameras():
            self.plug_in("webcam", self.flat(90, (320, 180), 10), self.flat(90, (160, 120), 10),
                         node_description="Webcam")
        run, _ = self.launch("-i", "pipewire:webcam", "-o", "pipewire", *arguments)
        self.await_run()
        return run

    def open_panel(self, command: Sequence[str] = (PROGRAM, "--panel")) -> None:
        self.complaints = self.settings / "complaints"
        with self.complaints.open("wb") as file:
            self.panel = self.serve(*command, stderr=file)
        self.addCleanup(self.assert_sound, self.panel, self.complaints)
        root = wait_until("the panel is listed", lambda: application_of(self.panel.pid))
        assert root
        self.root = root
        self.window = wait_until("its window opens", lambda: self.printed_by(
            "xdotool", "search", "--onlyvisible", "--name", "^camfilter panel$")).strip()
        self.printed_by("xdotool", "windowactivate", "--sync", self.window)

    def assert_sound(self, panel: Process, complaints: Path) -> None:
        self.assertNotRegex(complaints.read_text(), "CRITICAL|Theme parser|markup")
        self.assertIn(panel.poll(), (None, 0))

    def close_panel(self) -> None:
        self.press("ctrl+w")
        self.assertEqual(0, self.panel.wait(PATIENCE))

    def widgets(self, kind: str, name: str | None = None) -> list[Widget]:
        return [widget for widget in Widget(self.root.node).walk()
                if widget.role in KINDS[kind] and name in (None, widget.name)]

    def find(self, kind: str, name: str) -> Widget:
        """The first of this kind and name, once it can be used."""
        return wait_until(f"there is a {kind} '{name}'", lambda: [
            widget for widget in self.widgets(kind, name)
            if widget.has(State.SENSITIVE) and widget.has(State.FOCUSABLE)])[0]

    def click(self, name: str, kind: str = "button") -> None:
        wait_until(f"{name} takes a click", lambda: self.find(kind, name).activate())

    def await_words(self, words: str) -> None:
        wait_until(f"the panel says '{words}'",
                   lambda: any(words in label.name for label in self.widgets("label")))

    def await_switch(self, name: str, on: bool = True, kind: str = "switch") -> None:
        widget = self.find(kind, name)
        wait_until(f"{name} is {'on' if on else 'off'}", lambda: widget.is_on() == on)

    def await_state(self, member: str, value: Any) -> None:
        try:
            wait_until(f"{member} is {value}", lambda: bool(self.status()[member] == value))
        except AssertionError as error:
            raise AssertionError(f"{error}; it is {self.status()[member]}") from None

    def press(self, *keys: str) -> None:
        self.printed_by("xdotool", "key", *keys)

    def type_in(self, text: str) -> None:
        self.printed_by("xdotool", "type", "--", text)

    def choose(self, name: str, *keys: str) -> None:
        """Opens a drop-down list, and takes the entry that the keys lead to."""
        self.click(name)
        self.await_switch(name, kind="button")
        self.press(*keys, "Return")
        self.await_switch(name, False, "button")
