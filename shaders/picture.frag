#version 330 core
// Frames are BGRA but are uploaded as RGBA, which drivers do three times as fast.

uniform sampler2D picture;
in vec2 place;
out vec4 colour;

void main()
{
    colour = texture(picture, place).bgra;
}
