#include "base/secret.h"

#include "base/numbers.h"

#include <string.h>
#include <strings.h>

/* The ends of the names under which cameras and GStreamer take secrets, as in "loginpas=". */
static const char *const secret_keys[] = {
    "password=", "passwd=", "pwd=", "-pw=", "&pass=", "&pas=", "token="};

/* A span is a stretch of text that stops before `end`. */
struct span {
    const char *start, *end;
};

static const char *find_any(struct span span, const char *letters)
{
    while (span.start < span.end && !strchr(letters, *span.start))
        span.start++;
    return span.start;
}

/* Gives the start of the first value that is named like a secret, or else the span's end. */
static const char *find_secret_value(struct span span)
{
    for (const char *key = span.start; key < span.end; key++)
        for (int i = 0; i < COUNT_OF(secret_keys); i++) {
            size_t length = strlen(secret_keys[i]);
            if (length < (size_t)(span.end - key) && strncasecmp(key, secret_keys[i], length) == 0)
                return key + length;
        }
    return span.end;
}

/* Tells whether it starts like "user:password@", which the path of a file does not. */
static bool has_login(struct span span)
{
    const char *colon = find_any(span, ":=");
    bool path = span.start[0] == '.' || (span.start[0] == '/' && span.start[1] != '/');
    return colon < span.end && *colon == ':' && !path &&
           find_any((struct span){colon, span.end}, "@") < span.end;
}

/* Gives the part of an address that may be shown, after its scheme if it has one. */
static struct span public_part(struct span rest, bool has_scheme)
{
    const char *query = find_any(rest, "?=&;#");
    if (!has_scheme && !has_login(rest)) {
        const char *mark = find_any(rest, "?"), *value = find_secret_value(rest);
        bool has_query =
            find_any(rest, ".:/") < mark && find_any((struct span){mark, rest.end}, "=") < rest.end;
        return (struct span){rest.start, has_query && mark < value ? mark : value};
    }
    /* A password may hold any of the marks that start a query, so an @ after one of them could
     * end the login or belong to the query. Then nothing is shown. */
    const char *at = memrchr(rest.start, '@', (size_t)(rest.end - rest.start));
    return at && at > query ? (struct span){rest.start, rest.start}
                            : (struct span){at ? at + 1 : rest.start, query};
}

/* Gives what follows the scheme, or else what follows the "input=" before a login, or else the
 * whole text. A password may itself hold "://". */
static struct span after_scheme(struct span span)
{
    const char *mark = memmem(span.start, (size_t)(span.end - span.start), "://", 3);
    struct span before = {span.start, mark};
    if (mark && !has_login(before) && find_secret_value(before) == mark)
        return (struct span){mark + 3, span.end};
    const char *sign = find_any(span, ":=?");
    struct span value = {sign + 1, span.end};
    return sign < span.end && *sign == '=' && has_login(value) &&
                   find_secret_value(span) > value.start
               ? value
               : span;
}

/* Hides what lies between `start` and `end`, moves up the text after it, and gives the new end. */
static char *hide(char *start, const char *end)
{
    struct span rest = after_scheme((struct span){start, end});
    struct span shown = public_part(rest, rest.start > start);
    char *to = start + (rest.start - start);
    size_t length = (size_t)(shown.end - shown.start);
    memmove(to, shown.start, length);
    memmove(to + length, end, strlen(end) + 1);
    return to + length;
}

void secret_hide(char *address)
{
    hide(address, address + strlen(address));
}

/* Finds the quote that closes a passage, which is the first outside a word, or gives NULL. */
static char *find_closing_quote(char *passage)
{
    char *quote = strchr(passage, '\'');
    while (quote && quote[1] && quote[1] != ' ' &&
           !(strchr(";:,.)", quote[1]) && (!quote[2] || quote[2] == ' ')))
        quote = strchr(quote + 1, '\'');
    return quote;
}

void secret_hide_in_message(char *message)
{
    for (char *word = message; *(word += strspn(word, " ")); word += strcspn(word, " ")) {
        char *end = *word == '\'' ? find_closing_quote(++word) : NULL;
        if (!end)
            for (end = word + strcspn(word, " "); end > word && strchr("';:,", end[-1]);)
                end--; /* That punctuation belongs to the sentence. */
        word = hide(word, end);
    }
}

bool secret_is_in(const char *text)
{
    struct span rest = after_scheme((struct span){text, text + strlen(text)});
    struct span shown = public_part(rest, rest.start > text);
    return shown.start > rest.start || shown.end < rest.end;
}
