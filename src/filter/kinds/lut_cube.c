#include "filter/kinds/lut_cube.h"

#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_WORDS = 4, MAX_NUMBER = 1000000 };

struct reader {
    struct cube *cube;
    const char *path;
    struct error *error;
    int line, entries_read;
    char *words[MAX_WORDS]; /* the first ones of the line */
    int word_count;         /* all of them */
    double domain[2][3];
    int domain_line; /* of the last DOMAIN_MIN or DOMAIN_MAX, or 0 */
};

__attribute__((format(printf, 2, 3))) static bool refuse(const struct reader *reader,
                                                         const char *format, ...)
{
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    text_mend(cause);
    return error_fail(reader->error, "the LUT '%s', line %d: %s", reader->path, reader->line,
                      cause);
}

/* Reads the rest of the line, from the word `first` on. */
static bool read_numbers(const struct reader *reader, int first, int count, double *numbers)
{
    for (int i = 0; i < count && first + i < reader->word_count; i++) {
        const char *word = reader->words[first + i];
        if (!text_to_number(word, &numbers[i]))
            return refuse(reader,
                          "'%.40s' is not a number; write numbers like 0.25, with spaces "
                          "between them",
                          word);
        if (fabs(numbers[i]) > MAX_NUMBER)
            return refuse(reader, "%.40s is beyond %d, where white is 1; export the LUT again",
                          word, MAX_NUMBER);
    }
    return reader->word_count - first == count ||
           refuse(reader, "%s takes %d number%s, not %d; mend that line",
                  first ? reader->words[0] : "an entry", count, count > 1 ? "s" : "",
                  reader->word_count - first);
}

static bool read_size(struct reader *reader, struct cube_table *table)
{
    bool is_lattice = table == &reader->cube->lattice;
    int limit = is_lattice ? CUBE_MAX_3D_SIZE : CUBE_MAX_1D_SIZE;
    double size = 0;
    if (table->size || reader->entries_read)
        return refuse(reader, "%s must come once, before all entries; move or remove this one",
                      reader->words[0]);
    if (!read_numbers(reader, 1, 1, &size))
        return false;
    if (size < 2 || size > limit || size != floor(size))
        return refuse(reader, "%s is %g; export the LUT with a size from 2 to %d", reader->words[0],
                      size, limit);
    table->size = (int)size;
    table->count = is_lattice ? table->size * table->size * table->size : table->size;
    table->entries = error_allocate((size_t)table->count * sizeof *table->entries, reader->error);
    return table->entries != NULL;
}

static bool set_range(const struct reader *reader, struct cube_table *table, int channel,
                      double low, double high)
{
    table->low[channel] = low;
    table->high[channel] = high;
    return high - low >= 1.0 / MAX_NUMBER ||
           refuse(reader, "the input runs from %g to %g; make its end higher than its start", low,
                  high);
}

static bool read_range(const struct reader *reader, struct cube_table *table)
{
    double range[2] = {0};
    bool read = read_numbers(reader, 1, 2, range);
    for (int channel = 0; read && channel < 3; channel++)
        read = set_range(reader, table, channel, range[0], range[1]);
    return read;
}

/* The entries of a 1D table come first. */
static bool read_entry(struct reader *reader)
{
    const struct cube_table *curves = &reader->cube->curves, *lattice = &reader->cube->lattice;
    int index = reader->entries_read++, total = curves->count + lattice->count;
    double numbers[3] = {0};
    if (total == 0)
        return refuse(reader,
                      "no LUT_3D_SIZE or LUT_1D_SIZE has come before '%.40s'; export the "
                      "LUT as a .cube file",
                      reader->words[0]);
    if (!read_numbers(reader, 0, 3, numbers))
        return false;
    if (index == total)
        return refuse(reader,
                      "the size calls for only %d entries; correct it, or export the LUT "
                      "again",
                      total);
    float *entry =
        index < curves->count ? curves->entries[index] : lattice->entries[index - curves->count];
    for (int channel = 0; channel < 3; channel++)
        entry[channel] = (float)numbers[channel];
    return true;
}

static bool read_line(struct reader *reader)
{
    struct cube *cube = reader->cube;
    const char *word = reader->words[0];
    if (!isalpha((unsigned char)*word))
        return read_entry(reader);
    if (strcasecmp(word, "LUT_1D_SIZE") == 0)
        return read_size(reader, &cube->curves);
    if (strcasecmp(word, "LUT_3D_SIZE") == 0)
        return read_size(reader, &cube->lattice);
    if (strcasecmp(word, "LUT_1D_INPUT_RANGE") == 0)
        return read_range(reader, &cube->curves);
    if (strcasecmp(word, "LUT_3D_INPUT_RANGE") == 0)
        return read_range(reader, &cube->lattice);
    bool is_maximum = strcasecmp(word, "DOMAIN_MAX") == 0;
    if (is_maximum || strcasecmp(word, "DOMAIN_MIN") == 0) {
        reader->domain_line = reader->line;
        return read_numbers(reader, 1, 3, reader->domain[is_maximum]);
    }
    /* Above the entries stand TITLE and the keywords that programs add for themselves. */
    bool is_number = strncasecmp(word, "nan", 3) == 0 || strcasecmp(word, "inf") == 0;
    return (reader->entries_read == 0 && !is_number) || strcasecmp(word, "TITLE") == 0 ||
           read_entry(reader);
}

static bool finish(struct reader *reader)
{
    struct cube *cube = reader->cube;
    int total = cube->curves.count + cube->lattice.count;
    if (total == 0)
        return error_fail(
            reader->error,
            "the LUT '%s' has no LUT_3D_SIZE or LUT_1D_SIZE; export it as a .cube file",
            reader->path);
    if (reader->entries_read < total)
        return refuse(reader, "the file ends after %d of %d entries; copy or export it again",
                      reader->entries_read, total);

    /* The domain is that of the table which gets the picture. */
    struct cube_table *first = cube->curves.size ? &cube->curves : &cube->lattice;
    reader->line = reader->domain_line;
    for (int channel = 0; reader->domain_line && channel < 3; channel++)
        if (!set_range(reader, first, channel, reader->domain[0][channel],
                       reader->domain[1][channel]))
            return false;
    return true;
}

bool cube_parse(struct cube *cube, char *text, const char *path, struct error *error)
{
    *cube = (struct cube){.curves.high = {1, 1, 1}, .lattice.high = {1, 1, 1}};
    struct reader reader = {.cube = cube, .path = path, .error = error, .domain[1] = {1, 1, 1}};
    while (text && *text) {
        char *line = strsep(&text, "\n");
        line[strcspn(line, "#")] = '\0';
        reader.line++;
        reader.word_count = 0;
        for (char *word; (word = strsep(&line, " \t"));)
            if (*word && reader.word_count++ < MAX_WORDS)
                reader.words[reader.word_count - 1] = word;
        if (reader.word_count > 0 && !read_line(&reader))
            return false;
    }
    return finish(&reader);
}

void cube_free(struct cube *cube)
{
    free(cube->curves.entries);
    free(cube->lattice.entries);
    *cube = (struct cube){0};
}

double cube_place(const struct cube_table *table, int channel, double input)
{
    double share = (input - table->low[channel]) / (table->high[channel] - table->low[channel]);
    return fmin(fmax(share, 0), 1) * (table->size - 1);
}

double cube_curve(const struct cube *cube, int channel, double input)
{
    const struct cube_table *table = &cube->curves;
    if (!table->size)
        return input;
    double place = cube_place(table, channel, input);
    int below = (int)fmin(place, table->size - 2);
    double from = table->entries[below][channel], to = table->entries[below + 1][channel];
    return from + (to - from) * (place - below);
}
