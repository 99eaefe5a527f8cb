// Flat shades with dark outlines. It looks best on a smooth picture: -f median=7,kernel=cartoon.cl

#pragma parameter int shades = 6 from 2 to 32
#pragma parameter float ink = 5 from 0 to 30

float brightness(float3 colour)
{
    return 0.299f * colour.x + 0.587f * colour.y + 0.114f * colour.z;
}

float3 filter(PICTURE source, int x, int y)
{
    // Brightness goes in steps, and the colour that lies on top of it gets stronger.
    float3 colour = get_pixel(source, x, y);
    float light = brightness(colour);
    float shade = (min((int)(light * shades), shades - 1) + 0.5f) / shades;
    float3 paint = shade + 1.3f * (colour - light);

    float3 across = get_pixel(source, x + 1, y) - get_pixel(source, x - 1, y);
    float3 down = get_pixel(source, x, y + 1) - get_pixel(source, x, y - 1);
    float edge = sqrt(brightness(across * across + down * down));
    return paint * (1 - clamp(ink * edge - 0.3f, 0.0f, 1.0f));
}
