"""MJPEG on standard input: what webcams send, damage included."""

import cv2
import numpy as np

from bars import ffmpeg, jpeg_of, without_huffman_tables
from harness import TO_PIPE, Case, Picture, noise, read_stats, receive

MJPEG = ("-i", "-", "--input-format", "mjpeg")


def smooth(width: int, height: int, seed: int = 0) -> Picture:
    """Colours that change so slowly that the way of spreading their samples hardly shows."""
    return np.asarray(cv2.resize(noise(2, 2, seed) // 2 + 64, (width, height)))


class Mjpeg(Case):
    def decoded(self, feed: bytes, *arguments: str) -> bytes:
        result = self.finish(*MJPEG, *TO_PIPE, *arguments, feed=feed)
        self.assertEqual((0, b""), (result.returncode, result.stderr))
        return result.stdout

    def test_every_sampling_and_odd_sizes(self) -> None:
        for sampling in ("yuvj420p", "yuvj422p", "yuvj444p"):
            for width, height in ((320, 184), (202, 77), (1, 1)):
                with self.subTest(sampling, width=width):
                    jpeg = jpeg_of(smooth(width, height), sampling)
                    self.check_against_opencv(jpeg)

    def test_gray_progressive_and_restart_markers(self) -> None:
        picture = smooth(203, 77)
        for source, options in ((picture[..., 0], []), (picture, [cv2.IMWRITE_JPEG_PROGRESSIVE, 1]),
                                (picture, [cv2.IMWRITE_JPEG_RST_INTERVAL, 3])):
            self.check_against_opencv(cv2.imencode(".jpg", source, options)[1].tobytes())

    def test_a_sampling_that_the_device_does_not_convert(self) -> None:
        jpeg = bytearray(jpeg_of(smooth(64, 64), "yuvj422p"))
        factors = jpeg.index(b"\xff\xc0") + 11
        jpeg[factors + 3] = jpeg[factors + 6] = 0x21  # 4:2:2 becomes 4:4:0, with as many blocks
        self.check_against_opencv(bytes(jpeg))

    def check_against_opencv(self, jpeg: bytes) -> None:
        expected = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
        frames = np.frombuffer(self.decoded(jpeg * 2), np.uint8).reshape(2, *expected.shape[:2], 4)
        self.assertLessEqual(np.abs(frames[..., :3].astype(int) - expected).max(), 4)
        self.assertTrue((frames[..., 3] == 255).all())

    def test_quirks_are_no_damage(self) -> None:
        jpeg = jpeg_of(noise(64, 48))
        scan = jpeg.index(b"\xff\xda")
        thumbnail = b"\xff\xe1\x00\x08\xff\xd8\x00\x00\xff\xd9"
        own_tables = ffmpeg("-f", "mjpeg", "-i", "-", "-huffman", "optimal", "-f", "mjpeg", "-",
                            feed=jpeg)
        quirks = (without_huffman_tables(jpeg), jpeg[:scan] + b"\0\0\0" + jpeg[scan:],
                  jpeg[:-2] + b"stray bytes" + jpeg[-2:], jpeg + bytes(1000), jpeg[:-2],
                  jpeg[:2] + thumbnail + jpeg[2:], jpeg[:-2])
        self.assertEqual(self.decoded(own_tables) + self.decoded(jpeg) * len(quirks),
                         self.decoded(own_tables + b"".join(quirks)))

    def test_damaged_frames_are_left_out_and_counted(self) -> None:
        jpeg = jpeg_of(noise(64, 48))
        scan = jpeg.index(b"\xff\xda")
        cut = jpeg[:-500]
        cut_after_stray_bytes = jpeg[:scan] + b"\0\0\0" + cut[scan:] + jpeg[-2:]
        result = self.finish(*MJPEG, *TO_PIPE, "--stats", "stats.csv",
                             feed=jpeg + cut + jpeg + cut_after_stray_bytes + cut + jpeg + cut)
        self.assert_refused(result, 1, "frame 2 is damaged", "cut short")
        self.assertEqual(self.decoded(jpeg) * 3, result.stdout)
        self.assertEqual(["0", "1", "2"],
                         [row["dropped"] for row in read_stats(self.folder / "stats.csv")])

    def test_a_huge_picture_is_refused_before_it_is_allocated(self) -> None:
        jpeg = bytearray(jpeg_of(noise(16, 16)))
        size = jpeg.index(b"\xff\xc0") + 5
        jpeg[size:size + 4] = b"\xf0\x00\xf0\x00"
        self.assert_refused(self.finish(*MJPEG, *TO_PIPE, feed=bytes(jpeg)), 1, "16384")

    def test_input_that_is_not_mjpeg(self) -> None:
        self.assert_refused(self.finish(*MJPEG, *TO_PIPE, feed=b"text" * 100), 1, "no JPEG")

    def test_each_frame_comes_back_before_the_next_is_sent(self) -> None:
        process = self.start(*MJPEG, *TO_PIPE)
        assert process.stdin
        for seed in range(3):
            jpeg = jpeg_of(noise(64, 48, seed))
            process.stdin.write(jpeg)
            process.stdin.flush()
            self.assertEqual(self.decoded(jpeg), receive(process, 64 * 48 * 4))

    def test_later_sizes_are_fitted_to_the_first(self) -> None:
        first = jpeg_of(smooth(200, 100))
        for memory in ("buffer", "image"):
            for width, height, inner in ((50, 50, (100, 100)), (1600, 400, (200, 50))):
                later = jpeg_of(smooth(width, height, 1), "yuvj444p")
                picture = np.frombuffer(self.decoded(later), np.uint8).reshape(height, width, 4)
                left, top = (200 - inner[0]) // 2, (100 - inner[1]) // 2
                expected = cv2.copyMakeBorder(cv2.resize(picture, inner), top, top, left, left,
                                              cv2.BORDER_CONSTANT, value=(0, 0, 0, 255))
                frames = np.frombuffer(self.decoded(first + later, "--memory", memory), np.uint8)
                errors = frames.reshape(2, 100, 200, 4)[1].astype(int) - expected
                self.assertLessEqual(np.abs(errors).max(), 3)
