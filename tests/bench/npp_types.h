/* NPP's structs, which are declared here so that building needs no CUDA. */
#pragma once

#include <stddef.h>

struct pair {
    int x, y;
};

struct stream_context {
    void *stream;
    int device, multiprocessors, threads_a_multiprocessor, threads_a_block;
    size_t shared_memory;
    int major, minor;
    unsigned flags;
    int reserved;
};

struct rectangle {
    struct pair corner, size;
};
