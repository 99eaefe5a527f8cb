/* A sequence of filters with their parameters, and its text in ffmpeg's grammar. */
#pragma once

#include "base/origin.h"
#include "filter/filter.h"

enum { CHAIN_CAPACITY = 16, CHAIN_TEXT = CHAIN_CAPACITY * FILTER_TEXT };

/* The empty chain is `none`. */
struct chain {
    struct filter_spec specs[CHAIN_CAPACITY];
    int count;
};

struct chain_text {
    char text[CHAIN_TEXT];
};

/* Reads the files of users' kernels. Copies of the chain share them. */
bool chain_parse(struct chain *chain, const char *text, struct error *error);
/* The same, with relative paths starting at `folder`. */
bool chain_parse_in(struct chain *chain, const char *text, const char *folder, struct error *error);
/* Frees those, also after a failed parse. No copy may be used afterwards. */
void chain_free(struct chain *chain);

/* Moves users' kernels on to their newest versions. False if there were none. */
bool chain_update(struct chain *chain);

/* What -f takes to give this chain: "gaussian=9:sigma=2,median=5". */
struct chain_text chain_format(const struct chain *chain);
/* "Gaussian 9x9 sigma 2, Median 5x5". */
struct chain_text chain_title(const struct chain *chain);

bool chain_equal(const struct chain *a, const struct chain *b);

bool chain_has_user_kernel(const struct chain *chain);
bool chain_makes_gray(const struct chain *chain);

/* Only those of its filters that move pixels, so that the two results line up. */
struct chain chain_geometry(const struct chain *chain);

/* Turns the shape of the input into that of the result, or says why the chain cannot take it. */
bool chain_reshape(const struct chain *chain, struct frame_shape *shape, struct error *error);

/* Which field of interlaced input comes first in the result; none if the chain mixes them. */
enum field_order chain_field_order(const struct chain *chain, struct frame_shape shape,
                                   enum field_order order);

/* Makes the last filter larger (+1) or smaller (-1). False at its limit, or with no filter. */
bool chain_step(struct chain *chain, int direction);
