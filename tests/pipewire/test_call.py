"""A call from a mock camera into the PipeWire camera: --check before it, and commands during it."""

import itertools
import time

import cv2
import numpy as np

from checking import Checking
from desktop import Process, Tap, is_placeholder
from harness import PATIENCE, unsanitized, wait_until
from live_run import Commanding
from rooms import with_person_model
from screen import ScreenCase
from test_capture import without_video_nodes
from test_input import HEIGHT, WIDTH, CameraCase

BYTES = WIDTH * HEIGHT * 2
KERNEL = "float3 filter(PICTURE source, int x, int y) {{ return (float3)({}); }}"
REPEAT_SECONDS = 5  # A build that takes longer gets the placeholder after all.
CALL = ("-i", "pipewire:front", "-o", "pipewire")


def level_of(yuyv: bytes) -> int | str:
    """The gray of a flat frame, from 0 to 255, rounded to fifties."""
    if not yuyv or is_placeholder(yuyv):
        return "placeholder" if yuyv else "nothing"
    return round((float(np.frombuffer(yuyv, np.uint8)[::2].mean()) - 16) * 255 / 219 / 50) * 50


class CallCase(CameraCase, Commanding):
    def setUp(self) -> None:
        super().setUp()
        self.camera = self.plug_in("front", self.flat(100), node_description="Front")

    def fill(self, level: int) -> str:
        """A chain that makes every pixel that gray, and that no cache has."""
        path = self.folder / f"fill{level}.cl"
        path.write_text(KERNEL.format(f"{level / 255}f + {time.time_ns()}e-30f"))
        return f"kernel={path}"

    def join(self, *arguments: str) -> tuple[Process, Tap]:
        process, _ = self.launch(*CALL, *arguments)
        return process, Tap(self.start_reader().stdout, BYTES)

    def await_level(self, tap: Tap, level: int | str) -> None:
        wait_until(f"the call shows {level}", lambda: level_of(tap.last) == level)


@without_video_nodes
class Check(CallCase, Checking):
    def test_before_and_during_a_call(self) -> None:
        found = self.check(0)
        self.assertEqual("ok: Front, through PipeWire", found["camera"])
        self.assertRegex(found["pipewire"], r"^ok: PipeWire \d.*Firefox.*Chromium")
        self.assertRegex(found["loopback"], "^limitation: Zoom")
        self.assertEqual("camfilter -o virtual --no-window", found["next"])
        process, said = self.launch(*found["next"].split()[1:], "--on-demand")
        said.await_text("the camera is off")
        self.await_camera()
        self.assertEqual("camfilter --send status", self.check(0)["next"])
        self.assertIn("the camera is off", self.status()["source"]["absence"])
        self.assertNotIn("is sending pictures", said.text)

    def test_no_session_manager(self) -> None:
        self.stop_pipewire()
        self.start_pipewire(managed=False)
        self.assertRegex(self.check(1)["pipewire"], "^problem: .*no session manager.*wireplumber")


class Changes(CallCase):
    @unsanitized
    def test_the_last_frame_is_repeated_while_a_chain_builds(self) -> None:
        _, tap = self.join("-f", self.fill(200))
        self.await_level(tap, 200)
        kept = tap.keep()
        start = time.monotonic()
        self.command("filter", self.fill(150))
        self.await_level(tap, 150)
        levels = [level_of(frame) for frame in list(kept)]
        if time.monotonic() - start > REPEAT_SECONDS:
            levels = [level for level in levels if level != "placeholder"]
        self.assertEqual([200, 150], [level for level, _ in itertools.groupby(levels)])
        self.assertGreater(levels.count(200), 3)

    @with_person_model
    def test_no_frame_of_the_room_is_repeated_once_it_is_to_be_hidden(self) -> None:
        _, tap = self.join()
        self.await_level(tap, 100)
        (self.folder / "slow.cl").write_text(
            "float3 filter(PICTURE p, int x, int y) { for (volatile int i = 0; !i;); return 0; }")
        self.start("--send", "filter", "background,kernel=slow.cl")
        wait_until("it builds", lambda: str(self.status()["state"]) == "building")
        kept = tap.keep()
        self.await_level(tap, "placeholder")
        # A few frames were on their way already. Repeating would send one for each of the camera's.
        self.assertLess([level_of(frame) for frame in list(kept)].count(100), 20)

    def test_a_failed_build_and_hide_show_the_placeholder(self) -> None:
        _, tap = self.join("-f", self.fill(200))
        self.await_level(tap, 200)
        kept = tap.keep()
        self.command("hide")
        self.await_level(tap, "placeholder")
        self.command("hide")
        self.await_level(tap, 200)
        (self.folder / "broken.cl").write_text(KERNEL.format("absent"))
        self.assertNotEqual(0, self.finish("--send", "filter", "kernel=broken.cl").returncode)
        self.await_level(tap, "placeholder")
        tap.await_more()
        self.assertEqual({200, "placeholder"}, set(map(level_of, list(kept))))


class Visits(CallCase, ScreenCase):
    def test_a_snapshot_and_a_window_turn_the_camera_on(self) -> None:
        self.environment["XDG_PICTURES_DIR"] = str(self.folder)
        _, said = self.launch(*CALL, "--on-demand", "--no-overlay")
        said.await_text("the camera is off")
        self.await_run()
        self.command("snapshot")
        (picture,) = self.folder.rglob("*.png")
        self.assertEqual({100}, set(np.unique(cv2.imread(str(picture)))))
        said.await_text("the camera is off", 2)
        self.command("window")
        self.find_window()
        wait_until("the window shows it", lambda: bool(np.median(self.screenshot()) == 100))

    def test_a_second_start_opens_the_window_of_the_first(self) -> None:
        process, tap = self.join()
        self.await_level(tap, 100)
        self.await_run()
        second = self.finish()
        self.assertEqual(0, second.returncode)
        self.assertIn(b"running already", second.stderr)
        self.find_window()
        self.assertIn("Front", self.title())
        tap.await_more()
        self.command("quit")
        self.assertEqual(0, process.wait(PATIENCE))
