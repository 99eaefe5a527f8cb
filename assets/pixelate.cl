// Square blocks, each with the mean of four pixels inside it.

#pragma parameter int size = 16 from 2 to 256

float3 filter(PICTURE source, int x, int y)
{
    int left = x / size * size + size / 4, right = left + size / 2;
    int top = y / size * size + size / 4, bottom = top + size / 2;
    return 0.25f * (get_pixel(source, left, top) + get_pixel(source, right, top) +
                    get_pixel(source, left, bottom) + get_pixel(source, right, bottom));
}
