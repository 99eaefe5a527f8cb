"""The keys for background, enhance and follow, and the promise that a hidden room stays hidden."""

import re

import numpy as np

from harness import TO_PIPE, from_pipe, send, unsanitized, wait_until
from live_run import FRAME, HEIGHT, WIDTH, LiveRun
from media import load, save
from piped_window import HEIGHT as WINDOW_HEIGHT
from piped_window import WIDTH as WINDOW_WIDTH
from piped_window import PipedWindow
from rooms import portrait, room, shows_room, with_person_model
from test_gpu_drivers import WithMockGpu

ROOM = room(WIDTH, HEIGHT)


@with_person_model
class Keys(LiveRun):
    def after(self, *keys: str) -> str:
        """The names of the filters once these commands have run."""
        for key in keys:
            self.command(*key.split())
        return re.sub("=[^,]*", "", self.status()["chain"])

    def test_any_order_of_keys_gives_one_order_of_filters(self) -> None:
        self.begin()
        for keys in ("dexw", "wxde", "xdwe"):
            self.assertEqual("denoise,enhance,background,follow", self.after(*keys))
            self.assertEqual("denoise", self.after(*"xew"))
            self.assertEqual("none", self.after("n"))

    def test_a_key_brings_back_the_values_and_others_act_on_what_it_put_in(self) -> None:
        self.begin("-f", "background=#102030,flip")
        self.assertEqual("background,flip", self.after("x", "x"))
        self.assertEqual("denoise,background,flip", self.after("d", "set denoise=4", "+"))
        self.assertEqual("denoise=5,background=#102030,flip=h", self.status()["chain"])
        self.assertEqual("background,flip", self.after("Backspace"))
        self.command("save", "mine")
        self.command("filter", "none")
        self.command("preset", "mine")
        self.assertEqual("background=#102030,flip=h", self.status()["chain"])

    def test_the_scene_stays(self) -> None:
        scene = "crop,resize,flip,rotate,zoom,follow,background,chromakey"
        self.begin("-f", "gray")
        self.command("filter", f"crop=4:3,resize={WIDTH}x{HEIGHT},flip,rotate=2,zoom,follow,"
                     "background,chromakey,enhance")
        self.assertEqual(scene + ",median", self.after("3"))
        self.assertEqual(scene, self.after("n"))
        self.assertEqual(scene + ",gray", self.after("0"))


@with_person_model
class Hiding(LiveRun):
    def test_no_frame_or_snapshot_after_the_key_shows_the_room(self) -> None:
        self.environment["XDG_PICTURES_DIR"] = str(self.folder)
        self.begin()
        self.assertTrue(shows_room(self.filtered(ROOM)))
        for key in ("x", "e", "w", "d", "n", "0 x", "+", "-"):
            for word in key.split():
                self.command(word)
            if "background" not in self.status()["chain"]:
                self.command("x")
            self.filtered(FRAME)  # The next frame is a cut.
            self.assertFalse(shows_room(self.filtered(ROOM)), key)
        snapshot = self.start("--send", "snapshot")
        wait_until("it is saved", lambda: self.filtered(ROOM).any() and snapshot.poll() == 0)
        self.assertFalse(shows_room(load(next(self.folder.rglob("*.png")))))

    def test_a_lost_background_becomes_a_blur_until_it_returns(self) -> None:
        path = self.folder / "a,b=c.png"
        blue = np.full((HEIGHT, WIDTH, 3), (200, 0, 0), np.uint8)
        self.assert_refused(self.finish("-f", "background='a,b=c.png'"), 1, "a,b=c.png")
        save(path, blue)
        self.begin("-f", "background='a,b=c.png'")
        for is_cut in (False, True):
            wait_until("it is blue", lambda: float(self.filtered(ROOM)[:, :, 1].mean()) < 10)
            self.assertIsNone(self.status()["problem"])
            if is_cut:
                path.write_bytes(path.read_bytes()[:60])
            else:
                path.unlink()
            wait_until("it says so", lambda: "blur" in (self.status()["problem"] or ""))
            result = self.filtered(ROOM)
            self.assertFalse(shows_room(result))
            self.assertAlmostEqual(ROOM.mean(), result.mean(), delta=5)
            save(path, blue)
        self.end()

    def test_a_background_is_never_overwritten(self) -> None:
        save(self.folder / "wall.png", ROOM)
        self.assert_refused(self.finish("-i", "demo", "--frames", "1", "-f", "background=wall.png",
                                        "-y", "-o", "wall.png"), 1, "never overwritten")


@with_person_model
class Failing(WithMockGpu):
    @unsanitized
    def test_the_move_to_the_cpu_shows_no_room(self) -> None:
        result = self.finish(*from_pipe(WIDTH, HEIGHT), "-f", "background,median=5", *TO_PIPE,
                             "--memory", "buffer", feed=8 * ROOM.tobytes(),
                             setting={"MOCK_GPU": "tires=8"})
        self.assertIn(b"passing over Mock GPU", result.stderr)
        frames = np.frombuffer(result.stdout, np.uint8).reshape(8, *ROOM.shape)
        for frame in frames:
            self.assertLess(np.ptp(frame[:, :, 1]), 20)


@with_person_model
class Comparing(PipedWindow):
    def test_only_the_window_has_the_left_side_of_a_split(self) -> None:
        wall = room(WINDOW_WIDTH, WINDOW_HEIGHT)
        process = self.open("--window", "-o", "out/")
        self.choose("x", "Background blur")
        self.press("c")

        def is_split() -> bool:
            send(process, wall)
            shown = self.screenshot()
            return shows_room(shown[:, :WINDOW_WIDTH // 3]) and not shows_room(
                shown[:, -WINDOW_WIDTH // 3:])

        wait_until("the window compares", is_split)
        assert process.stdin
        process.stdin.close()
        process.wait()
        pictures = [load(path) for path in (self.folder / "out").iterdir()]
        self.assertEqual({False}, {shows_room(picture) for picture in pictures})

    def test_a_following_view_is_the_same_on_both_sides(self) -> None:
        process = self.open("--window", "-o", "out/", "-f", "follow=1,gray")
        for middle in (0.5, 0.52, 0.52):  # Such a small shift leaves the view where it is.
            person = portrait(WINDOW_WIDTH, WINDOW_HEIGHT, middle)
            send(process, person)
        wait_until("the frames are written", lambda: len(self.rows()) == 3)
        self.press("c")
        left = np.s_[:, :WINDOW_WIDTH // 2 - 4]

        def lines_up() -> bool:
            send(process, person)
            shown = self.screenshot()[left][:, :, :3].astype(float)
            gray = load(max((self.folder / "out").glob("*.png")))[left][:, :, 1]
            has_colour = np.ptp(shown, axis=2).max() > 30
            return bool(has_colour and np.abs(shown @ (0.114, 0.587, 0.299) - gray).max() < 3)

        wait_until("the left side has the same view in colour", lines_up)
