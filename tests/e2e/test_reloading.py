"""Saving a kernel's file while it runs."""

import cv2
import numpy as np

from harness import TO_PIPE, Picture, from_pipe, noise, receive, send, wait_until
from screen import ScreenCase
from user_kernels import INVERT, SHIFT, inverted, shifted

FRAME = noise(320, 200)


class Reloading(ScreenCase):
    def begin(self, *arguments: str) -> None:
        self.file, self.log = self.folder / "k.cl", self.folder / "log"
        self.file.write_text(SHIFT)
        with self.log.open("wb") as log:
            self.process = self.start(*from_pipe(320, 200), "--no-overlay", *arguments,
                                      stderr=log)
        self.find_window()

    def await_log(self, words: str, count: int = 1) -> None:
        wait_until(f"it says {words}", lambda: self.log.read_text().count(words) >= count)

    def await_picture(self, expected: Picture) -> None:
        def feed_and_look() -> bool:
            send(self.process, FRAME)
            return self.shows(expected)

        wait_until("the picture changes", feed_and_look)

    def test_saves_take_over_and_mistakes_do_not(self) -> None:
        self.begin("-f", "kernel=k.cl:shift=4")
        self.await_picture(shifted(FRAME, 4))

        self.file.write_text(SHIFT.replace("gain = 1", "gain = 2"))
        self.await_picture(shifted(FRAME, 4, 2))
        self.press("plus")
        self.await_picture(shifted(FRAME, 5, 2))

        self.file.write_text("\n\n" + SHIFT.replace("gain *", "gian *"))
        self.await_log("cannot compile k.cl:7:")
        self.press("0")
        self.await_picture(shifted(FRAME, 4, 2))
        self.press("i")
        wait_until("the window says why", lambda: float(np.median(self.screenshot()[110:130])) < 50)
        self.press("i", "i")

        self.file.unlink()
        self.await_log("cannot read the kernel")
        for text, expected in ((INVERT, inverted(FRAME)), (SHIFT, shifted(FRAME))):
            (self.folder / "k.cl.new").write_text(text)
            (self.folder / "k.cl.new").replace(self.file)
            self.await_picture(expected)
        self.press("q")
        self.assertEqual(0, self.process.wait())

    def test_a_value_that_does_not_compile_is_not_the_end(self) -> None:
        (self.folder / "only.cl").write_text(SHIFT + "constant int one[shift == 1 ? 1 : -1] = {1};")
        self.begin("-f", "kernel=only.cl")
        self.await_picture(shifted(FRAME))
        self.press("plus")
        self.await_log("cannot compile only.cl:7:")
        (self.folder / "only.cl").write_text(SHIFT)
        self.await_picture(shifted(FRAME, 2))

    def test_a_still_picture_is_filtered_again(self) -> None:
        cv2.imwrite(str(self.folder / "still.png"), FRAME[:, :, :3])
        (self.folder / "k.cl").write_text(SHIFT)
        self.start("-i", "still.png", "-f", "kernel=k.cl", "--no-overlay")
        self.find_window()
        wait_until("it is filtered", lambda: self.shows(shifted(FRAME)))
        (self.folder / "k.cl").write_text(INVERT)
        wait_until("it is filtered again", lambda: self.shows(inverted(FRAME)))

    def test_outputs_keep_the_last_good_version(self) -> None:
        self.file = self.folder / "k.cl"
        self.file.write_text(INVERT)
        with (self.folder / "log").open("wb") as log:
            process = self.start("-i", "gst:videotestsrc is-live=true pattern=white ! video/x-raw,"
                                 "width=32,height=16", "--no-window", "-f", "kernel=k.cl",
                                 *TO_PIPE, stderr=log)

        def check_frame_and_log() -> bool:
            frame = np.frombuffer(receive(process, 32 * 16 * 4), np.uint8)
            self.assertLess(frame[0::4].max(), 5)
            return b"k.cl:1:" in (self.folder / "log").read_bytes()

        self.assertFalse(check_frame_and_log())
        self.file.write_text(INVERT + "}")
        wait_until("it complains", check_frame_and_log)
        for _ in range(50):
            check_frame_and_log()
