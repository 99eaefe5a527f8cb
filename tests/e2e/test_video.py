"""Video files and Y4M, in and out, against ffmpeg."""

import numpy as np

from harness import TO_PIPE, ending_of, median, receive
from media import EXACT, MediaCase, colours, load

TAGS = {"bt709": "bt709", "bt601": "smpte170m", "bt2020": "bt2020nc"}
VARYING = "-vf settb=1/1000,setpts=N*N*11+N*20 -fps_mode passthrough -enc_time_base 1/1000"


def tagged(matrix: str, levels: str) -> str:
    return (f"-vf scale=out_color_matrix={matrix}:out_range={levels}:flags={EXACT} "
            f"-colorspace {TAGS[matrix]} -color_range {levels}")


class Reading(MediaCase):
    def read(self, name: str, *arguments: str) -> bytes:
        return self.output_of("-i", name, *TO_PIPE, *arguments)

    def test_containers(self) -> None:
        for words in ("-pix_fmt yuv420p -crf 4 a.mp4", "-c:v prores a.mov", "-c:v ffv1 a.mkv",
                      "-pix_fmt yuv420p -lossless 1 a.webm", "-c:v mjpeg -q:v 1 a.avi",
                      "-pix_fmt yuv420p a.y4m"):
            with self.subTest(words):
                self.assert_alike(self.make_video(words), self.read(words.split()[-1]))

    def test_pixel_formats_at_an_odd_size(self) -> None:
        for name in ("yuv420p", "yuv422p", "yuv444p", "yuv410p", "yuv440p", "nv12", "nv21",
                     "yuyv422", "yuv420p10le", "yuv444p16le", "gbrp", "rgb24", "rgb48le",
                     "rgb565le", "gray", "gray16le", "pal8", "monob", "yuva420p", "argb", "ya8"):
            with self.subTest(name):
                self.make_video(f"-c:v rawvideo -pix_fmt {name} a.nut", 131, 75, 2)
                self.assert_alike(self.play("a.nut", 131, 75), self.read("a.nut"))

    def test_matrix_and_range(self) -> None:
        for matrix in TAGS:
            for levels in ("tv", "pc"):
                for name in ("yuv444p", "yuv420p10le", "yuva444p"):
                    with self.subTest(matrix, levels=levels, name=name):
                        frames = self.make_video(
                            f"{tagged(matrix, levels)} -pix_fmt {name} -c:v ffv1 a.mkv", count=1)
                        self.assert_alike(frames, self.read("a.mkv"))

    def test_tags_can_be_overridden(self) -> None:
        frames = self.make_video(f"{tagged('bt709', 'pc')} -pix_fmt yuv444p a.y4m")
        self.assert_alike(frames, self.read("a.y4m", "--input-matrix", "709"), 1)

    def test_rotation(self) -> None:
        for name, width, height in (("yuv420p", 96, 64), ("yuv422p", 96, 64), ("yuv444p", 95, 63)):
            frames = self.make_video(f"-pix_fmt {name} -crf 4 a.mp4", width, height)
            for turns in (1, 2, 3):
                with self.subTest(name, turns=turns):
                    self.turn("a.mp4", "b.mp4", 90 * turns)
                    expected = np.rot90(frames, turns, (1, 2))
                    self.assert_alike(expected, self.play("b.mp4", *expected.shape[2:0:-1]))
                    self.assert_alike(expected, self.read("b.mp4"))

    def test_rotation_that_only_the_codec_tells(self) -> None:
        frames = self.make_video("-pix_fmt yuv420p -c:v libx264 -crf 4 -bsf:v "
                                 "h264_metadata=display_orientation=insert:rotate=90 a.ts", count=1)
        self.assert_alike(np.rot90(frames, 1, (1, 2)), self.play("a.ts", 64, 96))
        self.assert_alike(np.rot90(frames, 1, (1, 2)), self.read("a.ts"))

    def test_pixel_aspect_is_kept_in_video_and_applied_in_pictures(self) -> None:
        self.make_video("-vf setsar=4/3 -pix_fmt yuv420p -crf 4 a.mp4")
        self.output_of("-i", "a.mp4", "-o", "b.mkv", "-o", "b.mp4", "-o", "b.y4m", "-o", "b.png")
        self.output_of("-i", "a.mp4", "--memory", "image", "-o", "c.png")
        self.assert_alike(load(self.folder / "b.png"), load(self.folder / "c.png"), 0.1)
        for name in ("b.mkv", "b.mp4", "b.y4m"):
            stream = self.probe(name)["streams"][0]
            self.assertEqual((96, "4:3"), (stream["width"], stream["sample_aspect_ratio"]))
        self.assert_alike(colours(128, 64)[..., :3], load(self.folder / "b.png"), 3)

    def test_size_that_changes_midway(self) -> None:
        for codec in ("-crf 4", "-c:v mpeg2video -q:v 1"):
            with self.subTest(codec):
                self.check_size_change(codec)

    def check_size_change(self, codec: str) -> None:
        self.make_video(f"-pix_fmt yuv420p {codec} a.ts", 96, 64)
        second = self.make_video(f"-pix_fmt yuv420p {codec} b.ts", 192, 128)
        (self.folder / "c.ts").write_bytes(
            (self.folder / "a.ts").read_bytes() + (self.folder / "b.ts").read_bytes())
        self.output_of("-i", "c.ts", "-y", "-o", "out.mp4", "-o", "out/")
        self.assert_alike(second[-1, ..., :3], load(self.folder / "out/000010.png"))
        self.assert_alike(second[:, ::2, ::2], self.play("out.mp4", 96, 64)[5:], 4)
        np.testing.assert_allclose(self.times("out.mp4"), np.arange(10) / 25, atol=0.001)

    def test_losing_depth_is_said_once(self) -> None:
        self.make_video("-pix_fmt yuv420p10le -c:v ffv1 a.mkv")
        self.assert_refused(self.finish("-i", "a.mkv", "--no-window"), 0, "8 bits")

    def test_odd_names(self) -> None:
        frames = self.make_video("-pix_fmt yuv420p -crf 4 a.mp4")
        (self.folder / "a.mp4").rename(self.folder / "rtsp:été 50%d.MP4")
        self.output_of("-i", "rtsp:été 50%d.MP4", "-o", "pipe:é%03d.MOV")
        self.assert_alike(frames, self.play("pipe:é%03d.MOV", 96, 64), 4)

    def test_what_is_no_video(self) -> None:
        (self.folder / "a.txt").write_text("words\n" * 999)
        (self.folder / "a.mp4").write_text("words\n" * 999)
        self.ffmpeg("-f lavfi -i sine=d=0.1 a.wav")
        for name in ("a.txt", "a.mp4", "a.wav"):
            self.assert_refused(self.finish("-i", name, "--no-window"), 1, name, "no video")
        self.assert_refused(self.finish("-i", "-", *TO_PIPE, feed=bytes(999)), 1, "not Y4M")

    def test_frames_past_the_limit(self) -> None:
        for width, height in ((20000, 16), (60000, 60000)):
            feed = f"YUV4MPEG2 W{width} H{height} F25:1 C420\nFRAME\n".encode()
            self.assert_refused(self.finish("-i", "-", *TO_PIPE, feed=feed), 1, "16384")


class Y4m(MediaCase):
    def test_subsampling_and_every_byte_are_kept_without_a_filter(self) -> None:
        for name in ("yuv420p", "yuv422p", "yuv444p", "gray"):
            self.make_video(f"-pix_fmt {name} -r 30000/1001 a.y4m", 33, 17)
            self.output_of("-i", "a.y4m", "-y", "-o", "b.y4m")
            stream = self.probe("b.y4m")["streams"][0]
            self.assertEqual((name, "30000/1001"), (stream["pix_fmt"], stream["r_frame_rate"]))
            self.assertEqual(self.ffmpeg("-i a.y4m -f rawvideo -"),
                             self.ffmpeg("-i b.y4m -f rawvideo -"))

    def test_ffmpeg_feeds_and_reads_the_pipes(self) -> None:
        frames = self.make_video(f"{tagged('bt601', 'pc')} -pix_fmt yuv444p a.y4m")
        feed = (self.folder / "a.y4m").read_bytes()
        video = self.output_of("-i", "-", "-f", "median=9", "-o", "-", feed=feed)
        self.assert_alike(np.stack([median(frame, 9) for frame in frames]),
                          self.ffmpeg("-i - -f rawvideo -pix_fmt bgra -", video), 1)

    def test_other_sources_become_444_in_bt601(self) -> None:
        frames = self.make_video(f"{tagged('bt709', 'tv')} -pix_fmt yuv420p -crf 4 a.mp4")
        video = self.output_of("-i", "a.mp4", "-o", "-", "--output-format", "y4m")
        self.assertIn(b" C444 ", video[:80])
        self.assert_alike(frames, self.ffmpeg("-i - -f rawvideo -pix_fmt bgra -", video))

    def test_pipes_by_name(self) -> None:
        self.make_video("-pix_fmt yuv420p a.y4m")
        feed = (self.folder / "a.y4m").read_bytes()
        video = self.output_of("-i", "/dev/stdin", "-o", "/dev/stdout", feed=feed)
        self.assertEqual(feed.partition(b"\n")[2], video.partition(b"\n")[2])

    def test_each_frame_comes_back_before_the_next_is_sent(self) -> None:
        process = self.start("-i", "-", "-f", "median", "-o", "-")
        assert process.stdin and process.stdout
        process.stdin.write(b"YUV4MPEG2 W8 H8 F25:1 Cmono\n")
        for level in range(4):
            frame = b"FRAME\n" + bytes([level]) * 64
            process.stdin.write(frame)
            process.stdin.flush()
            if level == 0:
                process.stdout.readline()
            self.assertEqual(frame, receive(process, len(frame)))
        process.stdin.close()
        self.assertEqual(0, ending_of(process).returncode)


class Writing(MediaCase):
    NAMES = ("b.mp4", "b.mov", "b.mkv", "b.webm", "b.avi")

    def write_all(self, source: str, *arguments: str) -> None:
        outputs = [word for name in self.NAMES for word in ("-o", name)]
        self.output_of("-i", source, "-y", *outputs, *arguments)

    def test_colours_tags_and_sizes(self) -> None:
        for words, width, height, space in (
            (f"{tagged('bt709', 'pc')} -pix_fmt yuv444p", 192, 128, "bt709"),
            ("-pix_fmt yuv420p", 191, 127, "smpte170m"),
            ("-pix_fmt bgra", 192, 128, "bt709"),
        ):
            frames = self.make_video(f"{words} -c:v ffv1 a.mkv", width, height)
            self.write_all("a.mkv", "-f", "gaussian")
            for name in self.NAMES:
                with self.subTest(words, name=name):
                    stream = self.probe(name)["streams"][0]
                    self.assertEqual((space, "tv"), (stream["color_space"], stream["color_range"]))
                    self.assert_alike(frames, self.play(name, width, height), 2.5)

    def test_varying_times_are_kept(self) -> None:
        for source in ("a.mkv", "a.mp4"):
            self.make_video(f"{VARYING} -pix_fmt yuv420p {source}", count=13)
            self.assertAlmostEqual(1.551, self.times(source)[11])
            self.write_all(source)
            for name in self.NAMES:
                with self.subTest(source, name=name):
                    np.testing.assert_allclose(self.times(name), self.times(source),
                                               atol=0.03 if name == "b.avi" else 0.001)
            self.output_of("-i", source, "--duration", "0.5", "-y", "-o", "short.mkv")
            self.assertEqual(self.times(source)[:6], self.times("short.mkv"))

    def beep_after_first_frame(self, name: str) -> float:
        """Seconds, as a player has them."""
        return float(np.argmax(np.abs(self.sound(name)) > 1000)) / 8000 - self.times(name)[0]

    def test_sound_stays_in_step(self) -> None:
        beep = "-f lavfi -i aevalsrc=gte(t\\,0.5)*sin(3000*t)/2:d=1.5:s=44100"
        for words in (f"{beep} -c:a aac a.mp4", f"-itsoffset 0.3 {beep} -c:a libvorbis a.mkv",
                      f"{beep} -ac 6 -c:a ac3 a.ts", f"{beep} -c:a pcm_s16le a.mov"):
            source = words.split()[-1]
            self.make_video(words, count=25)
            self.write_all(source)
            expected = self.beep_after_first_frame(source)
            for name in self.NAMES:
                with self.subTest(source, name=name):
                    self.assertEqual(25, len(self.times(name)))
                    self.assertAlmostEqual(expected, self.beep_after_first_frame(name),
                                           delta=0.021 if name == "b.avi" else 0.01)
                    self.assertGreater(len(self.ffmpeg(f"-i {name} -ar 1000 -ac 1 -f u8 -")), 1480)

    def test_tracks_are_copied_and_end_with_a_limit(self) -> None:
        (self.folder / "a.srt").write_text("1\n00:00:00,200 --> 00:00:00,600\nwords\n")
        self.make_video("-f lavfi -i sine=d=2 -f lavfi -i sine=f=99:d=2 -i a.srt -map 0 -map 1 "
                        "-map 2 -map 3 -c:a aac -metadata:s:a:1 language=fra a.mkv", count=50)
        self.output_of("-i", "a.mkv", "-o", "b.mkv")
        for words in ("-map 0:a:0 -c copy -f adts -", "-map 0:a:1 -c copy -f adts -", "-f srt -"):
            self.assertEqual(self.ffmpeg(f"-i a.mkv {words}"), self.ffmpeg(f"-i b.mkv {words}"))
        self.assertEqual("fra", self.probe("b.mkv")["streams"][2]["tags"]["language"])
        self.assert_refused(self.finish("-i", "a.mkv", "--frames", "25", "-o", "b.mp4"),
                            0, "subtitle")
        self.assertAlmostEqual(1, float(self.probe("b.mp4")["streams"][1]["duration"]), delta=0.08)
