"""Split view, magnifier and mirror, pixel by pixel."""

import numpy as np

from harness import TO_PIPE, Picture, gaussian, median, noise, receive, send, wait_until
from piped_window import FRAME, HEIGHT, WIDTH, PipedWindow


def split(left: Picture, right: Picture, line: int = WIDTH // 2) -> Picture:
    picture: Picture = np.concatenate((left[:, :line], right[:, line:]), axis=1)
    picture[:, line - 2:line + 2], picture[:, line - 1:line + 1] = 0, 255
    return picture


class View(PipedWindow):
    def test_both_sides_show_the_same_frame(self) -> None:
        for memory in ("buffer", "image"):  # the second is drawn from mapped memory
            process = self.open("-f", "median=3", "--memory", memory, "-y")
            self.press("c")
            self.feed_until_shown(process, split(FRAME, median(FRAME, 3)))
            for seed in range(1, 8):
                frame = noise(WIDTH, HEIGHT, seed)
                send(process, frame)
                self.await_picture(split(frame, median(frame, 3)))
            self.press("c")
            self.await_picture(median(frame, 3))
            self.press("q")
            self.assertEqual(0, process.wait())

    def test_the_line_follows_a_drag_and_the_sides_line_up(self) -> None:
        send(self.open("-f", "flip=v,median=3"), FRAME)
        self.press("c")
        self.await_picture(split(FRAME[::-1], median(FRAME[::-1], 3)))
        self.point(WIDTH // 2, 50, "mousedown", "1")
        self.point(40, 60, "mouseup", "1")
        self.point(200, 60)
        self.await_picture(split(FRAME[::-1], median(FRAME[::-1], 3), 40))

    def test_a_pinned_chain_is_the_left_side(self) -> None:
        send(self.open("-f", "median=5"), FRAME)
        self.press("p", "g")
        self.await_picture(split(median(FRAME, 5), gaussian(FRAME, 3)))
        self.press("p", "3")
        self.await_picture(split(gaussian(FRAME, 3), median(FRAME, 3)))
        self.press("p", "p")
        self.await_picture(split(FRAME, median(FRAME, 3)))

    def test_the_magnifier_shows_real_pixels_in_a_shrunken_window(self) -> None:
        def magnifies(x: int, y: int, source_x: int, source_y: int, frame: Picture) -> bool:
            around = frame[source_y - 5:source_y + 5, source_x - 5:source_x + 5, :3]
            return np.array_equal(self.screenshot()[y - 22:y + 18, x - 22:x + 18],
                                  around.repeat(4, axis=0).repeat(4, axis=1))

        send(self.open(), FRAME)
        self.point(100, 80)
        self.press("z")
        wait_until("it magnifies", lambda: magnifies(100, 80, 100, 80, FRAME))
        self.point(200, 120)
        wait_until("it follows", lambda: magnifies(200, 120, 200, 120, FRAME))
        self.press("m")
        wait_until("it is mirrored", lambda: magnifies(200, 120, 200, 120, FRAME[:, ::-1]))
        self.tool("xdotool", "windowsize", "--sync", self.window, "161", "101")
        self.point(60, 40)
        wait_until("no pixel is skipped", lambda: magnifies(60, 40, 121, 80, FRAME[:, ::-1]))

    def test_outputs_get_none_of_it(self) -> None:
        process = self.open("-f", "median=3", "--window", *TO_PIPE, piped=True)
        self.press("m", "c")
        send(process, FRAME)
        self.assertEqual(median(FRAME, 3).tobytes(), receive(process, FRAME.size))
        self.await_picture(split(FRAME[:, ::-1], median(FRAME, 3)[:, ::-1]))
        self.press("z", "i", "h")
        wait_until("the help shows", lambda: np.median(self.screenshot()) < 70)
        send(process, FRAME[::-1])
        self.assertEqual(median(FRAME, 3)[::-1].tobytes(), receive(process, FRAME.size))
