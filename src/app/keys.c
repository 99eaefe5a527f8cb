#include "app/keys.h"

#include "app/notices.h"
#include "base/numbers.h"

struct key {
    int codes[2];
    const char *label, *help;
    void (*act)(struct run *run); /* or else: */
    const char *chain;
};

static void step(struct run *run, int direction)
{
    struct chain chain = run->chain;
    if (chain_step(&chain, direction))
        run_set_chain(run, &chain);
}

static void larger(struct run *run)
{
    step(run, +1);
}

static void smaller(struct run *run)
{
    step(run, -1);
}

static void begin_adding(struct run *run)
{
    run->adding = true;
    notices_announce(run, "press a filter's key to add it to the chain");
}

static void remove_last(struct run *run)
{
    struct chain chain = run->chain;
    if (chain.count-- > 0)
        run_set_chain(run, &chain);
}

static void restore(struct run *run)
{
    run_set_chain(run, &run->options->chain);
}

static void print_latency(struct run *run)
{
    report_print_latency(&run->report);
}

static void toggle_latency(struct run *run)
{
    report_toggle_latency(&run->report);
}

static void toggle_fullscreen(struct run *run)
{
    window_toggle_fullscreen(run->window);
}

static void next_camera(struct run *run)
{
    struct source *source = run->source;
    if (source->request_next && source->request_next(source))
        presence_interrupt(&run->stream.capture.presence, false);
    else
        notices_announce(run, source->request_next ? "there is no other camera"
                                                   : "the source is not a camera");
}

static void snapshot(struct run *run)
{
    album_snapshot(&run->album, &run->chain);
}

static void toggle_recording(struct run *run)
{
    album_toggle_recording(&run->album);
    waiter_wake(&run->outcome.waiter);
}

static void toggle_keypoints(struct run *run)
{
    keypoints_toggle(&run->keypoints, run->window);
}

static const struct key keys[] = {
    {{'g'}, "g", "Gaussian 3x3, on and off", .chain = "gaussian=3"},
    {{'3'}, "3", "median 3x3, on and off", .chain = "median=3"},
    {{'5'}, "5", "median 5x5, on and off", .chain = "median=5"},
    {{'7'}, "7", "median 7x7, on and off", .chain = "median=7"},
    {{'9'}, "9", "median 9x9, on and off", .chain = "median=9"},
    {{'d'}, "d", "denoise, on and off", .chain = "denoise"},
    {{'b'}, "b", "bilateral, on and off", .chain = "bilateral"},
    {{'y'}, "y", "gray, on and off", .chain = "gray"},
    {{'n'}, "n", "no filter", .chain = "none"},
    {{'a'}, "a", "add the next key's filter to the chain", .act = begin_adding},
    {{'\b'}, "Backspace", "remove the chain's last filter", .act = remove_last},
    {{'0'}, "0", "return to the starting chain", .act = restore},
    {{'+', '='}, "+ =", "next larger size or strength of the last filter", .act = larger},
    {{'-'}, "-", "next smaller one", .act = smaller},
    {{'f'}, "f", "print the latency", .act = print_latency},
    {{'t'}, "t", "print it for every frame, on and off", .act = toggle_latency},
    {{'s'}, "s", "save a snapshot in the pictures folder", .act = snapshot},
    {{'r'}, "r", "record into the videos folder, on and off", .act = toggle_recording},
    {{'k'}, "k", "AKAZE keypoints over the picture, on and off", .act = toggle_keypoints},
    {{'\t'}, "Tab", "next camera", .act = next_camera},
    {{KEY_F11}, "F11", "full screen, also by double click", .act = toggle_fullscreen},
    {{'q', KEY_ESCAPE}, "q Esc", "quit", .act = run_quit},
};

static struct chain chain_of(const struct key *key)
{
    struct chain chain = {0};
    struct error never;
    if (key->chain)
        chain_parse(&chain, key->chain, &never);
    return chain;
}

static void toggle_chain(struct run *run, struct chain chain)
{
    if (chain_equal(&chain, &run->chain))
        chain.count = 0;
    run_set_chain(run, &chain);
}

static void add_to_chain(struct run *run, struct chain added)
{
    struct chain chain = run->chain;
    if (chain.count + added.count > CHAIN_CAPACITY) {
        notices_announce(run, "the chain is full; Backspace removes a filter");
        return;
    }
    for (int i = 0; i < added.count; i++)
        chain.specs[chain.count++] = added.specs[i];
    run_set_chain(run, &chain);
}

void keys_press(struct run *run, int key)
{
    bool adding = run->adding;
    run->adding = false;
    for (const struct key *row = keys; key && row < keys + COUNT_OF(keys); row++) {
        if (key != row->codes[0] && key != row->codes[1])
            continue;
        if (row->act)
            row->act(run);
        else if (adding)
            add_to_chain(run, chain_of(row));
        else
            toggle_chain(run, chain_of(row));
    }
}

struct chain keys_filters(void)
{
    struct chain filters = {0};
    for (int i = COUNT_OF(keys) - 1; i >= 0; i--) {
        struct chain chain = chain_of(&keys[i]);
        if (chain.count > 0)
            filters.specs[filters.count++] = chain.specs[0];
    }
    return filters;
}

void keys_print(FILE *stream)
{
    for (const struct key *row = keys; row < keys + COUNT_OF(keys); row++)
        fprintf(stream, "  %-11s%s\n", row->label, row->help);
}
