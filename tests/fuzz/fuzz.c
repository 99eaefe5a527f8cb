#include "fuzz.h"

#include "base/path.h"
#include "unit/heap.h"

#include <ftw.h>
#include <string.h>
#include <unistd.h>

enum { MAX_FRAME_BYTES = 1 << 16 };

static struct path folder;

static bool allocate_small(void *context, struct frame *frame, struct error *error)
{
    return frame->capacity <= MAX_FRAME_BYTES ? heap_allocate(context, frame, error)
                                              : error_memory(error);
}

const struct frame_allocator fuzz_allocator = {.allocate = allocate_small, .free = heap_free};

char *fuzz_copy(const uint8_t *data, size_t bytes)
{
    char *copy = calloc(1, bytes + 1);
    REQUIRE(copy, "out of memory\n");
    return memcpy(copy, data, bytes);
}

void fuzz_write_file(const char *name, const void *data, size_t bytes)
{
    unlink(name); /* replacing a file's contents would wait for the disk */
    FILE *file = fopen(name, "we");
    REQUIRE(file && fwrite(data, 1, bytes, file) == bytes && fclose(file) == 0, "%s\n", name);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder.text, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static void enter_folder(void)
{
    static const char kernel[] = "#pragma parameter float gain = 1.5 from -4 to 4\n"
                                 "#pragma parameter int n = 16 from 1 to 256\n"
                                 "float3 filter(PICTURE source, int x, int y) { return gain; }\n";
    folder = (struct path){P_tmpdir "/camfilter-fuzz-XXXXXX"};
    REQUIRE(mkdtemp(folder.text) && chdir(folder.text) == 0, "%s\n", folder.text);
    atexit(remove_folder);
    setenv("HOME", folder.text, true);
    setenv("XDG_CONFIG_HOME", folder.text, true);
    setenv("XDG_STATE_HOME", folder.text, true);
    fuzz_write_file("a.cl", kernel, strlen(kernel));
    fuzz_write_file("b:, c'.cl", kernel, strlen(kernel));
}

bool fuzz_confine(const uint8_t *data, size_t bytes)
{
    if (!*folder.text)
        enter_folder();
    return !data || !memchr(data, '/', bytes);
}
