#include "app/settings/presets.h"

#include "app/settings/kept_chains.h"
#include "app/settings/layers.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

struct presets {
    struct config *first;  /* which the options point into */
    struct config *latest; /* the same until it is read again */
    struct options typed;  /* the command line alone */
    char chosen[CONFIG_NAME];
    bool chosen_by_key; /* which, unlike --preset, wins over -f */
    struct kept_chains *chains;
};

static struct config *read_checked(struct error *error)
{
    struct config *config = config_read(error);
    if (config && !layers_check(config, error))
        config_free(&config);
    return config;
}

static const char *place_of(const struct config *config)
{
    return *config->path.text ? config->path.text : "$XDG_CONFIG_HOME/camfilter/config.ini";
}

/* The empty name stands for no preset. */
static bool find(const struct config *config, const char *name,
                 const struct config_section **preset, struct error *error)
{
    *preset = config_find_preset(config, name);
    if (*preset || !*name)
        return true;
    if (config->preset_count == 0)
        return error_usage(error, "there is no preset '%s'; write [%s] and its settings into %s",
                           name, name, place_of(config));
    char known[CONFIG_PRESETS * (CONFIG_NAME + 2)] = "";
    for (int i = 0; i < config->preset_count; i++)
        text_append(known, sizeof known, "%s%s", i ? ", " : "", config->presets[i].name);
    return error_usage(error, "%s has no preset '%s'; use one of: %s", place_of(config), name,
                       known);
}

static bool wants_file(const struct options *options)
{
    enum command command = options->command;
    return !options->no_config && (command == COMMAND_RUN || command == COMMAND_LIST_DEVICES ||
                                   command == COMMAND_LIST_PRESETS ||
                                   (command == COMMAND_LIST_CONTROLS && options->preset));
}

/* A command that names no filter would otherwise write filtered frames without a word. */
static void mention_general_filter(const struct options *options,
                                   const struct config_section *preset)
{
    const struct presets *presets = options->presets;
    const struct option_row *row = option_find("filter");
    const struct config_setting *filter = config_find_setting(&presets->first->general, row);
    if (options->command == COMMAND_RUN && options->output_count > 0 && options->chain.count > 0 &&
        filter && !option_is_given(&presets->typed, row) && !config_find_setting(preset, row))
        log_write(&options->log, LOG_NOTICE,
                  "filtering with %s, as %s:%d says; -f none or --no-config turns that off",
                  chain_format(&options->chain).text, place_of(presets->first), filter->line);
}

bool presets_open(struct options *options, struct error *error)
{
    if (!wants_file(options))
        return true;
    struct presets *presets = options->presets = error_allocate(sizeof *presets, error);
    if (!presets || !(presets->first = presets->latest = read_checked(error)))
        return false;
    presets->typed = *options;
    const struct config_section *preset;
    if (!find(presets->first, options->preset ? options->preset : "", &preset, error) ||
        !layers_apply(options, presets->first, preset, error))
        return false;
    if (preset)
        memcpy(presets->chosen, preset->name, CONFIG_NAME);
    if (*options->lines_in_force)
        log_write(&options->log, LOG_DETAIL, "settings: %s, line %s", place_of(presets->first),
                  options->lines_in_force);
    mention_general_filter(options, preset);
    return true;
}

static void replace_latest(struct presets *presets, struct config *config)
{
    if (presets->latest != presets->first)
        config_free(&presets->latest);
    presets->latest = config;
}

void presets_close(struct options *options)
{
    struct presets *presets = options->presets;
    if (!presets)
        return;
    kept_chains_free(&presets->chains);
    replace_latest(presets, NULL);
    config_free(&presets->first);
    free(presets);
    options->presets = NULL;
}

void presets_explain_failure(const struct options *options)
{
    if (*options->lines_in_force)
        log_write(&options->log, LOG_NOTICE,
                  "some settings came from %s, line %s; --no-config leaves them out",
                  place_of(options->presets->first), options->lines_in_force);
}

static const struct config_section *preset_at(const struct options *options, int index)
{
    const struct config *config = options->presets ? options->presets->latest : NULL;
    return config && index >= 0 && index < config->preset_count ? &config->presets[index] : NULL;
}

const char *presets_label(const struct options *options, int index)
{
    const struct config_section *preset = preset_at(options, index);
    return preset ? preset->name : NULL;
}

const char *presets_filter(const struct options *options, int index)
{
    const struct config_setting *filter =
        config_find_setting(preset_at(options, index), option_find("filter"));
    return filter ? filter->text : NULL;
}

/* One that cannot take the source's frames would end the run, and is refused. */
static bool chain_of(struct presets *presets, const struct config *config,
                     const struct config_section *preset, bool by_key, struct preset_change *change,
                     struct error *error)
{
    struct chain *chain = &change->chain;
    const struct option_row *row = option_find("filter");
    const struct config_setting *filter = config_find_setting(preset, row);
    *chain = presets->typed.chain;
    if (option_is_given(&presets->typed, row) && !(filter && by_key))
        return true;
    if (!filter && !(filter = config_find_setting(&config->general, row)))
        return true;
    *chain = (struct chain){0};
    struct frame_shape shape = change->source;
    if (layers_read_chain(config, filter, chain, error) &&
        (chain_reshape(chain, &shape, error) || config_blame(config, filter->line, error)))
        return kept_chains_adopt(&presets->chains, chain, error);
    chain_free(chain);
    return false;
}

static bool has_same(const struct config_section *section, const struct config_setting *setting)
{
    for (int i = 0; section && i < section->count; i++) {
        const struct config_setting *other = &section->settings[i];
        if (other->row == setting->row && other->on == setting->on &&
            (!other->text || strcmp(other->text, setting->text) == 0))
            return true;
    }
    return false;
}

/* Notes the settings that `section` has and `other` has not, as if they were given in `noted`. */
static void note_differences(const struct config_section *section,
                             const struct config_section *other, struct options *noted)
{
    for (int i = 0; section && i < section->count; i++)
        if (!has_same(other, &section->settings[i]))
            option_note_given(noted, section->settings[i].row);
}

/* Names those of them that only a restart would put into effect. False if there are none. */
static bool name_waiting(const struct presets *presets, const struct options *noted,
                         const char *lead_in, struct error *news)
{
    const char *separator = lead_in;
    for (const struct option_row *row = option_table; row->name; row++) {
        if (option_is_given(noted, row) && !option_is_given(&presets->typed, row) &&
            row != option_find("filter")) {
            text_append(news->text, sizeof news->text, "%s%s", separator, row->name);
            separator = ", ";
        }
    }
    return separator != lead_in;
}

static const struct config_section *starting_preset(const struct presets *presets)
{
    return presets->typed.preset ? config_find_preset(presets->first, presets->typed.preset) : NULL;
}

bool presets_choose(const struct options *options, int index, struct preset_change *change,
                    struct error *error)
{
    struct presets *presets = options->presets;
    const struct config_section *preset = preset_at(options, index);
    struct error *news = &change->news;
    if (!presets)
        error_set(news, EXIT_DONE, "there are no presets under --no-config");
    else if (!preset)
        error_set(news, EXIT_DONE, "F%d has no preset; add one to %s", index + 1,
                  place_of(presets->latest));
    if (!presets || !preset)
        return true;
    if (!chain_of(presets, presets->latest, preset, true, change, error))
        return false;
    memcpy(presets->chosen, preset->name, CONFIG_NAME);
    change->switches = presets->chosen_by_key = true;
    struct options changed = {0};
    note_differences(preset, starting_preset(presets), &changed);
    error_set(news, EXIT_DONE, "preset %s", preset->name);
    if (name_waiting(presets, &changed, "; for its ", news))
        text_append(news->text, sizeof news->text, ", restart with --preset '%s'", preset->name);
    return true;
}

static void describe_reread(const struct presets *presets, const struct config_section *preset,
                            struct preset_change *change)
{
    const struct config *first = presets->first, *latest = presets->latest;
    struct options changed = {0};
    note_differences(&latest->general, &first->general, &changed);
    note_differences(&first->general, &latest->general, &changed);
    note_differences(preset, starting_preset(presets), &changed);
    if (!presets->chosen_by_key)
        note_differences(starting_preset(presets), preset, &changed);

    struct error *news = &change->news;
    error_set(news, EXIT_DONE, "read %s again", place_of(latest));
    if (!change->switches)
        text_append(news->text, sizeof news->text, "; -f wins over it, so the chain stays");
    name_waiting(presets, &changed, "; restart for the change of ", news);
}

bool presets_reread(const struct options *options, struct preset_change *change,
                    struct error *error)
{
    struct presets *presets = options->presets;
    if (!presets)
        return error_fail(error, "SIGHUP reads no configuration under --no-config");
    struct config *config = read_checked(error);
    const struct config_section *preset;
    /* Taking a missing file for an empty one would lift a blur that someone relies on. */
    if (!config ||
        !(config->exists || error_fail(error, "%s is missing; create it", place_of(config))) ||
        !find(config, presets->chosen, &preset, error) ||
        !chain_of(presets, config, preset, presets->chosen_by_key, change, error)) {
        config_free(&config);
        return false;
    }
    replace_latest(presets, config);
    change->switches =
        presets->chosen_by_key || !option_is_given(&presets->typed, option_find("filter"));
    describe_reread(presets, preset, change);
    return true;
}
