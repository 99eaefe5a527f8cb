#include "pipeline/timing/stats.h"

#include "base/io.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

static bool flush(const struct stats *stats, struct error *error)
{
    if (fflush(stats->file) != 0)
        return error_fail(error, "cannot write '%s': %s; give --stats another place", stats->path,
                          strerror(errno));
    return true;
}

int stats_create(const char *path, bool overwrite, struct error *error)
{
    struct stat status;
    bool holds_no_data = stat(path, &status) == 0 && (!S_ISREG(status.st_mode) || !status.st_size);
    int descriptor =
        open(path, O_WRONLY | O_CREAT | O_CLOEXEC | (overwrite || holds_no_data ? O_TRUNC : O_EXCL),
             0666);
    if (descriptor < 0 && errno == EEXIST)
        io_fail_exists(path, error);
    else if (descriptor < 0)
        error_set(error, EXIT_FAILED, "cannot create '%s': %s; give --stats another place", path,
                  strerror(errno));
    return descriptor;
}

bool stats_begin(struct stats *stats, struct error *error)
{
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
    if (stats->rows == 0)
        stats->start = timing->captured;
    fprintf(stats->file, "%ld,%.6f,%d,%d,", stats->rows++, timing->captured - stats->start,
            timing->width, timing->height);
    write_text(stats->file, timing->device);
    write_text(stats->file, timing->filters.text);
    for (int stage = 0; stage < STAGES; stage++)
        fprintf(stats->file, "%.4f,", timing->ms[stage]);
    fprintf(stats->file, "%ld\n", timing->dropped);
    return flush(stats, error);
}
