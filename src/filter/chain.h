/* A sequence of filters with their values, and its text in ffmpeg's grammar. */
#pragma once

#include "base/origin.h"
#include "filter/table.h"

enum { CHAIN_CAPACITY = 16, CHAIN_TEXT = CHAIN_CAPACITY * FILTER_TEXT };

/* The empty chain is `none`. A chain that is parsed or made by chain_copy() holds a reference to
 * each of its files, until chain_free(). Any other copy is a view: it holds none, and is valid for
 * as long as the chains that its filters came from. */
struct chain {
    struct filter_spec specs[CHAIN_CAPACITY];
    int count;
};

struct chain_text {
    char text[CHAIN_TEXT];
};

/* Reads the files that the text names. Free the chain after a failure too. */
bool chain_parse(struct chain *chain, const char *text, struct error *error);
/* The same, with relative paths starting at `folder`. */
bool chain_parse_in(struct chain *chain, const char *text, const char *folder, struct error *error);
/* The same for a chain that is not to run. Only kernels are read, for their parameters. */
bool chain_parse_unread(struct chain *chain, const char *text, const char *folder,
                        struct error *error);
/* Changes one filter by a text such as "sigma=2", or "2" for its first value. Not for a view. */
bool chain_parse_value(struct filter_spec *spec, char *text, const char *folder,
                       struct error *error);

/* Frees what `to` held. `from` may be a view of it. */
void chain_copy(struct chain *to, const struct chain *from);
void chain_free(struct chain *chain);

/* Has the filter use another version of its file. Values that were changed carry over by name,
 * within any new bounds. Not for a view. */
void chain_replace_file(struct filter_spec *spec, int parameter, struct resource *file);

/* What -f takes to give this chain: "gaussian=9:sigma=2,median=5". */
struct chain_text chain_format(const struct chain *chain);
/* "Gaussian 9x9 sigma 2, Median 5x5". */
struct chain_text chain_title(const struct chain *chain);
/* "Denoise auto (4.2)", where `measured` is the chain with numbers for its automatic values. */
struct chain_text chain_title_measured(const struct chain *chain, const struct chain *measured);
/* Fails if the chain's text would be cut short. */
bool chain_check_length(const struct chain *chain, struct error *error);

/* Whether their texts are equal. */
bool chain_equal(const struct chain *a, const struct chain *b);

bool chain_has_user_kernel(const struct chain *chain);
bool chain_hides_room(const struct chain *chain);
bool chain_makes_gray(const struct chain *chain);

/* Lists the files that are values in the chain, and returns their number. */
enum { CHAIN_FILES = CHAIN_CAPACITY * FILTER_MAX_PARAMETERS };
int chain_files(const struct chain *chain, struct resource *files[CHAIN_FILES]);

/* A view of the filters that move pixels, so that the two results line up. */
struct chain chain_geometry(const struct chain *chain);

/* Turns the shape of the input into that of the result, or says why the chain cannot take it. */
bool chain_reshape(const struct chain *chain, struct frame_shape *shape, struct error *error);

/* How many pixels wide the finest detail of the input is, when it reaches the filter at `index`. */
double chain_enlargement(const struct chain *chain, int index, struct frame_shape shape);

/* Which field of interlaced input comes first in the result; none if the chain mixes them. */
enum field_order chain_field_order(const struct chain *chain, struct frame_shape shape,
                                   enum field_order order);
