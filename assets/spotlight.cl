// People keep their colours, and the room turns gray and dark.
#pragma parameter float room = 0.5 from 0 to 1

float3 filter(PICTURE source, int x, int y)
{
    float3 colour = get_pixel(source, x, y);
    float3 gray = room * dot(colour, (float3)(0.3f, 0.59f, 0.11f));
    return gray + (colour - gray) * get_mask(source, x, y);
}
