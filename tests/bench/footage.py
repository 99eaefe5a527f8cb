"""Real footage with a sensor's noise, in each form in which camfilter takes frames."""

import contextlib
import http.server
import io
import itertools
import os
import subprocess
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image

CLIP = Path("/usr/share/doc/opencv-doc/examples/data/vtest.avi")
FFMPEG = ("ffmpeg", "-v", "error", "-nostdin")
NOISE_LEVELS = 4
# A folder repeats its pictures beyond this many pixels, since PNG is slow to make.
DISTINCT_PIXELS = 30e6
# With a level, libpng picks each row's filter, as it does for most programs.
SETTINGS = {"png": (cv2.IMWRITE_PNG_COMPRESSION, 3), "jpg": (cv2.IMWRITE_JPEG_QUALITY, 90)}


@dataclass(frozen=True)
class Footage:
    clip: Path
    width: int
    height: int
    frames: int
    rate: int

    @property
    def size(self) -> str:
        return f"{self.width}x{self.height}"

    def pictures(self) -> Iterator[Any]:
        """In BGR. Each has another part of one field of noise."""
        random = np.random.default_rng(0)
        grain = np.empty((self.height + 256, self.width + 256, 3), np.int8)
        cv2.randn(grain, (0,) * 3, (NOISE_LEVELS,) * 3)
        video = cv2.VideoCapture(str(self.clip))
        for _ in range(self.frames):
            if not video.grab():
                video.open(str(self.clip))
                video.grab()
            top, left = random.integers(0, 256, 2)
            yield cv2.add(cv2.resize(video.retrieve()[1], (self.width, self.height)),
                          grain[top:top + self.height, left:left + self.width], dtype=cv2.CV_8U)

    def as_webcam(self) -> list[bytes]:
        """JPEG frames as most cameras send them, with the colour at half the width."""
        files = [io.BytesIO() for _ in range(self.frames)]
        for file, picture in zip(files, self.pictures()):
            Image.fromarray(picture[..., ::-1]).save(file, "jpeg", quality=85, subsampling="4:2:2")
        return [file.getvalue() for file in files]

    def write_folder(self, folder: Path, kind: str) -> None:
        folder.mkdir()
        paths = [folder / f"{number:06}.{kind}" for number in range(1, self.frames + 1)]
        distinct = max(int(DISTINCT_PIXELS / self.width / self.height), 1)
        for path, picture in zip(paths[:distinct], self.pictures()):
            cv2.imwrite(str(path), picture, SETTINGS.get(kind, ()))
        for path, earlier in zip(paths[distinct:], paths):
            os.link(earlier, path)

    def encode(self, picture: Any, form: str) -> bytes:
        if form == "y4m":
            return b"FRAME\n" + bytes(cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420))
        if form == "mjpeg":
            return bytes(cv2.imencode(".jpg", picture, SETTINGS["jpg"])[1])
        return bytes(cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA))

    def file(self, form: str) -> str:
        """Made at its first use. The form is bgra, yuyv, mjpeg, y4m, mp4, or KINDs for a folder."""
        path = Path(f"{self.size}-{self.frames}-{self.rate}.{form}")
        by_ffmpeg = {"mp4": "-preset ultrafast -crf 23", "yuyv": "-f rawvideo -pix_fmt yuyv422"}
        if path.exists():
            pass
        elif form in by_ffmpeg:
            subprocess.run([*FFMPEG, "-i", self.file("y4m"), *by_ffmpeg[form].split(), path],
                           check=True)
        elif form.endswith("s"):
            self.write_folder(path, form[:-1])
        else:
            with path.open("wb") as file:
                if form == "y4m":
                    file.write(f"YUV4MPEG2 W{self.width} H{self.height} F{self.rate}:1 Ip A1:1 "
                               "C420jpeg\n".encode())
                file.writelines(self.encode(picture, form) for picture in self.pictures())
        return str(path)


@contextlib.contextmanager
def network_camera(footage: Footage) -> Iterator[str]:
    """Sends endless MJPEG at the footage's rate to whoever asks for the URL."""
    jpegs = [path.read_bytes() for path in sorted(Path(footage.file("jpgs")).iterdir())]

    class Camera(http.server.BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.wfile.write(b"HTTP/1.0 200 OK\r\n"
                             b"Content-Type: multipart/x-mixed-replace;boundary=next\r\n\r\n")
            with contextlib.suppress(ConnectionError):
                for jpeg in itertools.cycle(jpegs):
                    self.wfile.write(b"--next\r\nContent-Type: image/jpeg\r\nContent-Length: "
                                     b"%d\r\n\r\n%b\r\n" % (len(jpeg), jpeg))
                    time.sleep(1 / footage.rate)

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Camera) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
