"""No earlier file, input or readable frame is lost."""

import os
import signal
import subprocess

from harness import TO_PIPE, ending_of, from_pipe, noise, send, wait_until
from media import MediaCase, limit_files, load, save

ENDLESS = ("-i", "demo", "--size", "160x120", "--frames", "10000000")


class Keeping(MediaCase):
    def test_existing_outputs_need_overwrite(self) -> None:
        (self.folder / "out").mkdir()
        for output, name in (("a.png",) * 2, ("a.mp4",) * 2, ("a.y4m",) * 2,
                             ("out", "out/000001.png")):
            with self.subTest(output):
                path = self.folder / name
                path.write_bytes(b"earlier")
                path.chmod(0o600)
                arguments = ("-i", "demo", "--size", "32x32", "--frames", "2", "-o", output)
                self.assert_refused(self.finish(*arguments), 1, name, "-y")
                self.assertEqual(b"earlier", path.read_bytes())
                self.output_of(*arguments, "-y")
                self.assertEqual(32, self.probe(name)["streams"][0]["width"])
                self.assertEqual(0o600, path.stat().st_mode & 0o777)
        self.assertEqual(["a.mp4", "a.png", "a.y4m", "out"], self.names())

    def test_a_folder_is_refused_before_any_work(self) -> None:
        for name in ("in/a.png", "in/b.png", "out/b.png"):
            save(self.folder / name, noise(4, 4))
        self.assert_refused(self.finish("-i", "in", "-o", "out"), 1, "out/b.png", "-y")
        self.assertEqual(["b.png"], self.names("out"))

    def test_the_input_is_never_the_output(self) -> None:
        self.make_video("-pix_fmt yuv420p a.y4m")
        save(self.folder / "in/a.png", noise(9, 9))
        (self.folder / "link.y4m").symlink_to("a.y4m")
        os.link(self.folder / "a.y4m", self.folder / "twin.y4m")
        video = (self.folder / "a.y4m").read_bytes()
        for words in ("a.y4m -o ./a.y4m", "a.y4m -o link.y4m", "a.y4m -o twin.y4m", "in -o in/",
                      "a.y4m --no-window --stats a.y4m", "in -o in/a.png", "in/a.png -o in",
                      "file://a.y4m -o a.y4m"):
            self.assert_refused(
                self.finish("-y", "-f", "median", "-i", *words.split()), 1, "is the input")
        with (self.folder / "a.y4m").open("r+b") as file:
            self.assert_refused(ending_of(self.start("-i", "-", "-y", "-o", "a.y4m", stdin=file)),
                                1, "is the input")
            self.assert_refused(ending_of(self.start("-i", "a.y4m", "-o", "-", stdout=file)),
                                1, "is the input")
        self.assertEqual(video, (self.folder / "a.y4m").read_bytes())
        self.assert_same(noise(9, 9), load(self.folder / "in/a.png"))

    def start_replacing(self, name: str) -> "subprocess.Popen[bytes]":
        (self.folder / name).write_bytes(b"earlier")
        process = self.start(*ENDLESS, "-y", "-o", name)
        wait_until("it writes", lambda: [p for p in self.folder.glob("*.part") if p.stat().st_size])
        return process

    def test_interruption_and_a_full_disk_leave_only_the_earlier_file(self) -> None:
        for name in ("a.mp4", "a.y4m"):
            for cause in ("interrupted", "free some space"):
                with self.subTest(name, cause=cause):
                    process = self.start_replacing(name)
                    if cause == "interrupted":
                        process.send_signal(signal.SIGINT)
                    else:
                        limit_files(process, 1000)
                    self.assert_refused(ending_of(process), 1, cause)
                    self.assertEqual([name], self.names())
                    self.assertEqual(b"earlier", (self.folder / name).read_bytes())
            (self.folder / name).unlink()

    def test_a_kill_leaves_the_earlier_file(self) -> None:
        process = self.start_replacing("a.mkv")
        process.kill()
        process.wait()
        self.assertEqual(b"earlier", (self.folder / "a.mkv").read_bytes())

    def test_frames_from_a_pipe_outlast_an_interruption(self) -> None:
        process = self.start(*from_pipe(32, 32), "-o", "a.mp4")
        send(process, noise(32, 32))
        wait_until("it writes", self.names)
        process.send_signal(signal.SIGINT)
        self.assert_refused(ending_of(process), 1, "interrupted")
        self.assertEqual(1, len(self.times("a.mp4")))

    def test_frames_from_a_pipe_outlast_a_full_disk(self) -> None:
        for name in ("a.y4m", "a.mkv", "a.mp4", "a.mov"):
            process = self.start(*from_pipe(64, 64), "-o", name)
            send(process, noise(64, 64))
            wait_until("it writes", lambda: list(self.folder.glob("*.part")))
            limit_files(process, 999999)
            message = process.communicate(b"".join(noise(64, 64, n).tobytes() for n in range(999)))
            self.assertIn(b"free some space", message[1])
            self.assertEqual(1, process.returncode)
            self.assertGreater(len(self.times(name)), 50)

    def test_frames_from_a_pipe_outlast_a_kill(self) -> None:
        for name in ("a.mp4", "a.mov", "a.mkv"):
            process = self.start(*from_pipe(64, 64), "-o", name)
            for number in range(999):  # far more than the pipe and the encoder hold
                send(process, noise(64, 64, number))
            process.kill()
            process.wait()
            self.assertGreater(len(self.times(f"{name}.part")), 500)

    def test_an_mp4_that_plays_unfinished_has_the_usual_times(self) -> None:
        frames = self.make_video("-pix_fmt yuv420p a.y4m", count=30)
        self.output_of("-i", "-", "-o", "a.mp4", feed=(self.folder / "a.y4m").read_bytes())
        os.mkfifo(self.folder / "pipe.mp4")
        process = self.start("-i", "a.y4m", "-o", "pipe.mp4")
        (self.folder / "b.mp4").write_bytes(self.run_tool("cat", "pipe.mp4"))
        self.assertEqual(0, ending_of(process).returncode)
        for name in ("a.mp4", "b.mp4"):
            self.assertEqual([number / 25 for number in range(30)], self.times(name))
            self.assert_alike(frames, self.play(name, 96, 64), 3)

    def test_a_file_that_appears_meanwhile_is_not_replaced(self) -> None:
        process = self.start(*from_pipe(32, 32), "-o", "a.y4m")
        send(process, noise(32, 32))
        wait_until("it writes", self.names)
        (self.folder / "a.y4m").write_bytes(b"another")
        self.assertIn(b"a-2.y4m", process.communicate()[1])
        self.assertEqual(b"another", (self.folder / "a.y4m").read_bytes())
        self.assertEqual(1, len(self.times("a-2.y4m")))

    def test_no_frames_is_no_success(self) -> None:
        self.assert_refused(self.finish(*from_pipe(8, 8), "-o", "a.mp4"), 1, "no frame", "a.mp4")
        self.assertEqual([], self.names())

    def test_a_video_that_is_cut_short_gives_its_frames(self) -> None:
        for words in ("-movflags faststart a.mp4", "a.mkv", "a.webm", "a.avi", "a.y4m", "a.ts"):
            name = words.split()[-1]
            with self.subTest(name):
                self.make_video(f"-vf noise=alls=40:allf=t -pix_fmt yuv420p {words}", count=30)
                os.truncate(self.folder / name, (self.folder / name).stat().st_size * 3 // 4)
                result = self.finish("-i", name, "-o", f"{name}.mkv")
                self.assert_refused(result, 1, name, "damaged")
                self.assertGreaterEqual(len(self.times(f"{name}.mkv")), len(self.times(name)))
                self.assertGreater(len(self.times(name)), 3)

    def test_damage_in_the_middle_is_passed(self) -> None:
        self.make_video("-vf noise=alls=40:allf=t -pix_fmt yuv420p -g 5 a.mp4", count=30)
        packet = self.probe("a.mp4", "-show_packets")["packets"][10]
        with (self.folder / "a.mp4").open("r+b") as file:
            file.seek(int(packet["pos"]) + 200)
            file.write(b"\xff\x00" * 200)
        result = self.finish("-i", "a.mp4", *TO_PIPE)
        self.assert_refused(result, 1, "damaged")
        self.assertEqual(30 * 96 * 64 * 4, len(result.stdout))

    def test_a_long_gap_in_a_transport_stream_is_passed(self) -> None:
        self.make_video("-vf noise=alls=40:allf=t -pix_fmt yuv420p -g 1 -bf 0 a.ts", count=300)
        whole = (self.folder / "a.ts").read_bytes()
        place = int(self.probe("a.ts", "-show_packets")["packets"][280]["pos"])
        (self.folder / "a.ts").write_bytes(whole[:place] + bytes(188 * 2000) + whole[place:])
        result = self.finish("-i", "a.ts", *TO_PIPE)
        self.assert_refused(result, 1, "damaged")
        self.assertEqual(300 * 96 * 64 * 4, len(result.stdout))

    def test_what_is_saved_of_a_damaged_video_replaces_nothing(self) -> None:
        self.make_video("-pix_fmt yuv420p a.y4m")
        os.truncate(self.folder / "a.y4m", (self.folder / "a.y4m").stat().st_size - 1)
        (self.folder / "b.mp4").write_bytes(b"earlier")
        result = self.finish("-i", "a.y4m", "-y", "-o", "b.mp4")
        self.assertEqual(1, result.returncode)
        self.assertIn(b"b.partial.mp4", result.stderr)
        self.assertEqual(b"earlier", (self.folder / "b.mp4").read_bytes())
        self.assertEqual(4, len(self.times("b.partial.mp4")))
