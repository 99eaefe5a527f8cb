"""A USB device made of software, which the kernel reaches through its USB/IP host controller."""

import select
import socket
import struct
import threading
import time
from collections import defaultdict, deque
from pathlib import Path
from typing import NamedTuple

ATTACH = Path("/sys/devices/platform/vhci_hcd.0/attach")
HIGH_SPEED = 3
SUBMIT, UNLINK, SUBMITTED, UNLINKED = 1, 2, 3, 4
STALLED, CANCELLED = -32, -104
HEADER_BYTES = 48


class Setup(NamedTuple):
    """A request to the control endpoint."""

    kind: int
    request: int
    value: int
    target: int
    length: int


class Device:
    """Subclasses answer requests and make packets, on a thread of the device's own."""

    def answer(self, setup: Setup, data: bytes) -> bytes | None:
        """None refuses the request."""
        raise NotImplementedError

    def next_packets(self, endpoint: int) -> list[bytes]:
        """Called ten times a second, while the host waits on that bulk endpoint."""
        raise NotImplementedError

    def plug(self, port: int) -> None:
        self.link, kernels = socket.socketpair()
        self.transfers: defaultdict[int, deque[int]] = defaultdict(deque)
        self.packets: defaultdict[int, deque[bytes]] = defaultdict(deque)
        self.newest = 0  # the number of the last transfer that was submitted
        self.overtaken: dict[int, int] = {}  # transfers to come, and the commands that cancel them
        self.plugged = True
        self.thread = threading.Thread(target=self.serve)
        with kernels:
            ATTACH.write_text(f"{port} {kernels.fileno()} {port + 1} {HIGH_SPEED}")
        self.thread.start()

    def unplug(self) -> None:
        self.plugged = False
        self.thread.join()

    def serve(self) -> None:
        due = 0.0
        with self.link:
            while self.plugged:
                if select.select([self.link], [], [], max(0, due - time.monotonic()))[0]:
                    self.take_command()
                elif time.monotonic() >= due:
                    due = time.monotonic() + 0.1
                    for endpoint, waiting in self.transfers.items():
                        if waiting and not self.packets[endpoint]:
                            self.packets[endpoint].extend(self.next_packets(endpoint))
                for endpoint, waiting in self.transfers.items():
                    while waiting and self.packets[endpoint]:
                        packet = self.packets[endpoint].popleft()
                        self.reply(SUBMITTED, waiting.popleft(), 0, len(packet), packet)

    def reply(self, what: int, number: int, status: int, length: int = 0,
              data: bytes = b"") -> None:
        header = struct.pack(">2I12xiI", what, number, status, length)
        self.link.sendall(header.ljust(HEADER_BYTES, b"\0") + data)

    def cancel(self, transfer: int, command: int) -> None:
        """The kernel may send this before the transfer, and hangs up if both are answered."""
        if transfer > self.newest:
            self.overtaken[transfer] = command
            return
        queues = [queue for queue in self.transfers.values() if transfer in queue]
        for queue in queues:
            queue.remove(transfer)
        self.reply(UNLINKED, command, CANCELLED if queues else 0)

    def take_command(self) -> None:
        header = self.link.recv(HEADER_BYTES, socket.MSG_WAITALL)
        what, number, inward, endpoint, cancelled, length = struct.unpack_from(">2I4x4I", header)
        if what == UNLINK:
            self.cancel(cancelled, number)
            return
        self.newest = number
        sent = b"" if inward or not length else self.link.recv(length, socket.MSG_WAITALL)
        if number in self.overtaken:
            self.reply(UNLINKED, self.overtaken.pop(number), CANCELLED)
        elif endpoint:
            self.transfers[endpoint].append(number)
        else:
            data = self.answer(Setup(*struct.unpack("<2B3H", header[-8:])), sent)
            if data is None:
                self.reply(SUBMITTED, number, STALLED)
            else:
                self.reply(SUBMITTED, number, 0, len(data[:length] or sent), data[:length])
