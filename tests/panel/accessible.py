"""A program's widgets as a screen reader finds them, through AT-SPI."""

import atexit
import functools
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gi

from desktop import BUS
from harness import wait_until

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi, GLib  # noqa: E402

Role, State = Atspi.Role, Atspi.StateType

# GTK's versions differ in the roles that they give to a switch and to a button that stays down.
KINDS = {
    "button": {"push button", "button", "toggle button", "radio button"},
    "switch": {"check box", "switch", "toggle button"},
    "tab": {"page tab"},
    "slider": {"slider"},
    "label": {"label"},
    "entry": {"text", "entry"},
}


@functools.cache
def accessibility_bus() -> str:
    """Its address. All tests of a process share it, since the library connects only once."""
    folder = tempfile.TemporaryDirectory()
    atexit.register(folder.cleanup)
    path = Path(folder.name) / "bus"
    path.with_suffix(".conf").write_text(BUS.format(path))
    address = os.environ["AT_SPI_BUS_ADDRESS"] = f"unix:path={path}"
    os.environ.pop("DISPLAY", None)
    environment = {**os.environ, "DBUS_SESSION_BUS_ADDRESS": address}

    def serve(*command: str) -> None:
        process = subprocess.Popen(["setpriv", "--pdeathsig", "KILL", *command], env=environment,
                                   stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        atexit.register(process.wait)
        atexit.register(process.kill)

    serve("dbus-daemon", f"--config-file={path}.conf")
    wait_until("the accessibility bus runs", path.exists)
    serve(str(next(path for folder in ("/usr/libexec", "/usr/lib")
                   for pattern in ("at-spi2-registryd", "at-spi2*/at-spi2-registryd")
                   for path in Path(folder).glob(pattern))))
    wait_until("its registry runs", lambda: b"org.a11y.atspi.Registry" in subprocess.check_output(
        ["dbus-send", "--session", "--print-reply", "--dest=org.freedesktop.DBus", "/",
         "org.freedesktop.DBus.ListNames"], env=environment))
    return address


class Widget:
    def __init__(self, node: Any) -> None:
        self.node = node
        node.clear_cache()
        self.role = str(node.get_role_name())
        self.name = str(node.get_name())

    def __repr__(self) -> str:
        return f"{self.role} '{self.name}'"

    def has(self, state: Any) -> bool:
        self.node.clear_cache()
        return bool(self.node.get_state_set().contains(state))

    def is_on(self) -> bool:
        return self.has(State.CHECKED) or self.has(State.PRESSED)

    def description(self) -> str:
        self.node.clear_cache()
        return str(self.node.get_description())

    def activate(self) -> bool:
        """False while it, or what holds it, is grayed out."""
        return bool(self.node.do_action(0))

    def value(self) -> float:
        return float(self.node.get_current_value())

    def set_value(self, value: float) -> None:
        self.node.set_current_value(value)

    def walk(self) -> Iterator["Widget"]:
        """Itself and all within it. What vanishes meanwhile is left out."""
        yield self
        try:
            children = [Widget(child) for index in range(self.node.get_child_count())
                        if (child := self.node.get_child_at_index(index))]
        except GLib.Error:
            return
        for child in children:
            yield from child.walk()


def application_of(pid: int) -> Widget | None:
    desktop = Atspi.get_desktop(0)
    desktop.clear_cache()
    for index in range(desktop.get_child_count()):
        try:
            if (node := desktop.get_child_at_index(index)) and node.get_process_id() == pid:
                return Widget(node)
        except GLib.Error:
            continue  # an earlier test's
    return None
