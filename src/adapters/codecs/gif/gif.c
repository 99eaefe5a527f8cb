/* The module "gif": the first frame of a GIF, through giflib. */
#include "adapters/picture/format.h"
#include "base/numbers.h"

#include <gif_lib.h>
#include <string.h>

static int take_bytes(GifFileType *gif, GifByteType *data, int wanted)
{
    struct buffer *rest = gif->UserData;
    size_t bytes = (size_t)wanted < rest->bytes ? (size_t)wanted : rest->bytes;
    memcpy(data, rest->data, bytes);
    rest->data += bytes;
    rest->bytes -= bytes;
    return (int)bytes;
}

static bool fail(int code, struct error *error)
{
    if (code == D_GIF_ERR_NOT_ENOUGH_MEM)
        return error_memory(error);
    bool cut = code == D_GIF_ERR_READ_FAILED || !GifErrorString(code);
    return picture_fail_damaged(cut ? "cut short" : GifErrorString(code), error);
}

/* Reads up to the next frame's pixels, and gives the index of its transparent colour or -1. */
static bool find_frame(GifFileType *gif, int *clear)
{
    GraphicsControlBlock control = {.TransparentColor = NO_TRANSPARENT_COLOR};
    GifRecordType type = UNDEFINED_RECORD_TYPE;
    while (DGifGetRecordType(gif, &type) && type == EXTENSION_RECORD_TYPE) {
        int code;
        GifByteType *block;
        if (!DGifGetExtension(gif, &code, &block))
            return false;
        if (block && code == GRAPHICS_EXT_FUNC_CODE)
            DGifExtensionToGCB(block[0], block + 1, &control);
        while (block)
            if (!DGifGetExtensionNext(gif, &block))
                return false;
    }
    *clear = control.TransparentColor;
    return type == IMAGE_DESC_RECORD_TYPE && DGifGetImageDesc(gif);
}

static bool skip_pixels(GifFileType *gif)
{
    GifByteType *block;
    bool good = DGifGetCode(gif, &(int){0}, &block);
    while (good && block)
        good = DGifGetCodeNext(gif, &block);
    return good;
}

/* What the frame does not cover is transparent, as in browsers. */
static bool read_pixels(GifFileType *gif, int clear, struct picture *picture)
{
    const GifImageDesc *frame = &gif->Image;
    const ColorMapObject *map = frame->ColorMap ? frame->ColorMap : gif->SColorMap;
    uint32_t palette[256] = {0}, *pixels = (uint32_t *)picture->pixels.data;
    for (int i = 0; i < COUNT_OF(palette); i++) {
        GifColorType colour = map && i < map->ColorCount ? map->Colors[i] : (GifColorType){0};
        if (i != clear)
            palette[i] =
                0xff000000 | (uint32_t)(colour.Red << 16 | colour.Green << 8 | colour.Blue);
    }
    memset(pixels, 0, picture->pixels.bytes);
    picture->shape.transparent = true;
    static const int first_rows[] = {0, 4, 2, 1}, steps[] = {8, 8, 4, 2};
    GifPixelType row[FRAME_MAX_SIDE];
    for (int pass = 0; pass < (frame->Interlace ? 4 : 1); pass++) {
        for (int y = first_rows[pass]; y < frame->Height; y += frame->Interlace ? steps[pass] : 1) {
            if (!DGifGetLine(gif, row, frame->Width))
                return false;
            for (int x = 0; x < frame->Width; x++)
                pixels[(frame->Top + y) * picture->shape.width + frame->Left + x] = palette[row[x]];
        }
    }
    return true;
}

static bool read_frames(GifFileType *gif, bool with_pixels, struct picture *picture,
                        struct error *error)
{
    int clear;
    if (!find_frame(gif, &clear))
        return fail(gif->Error, error);
    const GifImageDesc *frame = &gif->Image;
    if (!picture_set_size(picture, max_int(gif->SWidth, frame->Left + frame->Width),
                          max_int(gif->SHeight, frame->Top + frame->Height), with_pixels, error))
        return false;
    if (!(with_pixels ? read_pixels(gif, clear, picture) : skip_pixels(gif)))
        return fail(gif->Error, error);
    /* Some writers leave out the last byte, which only marks the end. */
    bool ended = ((const struct buffer *)gif->UserData)->bytes == 0;
    picture->several = picture->plays = find_frame(gif, &clear);
    return ended || gif->Error != D_GIF_ERR_READ_FAILED || fail(gif->Error, error);
}

static bool read_file(const struct buffer *file, bool with_pixels, struct picture *picture,
                      struct error *error)
{
    struct buffer rest = *file;
    int code = 0;
    GifFileType *gif = DGifOpen(&rest, take_bytes, &code);
    if (!gif)
        return fail(code, error);
    bool done = read_frames(gif, with_pixels, picture, error);
    DGifCloseFile(gif, &code);
    return done;
}

MODULE_TABLE const struct picture_module camfilter_gif = {.read = read_file};
