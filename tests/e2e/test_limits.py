"""Input past each stated limit is refused in one line, with little memory and processor time."""

import json
import os
import struct
import subprocess

import cv2
import numpy as np

from harness import PATIENCE, PROGRAM, TO_PIPE, from_pipe
from media import MediaCase
from user_kernels import INVERT

# Less memory than one frame at the limit takes.
CAPS = ("prlimit", f"--data={900 << 20}", "--cpu=10", "--core=0")
DEMO = ("-i", "demo", "--size", "16x16", "--frames", "1", "--no-window")


class Limits(MediaCase):
    def assert_limit(self, words: str, *arguments: str, source: str = os.devnull) -> None:
        # Each thread's stack counts, and libraries start one for each processor.
        command = ("taskset", "-c", str(min(os.sched_getaffinity(0))), *CAPS, PROGRAM, *arguments)
        with self.subTest(words, arguments=str(arguments)[:200]):
            with open(self.folder / source, "rb") as feed:
                result = subprocess.run(
                    command, stdin=feed, capture_output=True, cwd=self.folder, timeout=PATIENCE,
                    env={**self.environment, "POCL_MAX_PTHREAD_COUNT": "1"})
            self.assertIn(result.returncode, (1, 2), result.stderr)
            self.assert_refused(result, result.returncode, words)
            self.assertEqual(b"", result.stdout)

    def write(self, name: str, start: bytes, size: int = 0) -> str:
        """With zeros after `start`, which take no room on the disk."""
        (self.folder / name).write_bytes(start)
        os.truncate(self.folder / name, max(size, len(start)))
        return name

    def test_sizes_on_the_command_line(self) -> None:
        for width, height in ((16385, 1), (1, 16385), (99999, 99999), (10**30, 10**30)):
            size = f"{width}x{height}"
            self.assert_limit("16384", *from_pipe(width, height), *TO_PIPE, source="/dev/zero")
            self.assert_limit("16384", *DEMO, "--size", size)
            for name in ("resize", "crop"):
                self.assert_limit("16384", *DEMO, "-f", f"{name}={size}")

    def test_sizes_of_videos(self) -> None:
        for words in ("-c:v ffv1 a.mkv", "-c:v mjpeg a.avi", "-c:v png a.mov", "a.y4m", "a.gif",
                      "-f mjpeg a.mjpeg"):
            self.ffmpeg(f"-f lavfi -i color=s=16400x16 -frames:v 1 {words}")
            self.assert_limit("16384", "-i", words.split()[-1], *TO_PIPE)
        for size in ("W16385 H2", "W99999 H99999", "W9999999999 H2"):
            name = self.write("b.y4m", f"YUV4MPEG2 {size} F30:1\nFRAME\n".encode(), 8 << 30)
            self.assert_limit("16384", "-i", name, *TO_PIPE)
            self.assert_limit("16384", "-i", "-", *TO_PIPE, source=name)
        self.assert_limit("16384", "-i", "gst:videotestsrc ! video/x-raw,width=16400,height=16",
                          *TO_PIPE)

    def test_wide_pixels_that_stretch_a_picture_past_the_limit(self) -> None:
        name = self.write("a.y4m", b"YUV4MPEG2 W1000 H2 F30:1 A99:1 Cmono\nFRAME\n" + bytes(2000))
        self.assert_limit("16384", "-i", name, "-o", "a.png")

    def test_mjpeg(self) -> None:
        jpeg = bytearray(cv2.imencode(".jpg", np.zeros((8, 8, 3), np.uint8))[1].tobytes())
        struct.pack_into(">HH", jpeg, jpeg.index(b"\xff\xc0") + 5, 65000, 65000)
        mjpeg = ("-i", "-", "--input-format", "mjpeg", *TO_PIPE)
        self.assert_limit("16384", *mjpeg, source=self.write("a", jpeg))
        self.assert_limit("256 MiB", *mjpeg, source="/dev/zero")
        self.assert_limit("256 MiB", *mjpeg, source=self.write("b", b"\xff\xd8", 8 << 30))

    def test_picture_files(self) -> None:
        """test_pictures.py has the header of each kind."""
        png = cv2.imencode(".png", np.zeros((1, 16385), np.uint8))[1].tobytes()
        self.assert_limit("16384", "-i", self.write("a.png", png, 1 << 30), *TO_PIPE)
        self.assert_limit("2 GiB", "-i", self.write("a.tif", b"II*\0", 3 << 30), *TO_PIPE)
        # Most writers put a TIFF's size at its end.
        name = self.write("b.tif", b"II*\0" + struct.pack("<I", 1 << 30), 1 << 30)
        with (self.folder / name).open("ab") as file:
            file.write(struct.pack("<H" + "HHII" * 4 + "4x", 4, 256, 4, 1, 30000, 257, 4, 1, 30000,
                                   273, 4, 1, 8, 279, 4, 1, 8))
        self.assert_limit("16384", "-i", name, *TO_PIPE)

    def test_each_parameter(self) -> None:
        count = 0
        files = {"lut": self.write("a.cube", b"LUT_1D_SIZE 2\n0 0 0\n1 1 1\n") + ":"}
        for entry in json.loads(self.output_of("--list-filters", "--json")):
            for one in entry["parameters"]:
                if "number" not in one["range"]:
                    continue
                for value in (one["minimum"] - 2, one["maximum"] + 2, 1e300):
                    chain = f"{entry['name']}={files.get(entry['name'], '')}{one['name']}={value}"
                    self.assert_limit(one["range"], *DEMO, "-f", chain)
                    count += 1
        self.assertGreater(count, 30)
        self.assert_limit("lut needs a file", *DEMO, "-f", "lut=strength=0.5")

    def test_counts(self) -> None:
        self.assert_limit("16 filters", *DEMO, "-f", ",".join(["gray"] * 17))
        self.assert_limit("characters", *DEMO, "-f", "none," * 20000 + "none")
        self.assert_limit("8 at most", *DEMO, *(f"-o{number}.png" for number in range(9)))
        self.assert_limit("64 at most", *["--control=a=1"] * 65)
        self.assert_limit("100000", *DEMO, "--fps", "100001")
        self.assert_limit("too long", *DEMO, "-o", "a" * 100000 + ".png")
        self.assert_limit("too long", "-i", "a" * 100000 + ".png")

    def test_kernels(self) -> None:
        def assert_kernel(words: str, text: str, size: int = 0, values: str = "") -> None:
            chain = "kernel=" + self.write("k.cl", text.encode(), size) + values
            self.assert_limit(words, *DEMO, "-f", ",".join([chain] * 4))

        def parameters(count: int) -> str:
            return "".join(f"#pragma parameter int {'p' * 60}{number} = 0 from 0 to 1\n"
                           for number in range(count)) + INVERT

        assert_kernel("256 KiB", INVERT, 8 << 30)
        assert_kernel("over 8 parameters", parameters(9))
        assert_kernel("characters", parameters(8), values=":1" * 8)
        assert_kernel("second kernel", "kernel void a(image2d_t a, write_only image2d_t b) {}" * 2)
        assert_kernel("neither a function", "kernel(" * 37000)
        self.assert_limit("not a file", *DEMO, "-f", "kernel=/dev/zero")

    def test_configuration(self) -> None:
        for words, text in (
            ("64 presets", "".join(f"[{number}]\n" for number in range(65))),
            ("48 characters", f"[{'a' * 49}]"),
            ("1024 settings", "[a]\n" + "control = a=1\n" * 1025),
            ("8191 characters", "device = " + "a" * 8192),
            ("256 KiB", "\n" * (256 << 10) + "\n"),
        ):
            self.configure(text)
            self.assert_limit(words, *DEMO)
