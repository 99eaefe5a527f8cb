"""Live runs: playing files, snapshots and recordings."""

import signal
import subprocess
import time
from pathlib import Path

import numpy as np

from harness import ending_of, from_pipe, median, noise, read_stats, send, wait_until
from media import MediaCase, colours, limit_files, load, save
from screen import ScreenCase

LIVE = ("-i", "gst:videotestsrc is-live=1 pattern=snow ! video/x-raw,width=160,height=120,"
        "framerate=30/1 ! videoconvert ! appsink", "--no-window", "--stats", "stats.csv")
SLOW = ",".join(["bilateral=31"] * 4)


class LiveCase(MediaCase):
    def row_times(self) -> list[float]:
        return [float(row["time_s"]) for row in read_stats(self.folder / "stats.csv")]

    def await_seconds(self, seconds: float) -> None:
        """Of frames, from the last one so far."""
        end = wait_until("frames come", self.row_times)[-1] + seconds
        wait_until("time passes", lambda: self.row_times()[-1] > end)

    def await_file(self, name: str) -> None:
        wait_until("it records", (self.folder / name).exists)


class Recording(LiveCase):
    def test_true_speed_across_a_gap(self) -> None:
        names = ("a.mp4", "a.mkv", "a.webm", "a.avi", "a.y4m")
        process = self.start(*LIVE, *(word for name in names for word in ("-o", name)))
        for name in names:
            self.await_file(name)
        process.send_signal(signal.SIGSTOP)
        time.sleep(1.5)
        process.send_signal(signal.SIGCONT)
        self.await_seconds(2)
        process.terminate()
        self.assertEqual(0, ending_of(process).returncode)
        for name in names:
            self.assertAlmostEqual(self.row_times()[-1], self.times(name)[-1], msg=name, delta=0.5)

    def test_a_kill_loses_only_the_end(self) -> None:
        names = ("a.mp4", "a.mkv", "a.webm")
        process = self.start(*LIVE, *(word for name in names for word in ("-o", name)))
        self.await_seconds(4)
        process.kill()
        process.wait()
        for name in names:
            self.assertGreater(self.times(name)[-1], self.row_times()[-1] - 2, name)

    def test_a_full_disk_keeps_what_was_written(self) -> None:
        for name in ("a.mp4", "a.mkv", "a.y4m"):
            with self.subTest(name):
                process = self.start(*LIVE[:3], "-q", "-o", name)
                path = self.folder / name
                size = wait_until("it grows", lambda: path.exists() and path.stat().st_size > 99999
                                  and path.stat().st_size)
                limit_files(process, 2 * size + 12345)
                self.assert_refused(ending_of(process), 1, name, "free some space")
                self.assertGreaterEqual(path.stat().st_size, size)
                self.ffmpeg(f"-xerror -i {name} -f null -")

    def test_a_picture_waits_for_the_exposure(self) -> None:
        for number in range(30):
            save(self.folder / f"{number}.png", np.full((8, 8, 3), min(number * 9, 180), np.uint8))
        self.output_of("-i", "gst:multifilesrc location=%d.png caps=image/png,framerate=30/1 ! "
                       "pngdec ! videoconvert ! identity sync=1 ! appsink", "--no-window",
                       "-o", "a.png")
        self.assertEqual(180, load(self.folder / "a.png").min())


class InWindow(LiveCase, ScreenCase):
    def open(self, *arguments: str) -> "subprocess.Popen[bytes]":
        self.environment = {name: value for name, value in self.environment.items()
                            if not name.startswith("XDG_")}
        self.environment.setdefault("POCL_CACHE_DIR", str(Path.home() / ".cache/pocl/kcache"))
        self.environment["HOME"] = str(self.folder)
        with (self.folder / "log").open("wb") as log:
            process = self.start(*arguments, "--stats", "stats.csv", stderr=log)
        self.find_window()
        return process

    def named_after(self, words: str, count: int = 1) -> list[Path]:
        def paths() -> list[Path]:
            lines = (self.folder / "log").read_text().splitlines()
            found = [Path(line.partition(words)[2]) for line in lines if words in line]
            return found if len(found) >= count else []

        return wait_until(f"it says {words}", paths)

    def test_a_picture_stays_up_and_keys_filter_it(self) -> None:
        picture = noise(322, 201)
        save(self.folder / "a.png", picture[..., :3])
        self.open("-i", "a.png", "--no-overlay")
        wait_until("it shows", lambda: self.shows(picture))
        self.press("5")
        wait_until("it is filtered", lambda: self.shows(median(picture, 5)))

    def test_a_video_loops_at_its_own_rate_and_aspect(self) -> None:
        self.make_video("-vf setsar=2 -pix_fmt yuv420p a.mp4", count=10)
        self.open("-i", "a.mp4")
        wait_until("it has looped", lambda: len(self.row_times()) > 40)
        self.assertGreater(self.row_times()[40], 39 / 25 - 0.2)
        self.assertEqual((64, 192, 3), self.screenshot().shape)

    def test_snapshots_have_the_filter_no_overlay_and_names_of_their_own(self) -> None:
        (self.folder / ".config").mkdir()
        (self.folder / ".config/user-dirs.dirs").write_text(
            '# XDG_PICTURES_DIR="/no"\nXDG_PICTURES_DIR="$HOME/Mes \\"images\\""\n')
        picture = noise(322, 201)
        process = self.open(*from_pipe(322, 201), "-f", "median=5")
        send(process, picture)
        wait_until("it shows", lambda: self.shows(median(picture, 5)))
        self.press("s", "s", "s")
        paths = self.named_after("saved ", 3)
        self.assertEqual(set(paths), set((self.folder / 'Mes "images"').iterdir()))
        self.assertEqual(3, len(set(paths)))
        for path in paths:
            self.assert_same(median(picture, 5), load(path))

        self.press("7", "s")
        wait_until("it is asked for", lambda: self.title().endswith("7x7"))

        def feed_and_look() -> bool:
            send(process, picture)
            return (self.folder / "log").read_text().count("saved") == 4

        wait_until("it is saved", feed_and_look)
        self.assert_same(median(picture, 7), load(self.named_after("saved ", 4)[-1]))

    def test_recording_fits_other_sizes_and_ends_with_the_run(self) -> None:
        save(self.folder / "in/a.png", colours(128, 64))
        save(self.folder / "in/b.png", colours(64, 64))
        process = self.open("-i", "in", "--fps", "9")
        for number, key in ((1, "r"), (2, "q")):
            self.press("r")
            self.named_after("recording to ", number)
            wait_until("the title says so", lambda: "recording" in self.title())
            self.await_seconds(1)
            self.press(key)
            self.named_after("saved ", number)
        self.assertEqual(0, process.wait())
        for path in self.named_after("saved ", 2):
            self.assertEqual(self.folder / "Videos", path.parent)
            width = self.probe(str(path))["streams"][0]["width"]
            frames = self.play(str(path), width, 64)
            self.assert_alike(colours(width, 64), frames[0], 3)
            fitted = frames[frames[:, 0, 0, :3].max(axis=1) < 8][0]
            middle = fitted[:, 32:96] if width == 128 else fitted[16:48]
            self.assert_alike(colours(64, len(middle)), middle, 4)

    def test_a_recording_runs_on_during_a_pause(self) -> None:
        self.open("-i", "demo", "--size", "160x90")
        self.await_seconds(0.1)
        self.press("space", "r")
        path = self.named_after("recording to ")[0]
        time.sleep(2)
        self.press("r")
        self.assertEqual([path], self.named_after("saved "))
        self.assertGreater(len(self.times(str(path))), 1)

    def test_a_snapshot_does_not_take_the_frame_that_is_on_its_way(self) -> None:
        picture = noise(640, 480)
        process = self.open(*from_pipe(640, 480), "-f", SLOW)
        send(process, picture)
        wait_until("it runs", self.row_times)
        send(process, picture)
        self.press("n", "s")
        self.assert_same(picture, load(self.named_after("saved ")[0]))

    def test_the_summary_does_not_wait_for_a_slow_frame(self) -> None:
        process = self.open("-i", "demo", "--size", "640x480", "-f", SLOW)
        wait_until("it runs", self.row_times)
        self.press("q")
        self.assertIn(b"Latency in ms", process.communicate()[0])

    def test_a_picture_that_is_skipped_is_named_once_each_time_round(self) -> None:
        save(self.folder / "in/a.png", colours(16, 16))
        save(self.folder / "in/b.png", colours(64, 64))
        result = self.finish("-i", "in", "-f", "crop=32x32", "--frames", "1")
        self.assert_refused(result, 1, "skipping", "a.png")

    def test_a_full_disk_stops_the_recording_and_not_the_window(self) -> None:
        process = self.open("-i", "demo", "--size", "800x600")
        limit_files(process, 8 << 20)  # more than the driver's own files
        self.press("r")
        path = self.named_after("recording to ")[0]
        self.named_after("recording stopped: ")
        self.await_seconds(0.2)
        wait_until("the title says so", lambda: "recording" not in self.title())
        self.assertGreater(path.stat().st_size, 2 << 20)
        self.ffmpeg(f"-xerror -i {path} -f null -")
