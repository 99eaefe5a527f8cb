"""Values that change while frames flow."""

import json
from pathlib import Path

import numpy as np

from harness import Picture, gaussian, unsanitized, wait_until
from live_run import FRAME, LiveRun
from test_socket import answer
from user_kernels import INVERT, SHIFT, inverted, shifted

HELPERS = """\
#pragma parameter int shift = 1 from -9 to 9
int moved(int x);
int unit(void) { return 1; }
#pragma parameter float gain = 1 from 0 to 3
#define PIXEL(x, y) \\
    brighter(get_pixel(source, moved(x), y), gain)
struct pair { int shift, gain; };
static float3 brighter(float3 colour, float gain) { return gain * colour.zyx; }
int moved(int x) { struct pair p = {shift, 0}; { int shift = 0; x += shift; } return x + p.shift; }
float3 filter(PICTURE source, int x, int y)
{
    int shift = unit();
    return PIXEL(x, get_size(source).y - shift - y);
}
"""

TEXTBOOK = """\
#pragma parameter int shift = 1 from -9 to 9
#pragma parameter int gain = 1 from 0 to 3
uint4 at(read_only image2d_t a, sampler_t s, int2 p) { return gain * read_imageui(a, s, p).zyxw; }
kernel void k(write_only image2d_t b, read_only image2d_t a, sampler_t s, int height)
{
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    write_imageui(b, p, at(a, s, (int2)(p.x + shift, height - 1 - p.y)));
}
"""


def noisy(seed: int) -> Picture:
    frame = np.random.default_rng(seed).normal(120, 8, FRAME.shape).astype(np.uint8)
    frame[:, :, 3] = 255
    return frame


class Values(LiveRun):
    def set_at_once(self, *assignments: str) -> None:
        """The run's events must not say that it builds."""
        with self.connect() as follower:
            follower.sendall(b'{"command": ["events"]}\n')
            answer(follower)
            self.command("set", *assignments)
            follower.sendall(json.dumps({"command": ["status"], "request_id": 1}).encode() + b"\n")
            while "request_id" not in (line := answer(follower)):
                self.assertNotEqual(("state", "building"), (line["event"], line["data"]))

    def test_no_number_waits_for_a_compiler(self) -> None:
        self.begin("-f", "gaussian=3")
        rng = np.random.default_rng()
        for size in (3, 9, 33, 255):
            sigma = round(rng.uniform(0.5, size / 3), 3)
            self.set_at_once(f"gaussian.size={size}", f"gaussian.sigma={sigma}")
            self.expect(gaussian(FRAME, size, sigma))
        self.command("filter", "sharpen,bilateral=3,gamma,crop=80x50,resize=96x64")
        self.set_at_once("sharpen.sigma=2", "sharpen.amount=0.5", "bilateral.size=9",
                         "bilateral.color=50", "gamma.value=0.8", "crop.size=70x40", "crop.x=3")
        self.expect(self.converted(self.status()["chain"]))
        self.end()

    def test_users_values_too(self) -> None:
        for name, text in (("plain", SHIFT), ("helpers", HELPERS), ("textbook", TEXTBOOK)):
            (self.folder / f"{name}.cl").write_text(text)
        self.begin()
        for name in ("plain", "helpers", "textbook"):
            with self.subTest(name):
                self.command("filter", f"kernel={name}.cl")
                self.expect(shifted(FRAME))
                self.set_at_once(f"{name}.shift=-4", "kernel.gain=2")
                self.expect(shifted(FRAME, -4, 2))
        self.assertNotIn("error", self.messages())
        self.end()

    def test_a_value_that_has_to_be_constant_is_compiled(self) -> None:
        (self.folder / "k.cl").write_text(SHIFT + "constant int table[shift + 10] = {0};")
        self.begin("-f", "kernel=k.cl")
        self.command("set", "k.shift=3")
        self.expect(shifted(FRAME, 3))
        self.assertNotIn("error", self.messages())

    def test_a_denoiser_keeps_its_memory(self) -> None:
        frames = [noisy(seed) for seed in range(12)]
        self.begin()
        self.command("filter", "denoise=8,gamma=2")
        for number, frame in enumerate(frames[:-1]):
            self.filtered(frame)
            self.command("set", f"gamma.value=1.{number}")
            self.command("toggle", "flip")
        self.command("remove", "flip")
        self.command("set", "gamma.value=1")
        self.assertTrue(self.converted("denoise=8", *frames) == self.filtered(frames[-1]).tobytes())
        self.command("set", "denoise.strength=0.5")
        self.assertLess(np.abs(self.filtered(frames[0]).astype(int) - frames[0]).mean(), 1)


@unsanitized
class BadKernels(LiveRun):
    def test_one_that_never_ends_or_crashes_is_refused_and_reloading_goes_on(self) -> None:
        file = Path(self.folder, "k.cl")
        file.write_text(SHIFT)
        self.begin("--device", "cpu", "-f", "kernel=k.cl")
        for statement, words in (
            ("for (volatile int i = 0; x > 100; i++) {}", "did not finish"),
            ("*(volatile global int *)(size_t)(8 + x) = y;", "crashed"),
        ):
            file.write_text(INVERT.replace("return", f"{statement} return"))
            wait_until(f"it says {words}", lambda: words in self.messages())
            self.expect(shifted(FRAME))
        file.write_text(INVERT)
        wait_until("it is reloaded", lambda: "reloaded" in self.messages())
        self.expect(inverted(FRAME))
        self.end()
