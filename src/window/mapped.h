/* Memory that any thread can write and that OpenGL reads without a copy: pixel buffers that stay
 * mapped. Only the window's thread makes these calls. */
#pragma once

#include <epoxy/gl.h>
#include <stddef.h>

enum { MAPPED_CAPACITY = 10 };

/* Starts as zeros. */
struct mapped {
    struct mapped_buffer {
        GLuint name;
        void *data;
    } buffers[MAPPED_CAPACITY];
};

/* Gives NULL if all buffers are in use, or if the driver cannot keep one mapped. */
void *mapped_allocate(struct mapped *mapped, size_t bytes);
void mapped_free(struct mapped *mapped, const void *data);

/* Gives the OpenGL buffer that has this memory, or 0 for other memory. */
GLuint mapped_find(struct mapped *mapped, const void *data);
