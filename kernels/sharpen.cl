/* Unsharp mask: gaussian.cl, which follows, with each pixel pushed away from its blur. */

INLINE run sharpened(run original, run blurred, float amount)
{
    run result = original & ALPHA;
    for_unrolled (int channel = 0; channel < 3; channel++) {
        floats level = channel_of(original, channel);
        result |= to_channel(level + (level - channel_of(blurred, channel)) * amount, channel);
    }
    return result;
}

#define MORE_PARAMETERS , float amount
#define FINISH(blurred, x, y) sharpened(fetch_run(source, size, x, y), blurred, amount)
