#version 330 core

uniform sampler2D pixels;
in vec2 place;
out vec4 colour;

void main()
{
    colour = texture(pixels, place);
}
