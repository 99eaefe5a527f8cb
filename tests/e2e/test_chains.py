"""Chains of several filters, and filters that change the size."""

import re

import cv2
import numpy as np

from harness import TO_PIPE, Case, from_pipe, gaussian, median, noise


class Chains(Case):
    def test_sizes_change_along_a_chain_in_both_layouts(self) -> None:
        frames = [noise(120, 90, seed) for seed in range(3)]
        chain = "crop=100x80:3:4,median,scale=50:40:nearest,hflip,gaussian,resize=100x80:nearest"
        expected = b"".join(
            gaussian(median(frame[4:84, 3:103], 3)[::2, ::2][:, ::-1], 3)
            .repeat(2, axis=0).repeat(2, axis=1).tobytes() for frame in frames)
        for memory in ("image", "buffer"):
            self.assertEqual(expected, self.output_of(
                *from_pipe(120, 90), "-f", chain, "--memory", memory, *TO_PIPE,
                feed=b"".join(frame.tobytes() for frame in frames)))

    def test_each_filter_is_timed(self) -> None:
        line = self.output_of("-i", "demo", "--size", "64x64", "--frames", "1", "--no-window",
                              "--print-latency", "-f", "median,gray,flip").decode()
        (times,) = re.findall(r"filter (\S+) = (\S+) \+ (\S+) \+ ([\d.]+)", line)
        self.assertAlmostEqual(float(times[0]), sum(map(float, times[1:])), delta=0.003)

    def test_converting_normalizes_each_frame_by_itself(self) -> None:
        frames = np.array([[[10, 20, 30, 7]], [[100, 140, 200, 9]], [[5, 5, 5, 5]]], np.uint8)
        self.assertEqual(bytes([0, 128, 255, 7, 0, 102, 255, 9, 5, 5, 5, 5]), self.output_of(
            *from_pipe(1, 1), "-f", "normalize", *TO_PIPE, feed=frames.tobytes()))

    def test_a_crop_beyond_the_frame_is_refused_before_anything_is_written(self) -> None:
        result = self.finish(*from_pipe(64, 48), "-f", "resize=32x32,crop=20x20:15", *TO_PIPE,
                             feed=noise(64, 48).tobytes())
        self.assert_refused(result, 1, "at least 35x20", "32x32")
        self.assertEqual(b"", result.stdout)


class Folders(Case):
    def test_a_picture_too_small_to_crop_does_not_stop_the_others(self) -> None:
        (self.folder / "in").mkdir()
        for name, side in (("a", 8), ("b", 40), ("c", 9), ("d", 20)):
            cv2.imwrite(str(self.folder / "in" / f"{name}.png"), noise(side, side)[..., :3])
        result = self.finish("-i", "in", "-f", "crop=20x20", "-o", "out/")
        self.assertEqual(1, result.returncode)
        self.assertRegex(result.stderr, rb"(?s)skipping.*a\.png.*skipping.*c\.png")
        self.assertEqual(["b.png", "d.png"], sorted(p.name for p in self.folder.glob("out/*")))
        made = cv2.imread(str(self.folder / "out/b.png"), cv2.IMREAD_UNCHANGED)
        self.assertTrue(np.array_equal(noise(40, 40)[10:30, 10:30, :3], made))
        self.assertEqual(1, self.finish("-i", "in", "-f", "crop=20x20", "-o", "b.npy").returncode)
        self.assertEqual((2, 20, 20, 3), np.load(self.folder / "b.npy").shape)

    def test_nearly_square_pixels_reach_every_output(self) -> None:
        (self.folder / "a.y4m").write_bytes(
            b"YUV4MPEG2 W16 H16 F30:1 A1001:1000 Cmono XCOLORRANGE=FULL\nFRAME\n" + b"Z" * 256)
        piped = self.output_of("-i", "a.y4m", "-f", "gaussian", *TO_PIPE, "-o", "out/")
        self.assertEqual(b"ZZZ\xff" * 256, piped)
        (made,) = self.folder.glob("out/*")
        self.assertEqual([ord("Z")], list(np.unique(cv2.imread(str(made)))))

    def test_denoise_keeps_pictures_apart(self) -> None:
        (self.folder / "in").mkdir()
        for seed in range(3):
            cv2.imwrite(str(self.folder / "in" / f"{seed}.png"), noise(96, 96, seed) // 8 + 100)
        self.output_of("-i", "in", "-f", "denoise", "-o", "out/")
        self.output_of("-i", "in/2.png", "-f", "denoise", "-o", "alone.png")
        self.assertEqual((self.folder / "alone.png").read_bytes(),
                         (self.folder / "out/2.png").read_bytes())
