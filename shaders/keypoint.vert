#version 330 core
// A square round each keypoint, in a viewport that the picture fills.

layout(location = 0) in vec4 keypoint; // x, y, radius, angle
uniform vec2 picture_size, viewport_size;
out vec2 offset; // from the centre, in the screen's pixels
flat out float radius;
flat out vec2 direction;

void main()
{
    vec2 scale = viewport_size / picture_size;
    radius = max(keypoint.z * scale.y, 3.0);
    direction = vec2(cos(keypoint.w), sin(keypoint.w));
    offset = (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * (radius + 2.0);
    vec2 place = ((keypoint.xy + 0.5) * scale + offset) / viewport_size;
    gl_Position = vec4(place.x * 2.0 - 1.0, 1.0 - place.y * 2.0, 0.0, 1.0);
}
