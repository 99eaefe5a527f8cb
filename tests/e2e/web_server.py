"""Servers on loopback that run on threads of the test: files and mock cameras, with or without TLS.
"""

import contextlib
import select
import socket
import socketserver
import ssl
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler

from media import MediaCase

Answer = Callable[[BaseHTTPRequestHandler], None]


class WebCase(MediaCase):
    def setUp(self) -> None:
        super().setUp()
        self.answers: dict[str, Answer] = {}
        # Everything that has been sent to each port, after TLS.
        self.heard: dict[int, bytes] = {}

    def certify(self, name: str, subject: str, issuer: str | None = "ca") -> ssl.SSLContext:
        """Makes NAME.pem for a subject such as IP:127.0.0.1, and gives a server's context."""
        if issuer and not (self.folder / f"{issuer}.pem").exists():
            self.certify(issuer, "DNS:issuer", None)
        signing = f"-CA {issuer}.pem -CAkey {issuer}.key" if issuer else ""
        self.run_tool(*f"openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes "
                      f"-subj /CN={name} -addext subjectAltName={subject} {signing} "
                      f"-keyout {name}.key -out {name}.pem".split())
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.folder / f"{name}.pem", self.folder / f"{name}.key")
        return context

    def listen(self, talk: Callable[[socket.socket, int], object],
               contexts: list[ssl.SSLContext] | None) -> int:
        """Each connection gets the first of `contexts`, which the test may change meanwhile."""
        class Handler(socketserver.BaseRequestHandler):
            def handle(self) -> None:
                with contextlib.suppress(OSError), (
                        contexts[0].wrap_socket(self.request, True) if contexts
                        else self.request) as connection:
                    talk(connection, port)

        server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler)
        server.daemon_threads = True
        port: int = server.server_address[1]
        self.heard[port] = b""
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        return port

    def serve_web(self, contexts: list[ssl.SSLContext] | None = None) -> int:
        """Gives `answers`, or else the test's files with their length and without ranges."""
        case = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                case.heard[self.client_address[1]] += f"{self.requestline}{self.headers}".encode()
                name = self.path[1:].partition("?")[0]
                if name in case.answers:
                    case.answers[name](self)
                elif (case.folder / name).exists():
                    data = (case.folder / name).read_bytes()
                    self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Length: %d\r\n\r\n" % len(data))
                    self.wfile.write(data)
                else:
                    self.wfile.write(b"HTTP/1.0 404 Not Found\r\n\r\n")

        return self.listen(lambda client, port: Handler(client, ("", port), None),  # type: ignore
                           contexts)

    def answer(self, name: str, data: bytes) -> None:
        def send(handler: BaseHTTPRequestHandler) -> None:
            handler.wfile.write(data)
        self.answers[name] = send

    def put_tls_before(self, target: int, contexts: list[ssl.SSLContext]) -> int:
        def relay(client: socket.socket, port: int) -> None:
            with socket.create_connection(("127.0.0.1", target)) as server:
                while True:
                    end = select.select([client, server], [], [])[0][0]
                    if not (data := end.recv(1 << 16)):
                        return
                    if end is client:
                        self.heard[port] += data
                    (server if end is client else client).sendall(data)

        return self.listen(relay, contexts)
