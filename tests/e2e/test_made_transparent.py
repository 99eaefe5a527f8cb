"""Pictures that a filter has made transparent, through later filters and into each output."""

import numpy as np

from harness import TO_PIPE, Picture, from_pipe, send, wait_until
from live_run import HEIGHT, WIDTH, LiveRun
from media import MediaCase, load
from piped_window import HEIGHT as WINDOW_HEIGHT
from piped_window import WIDTH as WINDOW_WIDTH
from piped_window import PipedWindow
from rooms import green_screen
from user_kernels import INVERT

KEYED = "chromakey=behind=transparent"
SCREEN = green_screen(WIDTH, HEIGHT)


def edge_of(picture: Picture) -> Picture:
    return picture[:4]


def middle_of(picture: Picture) -> list[int]:
    return [int(level) for level in picture[picture.shape[0] // 2, picture.shape[1] // 2]]


class Converting(MediaCase):
    def convert(self, chain: str, *output: str) -> bytes:
        return self.output_of(*from_pipe(WIDTH, HEIGHT), "-f", chain, "-y", *output,
                              feed=SCREEN.tobytes())

    def test_later_filters_keep_alpha_and_the_black_under_it(self) -> None:
        (self.folder / "invert.cl").write_text(INVERT)
        for later in ("none", "flip", "color=contrast=0.5", "gaussian=5", "zoom=1.1,flip",
                      "kernel=invert.cl"):
            raw = self.convert(f"{KEYED},{later}", *TO_PIPE)
            result = np.frombuffer(raw, np.uint8).reshape(SCREEN.shape)
            self.assertFalse(edge_of(result).any(), later)
            self.assertEqual(255, middle_of(result)[3], later)

    def test_outputs_with_alpha(self) -> None:
        for name in ("out.png", "out.webp", "out.tif", "out.webm"):
            self.convert(KEYED, "-o", name)
            raw = self.output_of("-i", name, *TO_PIPE)
            result = np.frombuffer(raw, np.uint8).reshape(SCREEN.shape)
            self.assertLess(edge_of(result).max(), 4, name)
            self.assertGreater(middle_of(result)[3], 250, name)

    def test_opaque_outputs_are_black_there(self) -> None:
        for name in ("out.jpg", "out.mp4", "out.y4m"):
            self.convert(f"{KEYED},color=contrast=0.5", "-o", name)
            result = self.play(name, WIDTH, HEIGHT)[0]
            self.assertLess(edge_of(result)[:, :, :3].max(), 8, name)
            self.assertGreater(middle_of(result)[2], 120, name)


class Live(LiveRun):
    def test_it_comes_and_goes_with_the_chain_and_a_snapshot_keeps_it(self) -> None:
        self.environment["XDG_PICTURES_DIR"] = str(self.folder)
        self.begin()
        self.command("add", KEYED)
        self.assertFalse(edge_of(self.filtered(SCREEN)).any())
        snapshot = self.start("--send", "snapshot")
        wait_until("it is saved", lambda: self.filtered(SCREEN).any() and snapshot.poll() == 0)
        self.assertFalse(edge_of(load(next(self.folder.rglob("*.png")))).any())
        self.command("set", "chromakey.behind=navy")
        self.assertTrue((edge_of(self.filtered(SCREEN)) == (128, 0, 0, 255)).all())


class Showing(PipedWindow):
    def test_the_window_is_black_there(self) -> None:
        process = self.open("-f", f"{KEYED},color=contrast=0.5")

        def shows_the_box() -> bool:
            send(process, green_screen(WINDOW_WIDTH, WINDOW_HEIGHT))
            return middle_of(self.screenshot())[2] > 120

        wait_until("the box is shown", shows_the_box)
        self.assertFalse(edge_of(self.screenshot())[:, :, :3].any())
