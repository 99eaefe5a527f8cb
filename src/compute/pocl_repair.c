#include "compute/pocl_repair.h"

#include "base/text.h"
#include "compute/pocl_cache.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <glob.h>
#include <link.h>
#include <pthread.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A program's folder is named by its hash, in the letters A to P. */
#define PROGRAM_FOLDER "[A-P][A-P]/[A-P][A-P][A-P][A-P][A-P][A-P][A-P][A-P]*"

/* A program's binary has the name of its folder as a string within this many bytes. */
enum { HEADER_BYTES = 128 };

static bool read_at(int file, off_t offset, void *data, size_t bytes)
{
    return pread(file, data, bytes, offset) == (ssize_t)bytes;
}

/* A shared object ends with its table of sections, and no section but the first is all zeros. */
static bool is_whole_library(int file)
{
    ElfW(Ehdr) header;
    ElfW(Shdr) last;
    return read_at(file, 0, &header, sizeof header) &&
           memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
           read_at(file, (off_t)(header.e_shoff + (header.e_shnum - 1U) * sizeof last), &last,
                   sizeof last) &&
           last.sh_type != SHT_NULL;
}

/* LLVM's bitcode is a signature and then blocks, each with its kind and its length in words. The
 * table of strings comes last. */
static bool is_whole_bitcode(int file)
{
    enum { ENTER_BLOCK = 1, STRING_TABLE = 23 };
    uint32_t head[2];
    for (off_t at = 4; read_at(file, at, head, sizeof head) && (head[0] & 3) == ENTER_BLOCK;) {
        at += (off_t)sizeof head + 4 * (off_t)head[1];
        if ((head[0] >> 2 & 0xff) == STRING_TABLE)
            return read_at(file, at - 1, head, 1);
    }
    return false;
}

static void remove_damaged(const char *programs, const char *files, bool (*is_whole)(int file))
{
    struct path cache;
    if (!pocl_cache_find(&cache))
        return;
    char pattern[2 * sizeof cache.text] = "";
    for (const char *letter = cache.text; *letter; letter++)
        text_append(pattern, sizeof pattern, strchr("*?[\\", *letter) ? "\\%c" : "%c", *letter);
    text_append(pattern, sizeof pattern, "/%s/%s", programs, files);
    glob_t found = {0};
    glob(pattern, GLOB_NOSORT, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        int file = open(found.gl_pathv[i], O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        if (file < 0)
            continue;
        if (!is_whole(file))
            unlink(found.gl_pathv[i]);
        close(file);
    }
    globfree(&found);
}

/* PoCL gives a file its name only once it is written, so another run's build is not disturbed. */
static void repair(const char *programs)
{
    remove_damaged(programs, "program.bc", is_whole_bitcode);
    remove_damaged(programs, "*/*/*.so", is_whole_library);
}

void pocl_repair_program(const uint8_t *binary, size_t bytes)
{
    char header[HEADER_BYTES + 1] = "";
    memcpy(header, binary, bytes < HEADER_BYTES ? bytes : HEADER_BYTES);
    for (const char *name = header; name < header + HEADER_BYTES; name++) {
        if (fnmatch(PROGRAM_FOLDER, name, FNM_PATHNAME) == 0) {
            repair(name);
            return;
        }
    }
    pocl_repair_all();
}

static void repair_every_program(void)
{
    repair(PROGRAM_FOLDER);
}

void pocl_repair_all(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, repair_every_program);
}
