#include "adapters/libav/omissions.h"

#include "adapters/libav/container.h"
#include "adapters/libav/input.h"

/* Tells whether a track that is left out is worth a notice. Thumbnails are dropped on purpose,
 * MP4's chapters and time code come along as metadata, and menus and programme guides are not the
 * video's. */
static bool is_missed(const AVStream *stream)
{
    const AVCodecParameters *kind = stream->codecpar;
    bool label =
        kind->codec_type == AVMEDIA_TYPE_DATA && (kind->codec_tag == MKTAG('t', 'e', 'x', 't') ||
                                                  kind->codec_tag == MKTAG('t', 'm', 'c', 'd'));
    return !label && kind->codec_id != AV_CODEC_ID_DVD_NAV && kind->codec_id != AV_CODEC_ID_EPG &&
           !(stream->disposition & AV_DISPOSITION_ATTACHED_PIC);
}

void omissions_say(const struct video_writer_params *params, const AVStream *stream, bool late)
{
    if (!is_missed(stream))
        return;
    const struct log *log = params->log;
    const char *output = params->name;
    enum AVMediaType type = stream->codecpar->codec_type;
    const char *kind = type == AVMEDIA_TYPE_AUDIO      ? "sound"
                       : type == AVMEDIA_TYPE_SUBTITLE ? "subtitle"
                       : type == AVMEDIA_TYPE_VIDEO    ? "video"
                                                       : "data";
    const AVDictionaryEntry *file = av_dict_get(stream->metadata, "filename", NULL, 0);
    const struct container *other = container_that_takes(stream->codecpar->codec_id);
    struct codec_name codec = input_codec_name(stream);
    if (input_is_font(stream))
        log_write(log, LOG_NOTICE, "'%s' cannot hold the font '%s', which is left out; write .mkv",
                  output, file ? file->value : "");
    else if (type == AVMEDIA_TYPE_ATTACHMENT)
        log_write(log, LOG_NOTICE, "the attachment '%s' is left out of '%s'; only fonts are kept",
                  file ? file->value : "", output);
    else if (type == AVMEDIA_TYPE_VIDEO || type == AVMEDIA_TYPE_DATA)
        log_write(log, LOG_NOTICE, "track %d, the %s %s track, is left out of '%s', since it %s",
                  stream->index, codec.text, kind, output,
                  type == AVMEDIA_TYPE_VIDEO ? "would be unfiltered" : "may tell the place");
    else if (input_is_unread_sound(stream) || late)
        log_write(log, LOG_NOTICE,
                  "the %s %s track is left out of '%s', since it starts too late, if at all",
                  codec.text, kind, output);
    else if (other && other != container_for(output))
        log_write(log, LOG_NOTICE,
                  "'%s' cannot hold the %s %s track, which is left out; write %.*s to keep it",
                  output, codec.text, kind, (int)strcspn(other->extensions, " "),
                  other->extensions);
    else
        log_write(log, LOG_NOTICE,
                  "the %s %s track is left out of '%s', since this FFmpeg can neither copy nor "
                  "convert it",
                  codec.text, kind, output);
}
