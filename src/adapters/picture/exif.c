#include "adapters/picture/exif.h"

#include "base/numbers.h"
#include "base/text.h"

#include <ctype.h>
#include <libexif/exif-data.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char digits[] = "0123456789";

/* In the pattern, 9 stands for a digit and _ for any separator. The text may go on after it. */
static bool matches(const char *text, const char *pattern)
{
    for (; *pattern; text++, pattern++)
        if (!*text || (*pattern == '9') != (isdigit((unsigned char)*text) != 0))
            return false;
    return true;
}

static bool is_time(const char *text)
{
    return matches(text, "9999_99_99_99_99_99") && text[0] != '0';
}

/* EXIF and ISO 8601 write a time with the same digits, and differ only in the separators. */
static void copy_time(char *to, const char *from, char in_day, char before_hour)
{
    memcpy(to, from, 19);
    to[4] = to[7] = in_day;
    to[10] = before_hour;
    to[13] = to[16] = ':';
    to[19] = '\0';
}

struct exif_date exif_date_of(const struct picture *picture)
{
    struct exif_date date = {0};
    if (!is_time(picture->date))
        return date;
    copy_time(date.time, picture->date, ':', ' ');
    const char *rest = picture->date + strlen(date.time);
    if (*rest == '.') {
        int length = (int)strspn(++rest, digits);
        text_append(date.subsecond, sizeof date.subsecond, "%.*s", length, rest);
        rest += length;
    }
    if (*rest == 'Z')
        strcpy(date.offset, "+00:00");
    else if ((*rest == '+' || *rest == '-') && matches(rest, "_99"))
        text_append(date.offset, sizeof date.offset, "%.3s:%.2s", rest,
                    rest[3] ? rest + 3 + (rest[3] == ':') : "00");
    return date;
}

void exif_set_date(struct picture *picture, const struct exif_date *date)
{
    if (!is_time(date->time))
        return;
    copy_time(picture->date, date->time, '-', 'T');
    int length = (int)strspn(date->subsecond, digits);
    if (length > 0)
        text_append(picture->date, PICTURE_DATE, ".%.*s", length, date->subsecond);
    if (strspn(date->offset, "+-") == 1 && matches(date->offset, "_99_99"))
        text_append(picture->date, PICTURE_DATE, "%s", date->offset);
}

struct orientation exif_orientation(int code)
{
    return (struct orientation){
        .transposed = code >= 5 && code <= 8,
        .reversed_across = code == 2 || code == 3 || code == 6 || code == 7,
        .reversed_down = code == 3 || code == 4 || code == 7 || code == 8,
    };
}

/* Some writers put the date into the first directory. Later ones describe the thumbnail. */
static void read_text(ExifData *exif, ExifTag tag, char *text, size_t capacity)
{
    const ExifEntry *entry = exif_content_get_entry(exif->ifd[EXIF_IFD_EXIF], tag);
    if (!entry)
        entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], tag);
    if (entry && entry->data)
        text_append(text, capacity, "%.*s", (int)entry->size, (const char *)entry->data);
}

static void read_entries(ExifData *exif, struct picture *picture)
{
    const ExifEntry *entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    ExifByteOrder order = exif_data_get_byte_order(exif);
    if (entry && entry->data && entry->size >= 2)
        picture->orientation = exif_orientation(entry->format == EXIF_FORMAT_LONG
                                                    ? exif_get_slong(entry->data, order)
                                                    : exif_get_short(entry->data, order));
    struct exif_date date = {0};
    read_text(exif, EXIF_TAG_DATE_TIME_ORIGINAL, date.time, sizeof date.time);
    read_text(exif, EXIF_TAG_SUB_SEC_TIME_ORIGINAL, date.subsecond, sizeof date.subsecond);
    read_text(exif, EXIF_TAG_OFFSET_TIME_ORIGINAL, date.offset, sizeof date.offset);
    exif_set_date(picture, &date);
}

bool exif_read(const uint8_t *data, size_t bytes, struct picture *picture, struct error *error)
{
    enum { PREFIX = sizeof EXIF_PREFIX, MOST_THAT_LIBEXIF_READS = 1 << 16 };
    size_t skipped = bytes >= PREFIX && memcmp(data, EXIF_PREFIX, PREFIX - 1) == 0 ? PREFIX : 0;
    size_t kept =
        bytes - skipped < MOST_THAT_LIBEXIF_READS ? bytes - skipped : MOST_THAT_LIBEXIF_READS;
    uint8_t *prefixed = malloc(PREFIX + kept);
    ExifData *exif = prefixed ? exif_data_new() : NULL;
    if (exif) {
        memcpy(mempcpy(prefixed, EXIF_PREFIX, PREFIX), data + skipped, kept);
        exif_data_unset_option(exif, EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
        exif_data_unset_option(exif, EXIF_DATA_OPTION_IGNORE_UNKNOWN_TAGS);
        exif_data_load_data(exif, prefixed, (unsigned)(PREFIX + kept));
        read_entries(exif, picture);
        exif_data_unref(exif);
    }
    free(prefixed);
    return exif || error_memory(error);
}

static bool add_text(ExifData *exif, ExifTag tag, const char *text)
{
    if (!*text)
        return true;
    ExifEntry *entry = exif_entry_new();
    if (!entry)
        return false;
    entry->tag = tag;
    entry->format = EXIF_FORMAT_ASCII;
    entry->data = (unsigned char *)strdup(text);
    entry->components = entry->size = (unsigned)strlen(text) + 1;
    bool copied = entry->data;
    exif_content_add_entry(exif->ifd[EXIF_IFD_EXIF], entry);
    exif_entry_unref(entry);
    return copied;
}

bool exif_write(const struct picture *picture, struct exif_block *block, struct error *error)
{
    struct exif_date date = exif_date_of(picture);
    block->bytes = 0;
    if (!date.time[0])
        return true;
    ExifData *exif = exif_data_new();
    unsigned char *data = NULL;
    unsigned bytes = 0;
    if (exif && add_text(exif, EXIF_TAG_DATE_TIME_ORIGINAL, date.time) &&
        add_text(exif, EXIF_TAG_OFFSET_TIME_ORIGINAL, date.offset) &&
        add_text(exif, EXIF_TAG_SUB_SEC_TIME_ORIGINAL, date.subsecond))
        exif_data_save_data(exif, &data, &bytes);
    if (data && bytes <= sizeof block->data)
        memcpy(block->data, data, block->bytes = bytes);
    free(data);
    exif_data_unref(exif);
    return block->bytes > 0 || error_memory(error);
}
