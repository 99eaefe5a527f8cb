"""Runs camfilter as a user would, and says what OpenCV makes of the same frames."""

import csv
import os
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar
from unittest import mock

import cv2
import numpy as np
import numpy.typing as npt

Picture = npt.NDArray[np.uint8]
Result = TypeVar("Result")

PROGRAM = os.environ.get("CAMFILTER", str(Path(__file__).parents[2] / "build" / "camfilter"))
PATIENCE = 120.0  # seconds; only a failing test waits this long
TO_PIPE = ("-o", "-", "--output-format", "bgra")

unsanitized = unittest.skipIf("CAMFILTER_SANITIZED" in os.environ, "its time goes into a compiler")


def from_pipe(width: int, height: int, name: str = "bgra") -> tuple[str, ...]:
    return ("-i", "-", "--input-format", name, "--size", f"{width}x{height}")


def noise(width: int, height: int, seed: int = 0) -> Picture:
    return np.random.default_rng(seed).integers(0, 256, (height, width, 4), dtype=np.uint8)


def median(picture: Picture, size: int) -> Picture:
    return np.asarray(cv2.medianBlur(picture, size))


def gaussian(picture: Picture, size: int, sigma: float = 0) -> Picture:
    return np.asarray(
        cv2.GaussianBlur(picture, (size, size), sigma, borderType=cv2.BORDER_REPLICATE)
    )


def read_stats(path: Path) -> list[dict[str, str]]:
    """The rows that have been written whole so far."""
    text = path.read_text() if path.exists() else ""
    return list(csv.DictReader(text[: text.rfind("\n") + 1].splitlines()))


def wait_until(what: str, probe: Callable[[], Result]) -> Result:
    deadline = time.monotonic() + PATIENCE
    while not (result := probe()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting until {what}")
        time.sleep(0.02)
    return result


class Case(unittest.TestCase):
    """Each test has an empty folder, no settings, and no display or PipeWire unless it asks."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.settings = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.enterContext(mock.patch.dict(os.environ, XDG_CONFIG_HOME=str(self.settings / "config"),
                                          XDG_STATE_HOME=str(self.settings / "state"),
                                          XDG_RUNTIME_DIR=str(self.settings),
                                          RUSTICL_ENABLE=os.environ.get("RUSTICL_ENABLE", ""),
                                          PULSE_SERVER=f"unix:{self.settings}/no-sound-server",
                                          PIPEWIRE_REMOTE=str(self.settings / "no-pipewire")))
        self.environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"}

    def configure(self, text: str | bytes) -> Path:
        path = self.settings / "config/camfilter/config.ini"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    def start(self, *arguments: str, **streams: Any) -> "subprocess.Popen[bytes]":
        pipes: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process: subprocess.Popen[bytes] = subprocess.Popen(
            [PROGRAM, *arguments], cwd=self.folder, env=self.environment, **{**pipes, **streams}
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def finish(
        self, *arguments: str, feed: bytes = b"", setting: Mapping[str, str] | None = None
    ) -> "subprocess.CompletedProcess[bytes]":
        return subprocess.run(
            [PROGRAM, *arguments],
            input=feed,
            capture_output=True,
            cwd=self.folder,
            env={**self.environment, **(setting or {})},
            timeout=PATIENCE,
        )

    def output_of(self, *arguments: str, feed: bytes = b"") -> bytes:
        result = self.finish(*arguments, feed=feed)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def assert_refused(
        self, result: "subprocess.CompletedProcess[bytes]", status: int, *words: str
    ) -> None:
        """One line that has all of `words`, and this exit status."""
        self.assertRegex(result.stderr.decode(), r"\Acamfilter: .*\n\Z")
        for word in words:
            self.assertIn(word, result.stderr.decode())
        self.assertEqual(result.returncode, status)


def send(process: "subprocess.Popen[bytes]", picture: Picture) -> None:
    assert process.stdin
    process.stdin.write(picture.tobytes())
    process.stdin.flush()


def receive(process: "subprocess.Popen[bytes]", count: int) -> bytes:
    assert process.stdout
    return process.stdout.read(count)


def ending_of(process: "subprocess.Popen[bytes]") -> "subprocess.CompletedProcess[bytes]":
    """Waits for the end without closing its input or reading its output."""
    assert process.stderr
    status = process.wait(PATIENCE)
    return subprocess.CompletedProcess(process.args, status, b"", process.stderr.read())
