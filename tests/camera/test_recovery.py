"""Cameras that are slow, stall, go away and come back."""

import statistics

from harness import wait_until
from rig import (
    SECOND_WEBCAM, SMALL, SPARE, WEBCAM, CameraCase, control, feeding, nodes_held_by, plug, stall,
    v4l2,
)
from screen import ScreenCase


class Recovery(CameraCase):
    def test_the_same_camera_returns_on_a_new_node_with_its_filter_and_controls(self) -> None:
        plug(False)
        process = self.launch("--wait", *SMALL, "-f", "median", "--control", "hue=9", "--no-window")
        self.await_message("no camera")
        plug(True)
        self.await_frames()
        with open(WEBCAM, "rb"):  # keeps the number taken
            plug(False)
            self.await_message("unplugged")
            self.assertEqual(set(), nodes_held_by(process))
            plug(True)
        self.assertEqual("median=3", self.await_frames()["filter"])
        (node,) = nodes_held_by(process)
        self.assertNotEqual(WEBCAM, node)
        self.assertIn("vivid-000", v4l2(node, "--info"))
        self.assertEqual(9, control(node, "hue"))
        self.stop(process)

    def test_no_other_camera_is_opened_in_its_place(self) -> None:
        process = self.launch(*SMALL, "--no-window")
        self.await_frames()
        with open(WEBCAM, "rb"):  # it stays away until this is closed
            v4l2(WEBCAM, "-c", "disconnect=1")
            self.await_message("plug it in again")
            self.assertEqual(set(), nodes_held_by(process))
            self.stop(process)
        self.assertNotIn(SECOND_WEBCAM, self.messages())

    def test_it_returns_in_another_mode(self) -> None:
        with feeding(SPARE, b"YUYV", (64, 48), [bytes(64 * 48 * 2)]):
            process = self.launch("-i", SPARE, "--size", "64x48", "--no-window")
            self.await_frames()
        self.await_message("sends no pictures")
        # While anything has the node open, it keeps its format.
        wait_until("the node is let go", lambda: not nodes_held_by(process))
        self.await_message("nothing is writing")
        with feeding(SPARE, b"YUYV", (32, 20), [bytes(32 * 20 * 2)]):
            self.assertEqual("32", self.await_frames()["width"])
        self.stop(process)

    def test_a_stall_is_told_once_and_ends(self) -> None:
        process = self.launch(*SMALL, "--no-window")
        self.await_frames()
        for _ in range(2):
            before = self.messages().count("sends no pictures")
            stall(True)
            self.await_message("sends no pictures", before + 1)
            stall(False)
            self.await_frames()
        stall(True)
        self.await_message("sends no pictures", before + 2)
        self.stop(process)

    def test_a_slow_camera_gets_one_hint(self) -> None:
        v4l2(WEBCAM, "-c", "percentage_of_dropped_buffers=50")
        process = self.launch("--size", "320x180", "--no-window")
        self.await_message("dim light")
        self.await_frames(60)
        self.stop(process)
        self.assertEqual(1, self.messages().count("of its 30 frames a second"))

    def test_a_slow_filter_drops_frames_and_builds_no_backlog(self) -> None:
        process = self.launch("-f", ",".join(["median"] * 16), "--fps", "40", "--no-window",
                              "--control", "timestamp_source=1")
        self.await_frames(30)
        self.stop(process)
        rows = self.rows()[-15:]
        self.assertGreater(sum(int(row["dropped"]) for row in rows), 0)
        # A frame that had queued would have waited for several turns of the filter.
        turn = (float(rows[-1]["time_s"]) - float(rows[0]["time_s"])) / (len(rows) - 1)
        self.assertLess(statistics.median(float(row["total_ms"]) for row in rows), 3000 * turn)


class Window(CameraCase, ScreenCase):
    def test_notice_and_keys_while_stalled(self) -> None:
        def is_blank() -> bool:
            """Below the gauge."""
            return bool(self.screenshot()[85:].max(initial=1) == 1)

        process = self.launch(*SMALL, "--control", "test_pattern=100_black",
                              "--control", "osd_text_mode=none")
        self.find_window()
        self.await_frames()
        self.assertIn("vivid-000", self.title())
        wait_until("the hint is gone", is_blank)
        stall(True)
        wait_until("there is white text", lambda: (self.screenshot()[85:] > 200).any())
        self.press("Tab")
        wait_until("the title names the next camera", lambda: "vivid-001" in self.title())
        self.assertEqual({SECOND_WEBCAM}, nodes_held_by(process))
        self.assertEqual(0, control(SECOND_WEBCAM, "test_pattern"))
        stall(False)
        self.press("Tab")
        wait_until("the first is back, with no notice",
                   lambda: "vivid-000" in self.title() and is_blank())
        self.press("q")
        self.assertEqual(0, process.wait(60))

    def test_returns_to_the_last_camera(self) -> None:
        self.configure("size = 320x180\nfps = 10\ncontrol = brightness = 77\n")
        process = self.launch()
        self.find_window()
        self.assertEqual("320", self.await_frames()["width"])
        self.assertEqual(77, control(WEBCAM, "brightness"))
        self.press("Tab")
        wait_until("the title names the next camera", lambda: "vivid-001" in self.title())
        self.stop(process)

        def camera_of(*arguments: str) -> str:
            return self.finish(*arguments, "--frames", "1").stderr.decode()

        self.assertIn("vivid-000", camera_of("--no-window"))
        self.assertIn("vivid-001", camera_of())
        state = self.settings / "state/camfilter/state.json"
        state.write_text(state.read_text().replace("vivid-001", "unplugged"))
        self.assertRegex(camera_of(), "(?s)vivid-000.*camera of last time is not connected")
