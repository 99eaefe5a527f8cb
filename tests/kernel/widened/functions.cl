// OpenCL's functions on single numbers and on vectors. The result is the sum's low bits.
float3 filter(PICTURE source, int x, int y)
{
    float3 a = get_pixel(source, x, y), b = get_pixel(source, x + 1, y) + 0.1f;
    float2 place = (float2)(x, y) / convert_float2(get_size(source)) - 0.5f;
    float4 four = (float4)(a, b.x);
    float3 sum = mix(a, b, smoothstep(0.2f, 0.7f, length(place))) + pow(b, (float3)(0.8f));
    sum += exp(-a) + normalize(b) + cross(a, b) + clamp(a - b, -0.2f, 0.3f) + step(0.5f, a);
    sum.x += dot(a, b) + dot(place, a.xy) + dot(four, four.wzyx) + distance(a, b) + sqrt(b.y);
    sum.y += exp(a.y) + atan2(place.y, place.x) + sin(x * 0.3f) + cos(y * 0.1f) + sin(x * 0.1);
    sum.z += log(b.z) + fmod(a.x, 0.3f) + max(a.y, b.y) + min(x, 20) * M_PI_F / 50 + fabs(place.x);
    sum *= 32768;
    return sum - floor(sum);
}
