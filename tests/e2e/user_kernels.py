"""Kernels as users write them, and what they should give."""

import numpy as np

from harness import Picture

SHIFT = """\
#pragma parameter int shift = 1 from -9 to 9
#pragma parameter float gain = 1 from 0 to 2.5f // a comment
float3 filter(PICTURE source, int x, int y)
{
    return gain * get_pixel(source, x + shift, get_size(source).y - 1 - y).zyx;
}
"""

INVERT = "float3 filter(PICTURE p, int x, int y) { return 1 - get_pixel(p, x, y); }"


def with_colours(picture: Picture, colours: Picture) -> Picture:
    return np.dstack([colours[:, :, :3], picture[:, :, 3]]).astype(np.uint8)


def shifted(picture: Picture, shift: int = 1, gain: int = 1) -> Picture:
    columns = np.clip(np.arange(picture.shape[1]) + shift, 0, picture.shape[1] - 1)
    colours = picture[::-1, columns, 2::-1].astype(int) * gain
    return with_colours(picture, np.minimum(colours, 255))


def inverted(picture: Picture) -> Picture:
    return with_colours(picture, ~picture)
