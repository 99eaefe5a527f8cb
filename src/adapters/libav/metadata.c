#include "adapters/libav/metadata.h"

#include "adapters/libav/timeline.h"
#include "adapters/libav/versions.h"
#include "base/numbers.h"

#include <libavutil/parseutils.h>
#include <math.h>

static const char *const carried_keys[] = {"title",     "artist",   "album",    "album_artist",
                                           "copyright", "date",     "genre",    "description",
                                           "language",  "timecode", "filename", "mimetype"};

static const enum AVPacketSideDataType projections[] = {AV_PKT_DATA_SPHERICAL,
                                                        AV_PKT_DATA_STEREO3D};

static const char *value_of(const AVDictionary *metadata, const char *key)
{
    const AVDictionaryEntry *entry = av_dict_get(metadata, key, NULL, 0);
    return entry ? entry->value : NULL;
}

static bool is_moment(const char *text)
{
    int64_t microseconds;
    return text && strlen(text) >= strlen("2000-01-01T00:00:00") && text[4] == '-' &&
           av_parse_time(&microseconds, text, 0) >= 0;
}

/* The first two keys have the time zone, and stay as they were when a phone exports a video. */
void metadata_read_date(const AVFormatContext *input, const AVStream *video, char *date,
                        size_t bytes)
{
    const char *const moments[] = {value_of(input->metadata, "com.apple.quicktime.creationdate"),
                                   value_of(input->metadata, "date"),
                                   value_of(input->metadata, "creation_time"),
                                   value_of(video->metadata, "creation_time")};
    for (int i = 0; i < COUNT_OF(moments) && !*date; i++)
        if (is_moment(moments[i]) && strlen(moments[i]) < bytes) {
            snprintf(date, bytes, "%s", moments[i]);
            date[strlen("2000-01-01")] = 'T';
        }
}

/* creation_time is in UTC, and AVI lacks it. The text in "date" keeps the local time. */
int metadata_write_date(AVFormatContext *output, const char *date)
{
    if (!*date)
        return 0;
    int code = av_dict_set(&output->metadata, "creation_time", date, 0);
    bool only_utc = date[strlen(date) - 1] == 'Z' && strcmp(output->oformat->name, "avi") != 0;
    return code < 0 || only_utc ? code : av_dict_set(&output->metadata, "date", date, 0);
}

bool metadata_have_projection(const AVStream *video)
{
    for (int i = 0; i < COUNT_OF(projections); i++)
        if (versions_side_data(video, projections[i], &(size_t){0}))
            return true;
    return false;
}

bool metadata_exist(const AVFormatContext *input, const AVStream *video)
{
    for (int i = 0; i < COUNT_OF(carried_keys); i++)
        if (value_of(input->metadata, carried_keys[i]))
            return true;
    return input->nb_chapters > 0 || value_of(video->metadata, "title") ||
           metadata_have_projection(video);
}

int metadata_copy(AVDictionary **to, const AVDictionary *from)
{
    int code = 0;
    for (int i = 0; code >= 0 && i < COUNT_OF(carried_keys); i++)
        if (value_of(from, carried_keys[i]))
            code = av_dict_set(to, carried_keys[i], value_of(from, carried_keys[i]),
                               AV_DICT_DONT_OVERWRITE);
    return code;
}

int metadata_copy_projection(AVStream *to, const AVStream *from)
{
    int code = 0;
    for (int i = 0; code >= 0 && i < COUNT_OF(projections); i++) {
        size_t bytes;
        const uint8_t *data = versions_side_data(from, projections[i], &bytes);
        if (data)
            code = versions_add_side_data(to, projections[i], data, bytes);
    }
    return code;
}

int metadata_copy_chapters(AVFormatContext *output, const AVFormatContext *input, double end)
{
    /* The muxer owns the list, and frees it with av_free(). */
    output->chapters = av_calloc(input->nb_chapters + 1, sizeof(AVChapter *));
    int code = output->chapters ? 0 : AVERROR(ENOMEM);
    for (unsigned i = 0; code >= 0 && i < input->nb_chapters; i++) {
        const AVChapter *from = input->chapters[i];
        double tick = av_q2d(from->time_base), zero = timeline_zero(input);
        double first = fmax((double)from->start * tick - zero, 0);
        double last = fmin((double)from->end * tick - zero, end);
        if (first >= end || last < first)
            continue;
        AVChapter *to = av_mallocz(sizeof *to);
        if (!to)
            return AVERROR(ENOMEM);
        output->chapters[output->nb_chapters++] = to;
        *to = (AVChapter){.id = output->nb_chapters,
                          .time_base = from->time_base,
                          .start = llround(first / tick),
                          .end = llround(last / tick)};
        code = metadata_copy(&to->metadata, from->metadata);
    }
    return code;
}
