"""Converting: every frame, once, in order."""

import os
import signal

import numpy as np

from harness import (
    TO_PIPE, Case, ending_of, from_pipe, gaussian, median, noise, read_stats, receive, send,
)


class Pipes(Case):
    def test_frames_match_opencv_in_both_layouts(self) -> None:
        frames = [noise(131, 67, seed) for seed in range(40)]
        feed = b"".join(frame.tobytes() for frame in frames)
        expected = b"".join(gaussian(median(frame, 5), 3).tobytes() for frame in frames)
        for memory in ("auto", "image", "buffer"):
            with self.subTest(memory):
                self.assertEqual(expected, self.output_of(
                    *from_pipe(131, 67), "-f", "median=5,gaussian", "--memory", memory, *TO_PIPE,
                    feed=feed))

    def test_no_filter_keeps_every_byte(self) -> None:
        feed = noise(1, 1).tobytes() * 3
        self.assertEqual(feed, self.output_of(*from_pipe(1, 1), *TO_PIPE, feed=feed))

    def test_empty_input_gives_empty_output(self) -> None:
        self.assertEqual(b"", self.output_of(*from_pipe(8, 8), *TO_PIPE))

    def test_each_frame_comes_back_before_the_next_is_sent(self) -> None:
        process = self.start(*from_pipe(64, 48), "-f", "median", *TO_PIPE)
        for seed in range(5):
            frame = noise(64, 48, seed)
            send(process, frame)
            self.assertEqual(median(frame, 3).tobytes(), receive(process, frame.size))

    def test_non_blocking_pipes_work(self) -> None:
        frame = noise(1024, 1024)
        reader, writer = os.pipe()
        os.set_blocking(reader, False)
        process = self.start(*from_pipe(1024, 1024), *TO_PIPE, stdin=reader)
        os.close(reader)
        with open(writer, "wb") as pipe:
            pipe.write(frame.tobytes())
        self.assertEqual(frame.tobytes(), receive(process, frame.size + 1))
        self.assertEqual(0, ending_of(process).returncode)

    def test_whole_frames_are_written_when_input_ends_inside_one(self) -> None:
        frame = noise(16, 16)
        result = self.finish(
            *from_pipe(16, 16), "-f", "median", *TO_PIPE, feed=frame.tobytes() * 3 + b"abc")
        self.assert_refused(result, 1, "inside frame 4", "3 of 1024 bytes", "16x16")
        self.assertEqual(median(frame, 3).tobytes() * 3, result.stdout)

    def test_frames_stops_before_what_follows(self) -> None:
        frame = noise(16, 16).tobytes()
        self.assertEqual(frame * 2, self.output_of(
            *from_pipe(16, 16), "--frames", "2", *TO_PIPE, feed=frame * 2 + b"abc"))

    def test_reader_that_goes_away(self) -> None:
        process = self.start("-i", "demo", "--frames", "100000", *TO_PIPE)
        receive(process, 100)
        assert process.stdout
        process.stdout.close()
        self.assert_refused(ending_of(process), 1, "reader", "went away")

    def test_interrupted_conversion_fails_even_with_a_stuck_reader(self) -> None:
        process = self.start("-i", "demo", "--frames", "100000", *TO_PIPE)
        receive(process, 100)
        process.send_signal(signal.SIGINT)
        self.assert_refused(ending_of(process), 1, "interrupted")

    def test_text_keeps_out_of_the_video(self) -> None:
        result = self.finish(
            "-i", "demo", "--size", "32x32", "--duration", "0.5", "--fps", "10", *TO_PIPE,
            "--print-latency", "--stats", "-")
        self.assertEqual(5 * 32 * 32 * 4, len(result.stdout))
        self.assertEqual(5, result.stderr.count(b" msec "))

    def test_demo_moves_repeats_and_has_specks_for_a_median_to_remove(self) -> None:
        arguments = ("-i", "demo", "--size", "640x360", "--frames", "30", *TO_PIPE)
        video = self.output_of(*arguments)
        self.assertEqual(video, self.output_of(*arguments))
        frames = np.frombuffer(video, np.uint8).reshape(30, 360, 640, 4)
        self.assertTrue((frames[..., 3] == 255).all())
        first, last = median(frames[0], 5), median(frames[-1], 5)
        self.assertGreater((np.abs(first.astype(int) - last) > 60).sum(), 500)
        self.assertGreater((frames[0, :, :, :3] == 0).all(axis=2).sum(), 200)
        self.assertEqual(0, (first[:, :, :3] == 0).all(axis=2).sum())

    def test_demo_takes_any_size(self) -> None:
        for width, height in ((1, 1), (2, 3), (16384, 2), (1, 16384)):
            video = self.output_of(
                "-i", "demo", "--size", f"{width}x{height}", "--frames", "2", *TO_PIPE)
            self.assertEqual(2 * width * height * 4, len(video))

    def test_stats_has_a_row_for_every_frame(self) -> None:
        self.output_of("-i", "demo", "--size", "320x240", "--frames", "12", "--no-window",
                       "-f", "median=5,gaussian", "--stats", "stats.csv")
        rows = read_stats(self.folder / "stats.csv")
        self.assertEqual(
            "frame,time_s,width,height,device,filter,decode_ms,upload_ms,filter_ms,download_ms,"
            "draw_ms,total_ms,dropped", ",".join(rows[0]))
        self.assertEqual([str(number) for number in range(12)], [row["frame"] for row in rows])
        for row in rows:
            self.assertEqual(("320", "240", "median=5,gaussian=3", "0"),
                             (row["width"], row["height"], row["filter"], row["dropped"]))
            self.assertGreater(float(row["filter_ms"]), 0)
            self.assertGreater(float(row["total_ms"]), float(row["filter_ms"]))
