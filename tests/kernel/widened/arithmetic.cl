// Products that are fused with a sum and those that are not, conversions, and all operators.
#pragma parameter float gain = 1.37 from 0 to 4
#pragma parameter int shift = 3 from 0 to 40
#define THIRD (1.0f / 3)
#define TWO 1 + 1

constant float3 tint = (float3)(0.3f, 0.59f, 0.11f);
const constant float lift = 0.1f * 0.7f;

// The low bits of a number, so that any other rounding shows.
static inline float3 low_bits(float3 value)
{
    float3 scaled = value * 65536;
    return scaled - floor(scaled);
}

float3 filter(PICTURE source, int x, int y)
{
    const float part = 0.3f;
    int2 at = (int2)(x, y), size = get_size(source);
    float3 a = get_pixel(source, at.x + shift, y - 1), b = get_pixel(source, size.x - 1 - x, at.y);
    float3 c = get_pixel(source, 17 + x, 2 * y), sum = a * b + c * tint;
    sum += a.x * gain + b;
    sum -= c * THIRD;
    sum.zx = sum.xz * 0.7f - a.s01;
    sum.y += gain * 0.31f + a.y;
    sum.x += part * 0.31f + a.x;
    sum.z += lift * 1.1f - a.z;
    sum.x = sum.x - a.y * b.y + 0.1 * c.z + -(a.x * b.z);
    sum.y += (float)x / size.x + (x * 7 + y) % 5 * TWO + (x - 50) / (y % 3 + 1) * 0.01f;
    uint hash = x * 1664525u + y * 0x9e3779b9;
    hash ^= hash >> 13;
    hash *= ~(uint)y | 1 << x % 9;
    bool odd = hash & 4;
    sum.z += (hash & 0xffff) / 65536.0f + odd + !(x & 1) + (int)(a.x * 9.5f) + (a.y > b.y);
    return low_bits(sum + convert_float3((int3)(at, abs(x - 9))).zyx * 0.001f);
}
