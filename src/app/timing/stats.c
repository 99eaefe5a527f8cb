#include "app/timing/stats.h"

#include "base/io.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static bool flush(const struct stats *stats, struct error *error)
{
    if (fflush(stats->file) != 0)
        return error_fail(error, "cannot write '%s': %s; give --stats another place", stats->path,
                          strerror(errno));
    return true;
}

bool stats_open(struct stats *stats, const char *path, bool overwrite, FILE *text_stream,
                struct error *error)
{
    struct stat status;
    bool holds_no_data = stat(path, &status) == 0 && (!S_ISREG(status.st_mode) || !status.st_size);
    *stats = (struct stats){.path = path};
    stats->file = strcmp(path, "-") == 0 ? text_stream
                                         : fopen(path, overwrite || holds_no_data ? "we" : "wxe");
    if (!stats->file && errno == EEXIST)
        return io_fail_exists(path, error);
    if (!stats->file)
        return error_fail(error, "cannot create '%s': %s; give --stats another place", path,
                          strerror(errno));
    fputs("frame,time_s,width,height,device,filter,decode_ms,upload_ms,filter_ms,download_ms,"
          "draw_ms,total_ms,dropped\n",
          stats->file);
    return flush(stats, error);
}

static void write_text(FILE *file, const char *text)
{
    if (!strpbrk(text, ",\"\r\n")) {
        fprintf(file, "%s,", text);
        return;
    }
    fputc('"', file);
    for (; *text; text++)
        fprintf(file, *text == '"' ? "\"%c" : "%c", *text);
    fputs("\",", file);
}

bool stats_write(struct stats *stats, const struct timing *timing, struct error *error)
{
    if (!stats->file)
        return true;
    if (stats->rows == 0)
        stats->start = timing->captured;
    fprintf(stats->file, "%ld,%.6f,%d,%d,", stats->rows++, timing->captured - stats->start,
            timing->width, timing->height);
    write_text(stats->file, timing->device);
    write_text(stats->file, chain_format(&timing->chain).text);
    for (int stage = 0; stage < STAGES; stage++)
        fprintf(stats->file, "%.4f,", timing->ms[stage]);
    fprintf(stats->file, "%ld\n", timing->dropped);
    return flush(stats, error);
}

void stats_close(struct stats *stats)
{
    if (stats->file && stats->file != stdout && stats->file != stderr)
        fclose(stats->file);
    stats->file = NULL;
}
