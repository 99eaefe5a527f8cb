"""On a real GPU driver, whole frames come out as on the CPU. GPU_DEVICE is for --device."""

import os

from harness import Case, from_pipe, noise

GPU = os.environ.get("GPU_DEVICE", "gpu")
FORMATS = ("rgb", "gray", "yuyv", "nv12", "i420", "i422", "i444")  # the rest only swap samples
SIZES = ((544, 36), (71, 21))  # in whole runs of pixels, and not


class WholePath(Case):
    def agreed(self, feed: bytes, *arguments: str) -> bytes:
        ours, right = (self.output_of(*arguments, "-o", "-", "--device", device, feed=feed)
                       for device in (GPU, "cpu"))
        self.assertEqual(len(right), len(ours))
        self.assertLessEqual(max(abs(a - b) for a, b in zip(ours, right)), 1)
        return right

    def test_the_formats_both_ways(self) -> None:
        for name in FORMATS:
            for size in SIZES:
                with self.subTest(name, size=size):
                    raw = self.agreed(noise(size[0], 2 * size[1]).tobytes(), *from_pipe(*size),
                                      "--output-format", name)
                    self.agreed(raw, *from_pipe(*size, name), "--output-format", "bgra")

    def test_a_chain_with_a_users_kernel_in_both_layouts(self) -> None:
        (self.folder / "k.cl").write_text(
            "float3 filter(PICTURE p, int x, int y) { return 1.0f - get_pixel(p, x + 1, y); }")
        for memory in ("image", "buffer"):
            with self.subTest(memory):
                self.agreed(noise(544, 72).tobytes(), *from_pipe(544, 36), "--memory", memory,
                            "-f", "median=5,kernel=k.cl", "--output-format", "nv12")
