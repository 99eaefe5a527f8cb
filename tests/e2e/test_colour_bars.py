"""Each camera format on standard input, against what ffmpeg makes of the same bytes."""

import numpy as np

from bars import bar_errors, colour_bars, ffmpeg, jpeg_of
from harness import TO_PIPE, Case, from_pipe

BARS = colour_bars(256, 32)
RAW = ("-f", "rawvideo", "-s", "256x32")
EXACT = "flags=accurate_rnd+full_chroma_int"


class ColourBars(Case):
    def compare(self, frame: bytes, theirs: bytes, *arguments: str) -> None:
        expected = np.frombuffer(theirs, np.uint8).reshape(BARS.shape)
        self.assertLessEqual(
            bar_errors(self.output_of(*arguments, *TO_PIPE, feed=frame), expected), 2)

    def check_raw(self, name: str, matrix: str, levels: str) -> None:
        frame = ffmpeg(*RAW, "-pix_fmt", "bgra", "-i", "-", "-vf",
                       f"scale=out_color_matrix=bt{matrix}:out_range={levels}",
                       "-f", "rawvideo", "-pix_fmt", name, "-", feed=BARS.tobytes())
        theirs = ffmpeg(*RAW, "-pix_fmt", name, "-i", "-", "-vf",
                        f"scale=in_color_matrix=bt{matrix}:in_range={levels}:{EXACT}",
                        "-f", "rawvideo", "-pix_fmt", "bgra", "-", feed=frame)
        self.compare(frame, theirs, *from_pipe(256, 32, name), "--input-matrix", matrix,
                     "--input-range", levels)

    def test_raw_formats(self) -> None:
        for name in ("yuyv422", "uyvy422", "nv12", "nv21", "yuv420p", "bgr24", "rgb24", "gray"):
            with self.subTest(name):
                self.check_raw(name, "601", "full" if name == "gray" else "limited")

    def test_matrix_and_range(self) -> None:
        for matrix, levels in (("601", "full"), ("709", "limited"), ("709", "full")):
            with self.subTest(matrix=matrix, range=levels):
                self.check_raw("yuyv422", matrix, levels)

    def test_mjpeg(self) -> None:
        for sampling in ("yuvj420p", "yuvj422p", "yuvj444p"):
            with self.subTest(sampling):
                jpeg = jpeg_of(BARS, sampling)
                theirs = ffmpeg("-f", "mjpeg", "-i", "-", "-vf", f"scale={EXACT}",
                                "-f", "rawvideo", "-pix_fmt", "bgra", "-", feed=jpeg)
                self.compare(jpeg, theirs, "-i", "-", "--input-format", "mjpeg")
