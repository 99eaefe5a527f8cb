"""The wheel and the arrows, and the size at which the window opens."""

import struct

import numpy as np

from harness import TO_PIPE, from_pipe, noise, send, wait_until
from live_run import Commanding
from piped_window import FRAME, HEIGHT, WIDTH, PipedWindow


class Zooming(PipedWindow, Commanding):
    def await_chain(self, chain: str) -> None:
        wait_until(f"the chain is {chain}", lambda: bool(self.status()["chain"] == chain))

    def test_the_wheel_zooms_at_the_pointer_and_the_arrows_pan(self) -> None:
        process = self.open("-f", "gray")
        self.feed_one(process)
        self.point(0, 0, "click", "--repeat", "6", "--delay", "5", "4")
        chain = "zoom=2:x=0:y=0,gray"
        self.await_chain(chain)
        zoomed = self.output_of(*from_pipe(WIDTH, HEIGHT), "-f", chain, *TO_PIPE,
                                feed=FRAME.tobytes())
        self.feed_until_shown(process, np.frombuffer(zoomed, np.uint8).reshape(FRAME.shape))
        self.press("Left", "Right", "Right", "Down", "Down", "Down", "Up")
        self.await_chain("zoom=2:x=0.1:y=0.1,gray")
        self.press("m", "Left")
        self.await_chain("zoom=2:x=0.15:y=0.1,gray")
        self.tool("xdotool", "click", "--repeat", "8", "--delay", "5", "5")
        self.await_chain("gray")
        self.press("Prior")
        self.await_chain("zoom=1.12,gray")
        self.assertEqual("zoom=1.12:y=0.917,gray", self.command("Down"))
        self.assertEqual("gray", self.command("PgDn"))
        self.assertIn("zoom in", self.command("left"))


class Opening(PipedWindow):
    screen = "800x600x24"

    def test_a_frame_as_large_as_the_screen_is_wholly_visible(self) -> None:
        if not self.managed:
            self.skipTest("needs a window manager")
        settings = self.folder / "rc.xml"
        settings.write_text('<openbox_config xmlns="http://openbox.org/3.4/rc"><margins><top>70'
                            "</top><left>30</left></margins></openbox_config>")
        for top, left, width, height in ((0, 0, 800, 600), (70, 30, 800, 600), (70, 30, 700, 525)):
            with self.subTest(top=top, width=width):
                # The margins stand for the desktop's panels.
                if top and b"30,70" not in self.tool("wmctrl", "-d"):
                    self.spawn("openbox", "--replace", "--config-file", str(settings))
                    wait_until("they are there", lambda: b"30,70" in self.tool("wmctrl", "-d"))
                process = self.start(*from_pipe(width, height))
                send(process, noise(width, height))
                self.find_window()
                # The dump has the place and the size of the part that is on the screen.
                dump = self.tool("xwd", "-silent", "-id", self.window)
                across, down, x, y = struct.unpack(">4i", dump[80:96])
                self.assertIn(f"Geometry: {across}x{down}",
                              self.tool("xdotool", "getwindowgeometry", self.window).decode())
                self.assertTrue(left <= x and top < y, (x, y))
                self.assertGreater(across, 600)
                self.assertAlmostEqual(width / height, across / down, delta=0.01)
                process.terminate()
                process.wait()
