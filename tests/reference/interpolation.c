#include "reference/interpolation.h"

#include "reference/models.h"

#include <math.h>

double model_cubic(double away)
{
    return away <= 1  ? 1.25 * pow(away, 3) - 2.25 * away * away + 1
           : away < 2 ? -0.75 * pow(away, 3) + 3.75 * away * away - 6 * away + 3
                      : 0;
}

double interpolation_sample(struct picture picture, struct point place, int channel)
{
    double sum = 0;
    for (int y = (int)floor(place.y) - 1; y <= floor(place.y) + 2; y++)
        for (int x = (int)floor(place.x) - 1; x <= floor(place.x) + 2; x++)
            sum += model_cubic(fabs(x - place.x)) * model_cubic(fabs(y - place.y)) *
                   picture_pixel(picture, x, y)[channel];
    return sum;
}

/* Turns a step from the result's middle back into one from the input's, both as they are seen. */
static struct point turned_back(struct point step, double degrees)
{
    double cosine = cos(degrees * M_PI / 180), sine = sin(degrees * M_PI / 180);
    return (struct point){cosine * step.x + sine * step.y, cosine * step.y - sine * step.x};
}

static struct point rotated_place(double degrees, double aspect, struct picture input,
                                  struct picture output, int x, int y)
{
    bool sideways = fabs(remainder(degrees, 180)) > 45;
    struct point pixel = {sideways ? 1 : aspect, sideways ? aspect : 1};
    /* The corners decide how much the picture grows. The other two are their mirror images. */
    double growth = 0;
    for (int side = -1; side <= 1; side += 2) {
        struct point corner = turned_back(
            (struct point){output.width * pixel.x, side * output.height * pixel.y}, degrees);
        growth = fmax(growth,
                      fmax(fabs(corner.x) / aspect / input.width, fabs(corner.y) / input.height));
    }
    struct point step = turned_back((struct point){(x + 0.5 - output.width / 2.0) * pixel.x,
                                                   (y + 0.5 - output.height / 2.0) * pixel.y},
                                    degrees);
    return (struct point){step.x / growth / aspect + input.width / 2.0 - 0.5,
                          step.y / growth + input.height / 2.0 - 0.5};
}

struct pixel_map interpolation_rotate_map(double degrees, double aspect, struct picture input,
                                          struct picture output)
{
    struct point start = rotated_place(degrees, aspect, input, output, 0, 0),
                 right = rotated_place(degrees, aspect, input, output, 1, 0),
                 below = rotated_place(degrees, aspect, input, output, 0, 1);
    return (struct pixel_map){
        start, {right.x - start.x, right.y - start.y}, {below.x - start.x, below.y - start.y}};
}

double model_zoom(const struct model *model, int x, int y, int channel)
{
    const struct value *values = model->values;
    struct point fixed = {values[1].number * model->input.width,
                          values[2].number * model->input.height};
    struct point place = {fixed.x + (x + 0.5 - fixed.x) / values[0].number - 0.5,
                          fixed.y + (y + 0.5 - fixed.y) / values[0].number - 0.5};
    return interpolation_sample(model->input, place, channel);
}

double model_rotate(const struct model *model, int x, int y, int channel)
{
    struct point place =
        rotated_place(model->values[0].number, 1, model->input, model->output, x, y);
    return interpolation_sample(model->input, place, channel);
}
