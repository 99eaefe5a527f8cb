#include "window/mapped.h"

static struct mapped_buffer *buffer_at(struct mapped *mapped, const void *data)
{
    for (int i = 0; i < MAPPED_CAPACITY; i++)
        if (mapped->buffers[i].data == data)
            return &mapped->buffers[i];
    return NULL;
}

static void delete_buffer(struct mapped_buffer *buffer)
{
    glDeleteBuffers(1, &buffer->name);
    *buffer = (struct mapped_buffer){0};
}

void *mapped_allocate(struct mapped *mapped, size_t bytes)
{
    struct mapped_buffer *buffer = buffer_at(mapped, NULL);
    if (!buffer || !epoxy_has_gl_extension("GL_ARB_buffer_storage"))
        return NULL;
    /* Outputs read the buffer too, so it has to be cached host memory. */
    const GLbitfield access =
        GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    glGenBuffers(1, &buffer->name);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer->name);
    glBufferStorage(GL_PIXEL_UNPACK_BUFFER, (GLsizeiptr)bytes, NULL,
                    access | GL_CLIENT_STORAGE_BIT);
    if (glGetError() == GL_NO_ERROR)
        buffer->data = glMapBufferRange(GL_PIXEL_UNPACK_BUFFER, 0, (GLsizeiptr)bytes, access);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    if (glGetError() != GL_NO_ERROR || !buffer->data)
        delete_buffer(buffer);
    return buffer->data;
}

void mapped_free(struct mapped *mapped, const void *data)
{
    delete_buffer(buffer_at(mapped, data));
}

GLuint mapped_find(struct mapped *mapped, const void *data)
{
    const struct mapped_buffer *buffer = buffer_at(mapped, data);
    return buffer ? buffer->name : 0;
}
