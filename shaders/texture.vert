#version 330 core
// A rectangle that covers the viewport. A texture's first row is at the top.

uniform vec4 corners; // the places in the texture of the top left and the bottom right one
out vec2 place;

void main()
{
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    place = mix(corners.xy, corners.zw, corner);
    gl_Position = vec4(corner.x * 2.0 - 1.0, 1.0 - corner.y * 2.0, 0.0, 1.0);
}
