"""A live run with no window, which filters one frame for each that a test sends it."""

import json
import socket
import subprocess
from typing import Any

import numpy as np

from harness import (
    PATIENCE, TO_PIPE, Case, Picture, from_pipe, noise, receive, send, wait_until,
)

WIDTH, HEIGHT = 96, 64
FRAME = noise(WIDTH, HEIGHT)
FRAME[:, :, 3] = 255
LIVE_PIPE = ("-i", f"gst:fdsrc blocksize={FRAME.size} ! "
             f"rawvideoparse format=bgrx width={WIDTH} height={HEIGHT}")


class Commanding(Case):
    def command(self, *words: str) -> str:
        return self.output_of("--send", *words).decode().strip()

    def status(self, *options: str) -> dict[str, Any]:
        return dict(json.loads(self.command("status", *options)))

    def await_run(self, *options: str) -> None:
        wait_until("it listens", lambda: not self.finish("--send", "status", *options).returncode)

    def connect(self) -> socket.socket:
        client = self.enterContext(socket.socket(socket.AF_UNIX))
        client.settimeout(PATIENCE)
        client.connect(f"{self.environment['XDG_RUNTIME_DIR']}/camfilter/1.sock")
        return client


class LiveRun(Commanding):
    def begin(self, *arguments: str) -> "subprocess.Popen[bytes]":
        with (self.folder / "messages").open("wb") as file:
            self.process = self.start(*LIVE_PIPE, "--no-window", *TO_PIPE, *arguments, stderr=file)
        self.first = self.filtered()  # a pipeline is open only once it has given a frame
        self.await_run()
        return self.process

    def messages(self) -> str:
        return (self.folder / "messages").read_text()

    def filtered(self, frame: Picture = FRAME) -> Picture:
        send(self.process, frame)
        return np.frombuffer(receive(self.process, frame.size), np.uint8).reshape(frame.shape)

    def converted(self, chain: str, *frames: Picture) -> bytes:
        """What a conversion makes of the last frame, with all values compiled in."""
        feed = b"".join(frame.tobytes() for frame in frames or (FRAME,))
        return self.output_of(*from_pipe(WIDTH, HEIGHT), "-f", chain, *TO_PIPE,
                              feed=feed)[-FRAME.size:]

    def expect(self, picture: Picture | bytes) -> None:
        right = picture if isinstance(picture, bytes) else picture.tobytes()
        self.assertTrue(right == self.filtered().tobytes(), self.status()["chain"])

    def end(self) -> None:
        self.command("quit")
        self.assertEqual(0, self.process.wait(PATIENCE), self.messages())
