"""Filters that move pixels, alone and in one pass."""

import cv2
import numpy as np

from harness import TO_PIPE, Case, Picture, from_pipe, gaussian, noise


class Framing(Case):
    def filtered(self, picture: Picture, chain: str, *options: str) -> Picture:
        height, width = picture.shape[:2]
        made = self.output_of(*from_pipe(width, height), "-f", chain, *TO_PIPE, *options,
                              feed=picture.tobytes())
        return np.frombuffer(made, np.uint8)

    def through_y4m(self, tags: str, picture: Picture, chain: str) -> tuple[list[str], Picture]:
        """Gives the words of the result's header, and its brightness."""
        height, width = picture.shape
        header = f"YUV4MPEG2 W{width} H{height} F25:1 {tags} Cmono XCOLORRANGE=FULL\nFRAME\n"
        (self.folder / "in.y4m").write_bytes(header.encode() + picture.tobytes())
        self.output_of("-i", "in.y4m", "-f", chain, "-o", "out.y4m")
        first, _, samples = (self.folder / "out.y4m").read_bytes().split(b"\n", 2)
        (self.folder / "out.y4m").unlink()
        words = first.decode().split()
        width, height = (int(word[1:]) for word in words[1:3])
        return words, np.frombuffer(samples, np.uint8, width * height).reshape(height, width)

    def test_crops_flips_and_quarter_turns_are_exact_together(self) -> None:
        picture = noise(131, 70)
        part = picture[4:64, 3:103]
        cases = {
            "crop=100x60:3:4,flip,rotate": np.rot90(part[:, ::-1], -1),
            "flip=v,crop=100x60:3:6,rotate=-90,zoom=1,crop=9x8:1:2":
                np.rot90(part[::-1])[2:10, 1:10],
            "rotate,rotate,rotate,flip,flip=v,rotate,flip=both,rotate=360": picture,
        }
        for chain, expected in cases.items():
            for memory in ("image", "buffer"):
                with self.subTest(chain=chain, memory=memory):
                    self.assertEqual(expected.tobytes(),
                                     self.filtered(picture, chain, "--memory", memory).tobytes())

    def test_one_pass_shows_what_the_filters_would_in_turn(self) -> None:
        picture = turns = gaussian(noise(160, 90), 9)
        chain = ("flip=v", "rotate=5", "zoom=1.4:0.2:0.7", "flip")
        for one in chain:
            turns = self.filtered(turns, one).reshape(picture.shape)
        at_once = self.filtered(picture, ",".join(chain)).reshape(picture.shape)
        self.assertLessEqual(cv2.absdiff(at_once, turns).max(), 3)

    def test_what_a_crop_hides_stays_hidden(self) -> None:
        picture = np.full((60, 80, 4), 255, np.uint8)
        picture[10:50, 20:70] = 60
        for after in ("zoom=1.01", "rotate=3", "flip,zoom=3:1:1", "rotate=93"):
            made = self.filtered(picture, f"crop=50x40:20:10,{after}")
            self.assertEqual({60}, set(made), after)

    def test_a_shape_is_the_largest_crop_and_a_free_side_keeps_the_shape(self) -> None:
        picture = noise(64, 48)
        self.assertEqual(picture[6:42].tobytes(), self.filtered(picture, "crop=16:9").tobytes())
        self.assertEqual(picture[:, :48].tobytes(),
                         self.filtered(picture, "crop=1:1:x=0").tobytes())
        self.assertEqual(self.filtered(picture, "resize=32x24").tobytes(),
                         self.filtered(picture, "scale=32:-1").tobytes())

    def test_a_circle_in_oblong_pixels_stays_round(self) -> None:
        down, across = np.arange(120)[:, None] - 59.5, np.arange(100) - 49.5
        circle = (255 * (np.hypot(2 * across, down) < 20)).astype(np.uint8)
        for chain, aspect in (("rotate=30", 2), ("rotate=90", 0.5), ("rotate=110", 0.5)):
            words, made = self.through_y4m("A2:1", circle, chain)
            self.assertIn("A2:1" if aspect == 2 else "A1:2", words)
            rows, columns = np.nonzero(made > 128)
            narrow, wide = np.linalg.eigvalsh(np.cov(rows, columns * aspect))
            self.assertLess(wide / narrow, 1.1, chain)

    def test_only_whole_rows_stay_interlaced(self) -> None:
        cases = {"rotate=0,zoom=1": "It", "rotate=180": "Ib", "rotate=90": "Ip", "rotate=2": "Ip",
                 "zoom": "Ip", "crop=16:9": "Ib"}
        for chain, fields in cases.items():
            self.assertIn(fields, self.through_y4m("It", noise(32, 24)[..., 0], chain)[0], chain)

    def test_transparent_pictures(self) -> None:
        picture = noise(40, 30) | 1
        cv2.imwrite(str(self.folder / "noise.png"), picture)
        self.output_of("-i", "noise.png", "-f", "rotate,flip", "-o", "turned.png")
        turned = cv2.imread(str(self.folder / "turned.png"), cv2.IMREAD_UNCHANGED)
        self.assertEqual(picture.transpose(1, 0, 2).tobytes(), turned.tobytes())

        picture[:] = (0, 0, 255, 0)
        picture[8:20, 10:30] = (255, 0, 0, 255)
        cv2.imwrite(str(self.folder / "logo.png"), picture)
        self.output_of("-i", "logo.png", "-f", "flip,rotate=10", "-o", "tilted.png")
        tilted = cv2.imread(str(self.folder / "tilted.png"), cv2.IMREAD_UNCHANGED)
        self.assertEqual(0, tilted[tilted[..., 3] > 0][:, 2].max())
