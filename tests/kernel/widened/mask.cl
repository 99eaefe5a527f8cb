// The mask along a row, and at any place.
#define on 0.5f

float3 filter(PICTURE source, int x, int y)
{
    return (float3)(get_mask(source, x, y), get_mask(source, x - 3, y + 1) * on,
                    get_mask(source, y, x));
}
