#include "filter/chain.h"

#include "base/text.h"
#include "filter/chain_words.h"
#include "filter/ffmpeg_names.h"
#include "filter/spec_parse.h"

#include <string.h>
#include <strings.h>

static bool parse_link(struct chain *chain, char *arguments, struct file_access files,
                       struct error *error)
{
    const char *name = text_trim(strsep(&arguments, "="));
    if (strcasecmp(name, "none") == 0)
        return !arguments || error_usage(error, "none takes no parameter; remove '=%s'", arguments);
    if (chain->count == CHAIN_CAPACITY)
        return error_usage(error, "the chain has over %d filters; use fewer", CHAIN_CAPACITY);
    return spec_parse(&chain->specs[chain->count++], name, arguments, files, error);
}

/* One of ffmpeg's filters may become two of ours. */
static bool parse_any_link(struct chain *chain, char *text, struct file_access files,
                           struct error *error)
{
    char ours[CHAIN_TEXT];
    if (!ffmpeg_names_translate(text, ours, sizeof ours))
        return parse_link(chain, text, files, error);
    for (char *rest = ours; rest;)
        if (!parse_link(chain, chain_words_split(&rest, ','), files, error))
            return false;
    return true;
}

static bool parse_chain(struct chain *chain, const char *text, struct file_access files,
                        struct error *error)
{
    char copy[CHAIN_TEXT];
    chain->count = 0;
    if (snprintf(copy, sizeof copy, "%s", text) >= CHAIN_TEXT)
        return error_usage(error, "the chain is over %d characters; shorten it", CHAIN_TEXT - 1);
    for (char *rest = copy; rest;)
        if (!parse_any_link(chain, chain_words_split(&rest, ','), files, error))
            return false;
    return chain_check_length(chain, error);
}

bool chain_parse_in(struct chain *chain, const char *text, const char *folder, struct error *error)
{
    return parse_chain(chain, text, (struct file_access){.folder = folder}, error);
}

bool chain_parse_unread(struct chain *chain, const char *text, const char *folder,
                        struct error *error)
{
    return parse_chain(chain, text, (struct file_access){folder, .leaves_unread = true}, error);
}

bool chain_parse(struct chain *chain, const char *text, struct error *error)
{
    return chain_parse_in(chain, text, NULL, error);
}
