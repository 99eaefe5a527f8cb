"""`color`, `lut` and `enhance` as a user runs them. tests/kernel has their arithmetic."""

import subprocess

import numpy as np

from harness import TO_PIPE, Case, Picture, from_pipe, noise

PICTURE = noise(96, 64)


def entries(size: int) -> str:
    blue, green, red = np.meshgrid(*[np.linspace(0, 1, size)] * 3, indexing="ij")
    table = np.stack([1.2 * red**0.7 - 0.2 * green, green * (0.5 + blue / 2), blue**2 + red / 9],
                     -1)
    return "".join(f"{r:.6f} {g:.6f} {b:.6f}\n" for r, g, b in table.reshape(-1, 3))


IDENTITY = "".join(f"{i & 1} {i >> 1 & 1} {i >> 2}\n" for i in range(8))
GRADE = "LUT_3D_SIZE 5\n" + entries(5)


class Light(Case):
    def filtered(self, chain: str, picture: Picture = PICTURE) -> Picture:
        size = from_pipe(picture.shape[-2], picture.shape[-3])
        output = self.output_of(*size, "-f", chain, *TO_PIPE, feed=picture.tobytes())
        return np.frombuffer(output, np.uint8).reshape(picture.shape)

    def graded(self, text: str, values: str = "") -> Picture:
        (self.folder / "a.cube").write_bytes(text.encode())
        return self.filtered(f"lut=a.cube{values}")

    def assert_close(self, ours: Picture, theirs: object, levels: float) -> None:
        self.assertLessEqual(np.abs(ours.astype(float) - np.asarray(theirs)).max(), levels)

    def test_color_starts_as_no_change_and_counts_in_stops(self) -> None:
        self.assert_close(self.filtered("color"), PICTURE, 0)
        self.assert_close(self.filtered("color=-1")[..., :3],
                          255 * ((PICTURE[..., :3] / 255) ** 2.2 / 2) ** (1 / 2.2), 0.6)
        gray = np.full_like(PICTURE, 128)
        blue, green, red, _ = self.filtered("color=temperature=0.5", gray)[0, 0]
        self.assertTrue(blue < green < red)

    def test_luts_agree_with_ffmpeg(self) -> None:
        curves = "LUT_1D_SIZE 3\n0 0.1 0\n0.7 0.5 0.2\n1 0.9 1\n"
        for name, text in (("lut3d", GRADE), ("lut3d", "LUT_3D_SIZE 33\n" + entries(33)),
                           ("lut1d", curves)):
            ours = self.graded(text)
            raw = ("-f", "rawvideo", "-pix_fmt", "bgra")
            theirs = subprocess.run(
                ("ffmpeg", "-v", "error", *raw, "-s", "96x64", "-i", "-", "-vf", f"{name}=a.cube",
                 *raw, "-"), input=PICTURE.tobytes(), stdout=subprocess.PIPE, cwd=self.folder,
                check=True).stdout
            self.assert_close(ours, np.frombuffer(theirs, np.uint8).reshape(ours.shape), 1)

    def test_a_cube_as_programs_save_it_works_like_a_clean_one(self) -> None:
        clean = self.graded(GRADE)
        numbers = np.loadtxt(GRADE.splitlines()[1:])
        for text in (
            "\ufeff" + GRADE.replace("\n", "\r\n"),
            GRADE.replace("\n", "\r").rstrip(),
            '#Created by: a program\nTITLE "No. #1, LUT_1D_SIZE 2"\n\n#LUT size\nLUT_3D_SIZE 5\n\n'
            "DOMAIN_MIN 0.0 0.0 0.0\nDOMAIN_MAX 1.0 1.0 1.0\nVENDOR_NOTE x\n" + entries(5) + "#END",
            "  lut_3d_size\t5 # five\n"
            + "".join(f"\t{r:+E}  {g:e}\t{b} \n" for r, g, b in numbers),
            "LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0.0 2.0\nLUT_3D_SIZE 5\nLUT_3D_INPUT_RANGE -1 1\n"
            "-1 -1 -1\n3 3 3\n" + entries(5),
        ):
            with self.subTest(text=text[:40]):
                self.assert_close(self.graded(text), clean, "LUT_1D_INPUT" in text)

    def test_a_domain_places_the_input(self) -> None:
        ours = self.graded("LUT_3D_SIZE 2\nDOMAIN_MIN 0.2 0 -1\nDOMAIN_MAX 0.6 2 1\n" + IDENTITY)
        expected = (PICTURE[..., :3] / 255 - (-1, 0, 0.2)) / (2, 2, 0.4)
        self.assert_close(ours[..., :3], 255 * expected.clip(0, 1), 0.6)

    def test_a_bad_cube_is_refused_with_its_line(self) -> None:
        for text, *words in (
            ("", "no LUT_3D_SIZE"),
            (IDENTITY, "line 1", "no LUT_3D_SIZE"),
            ("\nLUT_3D_SIZE 130\n", "line 2", "2 to 129"),
            ("LUT_1D_SIZE 65537\n", "line 1", "2 to 65536"),
            ("LUT_3D_SIZE 3\n" + IDENTITY, "line 9", "8 of 27"),
            ("LUT_3D_SIZE 2\n" + IDENTITY + "1 1 1\n", "line 10", "only 8"),
            ("LUT_3D_SIZE 2\n0,5 0,5 0,5\n", "line 2", "'0,5'", "0.25"),
            ("LUT_3D_SIZE 2\nnan 0 0\n" + IDENTITY[6:], "line 2", "'nan'"),
            ("LUT_3D_SIZE 2\n0 0\n", "line 2", "3 numbers, not 2"),
            ("LUT_3D_SIZE 2\nLUT_3D_SIZE 2\n", "line 2", "once"),
            ("LUT_3D_SIZE 2\nDOMAIN_MAX 1 0 1\n" + IDENTITY, "line 2", "from 0 to 0"),
        ):
            with self.subTest(text=text):
                (self.folder / "a.cube").write_text(text)
                result = self.finish(*from_pipe(96, 64), "-f", "lut=a.cube", *TO_PIPE)
                self.assert_refused(result, 1, "a.cube", *words)

    def test_enhance_mends_a_dim_orange_video_from_its_first_frame(self) -> None:
        chart = noise(16, 9).repeat(20, 0).repeat(20, 1)
        chart[:40, :40] = 250
        dim = np.rint(chart * (0.3, 0.4, 0.5, 1)).astype(np.uint8)
        self.assert_close(self.filtered("enhance", np.array([dim] * 3)), chart, 10)
        self.assert_close(self.filtered("enhance", chart), chart, 0)
        self.assertEqual(np.ptp(self.filtered("enhance", np.full_like(chart, 3))[..., :3]), 0)
