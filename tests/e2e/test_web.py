"""Files, pictures and loosely framed MJPEG from a web server, and slow readers of a live pipe."""

import fcntl
import os
import socket
import sys
import termios
import threading
from http.server import BaseHTTPRequestHandler

import cv2
import numpy as np

from harness import PATIENCE, TO_PIPE, read_stats, wait_until
from screen import ScreenCase
from web_server import WebCase

PART = b"Content-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n"


def jpeg(level: int) -> bytes:
    return bytes(cv2.imencode(".jpg", np.full((16, 16, 3), level, np.uint8))[1].tobytes())


class Web(WebCase):
    def test_mjpeg_however_it_is_framed(self) -> None:
        picture = jpeg(99)
        header = PART % len(picture)
        url = f"http://127.0.0.1:{self.serve_web()}/live"
        for part in (header + picture + b"\r\n--b\r\n", picture + b"\r\n--b\r\n\r\n",
                     b"\r\nb\r\n" + header + picture, b"--b\r\nX-Time: 1\r\n\r\n" + picture):
            def send_one(handler: BaseHTTPRequestHandler) -> None:
                handler.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace;"
                                    b"boundary=b\r\n\r\n" + part)
                handler.rfile.read()  # The picture must come through without a second one.
            self.answers["live"] = send_one
            frame = self.output_of("-i", url, "--no-window", "--frames", "1", *TO_PIPE)
            self.assertEqual(bytes([99, 99, 99, 255]) * 256, frame)

    def test_a_file_without_ranges_ends(self) -> None:
        server = f"http://127.0.0.1:{self.serve_web()}"
        for name in ("a.ts", "a.h264"):
            frames = self.make_video(f"-pix_fmt yuv420p -c:v libx264 -crf 4 {name}", count=30)
            self.assert_alike(frames, self.output_of("-i", f"{server}/{name}", *TO_PIPE))
        frames = self.make_video("-c:v ffv1 a.mkv")
        self.answer("b.mkv", b"HTTP/1.0 200 OK\r\n\r\n" + (self.folder / "a.mkv").read_bytes())
        self.assert_same(frames.ravel(), np.frombuffer(
            self.output_of("-i", f"{server}/b.mkv", *TO_PIPE), np.uint8))
        data = (self.folder / "a.ts").read_bytes()
        self.answer("cut.ts",
                    b"HTTP/1.0 200 OK\r\nContent-Length: %d\r\n\r\n" % (2 * len(data)) + data)
        self.assert_refused(self.finish("-i", f"{server}/cut.ts", *TO_PIPE), 1, "cut short")

    def test_sound_that_cannot_be_fetched_is_reported(self) -> None:
        self.make_video("-f lavfi -i sine=d=4 -c:v ffv1 a.mkv", 16, 16, 100)
        data = (self.folder / "a.mkv").read_bytes()
        lengths = [len(data) // 2, len(data)]

        def send_less_the_second_time(handler: BaseHTTPRequestHandler) -> None:
            handler.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Length: %d\r\n\r\n" % len(data)
                                + data[:lengths.pop()])
        self.answers["a.mkv"] = send_less_the_second_time
        result = self.finish("-i", f"http://127.0.0.1:{self.serve_web()}/a.mkv", "-o", "b.mkv")
        self.assert_refused(result, 1, "sound")

    def test_a_missing_segment_is_reported(self) -> None:
        self.make_video("-g 5 -hls_time 0.2 -hls_list_size 0 a.m3u8", count=15)
        (self.folder / "a1.ts").unlink()
        for name in (f"http://127.0.0.1:{self.serve_web()}/a.m3u8", "a.m3u8"):
            self.assert_refused(self.finish("-i", name, *TO_PIPE), 1, "a.m3u8")

    def test_one_picture_is_one_frame(self) -> None:
        (self.folder / "a.jpg").write_bytes(jpeg(99))
        self.answer("shot", b"HTTP/1.0 200 OK\r\nContent-Type: image/jpeg\r\n\r\n" + jpeg(99))
        self.answers["shot.jpg"] = self.answers["shot"]
        port = self.serve_web()
        for name in ("a.jpg", "a.jpg?size=1", "shot", "shot.jpg", "shot?file=a.jpg"):
            result = self.finish("-i", f"http://127.0.0.1:{port}/{name}", *TO_PIPE)
            self.assertEqual((0, 16 * 16 * 4, b""),
                             (result.returncode, len(result.stdout), result.stderr), name)


class WebInWindow(WebCase, ScreenCase):
    def test_one_picture_is_fetched_once(self) -> None:
        (self.folder / "a.jpg").write_bytes(jpeg(99))
        port = self.serve_web()
        self.start("-i", f"http://127.0.0.1:{port}/a.jpg", "--stats", "stats.csv")
        wait_until("it stays up", lambda: len(read_stats(self.folder / "stats.csv")) > 5)
        self.assertEqual(1, self.heard[port].count(b"GET "))


class SlowReader(WebCase):
    """The camera sends a frame only when the test says so, which leaves nothing to timing."""

    def check(self, descriptor: int, *output: str, **streams: int) -> None:
        connected = threading.Event()
        cameras = []

        def hold(handler: BaseHTTPRequestHandler) -> None:
            handler.wfile.write(b"HTTP/1.0 200 OK\r\n"
                                b"Content-Type: multipart/x-mixed-replace\r\n\r\n")
            cameras.append(handler.wfile)
            connected.set()
            handler.rfile.read()

        self.answers["live"] = hold
        self.start("-i", f"http://127.0.0.1:{self.serve_web()}/live", "--no-window", "-y",
                   "--stats", "stats.csv", *output, **streams)
        self.assertTrue(connected.wait(PATIENCE))
        for number in range(8):
            cameras[0].write(jpeg(30 * number))
            wait_until("it is filtered",
                       lambda: len(read_stats(self.folder / "stats.csv")) > number)
            wait_until("a frame waits", lambda: int.from_bytes(
                fcntl.ioctl(descriptor, termios.FIONREAD, bytes(4)), sys.byteorder))
        with open(descriptor, "rb", closefd=False) as reader:
            reader.readline()
            levels = [reader.read(len(b"FRAME\n") + 16 * 16 * 3)[6] for _ in range(2)]
        self.assertEqual(16, levels[0])
        self.assertGreater(levels[1], 160)

    def test_standard_output(self) -> None:
        ours, theirs = os.pipe()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        self.check(ours, "-o", "-", stdout=theirs)

    def test_a_socket(self) -> None:
        ours, theirs = socket.socketpair()
        with ours, theirs:
            self.check(ours.fileno(), "-o", "-", stdout=theirs.fileno())

    def test_a_named_pipe(self) -> None:
        os.mkfifo(self.folder / "pipe")
        ours = os.open(self.folder / "pipe", os.O_RDWR)
        self.addCleanup(os.close, ours)
        self.check(ours, "-o", "pipe")
