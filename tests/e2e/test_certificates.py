"""https and rtsps: nothing is sent to a server whose certificate fails the check."""

import socket
import ssl
from http.server import BaseHTTPRequestHandler

from harness import TO_PIPE
from stream_server import HEIGHT, PASSWORD, USER, WIDTH
from test_streams import StreamCase
from web_server import WebCase

LOGIN = f"{USER}:{PASSWORD}@127.0.0.1"
TRUST = ("--ca-file", "ca.pem")
ONE_FRAME = ("--no-window", "--frames", "1", *TO_PIPE)


class Certificates(WebCase, StreamCase):
    def setUp(self) -> None:
        super().setUp()
        self.good = self.certify("good", "IP:127.0.0.1")
        self.misnamed = self.certify("misnamed", "IP:127.0.0.2,DNS:localhost")

    def assert_shunned(self, port: int, url: str, *arguments: str) -> None:
        result = self.finish("-i", url, *ONE_FRAME, *arguments)
        self.assert_refused(result, 1, "certificate", "--ca-file", "--insecure")
        self.assertNotIn(PASSWORD.encode(), result.stderr)
        self.assertEqual(b"", self.heard[port])

    def assert_read(self, url: str, *arguments: str) -> None:
        self.assertEqual(WIDTH * HEIGHT * 4, len(self.output_of("-i", url, *ONE_FRAME, *arguments)))

    def test_chain_and_name(self) -> None:
        for plain, scheme in (("http", "https"), ("rtsp", "rtsps")):
            with self.subTest(scheme):
                self.port = 0
                self.serve(plain)
                good, misnamed = (self.put_tls_before(self.port, [context])
                                  for context in (self.good, self.misnamed))
                self.assert_shunned(good, f"{scheme}://{LOGIN}:{good}/live")
                self.assert_shunned(good, f"{scheme}://localhost:{good}/live", *TRUST)
                url = f"{scheme}://{LOGIN}:{misnamed}/live"
                self.assert_shunned(misnamed, url, *TRUST)
                self.assert_read(f"{scheme}://{LOGIN}:{good}/live", *TRUST)
                self.assert_read(url.replace("127.0.0.1", "localhost"), *TRUST)
                self.assert_read(url, "--insecure")
                self.assert_refused(self.finish("-i", url, "--ca-file", "ca.key"), 1, "'ca.key'")

    def test_a_reconnection_is_checked(self) -> None:
        for plain, scheme in (("http", "https"), ("rtsp", "rtsps")):
            self.port = 0
            self.serve(plain)
            contexts = [self.good]
            port = self.put_tls_before(self.port, contexts)
            process = self.watch(f"{scheme}://{LOGIN}:{port}/live", "--no-window", *TRUST)
            self.await_frames()
            contexts[0] = self.misnamed
            self.server.kill()
            self.await_message("--insecure")
            contexts[0] = self.good
            self.serve(plain)
            self.await_frames()
            process.terminate()
            self.assertEqual(0, process.wait())
            (self.folder / "stats.csv").unlink()

    def test_http_redirects(self) -> None:
        self.make_video("a.ts", WIDTH, HEIGHT)
        good, bad = self.serve_web([self.good]), self.serve_web([self.misnamed])
        for name, port in (("good", good), ("bad", bad)):
            self.answer(name, b"HTTP/1.0 302 Found\r\nLocation: "
                        + f"https://{LOGIN}:{port}/a.ts\r\n\r\n".encode())
        for start in (f"https://127.0.0.1:{good}", f"http://127.0.0.1:{self.serve_web()}"):
            self.assert_shunned(bad, f"{start}/bad", *TRUST)
            self.assert_read(f"{start}/good", *TRUST)

    def redirect_rtsp(self, url: str, contexts: list[ssl.SSLContext] | None) -> int:
        def talk(client: socket.socket, _: int) -> None:
            client.recv(1 << 16)
            client.sendall(f"RTSP/1.0 302 Moved\r\nCSeq: 1\r\nLocation: {url}\r\n\r\n".encode())
        return self.listen(talk, contexts)

    def test_rtsp_redirects(self) -> None:
        self.serve("rtsp")
        good, bad = (self.put_tls_before(self.port, [context])
                     for context in (self.good, self.misnamed))
        for scheme, contexts in (("rtsp", None), ("rtsps", [self.good])):
            port = self.redirect_rtsp(f"rtsps://127.0.0.1:{bad}/live", contexts)
            self.assert_shunned(bad, f"{scheme}://{LOGIN}:{port}/", *TRUST)
            port = self.redirect_rtsp(f"rtsps://127.0.0.1:{good}/live", contexts)
            self.assert_read(f"{scheme}://{LOGIN}:{port}/", *TRUST)
        plain = self.serve_web()
        port = self.redirect_rtsp(f"rtsp://127.0.0.1:{plain}/live", [self.good])
        self.assert_shunned(plain, f"rtsps://{LOGIN}:{port}/", *TRUST)

    def test_the_parts_of_a_playlist(self) -> None:
        good, bad = self.serve_web([self.good]), self.serve_web([self.misnamed])
        (self.folder / "key").write_bytes(bytes(16))
        for key_port, segment_port in ((bad, good), (good, bad), (good, good)):
            (self.folder / "keys").write_text(f"https://127.0.0.1:{key_port}/key\nkey\n")
            self.make_video("-hls_key_info_file keys -hls_base_url "
                            f"https://{LOGIN}:{segment_port}/ a.m3u8", WIDTH, HEIGHT)
            url = f"https://127.0.0.1:{good}/a.m3u8"
            if bad in (key_port, segment_port):
                self.assert_shunned(bad, url, *TRUST)
        self.assert_read(url, *TRUST)

    def test_lists_whose_parts_libav_would_not_check(self) -> None:
        bad = self.serve_web([self.misnamed])
        self.make_video("-pix_fmt yuv420p a.mpd", WIDTH, HEIGHT)
        path = self.folder / "a.mpd"
        path.write_text(path.read_text().replace(
            "<Period", f"<BaseURL>https://{LOGIN}:{bad}/</BaseURL><Period"))
        url = f"https://127.0.0.1:{self.serve_web([self.good])}/a.mpd"
        self.assert_shunned(bad, url, *TRUST)

    def test_the_second_opening_for_sound(self) -> None:
        self.make_video("-f lavfi -i sine=d=0.2 a.mkv")
        contexts = [self.good]
        port = self.serve_web(contexts)
        url = f"https://{LOGIN}:{port}/a.mkv"
        self.output_of("-i", url, *TRUST, "-o", "b.mkv")
        self.assertEqual(2, len(self.probe("b.mkv")["streams"]))
        data = (self.folder / "a.mkv").read_bytes()

        def answer_once(handler: BaseHTTPRequestHandler) -> None:
            contexts[0] = self.misnamed
            handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + data)
        self.answers["a.mkv"] = answer_once
        self.heard[port] = b""
        self.assert_refused(self.finish("-i", url, *TRUST, "-o", "c.mkv"), 1, "--insecure")
        self.assertEqual(1, self.heard[port].count(b"GET "))
