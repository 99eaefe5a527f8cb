"""Video whose colours, transparency or fields need more than a matrix."""

from fractions import Fraction
from typing import Any

import numpy as np

from harness import TO_PIPE
from media import MediaCase, load

# The columns are the primaries of BT.709, in those of the other standard.
INTO_2020 = np.array([[.6274, .3293, .0433], [.0691, .9195, .0114], [.0164, .0880, .8956]])
INTO_P3 = np.array([[.8225, .1775, 0], [.0332, .9668, 0], [.0171, .0724, .9105]])
MASTERING = ("master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)"
             "L(10000000,1):max-cll=1000,400")


def pq(nits: Any) -> Any:
    power = (nits / 10000) ** (2610 / 16384)
    return ((3424 / 4096 + 2413 / 128 * power) / (1 + 2392 / 128 * power)) ** (2523 / 32)


def hlg(nits: Any) -> Any:
    scene = (nits / 1000) ** (1 / 1.2)
    bright = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073
    return np.where(scene <= 1 / 12, np.sqrt(3 * scene), bright)


def yuv(rgb: Any, red: float, blue: float) -> Any:
    """In the limited range, at 8 bits."""
    luma = np.dot(rgb, (red, 1 - red - blue, blue))
    return np.array([16 + 219 * luma, 128 + 112 * (rgb[2] - luma) / (1 - blue),
                     128 + 112 * (rgb[0] - luma) / (1 - red)])


class ColourCase(MediaCase):
    def make_flat(self, samples: Any, tags: str, words: str, size: str = "64x48") -> None:
        """Two frames of one colour, whose samples are given as for 8 bits and stored in 10."""
        width, height = map(int, size.split("x"))
        frame = np.repeat(np.round(np.asarray(samples) * 4).astype("<u2"), width * height)
        self.ffmpeg(f"-f rawvideo -pix_fmt yuv444p10le -s {size} -i - -vf setparams={tags} {words}",
                    frame.tobytes() * 2)

    def shown(self, name: str, *arguments: str) -> Any:
        """The first pixel's red, green and blue."""
        return np.frombuffer(self.output_of("-i", name, *TO_PIPE, *arguments), np.uint8)[2::-1]

    def make_hdr(self, nits: Any, transfer: str, words: str, size: str = "64x48") -> None:
        signal = (pq if transfer == "smpte2084" else hlg)(INTO_2020 @ nits)
        self.make_flat(yuv(signal, 0.2627, 0.0593), f"colorspace=bt2020nc:color_trc={transfer}:"
                       "color_primaries=bt2020:range=tv", words, size)


class Colours(ColourCase):
    def test_hdr_is_tone_mapped_for_the_screen(self) -> None:
        colour = np.array([192, 48, 32])
        for transfer in ("smpte2084", "arib-std-b67"):
            with self.subTest(transfer):
                self.make_hdr(203 * (colour / 255) ** 2.4, transfer,
                              "-pix_fmt yuv420p10le -c:v ffv1 a.mkv", "515x259")
                pixels = np.frombuffer(self.output_of("-i", "a.mkv", *TO_PIPE), np.uint8)
                self.assertLess(np.abs(pixels.reshape(-1, 4)[:, 2::-1] - colour).max(), 4)

    def test_highlights_stay_apart(self) -> None:
        levels = []
        for nits in (203, 400, 1000):
            self.make_hdr(np.full(3, nits), "smpte2084", "-c:v ffv1 a.mkv")
            levels.append(int(self.shown("a.mkv")[1]))
        self.assertTrue(225 < levels[0] < levels[1] < levels[2] == 255, levels)

    def test_a_wide_gamut_is_converted(self) -> None:
        colour = np.array([40, 180, 90])
        for primaries, into in (("bt2020", INTO_2020), ("smpte432", INTO_P3)):
            self.make_flat(yuv((into @ (colour / 255) ** 2.4) ** (1 / 2.4), 0.2126, 0.0722),
                           f"colorspace=bt709:color_primaries={primaries}", "-c:v ffv1 a.mkv")
            np.testing.assert_allclose(self.shown("a.mkv"), colour, atol=4)

    def test_video_files_keep_hdr_and_its_metadata(self) -> None:
        self.make_hdr(np.array([600, 100, 50]), "smpte2084", "-pix_fmt yuv420p10le -c:v libx265 "
                      f"-x265-params log-level=none:{MASTERING} a.mp4")
        self.output_of("-i", "a.mp4", "-o", "b.mp4", "-o", "b.mkv", "-o", "b.webm")
        self.output_of("-i", "b.webm", "-o", "c.mov")
        for name in ("b.mp4", "b.mkv", "b.webm", "c.mov"):
            with self.subTest(name):
                stream = self.probe(name)["streams"][0]
                self.assertEqual("smpte2084", stream["color_transfer"])
                frame = self.probe(name, "-show_frames")["frames"][0]
                told = {key: value for holder in (stream, frame)
                        for data in holder.get("side_data_list", []) for key, value in data.items()}
                self.assertEqual((1000, 400), (told["max_content"], told["max_average"]))
                self.assertAlmostEqual(0.68, float(Fraction(told["red_x"])), 3)
                np.testing.assert_allclose(self.shown(name), self.shown("a.mp4"), atol=8)

    def test_beside_a_picture_the_video_is_tone_mapped_too(self) -> None:
        self.make_hdr(np.array([80, 20, 10]), "arib-std-b67", "-c:v ffv1 a.mkv")
        result = self.finish("-i", "a.mkv", "-o", "b.mp4", "-o", "b.png")
        self.assertIn(b"tone-mapped", result.stderr)
        self.assertEqual("bt709", self.probe("b.mp4")["streams"][0]["color_transfer"])
        np.testing.assert_allclose(self.shown("b.mp4"), load(self.folder / "b.png")[0, 0, 2::-1],
                                   atol=3)

    def test_ycgco(self) -> None:
        for levels, black, gain in (("tv", 16, 219 / 255), ("pc", 0, 1)):
            self.make_flat(np.array([120, 72, -16]) * gain + (black, 128, 128),
                           f"range={levels}", "-qp 0 -x264-params colormatrix=YCgCo a.h264")
            np.testing.assert_allclose(self.shown("a.h264"), (32, 192, 64), atol=1)

    def test_a_matrix_that_cannot_be_read_is_refused(self) -> None:
        self.make_flat((100, 100, 100), "colorspace=ictcp", "-c:v ffv1 a.mkv")
        self.assert_refused(self.finish("-i", "a.mkv", *TO_PIPE), 1, "ictcp", "--input-matrix")

    def test_untagged_video_is_read_as_players_read_it(self) -> None:
        colour = np.array([0, 192, 0])
        for size, weights, space in (("1280x720", (0.2126, 0.0722), "bt709"),
                                     ("720x576", (0.299, 0.114), "smpte170m")):
            self.make_flat(yuv(colour / 255, *weights), "range=tv", "-pix_fmt yuv420p a.mp4", size)
            np.testing.assert_allclose(self.shown("a.mp4"), colour, atol=2)
            self.output_of("-i", "a.mp4", "-y", "-o", "b.mp4")
            self.assertEqual(space, self.probe("b.mp4")["streams"][0]["color_space"])
            np.testing.assert_allclose(self.shown("b.mp4"), colour, atol=2)

    def test_hd_y4m_gets_no_tag_that_could_be_wrong(self) -> None:
        colour = np.array([0, 192, 0])
        self.make_flat(yuv(colour / 255, 0.2126, 0.0722), "range=tv", "-pix_fmt yuv420p a.y4m",
                       "1280x720")
        self.output_of("-i", "a.y4m", "-o", "b.mp4")
        self.output_of("-i", "b.mp4", "-o", "c.y4m")
        self.output_of("-i", "c.y4m", "-o", "d.mp4")
        for name in ("b.mp4", "d.mp4"):
            np.testing.assert_allclose(self.shown(name), colour, atol=4)


class Transparency(ColourCase):
    def make_clear(self, alpha: int, words: str) -> None:
        self.ffmpeg(f"-f rawvideo -pix_fmt bgra -s 64x48 -i - {words}",
                    bytes([40, 80, 200, alpha]) * 64 * 48 * 2)

    def test_it_is_read_kept_and_flattened(self) -> None:
        for words in ("-pix_fmt yuva420p a.webm", "-c:v qtrle a.mov", "-c:v prores_ks a.mov",
                      "-pix_fmt yuva420p -c:v libvpx -auto-alt-ref 0 a.mkv"):
            with self.subTest(words):
                self.make_clear(64, words)
                raw = self.output_of("-i", words.split()[-1], "-y", "-o", "b.webm", "-o", "b.mp4",
                                     "-o", "b.png", *TO_PIPE)
                kept = self.ffmpeg("-c:v libvpx-vp9 -i b.webm -f rawvideo -pix_fmt bgra -")
                for pixels in (raw, kept, load(self.folder / "b.png").tobytes()):
                    np.testing.assert_allclose(list(pixels[:4]), (40, 80, 200, 64), atol=4)
                np.testing.assert_allclose(self.shown("b.mp4"), (50, 20, 10), atol=4)

    def test_padding_is_not_taken_for_it(self) -> None:
        self.make_clear(0, "-c:v rawvideo -pix_fmt bgra a.avi")
        self.assertEqual(bytes([40, 80, 200, 255]), self.output_of("-i", "a.avi", *TO_PIPE)[:4])


class Interlacing(MediaCase):
    def order(self, name: str) -> str:
        frame = self.probe(name, "-show_frames")["frames"][0]
        return ("bff", "tff")[frame["top_field_first"]] if frame["interlaced_frame"] else "none"

    def test_the_order_of_fields_is_kept(self) -> None:
        for order, words, height in (("tff", "-flags +ildct a.mp4", 64), ("bff", "a.y4m", 64),
                                     ("bff", "-c:v ffv1 a.mkv", 62)):
            self.make_video(f"-vf setfield={order} -pix_fmt yuv420p {words}", height=height)
            result = self.finish("-i", words.split()[-1], "-y", "-o", "b.mp4", "-o", "b.mkv", "-o",
                                 "b.y4m", "-o", "b.webm")
            self.assert_refused(result, 0, "'b.webm' cannot be marked as interlaced")
            self.assertEqual([order] * 3, list(map(self.order, ("b.mp4", "b.mkv", "b.y4m"))))

    def test_the_order_follows_the_chain(self) -> None:
        self.make_video("-vf setfield=tff -pix_fmt yuv420p a.y4m")
        for chain, order in (("flip=v", "bff"), ("crop=64x32:0:2", "tff"),
                             ("resize=48x32", "none")):
            self.output_of("-i", "a.y4m", "-f", chain, "-y", "-o", "b.mp4")
            self.assertEqual(order, self.order("b.mp4"), chain)
