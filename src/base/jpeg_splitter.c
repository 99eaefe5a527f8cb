#include "base/jpeg_splitter.h"

#include <stdlib.h>
#include <string.h>

enum { MARK = 0xff, FIRST_RESTART = 0xd0, START = 0xd8, END = 0xd9, FIRST_SEGMENT = 0xc0 };

static void discard(struct jpeg_splitter *splitter, size_t bytes)
{
    memmove(splitter->data, splitter->data + bytes, splitter->filled - bytes);
    splitter->filled -= bytes;
    splitter->scanned = 0;
}

/* Segments are skipped whole, since they may hold a thumbnail with markers of its own. */
size_t jpeg_splitter_scan(struct jpeg_splitter *splitter)
{
    while (splitter->scanned + 1 < splitter->filled) {
        const uint8_t *last = splitter->data + splitter->filled - 1,
                      *from = splitter->data + splitter->scanned;
        const uint8_t *mark = memchr(from, MARK, (size_t)(last - from));
        size_t at = splitter->scanned = (size_t)((mark ? mark : last) - splitter->data);
        if (!mark)
            break;
        if (splitter->in_picture && (mark[1] == END || mark[1] == START))
            return mark[1] == END ? at + 2 : at;
        bool has_length = splitter->in_picture && mark[1] >= FIRST_SEGMENT && mark[1] != MARK &&
                          (mark[1] < FIRST_RESTART || mark[1] > END);
        if (has_length && mark + 3 > last)
            break;
        if (mark[1] == START) {
            discard(splitter, at);
            splitter->in_picture = true;
        }
        splitter->scanned += has_length ? 2 + (size_t)(mark[2] << 8 | mark[3]) : 1;
    }
    return 0;
}

void jpeg_splitter_drop(struct jpeg_splitter *splitter, size_t bytes)
{
    discard(splitter, bytes);
    splitter->in_picture = false;
}

uint8_t *jpeg_splitter_make_room(struct jpeg_splitter *splitter, const char *name,
                                 struct error *error)
{
    if (splitter->filled > JPEG_SPLITTER_LIMIT) {
        error_set(error, EXIT_FAILED,
                  "%s has no whole JPEG picture in %d MiB; check that it is MJPEG", name,
                  JPEG_SPLITTER_LIMIT >> 20);
        return NULL;
    }
    if (splitter->filled + JPEG_SPLITTER_CHUNK > splitter->capacity) {
        size_t capacity = 2 * splitter->filled + JPEG_SPLITTER_CHUNK;
        uint8_t *data = realloc(splitter->data, capacity);
        if (!data) {
            (void)error_memory(error);
            return NULL;
        }
        splitter->data = data;
        splitter->capacity = capacity;
    }
    return splitter->data + splitter->filled;
}

void jpeg_splitter_free(struct jpeg_splitter *splitter)
{
    free(splitter->data);
    *splitter = (struct jpeg_splitter){0};
}
