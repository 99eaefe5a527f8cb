#version 330 core
// A green ring with a spoke, edged in dark so that it shows on any picture. Multiplied by alpha.

in vec2 offset;
flat in float radius;
flat in vec2 direction;
out vec4 colour;

void main()
{
    float to_ring = abs(length(offset) - radius);
    float to_spoke = distance(offset, direction * clamp(dot(offset, direction), 0.0, radius));
    float gap = min(to_ring, to_spoke);
    float line = clamp(1.1 - gap, 0.0, 1.0), edge = 0.45 * clamp(2.0 - gap, 0.0, 1.0);
    colour = vec4(vec3(0.2, 1.0, 0.3) * line, max(line, edge));
}
