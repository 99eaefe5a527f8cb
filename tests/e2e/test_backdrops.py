"""Pictures and videos behind a person. Before an empty green screen, nothing else shows."""

import struct
from pathlib import Path

import cv2
import numpy as np

from harness import TO_PIPE, Picture, from_pipe, wait_until
from live_run import HEIGHT, WIDTH, LiveRun
from media import MediaCase, colours, save

GREEN = np.full((HEIGHT, WIDTH, 4), (60, 180, 20, 255), np.uint8)
COUNTING = "-f lavfi -i color=s=64x48:r=10:d=0.5,format=gray,geq=20+40*N -pix_fmt yuv420p"


def numbers_in(frames: Picture) -> list[int]:
    """Which frame of COUNTING each one shows."""
    return [round((float(frame[:, :, 1].mean()) - 20) / 40) for frame in frames]


def disc(width: int, height: int) -> Picture:
    picture = np.zeros((height, width, 3), np.uint8)
    cv2.circle(picture, (width // 2, height // 2), min(width, height) // 4, (255, 255, 255), -1)
    return picture


def damage(path: Path) -> None:
    path.write_bytes(path.read_bytes()[:path.stat().st_size * 3 // 4])


class Converting(MediaCase):
    def behind(self, name: str, count: int = 1, *options: str) -> Picture:
        raw = self.output_of(*from_pipe(WIDTH, HEIGHT), "-f", f"chromakey=behind={name}", *options,
                             *TO_PIPE, feed=GREEN.tobytes() * count)
        return np.frombuffer(raw, np.uint8).reshape(-1, HEIGHT, WIDTH, 4)

    def assert_round(self, picture: Picture, aspect: float = 1) -> None:
        rows, columns = np.nonzero(picture[:, :, 1] > 127)
        self.assertAlmostEqual(np.ptp(columns) * aspect, np.ptp(rows), delta=2)
        self.assertAlmostEqual(picture.shape[1] / 2, columns.mean(), delta=1.5)
        self.assertAlmostEqual(picture.shape[0] / 2, rows.mean(), delta=1.5)

    def test_a_picture_of_the_frames_size_is_exact(self) -> None:
        save(self.folder / "the beach.png", colours(WIDTH, HEIGHT))
        self.assert_same(colours(WIDTH, HEIGHT), self.behind("the beach.png")[0])

    def test_pictures_cover_the_frame_without_distortion(self) -> None:
        for width, height in ((1501, 203), (75, 333), (48, 32)):
            save(self.folder / "disc.png", np.maximum(disc(width, height), 50))
            result = self.behind("disc.png")[0]
            self.assert_round(result)
            self.assertGreater(result.min(), 5)
        save(self.folder / "dot.png", np.full((1, 1, 3), 90, np.uint8))
        self.assertLessEqual(np.abs(self.behind("dot.png")[0, :, :, :3] - 90.0).max(), 1)

    def test_fine_detail_is_averaged(self) -> None:
        stripes = np.zeros((HEIGHT * 7, WIDTH * 7, 3), np.uint8)
        stripes[:, ::2] = 200
        save(self.folder / "stripes.png", stripes)
        self.assertLess(np.abs(self.behind("stripes.png")[0, :, 2:-2, :3] - 100.0).max(), 6)

    def test_a_turned_photograph_is_upright(self) -> None:
        stored = np.rot90(colours(WIDTH, HEIGHT)[:, :, :3]).copy()
        jpeg = cv2.imencode(".jpg", stored)[1].tobytes()
        exif = b"Exif\0\0MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, 6, 0, 0)
        (self.folder / "turned.jpg").write_bytes(
            jpeg[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + jpeg[2:])
        self.assert_alike(colours(WIDTH, HEIGHT), self.behind("turned.jpg")[0], 3)

    def test_pixels_that_are_not_square(self) -> None:
        save(self.folder / "disc.png", disc(300, 200))
        self.ffmpeg("-i disc.png -vf scale=150:200,setsar=2 -pix_fmt yuv420p wide.mkv")
        self.assert_round(self.behind("wide.mkv")[0])
        self.ffmpeg("-f lavfi -i color=0x14b43c:s=48x64:d=0.04,setsar=2 screen.mkv")
        self.output_of("-i", "screen.mkv", "-f", "chromakey=behind=disc.png", "-o", "out.mkv")
        self.assert_round(self.play("out.mkv", 48, 64)[0], 2)

    def test_black_lies_under_a_transparent_picture(self) -> None:
        save(self.folder / "clear.png", np.full((HEIGHT, WIDTH, 4), (200, 100, 50, 51), np.uint8))
        self.assertTrue((self.behind("clear.png") == (40, 20, 10, 255)).all())

    def test_a_video_keeps_its_colours(self) -> None:
        first = self.make_video("-vf scale=out_color_matrix=bt709 -colorspace bt709 "
                                "-pix_fmt yuv420p -crf 5 clip.mp4")[0]
        self.assert_alike(first, self.behind("clip.mp4")[0], 2.5)

    def test_a_video_loops_at_its_own_rate(self) -> None:
        for name in ("count.mp4", "count.mkv", "count.gif"):
            self.ffmpeg(f"{COUNTING} {name}".replace("yuv420p count.gif", "gray count.gif"))
            for rate in (30, 10, 5):
                self.assertEqual([number * 10 // rate % 5 for number in range(40)],
                                 numbers_in(self.behind(name, 40, "--fps", str(rate))), name)

    def test_bad_files_are_refused_at_the_start(self) -> None:
        save(self.folder / "cut.png", colours(WIDTH, HEIGHT))
        self.make_video("-c:v mjpeg cut.mkv")
        self.make_video("-c:v mjpeg -movflags faststart cut.mov")
        for path in self.folder.glob("cut.*"):
            damage(path)
        (self.folder / "words.mp4").write_text("no video")
        (self.folder / "empty.jpg").touch()
        (self.folder / "album.d").mkdir()
        for name in ("absent.png", "cut.png", "cut.mkv", "cut.mov", "words.mp4", "empty.jpg",
                     "album.d"):
            result = self.finish("-i", "demo", "--frames", "1", "-f", f"chromakey=behind={name}",
                                 "-o", "out.png")
            self.assertIn(name, result.stderr.decode())
            self.assertNotEqual(0, result.returncode)
            self.assertNotIn("out.png", self.names())


class Live(LiveRun, MediaCase):
    def await_gray(self) -> None:
        wait_until("it blurs", lambda: not int(np.ptp(self.filtered(GREEN)[:, :, :3])))

    def test_a_lost_picture_gives_way_to_the_blur_and_comes_back(self) -> None:
        path, picture = self.folder / "wall.png", colours(WIDTH, HEIGHT)
        save(path, picture)
        self.begin("-f", "chromakey=behind=wall.png")
        for deleted in (False, True):
            wait_until("it shows", lambda: np.array_equal(self.filtered(GREEN), picture))
            if deleted:
                path.unlink()
            else:
                damage(path)
            self.await_gray()
            save(path, picture)
        self.assertIn("wall.png", self.messages())
        self.end()

    def test_a_video_with_a_pause_plays_until_it_is_lost(self) -> None:
        self.ffmpeg(f"{COUNTING} -vf format=rgb24,lutrgb=b=255,setpts=PTS+floor(N/3)*1.3/TB "
                    "-fps_mode passthrough count.mkv")
        self.begin("-f", "chromakey=behind=count.mkv")
        seen = set()

        def has_shown_all() -> bool:
            frame = self.filtered(GREEN)
            if frame[0, 0, 0] > 200:
                seen.update(numbers_in(frame[None]))
            return seen == set(range(5))

        wait_until("all frames have been shown", has_shown_all)
        (self.folder / "count.mkv").unlink()
        self.await_gray()
        self.assertIn("blurred instead", self.messages())
        self.command("set", "chromakey.behind=red")
        self.assertTrue((self.filtered(GREEN) == (0, 0, 255, 255)).all())
        self.end()
