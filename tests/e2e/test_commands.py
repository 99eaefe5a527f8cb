"""What the commands of --send do to a run."""

import json
import signal

import cv2
import numpy as np

from harness import PATIENCE, gaussian, median, read_stats, receive, wait_until
from live_run import FRAME, HEIGHT, WIDTH, Commanding, LiveRun
from screen import ScreenCase
from user_kernels import INVERT, SHIFT, inverted, shifted


class Chains(LiveRun):
    def test_each_edit_acts_on_the_next_frame(self) -> None:
        self.begin("-f", "median=3")
        for words, chain, picture in (
            ("add gaussian=5", "median=3,gaussian=5", gaussian(median(FRAME, 3), 5)),
            ("toggle median", "gaussian=5", gaussian(FRAME, 5)),
            ("set gaussian.sigma=2 gaussian.size=7", "gaussian=7:sigma=2", gaussian(FRAME, 7, 2)),
            ("toggle median", "median=3,gaussian=7:sigma=2", gaussian(median(FRAME, 3), 7, 2)),
            ("remove gaussian", "median=3", median(FRAME, 3)),
            ("+", "median=5", median(FRAME, 5)),
            ("filter gaussian=sigma=1", "gaussian=7:sigma=1", gaussian(FRAME, 7, 1)),
            ("set 1.sigma=2", "gaussian=13:sigma=2", gaussian(FRAME, 13, 2)),
            ("restore", "median=3", median(FRAME, 3)),
            ("filter none", "none", FRAME),
        ):
            self.assertEqual(chain, self.command(*words.split()))
            self.expect(picture)
        self.end()

    def test_a_refusal_changes_nothing(self) -> None:
        self.begin("-f", "median=3,median=3")
        for words, status, message in (
            ("togle gray", 2, "toggle"), ("filter", 2, "filter CHAIN"), ("status now", 2, "alone"),
            ("filter blur", 2, "gaussian"), ("set median.size=5", 2, "1 or 2"),
            ("set 1.size=5 2.size=4", 2, "even"), ("set 1.sise=5", 2, "size"),
            ("set gray", 2, "FILTER.PARAMETER=VALUE"), ("set gamma.value=2", 1, "no gamma"),
            ("remove gray", 1, "no gray"), ("add crop=999x999", 1, "at least 999x999"),
            ("preset none", 2, "no preset"), ("hide maybe", 2, "neither on nor off"),
            ("split", 1, "window"), ("camera", 1, "not a camera"), ("control a=1", 1, "controls"),
            ("window", 1, "no display"), ("save a/b", 2, "cannot name"),
        ):
            with self.subTest(words):
                self.assert_refused(self.finish("--send", *words.split()), status, message)
        self.expect(median(median(FRAME, 3), 3))

    def test_only_naming_it_removes_the_scene(self) -> None:
        scene = "crop=48x32:x=8:y=8,resize=96x64:method=nearest,flip=h"
        self.configure("filter = none\n[empty]\nfps = 5\n[all]\nfilter = none\n")
        self.begin("-f", f"median=3,{scene}")
        for key, chain in (("y", f"{scene},gray"), ("y", scene), ("3", f"{scene},median=3"),
                           ("n", scene), ("F1", scene), ("F2", "none"), ("0", f"median=3,{scene}")):
            self.command(key)
            self.assertEqual(chain, self.status()["chain"], key)
        self.command("filter", "flip=h")
        self.assertEqual("flip=h,median=3", self.command("3"))
        self.end()

    def test_the_scene_keeps_its_order(self) -> None:
        start = "crop=48x32,gray,resize=96x64"
        self.begin("-f", start)
        for name in ("crop", "resize", "gray", "crop", "resize", "gray"):
            self.command("toggle", name)
        self.assertEqual(start, self.status()["chain"])
        self.command("-")
        self.assertEqual(start, self.command("0"))
        self.command("filter", "resize=96x64,crop=8x8")
        self.assertEqual("resize=96x64,crop=8x8,gray", self.command("0"))
        for word in ("a", "status", "3"):
            self.command(word)
        self.assertEqual("resize=96x64,crop=8x8,gray,median=3", self.status()["chain"])

    def test_a_chain_that_fails_lets_no_frame_out(self) -> None:
        (self.folder / "here").mkdir()
        (self.folder / "here/k.cl").write_text(INVERT + "}")
        self.begin("-f", "median=3", "--stats", "stats.csv")
        self.folder, outer = self.folder / "here", self.folder
        self.assert_refused(self.finish("--send", "filter", "kernel=k.cl"), 1, "here/k.cl:1:")
        self.assertEqual("failed", self.status()["state"])
        assert self.process.stdin
        self.process.stdin.write((~FRAME).tobytes())
        self.process.stdin.flush()
        wait_until("the frame is taken", lambda: len(read_stats(outer / "stats.csv")) == 2)
        (self.folder / "k.cl").write_text(INVERT)
        wait_until("the mended file runs", lambda: str(self.status()["state"]) == "running")
        self.folder = outer
        self.expect(inverted(FRAME))

    def test_a_saved_preset_is_for_later_runs_too(self) -> None:
        path = self.configure("[call]\nfilter = gray\n")
        (self.folder / "a ;b.cl").write_text(SHIFT)
        self.begin("-f", "kernel=a ;b.cl:shift=3")
        self.assert_refused(self.finish("--send", "save", "CALL"), 1, "never rewritten")
        self.assertIn("presets/My look.ini", self.command("save", "My look"))
        self.command("preset", "call")
        self.command("preset", "my LOOK")
        self.expect(shifted(FRAME, 3))
        self.end()
        self.assertEqual("[call]\nfilter = gray\n", path.read_text())
        self.assertIn(b"\n    My look", self.output_of("--list-presets"))
        self.folder = self.settings
        self.begin("--preset", "My look")
        self.expect(shifted(FRAME, 3))

    def test_an_emptied_saved_preset_shows_nothing(self) -> None:
        saved = self.configure("").parent / "presets/call.ini"
        saved.parent.mkdir()
        saved.touch()
        result = self.finish("--preset", "call", "-i", "demo", "--frames", "1", "-o", "-")
        self.assert_refused(result, 2, str(saved), "save the preset again")
        self.assertEqual(b"", result.stdout)


class Outputs(LiveRun):
    def test_hiding_shows_nothing_of_the_picture(self) -> None:
        self.begin("-f", "median=3")
        self.command("hide")
        hidden = self.filtered()
        self.assertTrue(np.array_equal(hidden, self.filtered(~FRAME)))
        self.assertLess(np.ptp(hidden[:, :, :3], axis=2).max(), 2)
        self.command("hide", "on")
        self.assertTrue(self.status()["hidden"])
        self.command("hide")
        self.expect(median(FRAME, 3))

    def test_snapshots_and_recordings_need_no_window(self) -> None:
        self.environment.update(XDG_PICTURES_DIR=str(self.folder), XDG_VIDEOS_DIR=str(self.folder))
        self.begin("-f", "median=3")
        asking = self.start("--send", "snapshot")
        wait_until("it is saved", lambda: self.filtered().any() and asking.poll() is not None)
        name = asking.communicate()[0].decode().removeprefix("saved ").strip()
        self.assertTrue(np.array_equal(median(FRAME, 3)[:, :, :3], cv2.imread(name)))

        self.assertIn("recording to ", self.command("record"))
        self.assertTrue(self.status()["recording"])
        for _ in range(3):
            self.filtered()
        name = self.command("record", "off").removeprefix("saved ")
        self.assertEqual((HEIGHT, WIDTH, 3), cv2.VideoCapture(name).read()[1].shape)

    def test_events_follow_changes_from_anywhere(self) -> None:
        self.configure("filter = none")
        self.begin()
        follower = self.start("--send", "events")
        assert follower.stdout
        self.assertEqual("none", json.loads(follower.stdout.readline())["chain"])
        self.command("add", "median=3")
        self.command("pause")
        self.configure("filter = gray")
        self.process.send_signal(signal.SIGHUP)
        wait_until("it is read", lambda: str(self.status()["chain"]) == "gray")
        self.end()
        events = map(json.loads, follower.communicate(timeout=PATIENCE)[0].splitlines())
        self.assertEqual(
            [("chain", "median=3"), ("paused", True), ("chain", "gray"), ("quit", None)],
            [(event["event"], event.get("data")) for event in events
             if event["event"] in ("chain", "paused", "quit")])
        self.assertEqual(0, follower.returncode)


class Window(LiveRun, ScreenCase):
    def test_it_visits_a_run_that_began_with_no_display(self) -> None:
        display = self.environment.pop("DISPLAY")
        self.begin("-f", "median=3", "--no-overlay")
        self.environment["DISPLAY"] = display
        for close in ("q", "Escape", *6 * ["q"], None):
            self.command("window")
            self.find_window()
            wait_until("it shows", lambda: self.filtered().any() and self.shows(median(FRAME, 3)))
            if close:
                self.press(close)
            else:
                self.server.kill()
            wait_until("it has closed", lambda: not self.status()["window"])
            self.expect(median(FRAME, 3))
        self.end()


class Paused(LiveRun, ScreenCase):
    def test_outputs_get_what_only_the_window_had_of_a_change(self) -> None:
        self.begin("--no-overlay")
        self.command("window")
        self.find_window()
        self.command("filter", "median=3")
        wait_until("the window has the last frame anew", lambda: self.shows(median(FRAME, 3)))
        self.command("pause")
        self.assertTrue(median(FRAME, 3).tobytes() == receive(self.process, FRAME.size))


class Keys(Commanding, ScreenCase):
    def test_escape_closes_the_list_before_it_quits(self) -> None:
        process = self.start("-i", "demo", "--size", "320x200", "-f", "crop=200x100")
        self.find_window()
        self.press("h", "Escape", "y")
        wait_until("it still takes keys", lambda: self.title().endswith("Crop 200x100, Gray"))
        self.press("Escape")
        self.assertEqual(0, process.wait(PATIENCE))
