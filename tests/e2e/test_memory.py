"""What a window and a run with --remember return to."""

import json
import shlex
import subprocess
from pathlib import Path

import cv2
import numpy as np

from harness import PATIENCE, TO_PIPE, from_pipe, wait_until
from live_run import FRAME, HEIGHT, WIDTH, Commanding, LiveRun
from screen import ScreenCase

# The size and the camera are each as version 0.2.0 wrote them.
OLD_STATE = """{
\t"version":\t1,
\t"width":\t700,
\t"height":\t333,
\t"camera":\t{
\t\t"name":\t"vivid-001-vid-cap",
\t\t"model":\t"vivid-001-vid-cap\\n0\\n\\n\\n\\n",
\t\t"port":\t"/sys/devices/platform/vivid.0",
\t\t"twin":\tfalse
\t}
}"""
DEMO = ("-i", "demo", "--size", "320x180")


class Call(LiveRun):
    def setUp(self) -> None:
        super().setUp()
        self.file = self.settings / "state/camfilter/call.json"

    def crash(self) -> None:
        self.process.kill()
        self.process.wait(PATIENCE)

    def first_frame(self, *arguments: str) -> bytes:
        self.begin("--remember", *arguments)
        return self.first.tobytes()

    def hiding(self, backdrop: str) -> str:
        """A filter that replaces all of the test's frame, also in a build with no person model."""
        return f"chromakey=green:similarity=1:behind={backdrop}"

    def assert_starts_with_a_guess(self) -> None:
        first, status = self.first_frame(), self.status()
        self.end()
        self.assertFalse(FRAME.tobytes() == first)
        self.assertTrue(status["hidden"] or status["chain"] == "background=blur")
        self.assertIn("cannot be read", self.messages())

    def test_the_first_frame_after_a_crash_has_the_chain(self) -> None:
        self.begin("--remember", "-f", "gamma=2")
        self.command("add", self.hiding("red"))
        chain = self.status()["chain"]
        self.crash()
        self.assertTrue(self.converted(chain) == self.first_frame("-f", "gamma=2"))
        self.command("set", "gamma=1.5")
        self.command("set", "gamma=1.25")
        wait_until("the last value is written", lambda: "gamma=1.25" in self.file.read_text())
        self.command("hide")
        self.finish("--send", "microphone", "desk")
        self.end()
        self.begin("--remember")
        status = self.status()
        self.assertEqual((chain.replace("gamma=2", "gamma=1.25"), True, True, "desk"),
                         (status["chain"], status["hidden"], status["microphone"]["on"],
                          status["microphone"]["name"]))

    def test_other_runs_neither_read_nor_change_it(self) -> None:
        self.begin("--remember")
        self.command("filter", "gray")
        self.end()
        before = self.file.read_bytes()
        self.assertTrue(FRAME.tobytes() == self.output_of(*from_pipe(WIDTH, HEIGHT), *TO_PIPE,
                                                          feed=FRAME.tobytes()))
        self.begin()
        self.expect(FRAME)
        self.command("filter", "gamma=2")
        self.end()
        self.assertEqual([self.file], list(self.file.parent.iterdir()))
        self.assertEqual(before, self.file.read_bytes())
        self.assert_refused(self.finish("--remember", *from_pipe(WIDTH, HEIGHT), *TO_PIPE), 2,
                            "conversion", "--remember")
        self.assert_refused(self.finish("--remember", "--no-config"), 2, "keep one")

    def test_a_lost_background_is_blurred_until_it_returns(self) -> None:
        picture = self.folder / "sea, at noon.png"
        cv2.imwrite(str(picture), np.full((HEIGHT, WIDTH, 3), (200, 90, 10), np.uint8))
        self.begin("--remember")
        self.command("filter", self.hiding(f"'{picture.name}'"))
        with_picture = self.filtered().tobytes()
        self.crash()
        picture.rename(self.folder / "away")
        self.assertTrue(self.converted(self.hiding("blur")) == self.first_frame())
        self.assertIn("the room is blurred instead", self.messages())
        (self.folder / "away").rename(picture)
        wait_until("the picture is back", lambda: self.filtered().tobytes() == with_picture)

    def test_a_lost_kernel_hides_the_picture_and_a_lost_grade_does_not(self) -> None:
        self.file.parent.mkdir(parents=True)
        self.file.write_text(json.dumps({"version": 1, "folder": str(self.folder),
                                         "filters": ["lut=gone.cube", "gray"]}))
        self.assertTrue(self.converted("gray") == self.first_frame())
        self.assertIn("lut=gone.cube of last time is left out", self.messages())
        self.end()
        for lost in ("kernel=gone.cl", "crop=4000x3000", "from_a_later_version"):
            with self.subTest(lost):
                self.file.write_text(json.dumps({"version": 1, "filters": [lost]}))
                self.assertFalse(FRAME.tobytes() == self.first_frame())
                self.assertTrue(self.status()["hidden"])
                self.end()

    def test_a_damaged_file_never_bares_the_room(self) -> None:
        self.file.parent.mkdir(parents=True)
        for text in ("", '{"version": 1, "filters": ["backgr', '{"version": 1, "filters": [3]}',
                     '{"version": 1, "fi1ters": ["background"], "folder": "/"}'):
            with self.subTest(text):
                self.file.write_text(text)
                self.assert_starts_with_a_guess()
        self.file.unlink()
        self.file.symlink_to(self.folder / "unmounted/call.json")
        self.assert_starts_with_a_guess()

    def test_writing_over_a_damaged_file_does_not_forget_the_damage(self) -> None:
        self.begin("--remember")
        self.command("filter", self.hiding("red"))
        self.file.write_text("{")
        self.finish("--send", "microphone", "desk")
        self.end()
        self.assert_starts_with_a_guess()

    def test_only_a_plain_no_shows_a_picture_that_was_hidden(self) -> None:
        self.file.parent.mkdir(parents=True)
        self.file.write_text('{"version": 1, "hidden": "true"}')
        self.assertFalse(FRAME.tobytes() == self.first_frame())

    def test_an_edited_service_takes_its_new_chain_and_keeps_the_scene(self) -> None:
        self.begin("--remember")
        self.command("filter", "zoom=2,gray")
        self.end()
        for given, chain in (("gamma=2", "zoom=2,gray"), ("gamma=3", "zoom=2,gamma=3"),
                             ("gamma=3", "zoom=2,gamma=3")):
            self.begin("--remember", "-f", given)
            self.assertEqual(chain, self.status()["chain"])
            self.end()

    def test_another_given_chain_never_bares_the_room(self) -> None:
        def names_with(*arguments: str) -> list[str]:
            self.begin("--remember", *arguments)
            names = [item["name"] for item in self.status()["filters"]]
            self.end()
            return names

        self.assertEqual(["chromakey"], names_with("-f", self.hiding("red")))
        self.assertEqual(["chromakey", "gray"], names_with("-f", "gray"))
        self.assertIn("the room stays hidden", self.messages())
        self.begin("--remember", "-f", "gray")
        self.command("remove", "chromakey")
        self.end()
        self.assertEqual(["gray"], names_with("-f", "gray"))
        self.configure(f"filter = {self.hiding('red')}\n")
        self.assertEqual(["chromakey"], names_with())

    def test_the_service_remembers(self) -> None:
        unit = (Path(__file__).parents[2] / "assets/camfilter.service").read_text()
        line, = (line for line in unit.splitlines() if line.startswith("ExecStart="))
        self.assertIn("--remember", shlex.split(line))


class Window(ScreenCase, Commanding):
    def setUp(self) -> None:
        super().setUp()
        self.file = self.settings / "state/camfilter/state.json"

    def visit(self, *arguments: str, then: tuple[str, ...] = ()) -> str:
        """Opens a window, gives it a command, closes it, and returns its first chain."""
        process = self.start(*arguments, stdout=subprocess.DEVNULL)
        self.await_run()
        chain = str(self.status()["chain"])
        if then:
            self.command(*then)
        self.command("quit")
        self.said = process.communicate(timeout=PATIENCE)[1].decode()
        self.assertEqual(0, process.returncode)
        return chain

    def test_only_a_plain_window_returns_to_its_chain(self) -> None:
        self.configure("[mine]\nquiet\n")
        self.assertEqual("none", self.visit(*DEMO, then=("y",)))
        for options in (("-f", "none"), ("--preset", "mine"), ("--no-config",), ("--remember",)):
            self.assertEqual("none", self.visit(*DEMO, *options, then=("g",)), options)
        self.assertEqual("gray", self.visit(*DEMO, then=("n",)))
        self.assertEqual("none", self.visit(*DEMO))

    def test_a_damaged_file_is_mentioned_once(self) -> None:
        self.file.parent.mkdir(parents=True)
        self.file.write_text('{"version": 1, "filters": ["background",]}')
        for mentions in (1, 0):
            self.assertEqual("none", self.visit(*DEMO))
            self.assertEqual(mentions, self.said.count("of last time cannot be read"))

    def test_a_remembered_kernel_that_has_broken_can_be_replaced(self) -> None:
        (self.folder / "k.cl").write_text("float3 filter(PICTURE s, int x, int y) { return no; }")
        self.file.parent.mkdir(parents=True)
        self.file.write_text(json.dumps({"version": 1, "filters": ["kernel=k.cl"]}))
        self.start(*DEMO, stdout=subprocess.DEVNULL)
        self.await_run()
        wait_until("it has failed", lambda: bool(self.status()["state"] == "failed"))
        self.command("n")
        wait_until("frames flow", lambda: bool(self.status()["timing"]["frames"] > 0))

    def test_an_edit_of_the_settings_wins_until_the_next_key(self) -> None:
        self.visit(*DEMO, then=("y",))
        self.configure("filter = median=3\n")
        self.assertEqual("median=3", self.visit(*DEMO, then=("g",)))
        self.assertEqual("gaussian=3", self.visit(*DEMO))

    def test_the_state_of_version_0_2_0_opens_and_stays_whole(self) -> None:
        if "video" in self.output_of("--list-cameras").decode():
            self.skipTest("this machine's camera would be remembered in place of the old one")
        self.file.parent.mkdir(parents=True)
        self.file.write_text(OLD_STATE)
        process = self.start(stdout=subprocess.DEVNULL)
        self.find_window()
        wait_until("it has its old size", lambda: self.screenshot().shape == (333, 700, 3))
        self.await_run()
        self.command("y")
        self.command("quit")
        self.assertEqual(0, process.wait(PATIENCE))
        kept = json.loads(self.file.read_text())
        self.assertEqual({**kept, **json.loads(OLD_STATE), "filters": ["gray"]}, kept)
