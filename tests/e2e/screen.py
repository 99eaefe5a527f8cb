"""A virtual X display with a window manager, and the window on it."""

import os
import struct
import subprocess

import numpy as np

from harness import Case, Picture, wait_until


class ScreenCase(Case):
    """Each test has a display of its own, or the one that CAMFILTER_TEST_DISPLAY names."""

    screen = "1280x800x24"

    def setUp(self) -> None:
        super().setUp()
        self.window = ""
        self.managed = "CAMFILTER_TEST_DISPLAY" not in os.environ
        if not self.managed:
            self.environment["DISPLAY"] = os.environ["CAMFILTER_TEST_DISPLAY"]
            return
        server = self.server = self.spawn("Xvfb", "-displayfd", "1", "-noreset", "-screen", "0",
                                          self.screen)
        assert server.stdout
        self.environment["DISPLAY"] = ":" + server.stdout.readline().decode().strip()
        self.spawn("openbox")
        wait_until("the window manager runs", lambda: self.tool("wmctrl", "-m"))

    def spawn(self, *command: str) -> "subprocess.Popen[bytes]":
        process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=self.environment
        )
        self.enterContext(process)
        self.addCleanup(process.terminate)
        return process

    def tool(self, *command: str) -> bytes:
        return subprocess.run(command, capture_output=True, env=self.environment).stdout

    def find_window(self) -> None:
        search = ("xdotool", "search", "--onlyvisible", "--name", "^camfilter")
        self.window = wait_until("the window opens", lambda: self.tool(*search)).decode().strip()
        if not self.managed:  # freeglut leaves the place to a manager, and asks for (-1, -1)
            self.tool("xdotool", "windowmove", self.window, "0", "0")
        self.tool("xdotool", "windowfocus", "--sync", self.window)

    def press(self, *keys: str) -> None:
        self.tool("xdotool", "key", *keys)

    def point(self, x: int, y: int, *then: str) -> None:
        self.tool("xdotool", "mousemove", "--window", self.window, str(x), str(y), *then)

    def title(self) -> str:
        return self.tool("xdotool", "getwindowname", self.window).decode().strip()

    def screenshot(self) -> Picture:
        """The window's pixels as BGR; none while it cannot be read."""
        dump = self.tool("xwd", "-silent", "-id", self.window)
        if not dump:
            return np.zeros((0, 0, 3), np.uint8)
        header = struct.unpack(">25I", dump[:100])
        width, height, bits, pitch = header[4], header[5], header[11], header[12]
        rows = np.frombuffer(dump[-pitch * height:], np.uint8).reshape(height, pitch)
        return rows[:, : width * bits // 8].reshape(height, width, -1)[:, :, :3]

    def shows(self, picture: Picture) -> bool:
        return np.array_equal(self.screenshot(), picture[:, :, :3])
