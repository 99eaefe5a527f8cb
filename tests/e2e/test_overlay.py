"""The overlay, the help, the menu, and what is printed and saved when the window goes."""

import re
import subprocess

import cv2
import numpy as np

from harness import ending_of, read_stats, send, wait_until
from screen import ScreenCase
from white_window import WHITE, WhiteWindow

# In the menu of a window of this size, two headings and twelve items come before the median of 5.
PITCH = 17
MEDIAN_5 = 10 + 14 * PITCH + PITCH // 2


class Overlay(WhiteWindow):
    def test_notices_pass_and_one_key_goes_through_line_overlay_and_nothing(self) -> None:
        self.open()
        line, hint = self.await_panels(2)
        self.assertLess(max(line[:2]), 10)
        self.assertLess(line[3], 25)
        self.assertAlmostEqual(320, hint[0] + hint[2] / 2, delta=1)
        self.assertEqual(line[3], self.await_panels(1)[0][3])
        self.await_full_overlay()
        self.press("m")
        self.await_panels(2)
        self.press("h", "i")
        self.await_plain()
        self.press("i")
        wait_until("the line is back", lambda: [box[3] for box in self.panels()][:1] == [line[3]])

    def test_the_graph_scrolls(self) -> None:
        def bars() -> int:
            send(process, WHITE)
            colours = self.screenshot()[80:132, :320].astype(int)
            return int((np.ptp(colours, axis=2) > 50).any(axis=0).sum())

        process = self.open("--fps", "1000")
        self.await_full_overlay()
        wait_until("a few frames have bars", lambda: 0 < bars() < 200)
        wait_until("the graph is full", lambda: bars() > 280)

    def test_it_follows_the_window_and_the_screen(self) -> None:
        self.open()
        small = self.await_full_overlay()
        self.tool("xdotool", "windowsize", self.window, "260", "195")
        wait_until("it fits", lambda: self.panels() and self.panels()[0][2] < 250)
        self.press("q")
        wait_until("the window is gone", lambda: not self.title())
        (self.folder / "resources").write_text("Xft.dpi: 144\n")
        self.environment["XENVIRONMENT"] = str(self.folder / "resources")
        self.open()
        self.assertAlmostEqual(1.5, self.await_full_overlay()[2] / small[2], delta=0.06)

    def test_the_source_line_is_of_the_picture_that_is_up(self) -> None:
        def source_line(folder: str, next_width: int) -> bytes:
            (self.folder / folder / "in").mkdir(parents=True)
            cv2.imwrite(str(self.folder / folder / "in/a.png"), WHITE)
            cv2.imwrite(str(self.folder / folder / "in/b.png"), WHITE[:, :next_width])
            self.start("-i", f"{folder}/in", "--fps", "0.01")
            self.find_window()
            self.await_full_overlay()
            line = self.screenshot()[27:41, 160:310].tobytes()
            self.press("q")
            wait_until("the window is gone", lambda: not self.title())
            return line

        self.assertEqual(source_line("1", 640), source_line("2", 99))

    def test_names_are_written_as_their_script_has_it(self) -> None:
        def help_with(name: str) -> bytes:
            self.configure(f"[a {name}]\nfilter = gray\n")
            self.open("--no-overlay")
            self.await_plain()
            self.press("h")
            self.await_panels(1)
            shot = self.screenshot().tobytes()
            self.press("q")
            wait_until("the window is gone", lambda: not self.title())
            return shot

        # Hebrew runs from right to left, unless it is told otherwise.
        natural = help_with("\u05d0\u05d1 caf\u00e9")
        self.assertEqual(natural, help_with("\u202d\u05d1\u05d0\u202c cafe\u0301"))
        self.assertNotEqual(natural, help_with("\u05d1\u05d0 caf\u00e9"))

    def test_a_chain_that_does_not_run_is_not_said_to(self) -> None:
        kernel = self.configure("[broken]\nfilter = kernel=k.cl\n").with_name("k.cl")
        kernel.write_text("float3 filter(PICTURE source, int x, int y) { return nonsense; }")
        process = self.open("-f", "median=3")
        self.await_panels(2)  # until then, the black window passes for a label
        self.press("c")
        wait_until("the sides have labels", lambda: (self.screenshot()[-20, 330:360] < 60).any())
        before = self.screenshot()
        self.press("F1")
        assert process.stderr
        self.assertTrue(any(b"nonsense" in line for line in process.stderr))
        wait_until("the overlay tells of it",
                   lambda: not np.array_equal(before[:28, :300], self.screenshot()[:28, :300]))
        np.testing.assert_array_equal(before[-32:, 320:400], self.screenshot()[-32:, 320:400])

    def test_the_recording_mark_stays_unless_no_overlay_is_given(self) -> None:
        self.environment["XDG_VIDEOS_DIR"] = str(self.folder)
        for options, keys in (((), ("i", "i")), (("--no-overlay",), ())):
            process = self.open("-f", "none", *options)
            self.press("r", *keys, "3")
            wait_until("it records", lambda: re.search("recording.*Median", self.title()))
            send(process, WHITE)
            if not options:
                left, top, width, _ = self.await_panels(1)[0]
                self.assertEqual((635, 5), (left + width, top))
                blue, _, red = self.screenshot()[top + 10, left + 12].astype(int)
                self.assertGreater(red - blue, 100)
                self.press("r")
            self.await_plain()
            self.press("q")
            self.assertEqual(0, ending_of(process).returncode)

    def test_each_side_of_a_split_has_its_own_time(self) -> None:
        def times() -> list[bytes]:
            """The white letters of each label, whose name is yellow."""
            send(process, WHITE)
            shot = self.screenshot()
            words = [shot[y + 3:y + height - 3, x + 6:x + width - 6].min(axis=2) > 170
                     for x, y, width, height in self.panels() if y > 445]
            return [white[:, white.any(axis=0)].tobytes() for white in words if white.any()]

        process = self.open("-f", "median=5")
        self.press("c")
        wait_until("they differ", lambda: len(set(times())) == 2)

    def test_the_help_fits_a_portrait_window(self) -> None:
        self.open("--no-overlay")
        self.tool("xdotool", "windowsize", self.window, "200", "500")
        wait_until("it is narrow", lambda: self.screenshot().shape[:2] == (500, 200))
        self.press("h")

        def height_of_keys() -> int:
            shot = self.screenshot().astype(int)
            return int(np.ptp(np.append(np.nonzero(shot[..., 2] - shot[..., 0] > 50)[0], 250)))

        wait_until("the keys are in one column", lambda: height_of_keys() > 240)

    def test_the_menu_does_what_the_keys_do(self) -> None:
        process = self.open("--no-overlay")
        self.await_plain()
        self.point(20, 10, "click", "3")
        left, top, _, _ = self.await_panels(1)[0]
        self.point(left + 100, top + MEDIAN_5, "click", "1")
        wait_until("the item is chosen", lambda: self.title().endswith("Median 5x5"))
        self.await_plain()
        for dismiss in (("key", "Escape"), ("mousemove_relative", "--", "-9", "0", "click", "1")):
            self.point(20, 10, "click", "3")
            self.await_panels(1)
            self.tool("xdotool", *dismiss)
            self.await_plain()
        self.assertIsNone(process.poll())

    def test_the_menu_ticks_what_is_on(self) -> None:
        def ticks_in_first_column() -> list[int]:
            shot = self.screenshot().astype(int)[top:, left:left + 25]
            green = (shot[..., 1] - shot[..., 2] > 60).any(axis=1)
            return [int(y) for y in np.nonzero(green[1:] & ~green[:-1])[0]]

        def await_tick(y: int) -> None:
            wait_until("that item alone is ticked",
                       lambda: [abs(found + 5 - y) < 8 for found in ticks_in_first_column()]
                       == [True])

        self.open("--no-overlay", "-f", "median=5")
        self.await_plain()
        self.press("h")
        left, top, _, _ = self.await_panels(1)[0]
        await_tick(MEDIAN_5)
        self.output_of("--send", "filter", "median=3")
        await_tick(MEDIAN_5 - PITCH)

    def test_the_help_has_presets_and_fits(self) -> None:
        self.open("--no-overlay")
        self.await_plain()  # until then, the black window passes for a panel
        self.press("question")
        plain = self.await_panels(1)[0]
        self.press("H")
        self.await_plain()
        self.press("q")
        wait_until("the window is gone", lambda: not self.title())
        self.configure("".join(f"[{'é' * 8}{'W' * 20}{n}]\nfilter = gray\n" for n in range(9)))
        self.open("--no-overlay")
        self.await_plain()
        self.press("h")
        left, top, width, height = self.await_panels(1)[0]
        self.assertGreater(width, plain[2])
        self.assertLess(left + width, 640)


class Ending(ScreenCase):
    def record(self) -> "subprocess.Popen[bytes]":
        self.environment["XDG_VIDEOS_DIR"] = str(self.folder)
        process = self.start("-i", "demo", "--size", "160x90", "--memory", "image")
        self.find_window()
        self.press("r")
        wait_until("it records", lambda: any(
            path.stat().st_size > 2000 for path in self.folder.glob("*.mp4")))
        return process

    def assert_saved(self, messages: bytes) -> None:
        (path,) = self.folder.glob("*.mp4")
        self.assertIn(f"saved {path}", messages.decode())
        self.assertTrue(cv2.VideoCapture(str(path)).read()[0])

    def test_the_close_button_finishes_a_recording(self) -> None:
        process = self.record()
        self.tool("wmctrl", "-i", "-c", self.window)
        result = ending_of(process)
        self.assertEqual(0, result.returncode)
        self.assert_saved(result.stderr)

    def test_so_does_the_loss_of_the_display(self) -> None:
        process = self.record()
        self.server.terminate()
        result = ending_of(process)
        self.assertEqual(1, result.returncode)
        self.assertIn(b"the window is lost", result.stderr)
        self.assert_saved(result.stderr)

    def test_the_summary_agrees_with_the_rows(self) -> None:
        def rows(chain: str) -> list[dict[str, str]]:
            return [row for row in read_stats(self.folder / "s.csv") if row["filter"] == chain]

        process = self.start("-i", "demo", "--size", "320x240", "--fps", "100", "-f", "median=5",
                             "--stats", "s.csv")
        self.find_window()
        for key, chain, count in (("g", "median=5", 20), ("5", "gaussian=3", 20),
                                  ("q", "median=5", 60)):
            wait_until("it has run a while", lambda: len(rows(chain)) > count)
            self.press(key)
        printed = process.communicate()[0].decode()
        lines = re.findall(r"(?m)^ +(\d+) +(\d+) +\S+ +\S+ +(\S+) +\S+  (\w.*)$", printed)
        self.assertEqual(["Median 5x5", "Gaussian 3x3"], [line[3] for line in lines])
        for (frames, dropped, delay, _), chain in zip(lines, ("median=5", "gaussian=3")):
            self.assertEqual(len(rows(chain)), int(frames))
            self.assertEqual(sum(int(row["dropped"]) for row in rows(chain)), int(dropped))
            drawn = sorted(float(row["total_ms"]) for row in rows(chain) if float(row["draw_ms"]))
            self.assertAlmostEqual(1, float(delay) / drawn[(len(drawn) - 1) // 2], delta=0.02)

    def test_lines_for_programs_are_not_mixed_with_it(self) -> None:
        result = self.finish("-i", "demo", "--size", "64x48", "--frames", "3", "--print-latency")
        self.assertRegex(result.stdout.decode(), r"\A(\S+ msec .*\n){3}\Z")
        self.assertIn(b"Latency in ms", result.stderr)
