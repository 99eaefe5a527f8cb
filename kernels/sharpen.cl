/* Unsharp mask: gaussian.cl, which follows, with each pixel pushed away from its blur. */

INLINE chunk sharpened(chunk original, chunk blurred, float amount)
{
    floats levels[3];
    for_unrolled (int channel = 0; channel < 3; channel++) {
        floats level = channel_of(original, channel);
        levels[channel] = level + (level - channel_of(blurred, channel)) * amount;
    }
    return to_colour(levels[0], levels[1], levels[2]) | (original & ALPHA);
}

#define MORE_PARAMETERS , float amount
#define FINISH(blurred, x, y) sharpened(fetch_chunk(source, size, x, y), blurred, amount)
