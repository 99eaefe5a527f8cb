"""What the benchmarks of the whole program share."""

import contextlib
import csv
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

PROGRAM = os.environ.get("CAMFILTER", str(Path(__file__).resolve().parents[2] / "build/camfilter"))

# The user's own configuration and saved state are neither read nor written.
SETTINGS = tempfile.TemporaryDirectory()
os.environ["XDG_CONFIG_HOME"] = os.environ["XDG_STATE_HOME"] = SETTINGS.name


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


@contextlib.contextmanager
def display(size: str = "1920x1080", dump_into: Path | None = None) -> Iterator[None]:
    """The user's display, or else a virtual one, whose live screen can be a file in a folder."""
    before = os.environ.get("DISPLAY", "")
    if before and not dump_into:
        yield
        return
    command = ("Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", f"{size}x24",
               *(("-fbdir", str(dump_into)) if dump_into else ()))
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        assert server.stdout
        os.environ["DISPLAY"] = ":" + server.stdout.readline().decode().strip()
        try:
            yield
        finally:
            server.terminate()
            os.environ["DISPLAY"] = before


def read_column(stats: Path, name: str) -> list[str]:
    with stats.open() as file:
        return [row[name] for row in csv.DictReader(file)]
