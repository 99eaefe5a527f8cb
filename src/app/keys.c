#include "app/keys.h"

#include "app/notices.h"
#include "app/settings/presets.h"
#include "app/steering.h"
#include "base/numbers.h"

struct key {
    int codes[2];
    const char *label, *help;
    void (*act)(struct run *run); /* or else: */
    const char *chain;
    bool repeats;
};

static void step(struct run *run, int direction)
{
    struct chain chain = run->chain;
    if (chain_step(&chain, direction))
        steering_set_chain(run, &chain);
    else
        notices_flash(run, chain.count == 0 ? "there is no filter to change"
                           : direction > 0  ? "the last filter goes no higher"
                                            : "the last filter goes no lower");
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
    notices_flash(run, "press a filter's key to add it to the chain");
}

static void remove_last(struct run *run)
{
    struct chain chain = run->chain;
    if (chain.count-- > 0)
        steering_set_chain(run, &chain);
}

static void restore(struct run *run)
{
    steering_set_chain(run, &run->options->chain);
}

static void print_latency(struct run *run)
{
    report_print_latency(&run->report);
    notices_flash(run, "the latency is printed in the terminal");
}

static void toggle_latency(struct run *run)
{
    notices_flash(run, report_toggle_latency(&run->report) ? "printing every frame's latency"
                                                           : "printing off");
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
    stream_wake(&run->stream);
    waiter_wake(&run->outcome.waiter);
}

static void toggle_keypoints(struct run *run)
{
    keypoints_toggle(&run->keypoints, run->window);
    notices_flash(run, run->keypoints.on ? "keypoints on" : "keypoints off");
}

static bool toggle_view(struct run *run, enum view_switch which)
{
    bool on = !window_view(run->window)->on[which];
    window_switch(run->window, which, on);
    return on;
}

static void toggle_lens(struct run *run)
{
    notices_flash(run, toggle_view(run, VIEW_LENS) ? "magnifier on" : "magnifier off");
}

static void toggle_mirror(struct run *run)
{
    notices_flash(run, toggle_view(run, VIEW_MIRROR) ? "the preview is mirrored; outputs are not"
                                                     : "mirror off");
}

static void toggle_overlay(struct run *run)
{
    if (!toggle_view(run, VIEW_OVERLAY))
        window_switch(run->window, VIEW_HELP, false);
}

static void toggle_help(struct run *run)
{
    toggle_view(run, VIEW_HELP);
}

static void toggle_pause(struct run *run)
{
    bool on = !pause_is_on(&run->pause);
    if (on && !run->shown)
        pause_step(&run->pause); /* to have a picture to hold */
    else
        pause_set(&run->pause, on);
    stream_wake(&run->stream);
    notices_flash(run, on ? "paused; Space resumes, and . steps one frame" : "resumed");
}

static void step_frame(struct run *run)
{
    pause_step(&run->pause);
    stream_wake(&run->stream);
}

static const struct key keys[] = {
    {{'g'}, "g", "Gaussian 3x3", .chain = "gaussian=3"},
    {{'3'}, "3", "median 3x3", .chain = "median=3"},
    {{'5'}, "5", "median 5x5", .chain = "median=5"},
    {{'7'}, "7", "median 7x7", .chain = "median=7"},
    {{'9'}, "9", "median 9x9", .chain = "median=9"},
    {{'d'}, "d", "denoise", .chain = "denoise"},
    {{'b'}, "b", "bilateral", .chain = "bilateral"},
    {{'y'}, "y", "gray", .chain = "gray"},
    {{'n'}, "n", "no filter", .chain = "none"},
    {{'+', '='}, "+ =", "larger or stronger filter", .act = larger, .repeats = true},
    {{'-'}, "-", "smaller or weaker filter", .act = smaller, .repeats = true},
    {{'a'}, "a", "add the next key's filter", .act = begin_adding},
    {{'\b'}, "Backspace", "remove the last filter", .act = remove_last},
    {{'0'}, "0", "back to the starting chain", .act = restore},
    {{'o'}, "o", "next OpenCL device", .act = steering_next_device},
    {{'\t'}, "Tab", "next camera", .act = next_camera},
    {{'c'}, "c", "split into before and after", .act = steering_toggle_split},
    {{'p'}, "p", "pin this chain on the left", .act = steering_toggle_pin},
    {{'z'}, "z", "magnifier", .act = toggle_lens},
    {{'m'}, "m", "mirror the preview", .act = toggle_mirror},
    {{'k'}, "k", "AKAZE keypoints", .act = toggle_keypoints},
    {{' '}, "Space", "pause", .act = toggle_pause},
    {{'.'}, ".", "step one frame", .act = step_frame, .repeats = true},
    {{'s'}, "s", "save a snapshot", .act = snapshot},
    {{'r'}, "r", "start or stop recording", .act = toggle_recording},
    {{'f'}, "f", "print the latency", .act = print_latency},
    {{'t'}, "t", "print it for every frame", .act = toggle_latency},
    {{'i'}, "i", "show or hide the overlay", .act = toggle_overlay},
    {{'h', '?'}, "h ?", "this list of keys", .act = toggle_help},
    {{KEY_F11}, "F11", "full screen (or double click)", .act = toggle_fullscreen},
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
    steering_set_chain(run, &chain);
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
    steering_set_chain(run, &chain);
}

static const struct key *row_of(int key)
{
    for (const struct key *row = keys; key && row < keys + COUNT_OF(keys); row++)
        if (key == row->codes[0] || key == row->codes[1])
            return row;
    return NULL;
}

void keys_press(struct run *run, int key)
{
    bool adding = run->adding;
    run->adding = false;
    const struct key *row = row_of(key);
    if (key >= KEY_F1 && key < KEY_F1 + PRESET_KEYS)
        steering_choose_preset(run, key - KEY_F1);
    else if (row && row->act)
        row->act(run);
    else if (row && adding)
        add_to_chain(run, chain_of(row));
    else if (row)
        toggle_chain(run, chain_of(row));
}

bool keys_may_repeat(int key)
{
    return row_of(key) && row_of(key)->repeats;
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

void keys_list(const struct run *run, struct menu *menu)
{
    menu->count = 0;
    for (const struct key *row = keys; row < keys + COUNT_OF(keys); row++)
        menu_add(menu, row->codes[0], row->label, row->help);
    for (int i = 0; i < PRESET_KEYS && presets_label(run->options, i); i++) {
        char label[sizeof menu->items->label], help[sizeof menu->items->help];
        snprintf(label, sizeof label, "F%d", i + 1);
        snprintf(help, sizeof help, "preset %s", presets_label(run->options, i));
        menu_add(menu, KEY_F1 + i, label, help);
    }
}

void keys_print(FILE *stream)
{
    for (const struct key *row = keys; row < keys + COUNT_OF(keys); row++)
        fprintf(stream, "  %-11s%s\n", row->label, row->help);
    fprintf(stream, "  F1-F%-7d%s\n", PRESET_KEYS, "presets from the configuration file");
}
