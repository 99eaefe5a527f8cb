#include "adapters/pipewire/formats.h"

#include "base/frame.h"
#include "base/numbers.h"

#include <stdlib.h>

/* All four 32-bit formats become BGRA as they are copied. */
static const struct format_pair {
    enum pixel_format ours;
    uint32_t theirs;
} format_pairs[] = {
    {PIXEL_YUYV, SPA_VIDEO_FORMAT_YUY2},  {PIXEL_UYVY, SPA_VIDEO_FORMAT_UYVY},
    {PIXEL_NV12, SPA_VIDEO_FORMAT_NV12},  {PIXEL_NV21, SPA_VIDEO_FORMAT_NV21},
    {PIXEL_I420, SPA_VIDEO_FORMAT_I420},  {PIXEL_YV12, SPA_VIDEO_FORMAT_YV12},
    {PIXEL_I422, SPA_VIDEO_FORMAT_Y42B},  {PIXEL_I444, SPA_VIDEO_FORMAT_Y444},
    {PIXEL_BGR, SPA_VIDEO_FORMAT_BGR},    {PIXEL_RGB, SPA_VIDEO_FORMAT_RGB},
    {PIXEL_BGRA, SPA_VIDEO_FORMAT_BGRx},  {PIXEL_BGRA, SPA_VIDEO_FORMAT_BGRA},
    {PIXEL_BGRA, SPA_VIDEO_FORMAT_RGBx},  {PIXEL_BGRA, SPA_VIDEO_FORMAT_RGBA},
    {PIXEL_GRAY, SPA_VIDEO_FORMAT_GRAY8}, {PIXEL_MJPEG, SPA_VIDEO_FORMAT_ENCODED},
};

static const uint32_t matrices[] = {[MATRIX_601] = SPA_VIDEO_COLOR_MATRIX_BT601,
                                    [MATRIX_709] = SPA_VIDEO_COLOR_MATRIX_BT709,
                                    [MATRIX_2020] = SPA_VIDEO_COLOR_MATRIX_BT2020,
                                    [MATRIX_240M] = SPA_VIDEO_COLOR_MATRIX_SMPTE240M};
static const uint32_t ranges[] = {
    [RANGE_LIMITED] = SPA_VIDEO_COLOR_RANGE_16_235, [RANGE_FULL] = SPA_VIDEO_COLOR_RANGE_0_255};

uint32_t formats_code_of(enum pixel_format format)
{
    for (int i = 0; i < COUNT_OF(format_pairs); i++)
        if (format_pairs[i].ours == format)
            return format_pairs[i].theirs;
    return SPA_VIDEO_FORMAT_UNKNOWN;
}

static enum pixel_format format_of(uint32_t code)
{
    for (int i = 0; i < COUNT_OF(format_pairs); i++)
        if (format_pairs[i].theirs == code)
            return format_pairs[i].ours;
    return PIXEL_NONE;
}

/* A choice is what a format allows for one property. The first value is the preferred one. A list
 * follows it, or the least and the most of a range, and perhaps its step. */
struct choice {
    const void *values;
    uint32_t count, kind;
};

/* The result has a count of 0 if the property is absent or malformed. */
static struct choice choice_of(const struct spa_pod *format, uint32_t key, uint32_t type,
                               size_t value_bytes)
{
    struct choice choice = {0};
    const struct spa_pod_prop *property = spa_pod_find_prop(format, NULL, key);
    const struct spa_pod *values =
        property ? spa_pod_get_values(&property->value, &choice.count, &choice.kind) : NULL;
    if (!values || values->type != type || values->size != value_bytes)
        return (struct choice){0};
    choice.values = SPA_POD_BODY_CONST(values);
    if (choice.kind == SPA_CHOICE_None)
        choice.count = SPA_MIN(choice.count, 1u);
    return choice;
}

static bool is_range(struct choice choice)
{
    return choice.count >= 3 && (choice.kind == SPA_CHOICE_Range || choice.kind == SPA_CHOICE_Step);
}

static struct choice ids_of(const struct spa_pod *format, uint32_t key)
{
    return choice_of(format, key, SPA_TYPE_Id, sizeof(uint32_t));
}

static struct choice codes_of(const struct spa_pod *format)
{
    static const uint32_t encoded = SPA_VIDEO_FORMAT_ENCODED;
    uint32_t type, subtype;
    /* A modifier means a layout that only the GPU reads, such as tiles. */
    if (spa_format_parse(format, &type, &subtype) < 0 ||
        spa_pod_find_prop(format, NULL, SPA_FORMAT_VIDEO_modifier))
        return (struct choice){0};
    if (subtype == SPA_MEDIA_SUBTYPE_mjpg)
        return (struct choice){.values = &encoded, .count = 1};
    return subtype == SPA_MEDIA_SUBTYPE_raw ? ids_of(format, SPA_FORMAT_VIDEO_format)
                                            : (struct choice){0};
}

static struct choice sizes_of(const struct spa_pod *format)
{
    return choice_of(format, SPA_FORMAT_VIDEO_size, SPA_TYPE_Rectangle,
                     sizeof(struct spa_rectangle));
}

static struct choice rates_of(const struct spa_pod *format)
{
    return choice_of(format, SPA_FORMAT_VIDEO_framerate, SPA_TYPE_Fraction,
                     sizeof(struct spa_fraction));
}

static double rate_at(struct choice rates, uint32_t index)
{
    const struct spa_fraction *values = rates.values;
    return index < rates.count && values[index].denom
               ? (double)values[index].num / values[index].denom
               : 0;
}

static bool set_format(struct mode *mode, uint32_t code, struct spa_rectangle size)
{
    *mode = (struct mode){
        .fourcc = code,
        .shape = {.format = format_of(code), .width = (int)size.width, .height = (int)size.height}};
    return mode->shape.format != PIXEL_NONE && size.width > 0 && size.width <= FRAME_MAX_SIDE &&
           size.height > 0 && size.height <= FRAME_MAX_SIDE;
}

static bool add_mode(struct mode_list *list, struct mode mode, double rate)
{
    mode.rate = rate;
    for (int i = 0; i < list->count; i++)
        if (list->modes[i].rate == rate && frame_shape_equal(list->modes[i].shape, mode.shape))
            return true;
    return mode_list_append(list, mode);
}

static bool add_size(struct mode_list *list, uint32_t code, struct spa_rectangle size,
                     struct choice rates, const struct mode *wish)
{
    struct mode mode;
    if (!set_format(&mode, code, size))
        return true;
    if (is_range(rates)) {
        double usual = wish->rate > 0 ? wish->rate : 30;
        return add_mode(list, mode, SPA_CLAMP(usual, rate_at(rates, 1), rate_at(rates, 2)));
    }
    bool added = add_mode(list, mode, rate_at(rates, 0));
    for (uint32_t i = 1; i < rates.count; i++)
        added &= add_mode(list, mode, rate_at(rates, i));
    return added;
}

static bool is_within(struct spa_rectangle size, struct choice range)
{
    const struct spa_rectangle *values = range.values, least = values[1], most = values[2];
    struct spa_rectangle step = range.count > 3 ? values[3] : SPA_RECTANGLE(1, 1);
    return size.width >= least.width && size.width <= most.width && size.height >= least.height &&
           size.height <= most.height && size.width % SPA_MAX(step.width, 1u) == 0 &&
           size.height % SPA_MAX(step.height, 1u) == 0;
}

bool formats_add_modes(struct mode_list *list, const struct spa_pod *offer, const struct mode *wish)
{
    struct choice codes = codes_of(offer), sizes = sizes_of(offer), rates = rates_of(offer);
    struct spa_rectangle usual[] = {{(uint32_t)wish->shape.width, (uint32_t)wish->shape.height},
                                    {640, 480},
                                    {1280, 720},
                                    {1920, 1080},
                                    {0, 0}};
    const struct spa_rectangle *candidates = sizes.values;
    uint32_t count = sizes.count;
    if (is_range(sizes)) {
        count = SPA_N_ELEMENTS(usual);
        usual[count - 1] = candidates[2];
        candidates = usual;
    }
    bool added = true;
    for (uint32_t i = 0; i < codes.count; i++)
        for (uint32_t j = 0; j < count; j++)
            if (!is_range(sizes) || is_within(candidates[j], sizes))
                added &=
                    add_size(list, ((const uint32_t *)codes.values)[i], candidates[j], rates, wish);
    return added;
}

/* Gives the index of the format's tag in `codes`, which is our number for it, or 0 if untagged. */
static unsigned tag_of(const struct spa_pod *format, uint32_t key, const uint32_t *codes,
                       unsigned count)
{
    struct choice tag = ids_of(format, key);
    for (unsigned i = 0; tag.count > 0 && i < count; i++)
        if (codes[i] == *(const uint32_t *)tag.values)
            return i;
    return 0;
}

bool formats_read(const struct spa_pod *format, struct mode *mode)
{
    struct choice codes = codes_of(format), sizes = sizes_of(format);
    if (codes.count == 0 || sizes.count == 0 ||
        !set_format(mode, *(const uint32_t *)codes.values,
                    *(const struct spa_rectangle *)sizes.values))
        return false;
    mode->rate = rate_at(rates_of(format), 0);
    /* A JPEG frame brings its own tags. */
    if (mode->shape.format != PIXEL_MJPEG) {
        mode->shape.matrix =
            tag_of(format, SPA_FORMAT_VIDEO_colorMatrix, matrices, COUNT_OF(matrices));
        mode->shape.range = tag_of(format, SPA_FORMAT_VIDEO_colorRange, ranges, COUNT_OF(ranges));
    }
    return true;
}

static void add_id(struct spa_pod_builder *builder, uint32_t key, uint32_t id)
{
    spa_pod_builder_add(builder, key, SPA_POD_Id(id), 0);
}

static void begin_offer(struct spa_pod_builder *builder, struct spa_pod_frame *offer,
                        bool compressed)
{
    spa_pod_builder_push_object(builder, offer, SPA_TYPE_OBJECT_Format, SPA_PARAM_EnumFormat);
    add_id(builder, SPA_FORMAT_mediaType, SPA_MEDIA_TYPE_video);
    add_id(builder, SPA_FORMAT_mediaSubtype,
           compressed ? SPA_MEDIA_SUBTYPE_mjpg : SPA_MEDIA_SUBTYPE_raw);
}

const struct spa_pod *formats_offer(struct spa_pod_builder *builder, const struct mode *mode)
{
    struct frame_shape shape = mode->shape;
    struct spa_pod_frame offer;
    begin_offer(builder, &offer, shape.format == PIXEL_MJPEG);
    if (shape.format != PIXEL_MJPEG)
        add_id(builder, SPA_FORMAT_VIDEO_format, mode->fourcc);
    spa_pod_builder_prop(builder, SPA_FORMAT_VIDEO_size, 0);
    spa_pod_builder_rectangle(builder, (uint32_t)shape.width, (uint32_t)shape.height);
    if (mode->rate > 0) {
        struct fraction rate = numbers_fraction(mode->rate);
        spa_pod_builder_prop(builder, SPA_FORMAT_VIDEO_framerate, 0);
        spa_pod_builder_fraction(builder, (uint32_t)rate.numerator, (uint32_t)rate.denominator);
    }
    if (shape.range != RANGE_UNTAGGED)
        add_id(builder, SPA_FORMAT_VIDEO_colorRange, ranges[shape.range]);
    if (shape.matrix != MATRIX_UNTAGGED)
        add_id(builder, SPA_FORMAT_VIDEO_colorMatrix, matrices[shape.matrix]);
    return spa_pod_builder_pop(builder, &offer);
}

const struct spa_pod *formats_offer_any(struct spa_pod_builder *builder, bool compressed)
{
    struct spa_pod_frame offer, list;
    begin_offer(builder, &offer, compressed);
    if (!compressed) {
        spa_pod_builder_prop(builder, SPA_FORMAT_VIDEO_format, 0);
        spa_pod_builder_push_choice(builder, &list, SPA_CHOICE_Enum, 0);
        spa_pod_builder_id(builder, format_pairs[0].theirs);
        for (int i = 0; i < COUNT_OF(format_pairs); i++)
            if (format_pairs[i].ours != PIXEL_MJPEG)
                spa_pod_builder_id(builder, format_pairs[i].theirs);
        spa_pod_builder_pop(builder, &list);
    }
    return spa_pod_builder_pop(builder, &offer);
}

const struct spa_pod *formats_ask_meta(struct spa_pod_builder *builder, uint32_t type, size_t bytes)
{
    return spa_pod_builder_add_object(builder, SPA_TYPE_OBJECT_ParamMeta, SPA_PARAM_Meta,
                                      SPA_PARAM_META_type, SPA_POD_Id(type), SPA_PARAM_META_size,
                                      SPA_POD_Int((int)bytes));
}
