#include "filter/kinds/user/translation.h"

#include "base/frame.h"
#include "base/text.h"
#include "compute/program.h"
#include "embedded.h"
#include "filter/kinds/user/rewriting.h"
#include "filter/kinds/user/user_kernel.h"
#include "filter/kinds/user/wide/widening.h"

#include <stdlib.h>
#include <string.h>

/* The file's name for the compiler. The real one could hold anything. */
#define MARK "camfilter-user.cl"

/* NVIDIA's compiler ignores #line, and counts from the start of the program under this name. */
#define UNMARKED "<kernel>"

#define PRELUDE                                                                                    \
    "#define CAMFILTER_IMAGE_FRAMES %d\n#define CAMFILTER_WHOLE_ROWS %d\n"                         \
    "#define CAMFILTER_GROUP %d, %d\n#define CAMFILTER_GENERAL %d\n"                               \
    "#define CAMFILTER_READS_MASK %d\n#define CAMFILTER_MASK_STEP %d\n"                            \
    "#define CAMFILTER_LANES %d\n%s%s%s\n#line 1 \"" MARK "\"\n"

enum { ERRORS_SHOWN = 3 };

static const char *helpers_for(const struct filter_spec *spec)
{
    return user_kernel_of(spec)->argument_count > 0 ? embedded_user_textbook_cl
                                                    : embedded_user_pixels_cl;
}

bool translation_write(struct filter *filter, const struct compute *compute, FILE *source)
{
    bool textbook = user_kernel_of(&filter->spec)->argument_count > 0;
    /* On a CPU, a work-item takes a whole row. */
    bool rows = !textbook && compute->lanes == LANES_VECTOR && compute->memory == MEMORY_BUFFER;
    struct tiling *tiling = &filter->tiling;
    *tiling =
        (struct tiling){.block_width = rows ? FRAME_MAX_SIDE : 32, .block_height = rows ? 1 : 4};
    /* The file itself is compiled before its wide form, and that is where mistakes are found. */
    char *wide = rows && device_is_pocl(&compute->device)
                     ? widening_make(&filter->spec, filter->general, compute->lane_pixels)
                     : NULL;
    fprintf(source, PRELUDE, compute->memory == MEMORY_IMAGE, rows, rows ? 1 : tiling->block_width,
            tiling->block_height, filter->general, filter->spec.type->needs[ANALYSIS_MASK],
            mask_pitch(1), wide ? compute->lane_pixels : 0, embedded_user_frame_cl,
            helpers_for(&filter->spec), wide ? embedded_user_wide_cl : "");
    rewriting_write(&filter->spec, filter->general, source);
    fprintf(source, "\n%s%s", wide ? "#line 1 \"camfilter-wide.cl\"\n" : "", wide ? wide : "");
    free(wide);
    return true;
}

static int count_lines(const char *text)
{
    int count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

/* Compilers write "MARK:12:5: error: cause", or put the "error: " first. */
static bool read_log_line(const struct filter_spec *spec, const char *line, long *number,
                          const char **cause)
{
    const char *marked = strstr(line, MARK ":"),
               *place = marked ? marked : strstr(line, UNMARKED ":");
    if (!place || !strstr(line, "error: "))
        return false;
    char *end;
    *number = strtol(strchr(place, ':') + 1, &end, 10);
    if (!marked)
        *number -= count_lines(PRELUDE) + count_lines(embedded_user_frame_cl) +
                   count_lines(helpers_for(spec));
    const char *label = strstr(end, "error: "), *colon = strstr(end, ": ");
    *cause = label ? label + strlen("error: ") : colon ? colon + strlen(": ") : end;
    return *number > 0;
}

void translation_reword(const struct filter_spec *spec, struct error *error)
{
    const char *path = user_kernel_of(spec)->file.path.text;
    struct error log = *error;
    int count = 0;
    for (char *rest = log.text; rest && count < ERRORS_SHOWN;) {
        long number;
        const char *cause;
        if (!read_log_line(spec, strsep(&rest, "\n"), &number, &cause))
            continue;
        if (count++ == 0)
            error_set(error, EXIT_FAILED, "cannot compile %s:%ld: %s", path, number, cause);
        else
            text_append(error->text, sizeof error->text, "; line %ld: %s", number, cause);
        if (strstr(cause, "conflicting types for 'filter'"))
            text_append(error->text, sizeof error->text,
                        ", which must be float3 filter(PICTURE source, int x, int y)");
    }
    if (count > 0)
        return;
    log = *error;
    for (char *end = log.text; (end = strchr(end, '\n'));)
        *end = ' ';
    const char *said = strstr(log.text, PROGRAM_LOG_FOLLOWS);
    error_set(
        error, EXIT_FAILED, "cannot compile %s: %s", path,
        text_trim(said ? log.text + (said - log.text) + strlen(PROGRAM_LOG_FOLLOWS) : log.text));
}
