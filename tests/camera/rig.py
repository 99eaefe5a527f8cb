"""The virtual machine's cameras, and ways to mistreat them. Runs as root, inside camera-vm."""

import contextlib
import fcntl
import os
import re
import struct
import subprocess
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

import harness
from harness import Case, read_stats, wait_until

harness.PATIENCE = 300  # under emulation, each kernel takes a quarter of a minute to build

WEBCAM, METADATA, SECOND_WEBCAM = "/dev/video0", "/dev/video1", "/dev/video2"
VIRTUAL, SPARE, SHARED = "/dev/video10", "/dev/video11", "/dev/video12"  # the last is not exclusive
SMALL = ("--size", "320x180", "--fps", "10")
ONE_FRAME = ("--frames", "1", "-o", "-", "--output-format", "yuyv")

# There are two webcams, each with a metadata node. The first loopback node is made by the options
# that users are given.
DRIVERS = Path("/run/camera-vm")
ASSETS = Path(__file__).parents[2] / "assets"
VIVID = ("n_devs=2 node_types=0x20001,0x20001 num_inputs=1,1 input_types=0,0 vid_cap_nr=0,2 "
         "meta_cap_nr=1,3")
LOOPBACK = "video_nr=20,11,12 exclusive_caps=0,1,0" + re.findall(
    r"options v4l2loopback(.*)", (ASSETS / "modprobe.conf").read_text())[0]

VIDIOC_S_FMT, VIDIOC_STREAMON, VIDEO_OUTPUT = 0xC0D05605, 0x40045612, 2


def v4l2(node: str, *arguments: str) -> str:
    return subprocess.run(["v4l2-ctl", "-d", node, *arguments], check=True, text=True,
                          stdout=subprocess.PIPE).stdout


def control(node: str, name: str) -> int:
    return int(v4l2(node, "-C", name).split()[1])


def unload(driver: str) -> None:
    """The kernel may release a killed program's nodes only after that has been waited for."""
    users = Path("/sys/module", driver, "refcnt")
    if users.exists():
        wait_until(f"nothing uses {driver}", lambda: int(users.read_text()) == 0)
        subprocess.run([DRIVERS / "busybox", "rmmod", driver], check=True)


def load(file: str, options: str) -> None:
    """In place of the driver of that name."""
    unload(file.split("-")[0])
    subprocess.run([DRIVERS / "busybox", "insmod", DRIVERS / f"{file}.ko", *options.split()],
                   check=True)


def quirk(**variables: str) -> dict[str, str]:
    """The environment in which the webcams have a quirk of vivid_quirks.c."""
    return {"LD_PRELOAD": str(Path(harness.PROGRAM).with_name("libvivid_quirks.so")), **variables}


def plug(connected: bool) -> None:
    """Both webcams at once."""
    Path("/sys/bus/platform/drivers/vivid", "bind" if connected else "unbind").write_text("vivid.0")


def stall(stalled: bool) -> None:
    v4l2(WEBCAM, "-c", f"percentage_of_dropped_buffers={100 * stalled}")


def nodes_held_by(process: "subprocess.Popen[bytes]") -> set[str]:
    paths = set()
    for link in Path(f"/proc/{process.pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            paths.add(os.readlink(link))
    return {path for path in paths if path.startswith("/dev/video")}


@contextlib.contextmanager
def feeding(node: str, fourcc: bytes, size: tuple[int, int],
            frames: Sequence[bytes]) -> Iterator[None]:
    """Makes a loopback node a camera that sends these frames, round and round."""
    with open(node, "r+b", buffering=0) as file:
        fcntl.ioctl(file, VIDIOC_S_FMT, struct.pack("I4x2I4s188x", VIDEO_OUTPUT, *size, fourcc))
        with contextlib.suppress(OSError):  # version 0.12 needs it, and 0.15 refuses it
            fcntl.ioctl(file, VIDIOC_STREAMON, struct.pack("I", VIDEO_OUTPUT))
        file.write(frames[0])
        stopping = threading.Event()

        def send() -> None:
            count = 0
            while not stopping.wait(0.1):
                file.write(frames[count % len(frames)])
                count += 1

        thread = threading.Thread(target=send)
        thread.start()
        try:
            yield
        finally:
            stopping.set()
            thread.join()


class CameraCase(Case):
    """Each test starts with webcams and loopback nodes that are as new."""

    loopback_version = "0.15"

    def setUp(self) -> None:
        super().setUp()
        load("vivid", VIVID)
        load(f"v4l2loopback-{self.loopback_version}", LOOPBACK)

    def link(self, name: str, node: str) -> str:
        """As udev would."""
        link = Path("/dev/v4l", name)
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(node)
        self.addCleanup(link.unlink)
        return str(link)

    def launch(self, *arguments: str) -> "subprocess.Popen[bytes]":
        """With its messages and statistics in files."""
        (self.folder / "stats.csv").unlink(missing_ok=True)
        with (self.folder / "messages").open("wb") as file:
            return self.start(*arguments, "--stats", "stats.csv", stderr=file)

    def messages(self) -> str:
        return (self.folder / "messages").read_text()

    def rows(self) -> list[dict[str, str]]:
        return read_stats(self.folder / "stats.csv")

    def await_message(self, words: str, times: int = 1) -> None:
        try:
            wait_until(f"it says '{words}'", lambda: self.messages().count(words) >= times)
        except AssertionError as failure:
            raise AssertionError(f"{failure}; it said:\n{self.messages()}") from None

    def await_frames(self, count: int = 3) -> dict[str, str]:
        """The last of that many further frames."""
        before = len(self.rows())
        return wait_until("frames flow", lambda: self.rows()[before + count - 1:])[-1]

    def stop(self, process: "subprocess.Popen[bytes]") -> None:
        process.terminate()
        self.assertEqual(0, process.wait(60), self.messages())
