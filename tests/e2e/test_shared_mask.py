"""The mask as users' kernels read it, which shows what the filters of a chain share."""

import numpy as np

from harness import TO_PIPE, Case, Picture, from_pipe
from live_run import HEIGHT, WIDTH, LiveRun
from media import load, save
from rooms import portrait, with_person_model

PERSON = portrait(WIDTH, HEIGHT, 0.35)

MASK = """\
#pragma parameter int shift = 0 from -9 to 9
#define PERSON(x) get_mask(source, x, y)
float shifted(PICTURE source, int x, int y) { return PERSON(x + shift); }
float3 filter(PICTURE source, int x, int y) { return (float3)(shifted(source, x, y)); }
"""

TEXTBOOK = """\
kernel void show(write_only image2d_t to, read_only image2d_t from)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(to, at, (float4)(get_mask(from, at.x, at.y)));
}
"""


class WithKernels(Case):
    def setUp(self) -> None:
        super().setUp()
        (self.folder / "mask.cl").write_text(MASK)

    def mask(self, chain: str, *options: str) -> Picture:
        raw = self.output_of(*from_pipe(WIDTH, HEIGHT), "-f", chain, *TO_PIPE, *options,
                             feed=PERSON.tobytes())
        return np.frombuffer(raw, np.uint8).reshape(PERSON.shape)[:, :, 1]


class OwnFunction(WithKernels):
    def test_a_file_keeps_its_own_get_mask(self) -> None:
        use = "\nfloat3 filter(PICTURE p, int x, int y) { return (float3)(get_mask(x)); }"
        for own in ("float get_mask(int x) { return 0.2f; }", "#define get_mask(x) 0.2f"):
            (self.folder / "own.cl").write_text(own + use)
            self.assertEqual({51}, set(self.mask("kernel=own.cl").flat), own)


@with_person_model
class Converting(WithKernels):
    def test_both_kinds_of_kernel_read_it(self) -> None:
        mask = self.mask("kernel=mask.cl")
        self.assertGreater(mask[-8:, 25:42].min(), 200)
        self.assertLess(mask[:, 70:].max(), 50)
        (self.folder / "textbook.cl").write_text(TEXTBOOK)
        np.testing.assert_array_equal(mask, self.mask("kernel=textbook.cl"))

    def test_it_is_made_before_filters_that_spoil_the_picture(self) -> None:
        np.testing.assert_array_equal(self.mask("kernel=mask.cl"),
                                      self.mask("gray,gaussian=31,kernel=mask.cl"))

    def test_each_picture_of_a_folder_starts_afresh(self) -> None:
        (self.folder / "in").mkdir()
        save(self.folder / "in/1.png", portrait(WIDTH, HEIGHT, 0.36))
        save(self.folder / "in/2.png", PERSON)
        self.output_of("-i", "in/", "-f", "kernel=mask.cl", "-o", "out/")
        np.testing.assert_array_equal(self.mask("kernel=mask.cl"),
                                      load(self.folder / "out/2.png")[:, :, 1])

    def test_it_is_made_again_after_pixels_have_moved(self) -> None:
        mask = self.mask("kernel=mask.cl")[:, ::-1].astype(int)
        self.assertLess(np.abs(mask - self.mask("flip,kernel=mask.cl")).mean(), 8)


@with_person_model
class Changing(WithKernels, LiveRun):
    def test_it_keeps_its_memory_until_a_filter_starts_to_move_pixels(self) -> None:
        random = np.random.default_rng(0)
        frames = [PERSON.copy() for _ in range(5)]
        for frame in frames:
            frame[:, :, :3] += random.integers(0, 9, (HEIGHT, WIDTH, 3), np.uint8)
        self.begin("-f", "flip,kernel=mask.cl")
        self.command("remove", "flip")
        for frame in frames[:-1]:
            self.filtered(frame)
        self.command("filter", "gray,kernel=mask.cl:shift=2")
        remembering = self.converted("kernel=mask.cl:shift=2", *frames)
        self.assertFalse(remembering == self.converted("kernel=mask.cl:shift=2", frames[-1]))
        self.assertTrue(remembering == self.filtered(frames[-1]).tobytes())
