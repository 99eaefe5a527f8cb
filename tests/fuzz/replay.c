/* Stands in for libFuzzer: gives the target each file that is named. */
#include "base/io.h"
#include "fuzz.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

int main(int count, char **paths)
{
    REQUIRE(count > 1, "name some inputs, by their absolute paths\n");
    for (int i = 1; i < count; i++) {
        fprintf(stderr, "%s\n", paths[i]);
        int descriptor = open(paths[i], O_RDONLY | O_CLOEXEC);
        struct stat status;
        REQUIRE(fstat(descriptor, &status) == 0, "cannot open it\n");
        size_t bytes = (size_t)status.st_size;
        uint8_t *data = malloc(bytes);
        REQUIRE(data && io_read_all(descriptor, data, bytes) == status.st_size, "cannot read it\n");
        close(descriptor);
        LLVMFuzzerTestOneInput(data, bytes);
        free(data);
    }
    return 0;
}
