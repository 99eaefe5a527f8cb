"""A window that shows frames from a pipe, with its overlay hidden."""

import subprocess

from harness import Picture, from_pipe, noise, read_stats, send, wait_until
from screen import ScreenCase

WIDTH, HEIGHT = 322, 201
FRAME = noise(WIDTH, HEIGHT)


class PipedWindow(ScreenCase):
    def open(self, *arguments: str, piped: bool = False) -> "subprocess.Popen[bytes]":
        self.printed = self.folder / "printed"
        with self.printed.open("wb") as file:
            process = self.start(*from_pipe(WIDTH, HEIGHT), "--no-overlay", "--stats", "stats.csv",
                                 *arguments, **{"stderr" if piped else "stdout": file})
        self.find_window()
        return process

    def rows(self) -> list[dict[str, str]]:
        return read_stats(self.folder / "stats.csv")

    def choose(self, key: str, title: str) -> None:
        self.press(key)
        wait_until(f"the title says {title}", lambda: self.title().endswith(title))

    def feed_until_shown(self, process: "subprocess.Popen[bytes]", expected: Picture) -> None:
        def feed_and_look() -> bool:
            send(process, FRAME)
            return self.shows(expected)

        wait_until("the screen has the filtered pixels", feed_and_look)

    def feed_one(self, process: "subprocess.Popen[bytes]") -> dict[str, str]:
        before = len(self.rows())
        send(process, FRAME)
        return wait_until("the frame is reported", lambda: self.rows()[before:])[0]

    def await_picture(self, expected: Picture) -> None:
        wait_until("the screen has the right pixels", lambda: self.shows(expected))
