#include "control/settings/presets.h"

#include "base/text.h"
#include "control/settings/layers.h"
#include "control/settings/saved_preset.h"

#include <stdlib.h>
#include <string.h>

struct presets {
    struct config *first;  /* which the options point into */
    struct config *latest; /* the same until it is read again */
    struct options typed;  /* the command line alone */
    char chosen[CONFIG_NAME];
    bool chosen_by_key; /* which, unlike --preset, wins over -f */
    /* The general part's chain at the start or the last SIGHUP. A preset that has lost its own does
     * not fall back on this one, which the user did not write for it. */
    struct chain_text general_filter;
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
    char known[2 * CONFIG_PRESETS * (CONFIG_NAME + 2)] = "";
    for (int i = 0; i < config->preset_count; i++)
        text_append(known, sizeof known, "%s%s", i ? ", " : "", config->presets[i].name);
    return error_usage(error, "%s has no preset '%s'; use one of: %s", place_of(config), name,
                       known);
}

static bool wants_file(const struct options *options)
{
    enum task task = options->task;
    return !options->no_config &&
           (task == TASK_RUN || task == TASK_LIST_DEVICES || task == TASK_LIST_PRESETS ||
            (task == TASK_LIST_CONTROLS && options->preset));
}

static struct chain_text general_filter_of(const struct config *config)
{
    struct chain_text text = {""};
    const struct config_setting *filter =
        config_find_setting(&config->general, option_find("filter"));
    text_append(text.text, CHAIN_TEXT, "%s", filter ? filter->text : "");
    return text;
}

/* A command that names no filter would otherwise write filtered frames without a word. */
static void mention_general_filter(const struct options *options,
                                   const struct config_section *preset)
{
    const struct presets *presets = options->presets;
    const struct config_setting *filter =
        layers_find_filter(&presets->typed, presets->first, preset);
    if (options->task == TASK_RUN && options->output_count > 0 && options->chain.count > 0 &&
        filter && !config_find_setting(preset, filter->row))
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
    presets->general_filter = general_filter_of(presets->first);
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

bool presets_has_chain(const struct options *options, int index, const struct chain *chain)
{
    const struct config_section *preset = preset_at(options, index);
    return preset && strcmp(preset->chain.text, chain_format(chain).text) == 0;
}

bool presets_is_saved(const struct options *options, int index)
{
    const struct config_section *preset = preset_at(options, index);
    return preset && preset->saved;
}

bool presets_is_typed(const struct options *options, const char *option)
{
    return option_is_given(options->presets ? &options->presets->typed : options,
                           option_find(option));
}

bool presets_has_key(const struct options *options, int index)
{
    const struct config_section *preset = preset_at(options, index);
    return index < PRESET_KEYS && preset && !preset->saved;
}

const char *presets_name_for_key(const struct options *options, int index, struct error *error)
{
    if (!options->presets)
        error_set(error, EXIT_FAILED, "there are no presets under --no-config");
    else if (!presets_has_key(options, index))
        error_set(error, EXIT_FAILED, "F%d has no preset; add one to %s", index + 1,
                  place_of(options->presets->latest));
    return presets_has_key(options, index) ? presets_label(options, index) : NULL;
}

const char *presets_chosen(const struct options *options)
{
    return options->presets ? options->presets->chosen : "";
}

/* One that cannot take the source's frames would end the run, and is refused. Without a line, the
 * running chain stays. */
static bool read_chain(const struct config_setting *filter, struct preset_change *change,
                       struct error *error)
{
    struct frame_shape shape = change->source;
    change->switches = filter != NULL;
    return !filter ||
           (layers_read_chain(filter, &change->chain, error) &&
            (chain_reshape(&change->chain, &shape, error) || config_blame(filter, error)));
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
                         bool sets_controls, const char *lead_in, struct error *news)
{
    const char *separator = lead_in;
    for (const struct option_row *row = option_table; row->name; row++) {
        if (option_is_given(noted, row) && !option_is_given(&presets->typed, row) &&
            row != option_find("filter") && !(sets_controls && row == option_find("control"))) {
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

/* Another run may have saved a preset meanwhile. A file that is broken now leaves things as they
 * are. */
static void look_again(struct presets *presets)
{
    struct error ignored;
    struct config *config = read_checked(&ignored);
    if (config)
        replace_latest(presets, config);
}

bool presets_choose(const struct options *options, const char *name, struct preset_change *change,
                    struct error *error)
{
    struct presets *presets = options->presets;
    if (!presets)
        return error_fail(error, "there are no presets under --no-config");
    const struct config_section *preset = config_find_preset(presets->latest, name);
    if (!*name)
        return error_usage(error, "the preset's name is empty; see --list-presets");
    char kept_name[CONFIG_NAME + 1] = "";
    text_append(kept_name, sizeof kept_name, "%s", name);
    if (!preset || preset->saved)
        look_again(presets);
    if (!find(presets->latest, kept_name, &preset, error) ||
        !read_chain(config_find_setting(preset, option_find("filter")), change, error))
        return false;
    for (int i = 0, count = 0; i < preset->count; i++)
        if (preset->settings[i].row == option_find("control"))
            change->controls[count++] = preset->settings[i].text;
    memcpy(presets->chosen, preset->name, CONFIG_NAME);
    presets->chosen_by_key = true;
    struct options changed = {0};
    note_differences(preset, starting_preset(presets), &changed);
    struct error *news = &change->news;
    error_set(news, EXIT_DONE, "preset %s%s", preset->name,
              change->switches ? "" : " has no filter, so the chain stays");
    if (name_waiting(presets, &changed, true, "; for its ", news))
        text_append(news->text, sizeof news->text, ", restart with --preset '%s'", preset->name);
    return true;
}

bool presets_save(const struct options *options, const char *name, const struct chain *chain,
                  const char *const *controls, struct error *news)
{
    struct presets *presets = options->presets;
    if (!presets)
        return error_fail(news, "there are no presets under --no-config");
    struct path path;
    look_again(presets);
    if (!saved_preset_write(presets->latest, name, chain, controls, &options->log, &path, news))
        return false;
    look_again(presets);
    error_set(news, EXIT_DONE, "saved the preset %s in %s", name, path.text);
    return true;
}

bool presets_rename(const struct options *options, const char *name, const char *new_name,
                    struct error *news)
{
    struct presets *presets = options->presets;
    if (!presets)
        return error_fail(news, "there are no presets under --no-config");
    look_again(presets);
    const struct config_section *preset;
    if (!find(presets->latest, name, &preset, news) ||
        !(preset || error_usage(news, "the preset's name is empty; see --list-presets")) ||
        !saved_preset_rename(presets->latest, preset, new_name, news))
        return false;
    if (strcmp(presets->chosen, preset->name) == 0)
        snprintf(presets->chosen, CONFIG_NAME, "%s", new_name ? new_name : "");
    if (new_name)
        error_set(news, EXIT_DONE, "the preset %s is now called %s", preset->name, new_name);
    else
        error_set(news, EXIT_DONE, "deleted the preset %s", preset->name);
    look_again(presets);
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
        text_append(
            news->text, sizeof news->text,
            option_is_given(&presets->typed, option_find("filter")) && !presets->chosen_by_key
                ? "; -f wins over it, so the chain stays"
                : "; it has no filter for this run, so the chain stays (filter = none lifts it)");
    name_waiting(presets, &changed, false, "; restart for the change of ", news);
}

static const struct config_setting *filter_after_reread(const struct presets *presets,
                                                        const struct config *config,
                                                        const struct config_section *preset)
{
    const struct config_setting *filter = layers_find_filter(
        presets->chosen_by_key ? &(struct options){0} : &presets->typed, config, preset);
    bool falls_back = filter && preset && !config_find_setting(preset, filter->row);
    return falls_back && strcmp(filter->text, presets->general_filter.text) == 0 ? NULL : filter;
}

bool presets_reread(const struct options *options, struct preset_change *change,
                    struct error *error)
{
    struct presets *presets = options->presets;
    if (!presets)
        return error_fail(error, "SIGHUP reads no configuration under --no-config");
    struct config *config = read_checked(error);
    const struct config_section *preset;
    if (!config ||
        !(config->exists || config_find_preset(config, presets->chosen) ||
          error_fail(error, "%s is missing; create it", place_of(config))) ||
        !find(config, presets->chosen, &preset, error) ||
        !read_chain(filter_after_reread(presets, config, preset), change, error)) {
        config_free(&config);
        return false;
    }
    replace_latest(presets, config);
    presets->general_filter = general_filter_of(config);
    describe_reread(presets, preset, change);
    return true;
}
