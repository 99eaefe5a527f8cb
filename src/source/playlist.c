#include "source/playlist.h"

#include "base/path.h"
#include "base/text.h"

#include <ctype.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum syntax { SYNTAX_NONE, SYNTAX_CONCAT, SYNTAX_HLS, SYNTAX_XML };

/* This is the state while one playlist is read. */
struct scan {
    struct path_list *playlist;
    struct path folder; /* the list's own */
    struct path base;   /* the folder that it has named last, as DASH does in a BaseURL */
};

/* Turns the fields of a DASH template, such as $Number$, into stars. The rest stays literal. */
static struct path pattern_of(const char *folder, const char *name)
{
    struct path pattern = {""};
    for (const char *letter = folder; *letter; letter++)
        text_append(pattern.text, sizeof pattern.text, *letter == '/' ? "%c" : "\\%c", *letter);
    for (const char *letter = name; *letter; letter++) {
        const char *field_end = *letter == '$' ? strchr(letter + 1, '$') : NULL;
        text_append(pattern.text, sizeof pattern.text, field_end || *letter == '/' ? "%c" : "\\%c",
                    field_end ? '*' : *letter);
        letter = field_end ? field_end : letter;
    }
    return pattern;
}

static bool add_in(struct scan *scan, struct path folder, const char *name, struct error *error)
{
    struct path path;
    struct error too_long;
    if (*name == '/' || strcmp(folder.text, ".") == 0)
        *folder.text = '\0';
    if (!path_print(&path, &too_long, "%s%s", folder.text, name))
        return true;
    if (!*path_name(name) && path_is_folder(path.text))
        scan->base = path;
    if (path_is_file(path.text))
        return path_list_add(scan->playlist, path.text, error);
    glob_t found = {0};
    bool added = true;
    if (strchr(name, '$') && glob(pattern_of(folder.text, name).text, 0, NULL, &found) == 0)
        for (size_t i = 0; added && i < found.gl_pathc; i++)
            added = path_list_add(scan->playlist, found.gl_pathv[i], error);
    globfree(&found);
    return added;
}

static bool add(struct scan *scan, const char *name, struct error *error)
{
    if (strncmp(name, "file:", 5) == 0)
        name += 5;
    return !*name || (add_in(scan, scan->folder, name, error) &&
                      (!*scan->base.text || add_in(scan, scan->base, name, error)));
}

/* Cuts the text down to its first word, in which quotes and backslashes work as in a shell. */
static char *unquote(char *text)
{
    char *to = text;
    bool quoted = false;
    for (const char *from = text; *from && (quoted || !isspace((unsigned char)*from)); from++) {
        if (*from == '\'')
            quoted = !quoted;
        else
            *to++ = *(from += !quoted && *from == '\\' && from[1]);
    }
    *to = '\0';
    return text;
}

static bool scan_line(struct scan *scan, enum syntax syntax, char *line, struct error *error)
{
    if (syntax == SYNTAX_CONCAT)
        return strncmp(line, "file", 4) != 0 || !isspace((unsigned char)line[4]) ||
               add(scan, unquote(text_trim(line + 4)), error);
    if (syntax == SYNTAX_HLS && *line != '#')
        return add(scan, line, error);
    /* Keys, further playlists and all of XML's names stand between quotes or between tags. */
    char *rest;
    for (char *part = strtok_r(line, syntax == SYNTAX_XML ? "\"'<>" : "\"", &rest); part;
         part = strtok_r(NULL, syntax == SYNTAX_XML ? "\"'<>" : "\"", &rest))
        if (!add(scan, text_trim(part), error))
            return false;
    return true;
}

static enum syntax syntax_of(FILE *file)
{
    char head[16] = "";
    size_t got = fread(head, 1, sizeof head - 1, file);
    rewind(file);
    const char *start = head + strspn(head, "\xef\xbb\xbf \t\r\n");
    return got == 0                             ? SYNTAX_NONE
           : strncmp(start, "ffconcat", 8) == 0 ? SYNTAX_CONCAT
           : strncmp(start, "#EXTM3U", 7) == 0  ? SYNTAX_HLS
           : *start == '<'                      ? SYNTAX_XML
                                                : SYNTAX_NONE;
}

/* Tells whether the file at `index` has been listed before, as when a list names itself. */
static bool is_repeated(const struct path_list *playlist, int index)
{
    struct stat own, other;
    for (int i = 0; i < index && stat(playlist->paths[index], &own) == 0; i++)
        if (stat(playlist->paths[i], &other) == 0 && own.st_dev == other.st_dev &&
            own.st_ino == other.st_ino)
            return true;
    return false;
}

static bool scan_file(struct path_list *playlist, int index, struct error *error)
{
    const char *path = playlist->paths[index];
    FILE *file = path_is_file(path) ? fopen(path, "re") : NULL;
    if (!file)
        return true;
    enum syntax syntax = syntax_of(file);
    struct scan scan = {.playlist = playlist, .folder = path_folder(path)};
    char *line = NULL;
    size_t capacity = 0;
    bool read = true, wanted = syntax != SYNTAX_NONE && !is_repeated(playlist, index);
    while (wanted && read && getline(&line, &capacity, file) >= 0)
        read = scan_line(&scan, syntax, text_trim(line), error);
    free(line);
    fclose(file);
    return read;
}

bool playlist_read(struct path_list *playlist, const char *path, struct error *error)
{
    bool read = path_list_add(playlist, path, error);
    for (int i = 0; read && i < playlist->count; i++)
        read = scan_file(playlist, i, error);
    return read;
}
