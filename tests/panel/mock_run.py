"""A socket that answers as a run does, and notes each command. It stands in where a test needs a
camera with controls, a slow build, or every filter without compiling any."""

import contextlib
import json
import socketserver
import threading
import time
from pathlib import Path
from typing import Any, BinaryIO

QUESTIONS = ("status", "events", "list")


class MockRun(socketserver.ThreadingUnixStreamServer):
    daemon_threads = True

    def __init__(self, path: Path, filter_table: list[dict[str, Any]]) -> None:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        super().__init__(str(path), Client)
        self.state: dict[str, Any] = {
            "chain": "none", "filters": [], "state": "running", "hidden": False,
            "source": {"name": "Mock", "camera": True, "width": 640, "height": 480},
            "virtual": {"on": True, "read": False}}
        self.lists: dict[str, Any] = {"filters": filter_table, "cameras": [], "controls": []}
        self.heard: list[tuple[float, list[str]]] = []
        self.refusal: str | None = None
        self.built = threading.Event()  # while it is clear, changes of the chain get no reply
        self.built.set()
        self.followers: list[BinaryIO] = []
        self.lock = threading.Lock()
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def commands(self) -> list[list[str]]:
        return [words for _, words in self.heard if words[0] not in QUESTIONS]

    def write(self, stream: BinaryIO, message: dict[str, Any]) -> None:
        with self.lock:
            stream.write(json.dumps(message).encode() + b"\n")

    def change(self, **members: Any) -> None:
        self.state.update(members)
        for stream in self.followers:
            for name, value in members.items():
                self.write(stream, {"event": name, "data": value})

    def answer(self, words: list[str]) -> dict[str, Any]:
        self.heard.append((time.monotonic(), words))
        if words[0] in QUESTIONS:
            data = self.lists[words[1]] if words[0] == "list" else self.state
            return {"status": 0, "error": "success", "data": data}
        if words[0] in ("place", "set", "toggle"):
            self.built.wait()
        return {"status": 1 if self.refusal else 0, "error": self.refusal or "success"}


class Client(socketserver.StreamRequestHandler):
    server: MockRun

    def handle(self) -> None:
        stream: Any = self.wfile
        with contextlib.suppress(ConnectionError):
            for line in self.rfile:
                words = json.loads(line)["command"]
                if words == ["events"]:
                    self.server.followers.append(stream)
                self.server.write(stream, self.server.answer(words))
