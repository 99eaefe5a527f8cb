"""Making and reading pictures and videos with other programs."""

import json
import resource
import shutil
import struct
import subprocess
import zlib
from pathlib import Path
from typing import Any
from unittest import mock

import cv2
import numpy as np

import harness
from harness import PATIENCE, Case, Picture

EXACT = "accurate_rnd+full_chroma_int"


def colours(width: int, height: int, phase: float = 0) -> Picture:
    """Opaque, smooth and strongly coloured, and unlike any turn or mirror image of itself."""
    x, y = np.meshgrid(np.linspace(0, 1, width), np.linspace(0, 1, height))
    waves = [np.sin(4 * x + phase), np.sin(5 * y - x + 2 * phase), np.cos(3 * x + 2 * y - phase)]
    return np.dstack([128 + 110 * wave for wave in waves] + [x * 0 + 255]).astype(np.uint8)


def load(path: Path) -> Picture:
    return np.asarray(cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED))


def save(path: Path, picture: Any) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(cv2.imencode(path.suffix, picture)[1].tobytes())


def png_chunk(name: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def limit_files(process: "subprocess.Popen[bytes]", size: int) -> None:
    """Writes beyond this size then fail as they do on a full disk."""
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (size, size))


class MediaCase(Case):
    def keep_only_modules(self, *names: str) -> None:
        """For the rest of the test."""
        program = Path(harness.PROGRAM).resolve()
        for name in names:
            shutil.copy(program.with_name(f"camfilter-{name}.so"), self.folder)
        self.enterContext(mock.patch.object(harness, "PROGRAM", shutil.copy(program, self.folder)))

    def run_tool(self, *command: str, feed: bytes = b"") -> bytes:
        result = subprocess.run(
            command, input=feed, capture_output=True, cwd=self.folder, timeout=PATIENCE)
        self.assertEqual(0, result.returncode, result.stderr)
        return result.stdout

    def ffmpeg(self, words: str, feed: bytes = b"") -> bytes:
        return self.run_tool("ffmpeg", "-v", "error", "-y", *words.split(), feed=feed)

    def make_video(self, words: str, width: int = 96, height: int = 64, count: int = 5) -> Picture:
        """Encodes 25 frames a second as `words` say, and gives what went in."""
        frames = np.stack([colours(width, height, number / 7) for number in range(count)])
        self.ffmpeg(f"-f rawvideo -pix_fmt bgra -s {width}x{height} -r 25 -i - {words}",
                    frames.tobytes())
        return frames

    def turn(self, source: str, target: str, degrees: int) -> None:
        """Marks a copy as turned anticlockwise. FFmpeg 6 changed the option for that."""
        if b"-display_rotation" in self.run_tool("ffmpeg", "-h", "long"):
            self.ffmpeg(f"-display_rotation {degrees} -i {source} -c copy {target}")
        else:
            self.ffmpeg(f"-i {source} -c copy -metadata:s:v rotate={degrees} {target}")

    def probe(self, name: str, words: str = "-show_streams") -> Any:
        return json.loads(self.run_tool(
            "ffprobe", "-v", "error", "-of", "json", *words.split(), f"file:{name}"))

    def times(self, name: str) -> list[float]:
        frames = self.probe(name, "-select_streams v -show_frames")["frames"]
        return [float(frame["best_effort_timestamp_time"]) for frame in frames]

    def play(self, name: str, width: int, height: int) -> Picture:
        """Each frame once, as ffmpeg shows it."""
        video = self.ffmpeg(f"-i file:{name} -fps_mode passthrough -sws_flags {EXACT} "
                            "-f rawvideo -pix_fmt bgra -")
        return np.frombuffer(video, np.uint8).reshape(-1, height, width, 4)

    def sound(self, name: str) -> Any:
        """As a player has it: 8000 samples a second from time 0, with silence in any gap."""
        return np.frombuffer(self.ffmpeg(
            f"-copyts -i {name} -af aresample=8000:async=1:min_hard_comp=0.001:first_pts=0 "
            "-ac 1 -f s16le -"), np.int16)

    def names(self, folder: str = ".") -> list[str]:
        return sorted(path.name for path in (self.folder / folder).iterdir())

    def assert_same(self, expected: Picture, actual: Picture) -> None:
        self.assertEqual(expected.shape, actual.shape)
        self.assertEqual(0, np.count_nonzero(expected != actual))

    def assert_alike(self, expected: Picture, actual: Picture | bytes, levels: float = 2) -> None:
        """On average. A wrong matrix or range puts `colours` off by over 4 levels."""
        if isinstance(actual, bytes):
            actual = np.frombuffer(actual, np.uint8).reshape(-1, *expected.shape[1:])
        self.assertEqual(expected.shape, actual.shape)
        self.assertLess(np.abs(expected.astype(int) - actual).mean(), levels)
