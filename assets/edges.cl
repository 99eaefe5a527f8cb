// White edges on black, by Sobel's operator.

#pragma parameter float gain = 1 from 0.1 to 20

float brightness(PICTURE source, int x, int y)
{
    float3 colour = get_pixel(source, x, y);
    return 0.299f * colour.x + 0.587f * colour.y + 0.114f * colour.z;
}

float3 filter(PICTURE source, int x, int y)
{
    float falling = brightness(source, x + 1, y + 1) - brightness(source, x - 1, y - 1);
    float rising = brightness(source, x + 1, y - 1) - brightness(source, x - 1, y + 1);
    float across =
        falling + rising + 2 * (brightness(source, x + 1, y) - brightness(source, x - 1, y));
    float down =
        falling - rising + 2 * (brightness(source, x, y + 1) - brightness(source, x, y - 1));
    return (float3)(gain * sqrt(across * across + down * down));
}
