"""Network cameras, served on loopback."""

import signal
import socket
import subprocess
import sys

import numpy as np

import stream_server
from harness import ending_of, read_stats, wait_until
from media import MediaCase, load
from screen import ScreenCase
from stream_server import COLOUR, HEIGHT, PASSWORD, USER, WIDTH

SCENE = np.full((HEIGHT, WIDTH, 3), COLOUR, np.uint8)


class StreamCase(MediaCase):
    port = 0

    def serve(self, scheme: str) -> str:
        """On the same port as before, if any."""
        self.server = subprocess.Popen(
            [sys.executable, "-B", stream_server.__file__, scheme, str(self.port)],
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.enterContext(self.server)
        self.addCleanup(self.server.kill)
        assert self.server.stdout
        self.port = int(self.server.stdout.readline())
        return f"{scheme}://{USER}:{PASSWORD}@127.0.0.1:{self.port}/live"

    def await_frames(self) -> None:
        before = len(read_stats(self.folder / "stats.csv"))
        wait_until("frames come", lambda: len(read_stats(self.folder / "stats.csv")) > before + 5)

    def await_message(self, words: str) -> None:
        wait_until(f"it says {words}", lambda: words in (self.folder / "log").read_text())

    def watch(self, url: str, *arguments: str) -> "subprocess.Popen[bytes]":
        with (self.folder / "log").open("wb") as log:
            return self.start("-i", url, "-v", "--stats", "stats.csv", *arguments, stderr=log)

    def assert_no_password(self) -> None:
        for path in self.folder.iterdir():
            self.assertNotIn(PASSWORD.encode(), path.read_bytes(), path)


class Streams(StreamCase):
    def check_reconnecting(self, scheme: str) -> None:
        process = self.watch(self.serve(scheme), "--no-window", "-o", "a.mp4")
        self.await_frames()
        self.server.kill()
        self.await_message("cannot reach")
        self.serve(scheme)
        self.await_message("is sending pictures")
        self.await_frames()
        process.terminate()
        self.assertEqual(0, process.wait())
        self.assert_alike(SCENE, self.play("a.mp4", WIDTH, HEIGHT)[-1, ..., :3], 3)
        self.assert_no_password()

    def test_http_reconnects(self) -> None:
        self.check_reconnecting("http")

    def test_rtsp_reconnects(self) -> None:
        self.check_reconnecting("rtsp")

    def test_waiting_for_a_stream_and_quitting_while_it_stalls(self) -> None:
        url = self.serve("http")
        self.server.kill()
        self.server.wait()
        self.assert_refused(self.finish("-i", url), 1, f"http://127.0.0.1:{self.port}/live")
        process = self.watch(url, "--wait", "--no-window")
        self.await_message("cannot reach")
        self.serve("http")
        self.await_frames()
        self.server.send_signal(signal.SIGSTOP)
        self.await_message("sends no pictures")
        process.terminate()
        self.assertEqual(0, process.wait())

    def test_quitting_while_a_server_does_not_answer(self) -> None:
        with socket.create_server(("127.0.0.1", 0)) as server:
            process = self.start("-i", f"rtsp://127.0.0.1:{server.getsockname()[1]}/")
            with server.accept()[0]:
                process.terminate()
                self.assertEqual(0, ending_of(process).returncode)

    def test_a_wrong_password(self) -> None:
        for scheme in ("http", "rtsp"):
            self.port = 0
            result = self.finish("-i", self.serve(scheme).replace(PASSWORD, "wr@ng"))
            self.assert_refused(result, 1, "refuses the login")
            self.assertNotIn(b"ng@", result.stderr)

    def test_no_message_quotes_a_password(self) -> None:
        url = self.serve("http").replace(f"{USER}:{PASSWORD}@", "")
        for secret in (f"{url}?pwd={PASSWORD}", f"{url}/user=a&password={PASSWORD}",
                       f"{url}?pwd=a@{PASSWORD}", url.replace("//", f"//a:b@{PASSWORD}@")):
            for arguments in (("-i", secret), (secret,), ("-i", "demo", "-o", secret)):
                result = self.finish(*arguments)
                self.assertIn(b"http://", result.stderr)
                self.assertNotIn(PASSWORD.encode(), result.stderr)

    def test_no_message_quotes_a_password_without_a_scheme(self) -> None:
        for secret in (f"a:{PASSWORD}@127.0.0.1/live", f"a:it's {PASSWORD}@127.0.0.1",
                       f"rtsp:/a:{PASSWORD}@127.0.0.1/", f"127.0.0.1/live?p={PASSWORD}",
                       f"127.0.0.1:554/user=a&password={PASSWORD}"):
            for arguments in (("-i", secret, "--wait"), (secret,), ("-i", "demo", "-o", secret),
                              (f"input={secret}",)):
                result = self.finish(*arguments)
                self.assertNotEqual(0, result.returncode)
                self.assertNotIn(PASSWORD.encode(), result.stderr)

    def test_one_picture(self) -> None:
        self.output_of("-i", self.serve("rtsp"), "--no-window", "-o", "a.png")
        self.assert_alike(SCENE, load(self.folder / "a.png"), 3)


class StreamInWindow(StreamCase, ScreenCase):
    def test_the_title_has_no_password(self) -> None:
        self.watch(self.serve("rtsp"))
        self.find_window()
        self.assertEqual(f"camfilter - rtsp://127.0.0.1:{self.port}/live - None", self.title())
