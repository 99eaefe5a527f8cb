// A filter for camfilter, in OpenCL C. Run it with
//
//     camfilter -f kernel=FILE
//
// and keep editing: each save shows in the window, and a mistake is reported with its line.

// Parameters are constants that the command line can set, as in kernel=FILE:contrast=2. Each is a
// float or an int, with a default and bounds. The keys + and - change the first.
#pragma parameter float contrast = 1.5 from 0 to 4
#pragma parameter int shift = 3 from 0 to 50

// Gives the red, green and blue of the pixel at x, y, each from 0 to 1. The top left is 0, 0.
//
//     float3 get_pixel(source, x, y)   any pixel of the input; outside it, the nearest one
//     int2 get_size(source)            its width and height
//     float get_mask(source, x, y)     1 on a person, 0 in the room
float3 filter(PICTURE source, int x, int y)
{
    float3 colour = get_pixel(source, x, y);
    colour.x = get_pixel(source, x - shift, y).x; // red comes from further left
    return (colour - 0.5f) * contrast + 0.5f;
}
