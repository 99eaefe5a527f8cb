"""Finding a run, and clients that misbehave."""

import json
import os
import socket
import subprocess
import unittest
from pathlib import Path
from typing import Any

from harness import PATIENCE, wait_until
from live_run import FRAME, Commanding, LiveRun

DEMO = ("-i", "demo", "--size", "64x48", "--stats", "/dev/null")
STATUS = b'{"command": ["status"]}\n'


def answer(client: socket.socket) -> dict[str, Any]:
    line = b""
    while not line.endswith(b"\n") and (letter := client.recv(1)):
        line += letter
    return dict(json.loads(line))


class Clients(LiveRun):
    def test_bad_messages_get_an_error_and_the_next_one_works(self) -> None:
        self.begin()
        client = self.connect()
        for line, words in (
            (b"toggle gray", "JSON"), (b'{"command": ["add"', "JSON"), (b"[1]", "JSON"),
            (b'{"command": ["quit"]}\0x', "JSON"), (b"[" * 9000, "JSON"), (b"{}", "no command"),
            (b'{"command": "quit"}', "no command"), (b'{"command": ["set", 2]}', "not a string"),
            (b'{"command": ["\xff\\u001b"]}', "unknown command"),
            (json.dumps({"command": ["set"] + 99 * ["a"]}).encode(), "over 32"),
        ):
            client.sendall(line + b"\r\n\n")
            reply = answer(client)
            self.assertEqual(2, reply["status"], line)
            self.assertIn(words, reply["error"])
        for piece in (b'{"request_id": "x", "comm', b'and": ["filter", "none"]}'):
            client.sendall(piece)
        client.shutdown(socket.SHUT_WR)
        self.assertEqual({"request_id": "x", "error": "success", "status": 0, "message": "none"},
                         answer(client))
        self.end()

    def test_no_client_holds_up_a_frame_or_another_client(self) -> None:
        self.begin()
        huge, deaf, half = self.connect(), self.connect(), self.connect()
        half.sendall(b'{"command": ["qu')
        huge.sendall(b"x" * 20000)
        self.assertIn("over 16 KiB", answer(huge)["error"])
        with self.assertRaises(ConnectionError):
            for _ in range(100000):
                deaf.sendall(STATUS)
        self.expect(FRAME)
        for _ in range(40):
            self.connect()
        self.assertEqual("none", self.status()["chain"])
        self.assertNotEqual(0, answer(half)["status"])
        self.expect(FRAME)
        self.end()

    def test_commands_count_when_their_sender_has_left(self) -> None:
        self.begin()
        with self.connect() as client:
            client.sendall(b'{"command": ["hide"]}\n{"command": ["pause"]}\n')
        wait_until("the second is done", lambda: bool(self.status()["paused"]))
        self.assertTrue(self.status()["hidden"])


class Finding(Commanding):
    def test_none_one_and_two_runs(self) -> None:
        self.assert_refused(self.finish("--send", "status"), 1, "no camfilter")
        folder = Path(self.environment["XDG_RUNTIME_DIR"], "camfilter")
        folder.mkdir(0o755)
        killed = self.start(*DEMO)
        self.await_run()
        self.assertEqual(0o700, folder.stat().st_mode & 0o777)
        killed.kill()
        killed.wait()
        self.assert_refused(self.finish("--send", "status"), 1, "no camfilter")

        runs = [self.start(*DEMO) for _ in range(2)]
        paths = [str(folder / name) for name in ("1.sock", "2.sock")]
        for path in paths:
            self.await_run("--socket", path)
        self.assertEqual({run.pid for run in runs},
                         {self.status("--socket", path)["pid"] for path in paths})
        self.assert_refused(self.finish("--send", "quit"), 2, "several", *paths)
        self.command("quit", "--socket", paths[0])
        self.command("quit")
        self.assertEqual([0, 0], [run.wait(PATIENCE) for run in runs])
        self.assertEqual([], list(folder.iterdir()))

    def test_a_named_socket_replaces_nothing(self) -> None:
        (self.folder / "file").write_text("mine")
        self.start(*DEMO, "--socket", "s")
        self.await_run("--socket", "s")
        for name in ("file", "s", "no/s", "x" * 200):
            self.assert_refused(self.finish(*DEMO, "-q", "--socket", name), 1, "cannot listen")
        self.assertEqual("mine", (self.folder / "file").read_text())
        self.command("quit", "--socket", "s")

    @unittest.skipUnless(os.geteuid() == 0, "only root can act as another user")
    def test_another_user_is_not_served(self) -> None:
        """Not even where the socket's owner has opened its mode to everyone."""
        self.start(*DEMO, "--socket", "s")
        self.await_run("--socket", "s")
        self.assertEqual(0o600, (self.folder / "s").stat().st_mode & 0o777)
        for path in (self.folder, self.folder / "s"):
            path.chmod(0o777)
        script = ("import socket; s = socket.socket(socket.AF_UNIX); s.connect('s'); print('in');"
                  """s.sendall(b'{"command": ["hide"]}\\n'); print(s.recv(99))""")
        result = subprocess.run(["/usr/bin/python3", "-c", script], user=65534, cwd=self.folder,
                                capture_output=True, timeout=PATIENCE)
        self.assertIn(result.stdout, (b"in\n", b"in\nb''\n"))
        self.assertFalse(self.status("--socket", "s")["hidden"])
