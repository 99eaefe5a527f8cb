"""Users' own kernels, in both memory layouts."""

import os
import shutil
import subprocess
import unittest
from pathlib import Path

import cv2
import numpy as np

from harness import (PATIENCE, PROGRAM, TO_PIPE, Case, Picture, from_pipe, noise, read_stats,
                     unsanitized)
from user_kernels import INVERT, SHIFT, inverted, shifted, with_colours

ASSETS = Path(__file__).parents[2] / "assets"
FRAME = noise(67, 35)
LAYOUTS = ("buffer", "image")

# No check of its place, the size from the launch, and an alpha of 0.
WHOLE_NUMBERS = """\
/* This kernel (a mirror) is "from a book". */
const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
#define READ(x, y) read_imageui(src, nearest, (int2)(x, y))
__kernel void mirror(__read_only image2d_t src, __write_only image2d_t dst)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    uint4 other = READ(get_global_size(0) - 1 - at.x, at.y);
    write_imageui(dst, at, (uint4)(other.x, read_imageui (src, at).y * 2, 7, 0));
}
"""

FRACTIONS = """\
kernel void invert(write_only image2d_t dst, read_only image2d_t src, sampler_t sampler,
                   const int imageWidth, int h)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (at.x < imageWidth - 1 && at.y < h - 2)
        write_imagef(dst, at, 1.0f - read_imagef(src, sampler, at));
}
"""

TILED = """\
kernel __attribute__((reqd_work_group_size(8, 4, 1)))
void tiled(read_only image2d_t src, write_only image2d_t dst)
{
    const sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    local float4 tile[4][8];
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    tile[get_local_id(1)][get_local_id(0)] = read_imagef(src, edge, at);
    barrier(CLK_LOCAL_MEM_FENCE);
    write_imagef(dst, at, tile[0][0]);
}
"""


class UserKernels(Case):
    def save(self, text: str | bytes, name: str = "k.cl") -> None:
        (self.folder / name).write_bytes(text.encode() if isinstance(text, str) else text)

    def apply(self, chain: str, *arguments: str, picture: Picture = FRAME) -> Picture:
        height, width = picture.shape[:2]
        raw = self.output_of(*from_pipe(width, height), *TO_PIPE, "-f", chain, *arguments,
                             feed=picture.tobytes())
        return np.frombuffer(raw, np.uint8).reshape(picture.shape)

    def check(self, expected: Picture, chain: str = "kernel=k.cl") -> None:
        for memory in LAYOUTS:
            np.testing.assert_array_equal(self.apply(chain, "--memory", memory), expected, memory)

    def attempt(self, chain: str = "kernel=k.cl") -> "subprocess.CompletedProcess[bytes]":
        result = self.finish(*from_pipe(67, 35), *TO_PIPE, "-f", chain, feed=FRAME.tobytes())
        self.assertEqual(b"", result.stdout)
        return result

    def test_a_function_with_parameters(self) -> None:
        self.save(SHIFT)
        self.check(shifted(shifted(FRAME), -3, 2), "kernel=k.cl, Kernel=GAIN=2:file=k.cl:shift=-3")
        self.assert_refused(self.attempt("kernel=k.cl:10"), 2, "shift '10'", "from -9 to 9")
        self.assert_refused(self.attempt("kernel=k.cl:gian=1"), 2, "did you mean 'gain'")

    def test_textbook_kernels(self) -> None:
        self.save(WHOLE_NUMBERS)
        green = np.minimum(2 * FRAME[:, :, 1].astype(int), 255)
        self.check(with_colours(FRAME, np.dstack([0 * green + 7, green, FRAME[:, ::-1, 2]])))

        self.save(FRACTIONS)
        expected = inverted(FRAME)
        expected[-2:, :, :3] = expected[:, -1, :3] = 0
        self.check(expected)

        self.save(TILED)
        self.check(with_colours(FRAME, FRAME[::4, ::8].repeat(4, 0).repeat(8, 1)[:35, :67]))

    def test_names_of_the_programs_own_kernels_are_free(self) -> None:
        self.save("#define width 1\n#define CHUNK 2\ntypedef float3 pixels;\n"
                  "#pragma parameter int nearest = 1 from 0 to 1\n"
                  "pixels read_pixel(pixels chunk, int within) { return within - chunk; }\n"
                  "pixels filter(PICTURE SOURCE, int x, int y)\n"
                  "{ return read_pixel(get_pixel(SOURCE, x, y), nearest * width); }")
        self.check(inverted(FRAME))

    def test_files_and_paths_as_people_have_them(self) -> None:
        self.save(b"\xef\xbb\xbf" + SHIFT.replace("\n", "\r\n").encode(), "Bob's a=b.CL")
        self.save(SHIFT.replace("\n", "\r"), "a,b:c.cl")
        chain = "kernel=Bob's a=b.CL , kernel='a,b:c.cl':2"
        expected = shifted(shifted(FRAME), 2)
        np.testing.assert_array_equal(self.apply(chain, "--stats", "s.csv"), expected)
        printed = read_stats(self.folder / "s.csv")[0]["filter"]
        np.testing.assert_array_equal(self.apply(printed), expected)

    def test_compile_errors_have_the_users_line_numbers(self) -> None:
        for text, line in ((SHIFT.replace("gain *", "gian *"), 5),
                           (WHOLE_NUMBERS.replace("other.x", "gian"), 8)):
            self.save(text)
            result = self.attempt()
            self.assertEqual(1, result.returncode)
            self.assertRegex(result.stderr.decode(), rf"cannot compile k.cl:{line}: .*gian")
        self.save(INVERT.replace("float3", "float4"))
        self.assertIn(b"must be float3 filter(", self.attempt().stderr)

    def test_bad_files_are_explained(self) -> None:
        self.assert_refused(self.attempt(), 1, "k.cl", "--new-kernel")
        self.assert_refused(self.attempt("kernel"), 2, "needs a file")
        os.mkfifo(self.folder / "pipe")
        self.assert_refused(self.attempt("kernel=pipe"), 1, "not a file")
        parameters = "".join(f"#pragma parameter int p{i} = 0 from 0 to 1\n" for i in range(9))
        for text, words in (
            (b"", "neither"),
            (b" " * 300000, "256 KiB"),
            (INVERT.encode("utf-16"), "UTF-8"),
            (b"\n#pragma parameter float gain = 1,5 from 0 to 2", "k.cl:2: cannot read"),
            (b"#pragma parameter int size = 9 from 0 to 2", "outside its bounds"),
            (parameters.encode(), "k.cl:9: there are over 8"),
            (FRACTIONS.replace("int h", "float amount").encode(), "k.cl:2: there is no value"),
            ((FRACTIONS + TILED).encode(), "tiled is a second kernel"),
        ):
            self.save(text)
            self.assert_refused(self.attempt(), 1, words)

    def test_the_starter_runs_and_replaces_nothing(self) -> None:
        self.output_of("--new-kernel", "k.cl")
        np.testing.assert_array_equal(self.apply("kernel=k.cl:contrast=1:shift=0"), FRAME)
        self.save("mine")
        self.assert_refused(self.finish("--new-kernel", "k.cl"), 1, "-y")
        self.assertEqual("mine", (self.folder / "k.cl").read_text())

    def test_the_examples(self) -> None:
        gray = FRAME[:, :, :3] @ np.array([0.114, 0.587, 0.299])
        slopes = [cv2.Sobel(gray, -1, x, 1 - x, borderType=cv2.BORDER_REPLICATE) for x in (0, 1)]
        np.testing.assert_allclose(self.apply(f"kernel={ASSETS}/edges.cl:0.25")[:, :, 1],
                                   np.minimum(np.hypot(*slopes) / 4, 255), atol=0.51)

        picture = noise(64, 32)
        means = picture[1::2, 1::2].reshape(8, 2, 16, 2, 4).mean(axis=(1, 3))
        blocks = self.apply(f"kernel={ASSETS}/pixelate.cl:4", picture=picture)
        np.testing.assert_allclose(blocks[:, :, :3], means.repeat(4, 0).repeat(4, 1)[:, :, :3],
                                   atol=0.5)

        ramp = np.tile(np.r_[0:256, [0] * 4].astype(np.uint8)[:, None], (2, 1, 4))
        row = self.apply(f"kernel={ASSETS}/cartoon.cl:4", picture=ramp)[0, :, 0]
        self.assertEqual(({32, 96, 159, 223}, 0), (set(row[:255]), row[255]))

    def test_a_kernel_after_gray_may_colour_a_tensor(self) -> None:
        self.save(SHIFT)
        self.apply("gray,kernel=k.cl", "-o", "a.npy")
        self.assertEqual((1, 35, 67, 3), np.load(self.folder / "a.npy").shape)

    @unsanitized
    @unittest.skipUnless(shutil.which("oclgrind"), "needs Oclgrind")
    def test_no_invalid_access(self) -> None:
        self.save(SHIFT)
        self.save(TILED, "t.cl")
        self.save(WHOLE_NUMBERS, "w.cl")
        picture, chain = noise(13, 5), "kernel=k.cl,kernel=t.cl,kernel=w.cl"
        expected = self.apply(chain, "-o", "a.npy", picture=picture)
        for memory in LAYOUTS:
            result = subprocess.run(
                ["oclgrind", "--data-races", "--build-options", "-Drestrict=", PROGRAM,
                 *from_pipe(13, 5), *TO_PIPE, "-f", chain, "--memory", memory, "-yo", "b.npy"],
                input=picture.tobytes(), capture_output=True, cwd=self.folder, timeout=PATIENCE)
            self.assertEqual((b"", expected.tobytes()), (result.stderr, result.stdout))
            np.testing.assert_array_equal(*(np.load(self.folder / f"{x}.npy") for x in "ab"))
