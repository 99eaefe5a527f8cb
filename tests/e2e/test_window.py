"""A real window, driven by xdotool, compared pixel by pixel."""

import re
import time

import cv2
import numpy as np

from harness import (TO_PIPE, Picture, ending_of, gaussian, median, receive, send, unsanitized,
                     wait_until)
from piped_window import FRAME, PipedWindow


class Window(PipedWindow):
    def test_keys_change_the_pixels_on_screen(self) -> None:
        process = self.open()
        self.feed_until_shown(process, FRAME)
        for key, title, expected in (
            ("g", "Gaussian 3x3", gaussian(FRAME, 3)),
            ("plus", "Gaussian 5x5", gaussian(FRAME, 5)),
            ("3", "Median 3x3", median(FRAME, 3)),
            ("5", "Median 5x5", median(FRAME, 5)),
            ("5", "None", FRAME),
            ("7", "Median 7x7", median(FRAME, 7)),
            ("9", "Median 9x9", median(FRAME, 9)),
            ("minus", "Median 7x7", median(FRAME, 7)),
            ("equal", "Median 9x9", median(FRAME, 9)),
            ("N", "None", FRAME),
        ):
            self.choose(key, title)
            self.feed_until_shown(process, expected)
        self.assertIn("Filter: Median 5x5 (-f median=5)\n", self.printed.read_text())
        self.press("q")
        self.assertEqual(0, ending_of(process).returncode)

    def test_chain_keys(self) -> None:
        process = self.open("-f", "flip=v")
        flipped = FRAME[::-1]
        self.press("a")
        self.choose("3", "Flip v, Median 3x3")
        self.press("a")
        self.choose("g", "Flip v, Median 3x3, Gaussian 3x3")
        self.feed_until_shown(process, gaussian(median(flipped, 3), 3))
        self.choose("BackSpace", "Flip v, Median 3x3")
        self.feed_until_shown(process, median(flipped, 3))
        for key, title in (("d", "Denoise auto"), ("b", "Bilateral 9x9"), ("y", "- Flip v, Gray")):
            self.choose(key, title)
        self.choose("0", "- Flip v")
        self.feed_until_shown(process, flipped)

    def test_the_window_has_the_size_of_the_result(self) -> None:
        self.feed_until_shown(self.open("-f", "crop=200x100:7:9"), FRAME[9:109, 7:207])

    def test_live_normalize_ignores_specks_and_follows_the_light(self) -> None:
        def middle_after(frame: Picture) -> int:
            before = len(self.rows())
            send(process, frame)
            wait_until("the frame is drawn", lambda: self.rows()[before:])
            return int(self.screenshot()[100, 160, 0])

        process = self.open("-f", "normalize")
        dim = np.full_like(FRAME, 80)
        dim[:10], dim[-10:] = 60, 100
        speckled, bright = dim.copy(), dim.copy()
        speckled[50, 50], bright[-10:] = 255, 160
        wait_until("the picture is stretched", lambda: middle_after(dim) == 128)
        for frame in (speckled, dim, dim, speckled, dim):
            self.assertAlmostEqual(128, middle_after(frame), delta=1)
        levels = [middle_after(bright) for _ in range(70)]
        self.assertEqual(sorted(levels, reverse=True), levels)
        self.assertAlmostEqual(51, levels[-1], delta=1)

    def test_a_built_filter_acts_on_the_very_next_frame(self) -> None:
        process = self.open("-f", "median=5")
        self.assertEqual("median=5", self.feed_one(process)["filter"])
        self.choose("n", "None")
        self.assertEqual("none", self.feed_one(process)["filter"])
        self.choose("5", "Median 5x5")
        row = self.feed_one(process)
        self.assertEqual("median=5", row["filter"])
        self.assertGreater(float(row["draw_ms"]), 0)

    def test_latency_keys(self) -> None:
        def lines() -> int:
            return len(re.findall(r"(?m)^\d+\.\d{3} msec .*p50.*p99.*fps.*dropped",
                                  self.printed.read_text()))

        process = self.open("-f", "median")
        self.feed_one(process)
        self.press("f")
        wait_until("one line is printed", lambda: lines() == 1)
        self.press("t")
        self.choose("n", "None")
        for _ in range(3):
            self.feed_one(process)
        self.press("t")
        self.choose("3", "Median 3x3")
        self.feed_one(process)
        self.press("Escape")
        self.assertEqual(0, ending_of(process).returncode)
        self.assertEqual(4, lines())

    def test_resizing_keeps_the_aspect_and_needs_no_new_frame(self) -> None:
        process = self.open()
        send(process, np.full_like(FRAME, 200))
        for width, height, left, top in ((844, 402, 100, 0), (322, 401, 0, 100)):
            expected = np.zeros((height, width, 4), np.uint8)
            expected[top:height - top, left:width - left] = 200
            self.tool("xdotool", "windowsize", self.window, str(width), str(height))
            wait_until("the picture is fitted", lambda: self.shows(expected))

    @unsanitized
    def test_outputs_never_get_a_frame_that_skipped_the_filter(self) -> None:
        self.environment["POCL_CACHE_DIR"] = str(self.folder / "cold")
        process = self.open("--window", *TO_PIPE, piped=True)
        send(process, FRAME)
        self.assertEqual(FRAME.tobytes(), receive(process, FRAME.size))
        self.choose("7", "Median 7x7")
        send(process, FRAME)
        self.assertEqual(median(FRAME, 7).tobytes(), receive(process, FRAME.size))

    @unsanitized
    def test_frames_flow_during_a_build_and_a_held_key_builds_only_the_last(self) -> None:
        self.environment["POCL_CACHE_DIR"] = str(self.folder / "cold")
        process = self.open("-f", "gaussian")
        self.feed_one(process)
        self.press(*["plus"] * 40)
        wait_until("all presses arrive", lambda: self.title().endswith("83x83"))
        self.feed_until_shown(process, gaussian(FRAME, 83))
        self.assertLess(len(list((self.folder / "cold").glob("*/*/program.bc"))), 20)

    def test_a_signal_ends_a_conversion_while_nothing_reads_its_lines(self) -> None:
        def is_stuck() -> bool:
            before = len(self.rows())
            time.sleep(0.5)
            return len(self.rows()) == before > 100

        process = self.start("-i", "demo", "--size", "64x48", "--frames", "9999999", "--window",
                             "-o", "/dev/null", "--print-latency", "--stats", "stats.csv")
        wait_until("the pipe is full", is_stuck)
        process.terminate()
        self.assertEqual(1, ending_of(process).returncode)

    def test_end_of_input_ends_the_run(self) -> None:
        process = self.open()
        send(process, FRAME)
        assert process.stdin
        process.stdin.close()
        self.assertEqual(0, ending_of(process).returncode)
        self.assertEqual(1, len(self.rows()))

    def test_full_screen_and_the_close_button(self) -> None:
        if not self.managed:
            self.skipTest("needs a window manager")
        process = self.start("-i", "demo", "--size", "2560x1440", "--fps", "5")
        self.find_window()
        self.assertEqual((648, 1152, 3), self.screenshot().shape)
        self.press("F11")
        wait_until("it fills the screen", lambda: self.screenshot().shape == (800, 1280, 3))
        self.tool("xdotool", "mousemove", "600", "400", "click", "--repeat", "2", "1")
        wait_until("it shrinks again", lambda: self.screenshot().shape == (648, 1152, 3))
        self.tool("wmctrl", "-i", "-c", self.window)
        self.assertEqual(0, ending_of(process).returncode)

    def test_an_idle_window_sleeps(self) -> None:
        def wakings() -> str:
            with open(f"/proc/{process.pid}/status") as status:
                return "".join(line for line in status if "ctxt_switches" in line)

        def stays_asleep() -> bool:
            before = wakings()
            time.sleep(0.5)
            return wakings() == before

        process = self.open()
        self.feed_one(process)
        wait_until("the main thread sleeps", stays_asleep)

    def test_a_held_key_toggles_once_and_shortcuts_are_left_alone(self) -> None:
        self.open()
        self.press("ctrl+bracketleft", "alt+g")
        for key, title in (("3", "Median 3x3"), ("equal", "Median 11x11")):
            self.tool("xdotool", "keydown", key, "sleep", "1.2", "keyup", key)
            wait_until("it acts", lambda: title in self.printed.read_text())
        self.assertRegex(self.printed.read_text(), r"\AFilter: Median 3x3.*\nFilter: Median 5x5")

    def test_the_desktop_gets_its_name_as_text(self) -> None:
        cv2.imwrite(str(self.folder / "été 猫.png"), FRAME)
        self.start("-i", "été 猫.png")
        self.find_window()
        self.assertRegex(self.tool("wmctrl", "-lx").decode(), "camfilter.camfilter .*été 猫.png")

    def test_a_broken_graphics_driver_is_explained(self) -> None:
        result = self.finish("-i", "demo", "--frames", "1", "--window", "-o", "out.npy",
                             setting={"LIBGL_ALWAYS_SOFTWARE": "1", "GALLIUM_DRIVER": "none"})
        result.stderr = re.sub(rb"(?m)^(libGL error|glx):.*\n", b"", result.stderr)
        self.assert_refused(result, 1, "graphics driver", "--no-window")
        self.assertEqual([], list(self.folder.iterdir()))
