#version 330 core
// A square round each keypoint, in a viewport that the picture fills. It has six vertices, since
// instances cost software renderers several microseconds each.

uniform samplerBuffer keypoints; // x, y, radius, angle
uniform vec2 picture_size, viewport_size;
uniform float facing; // -1 in a mirror
out vec2 offset; // from the centre, in the screen's pixels
flat out float radius;
flat out vec2 direction;

void main()
{
    vec4 keypoint = texelFetch(keypoints, gl_VertexID / 6);
    int corner = gl_VertexID % 3 + gl_VertexID % 6 / 3;
    vec2 scale = viewport_size / picture_size;
    radius = max(keypoint.z * scale.y, 3.0);
    direction = vec2(cos(keypoint.w), sin(keypoint.w));
    offset = (vec2(corner & 1, corner >> 1) * 2.0 - 1.0) * (radius + 2.0);
    vec2 place = ((keypoint.xy + 0.5) * scale + offset) / viewport_size;
    gl_Position = vec4(facing * (place.x * 2.0 - 1.0), 1.0 - place.y * 2.0, 0.0, 1.0);
}
