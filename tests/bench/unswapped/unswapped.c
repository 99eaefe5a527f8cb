/* Preloaded by window.py: in place of the swap, waits until OpenGL has drawn the frame. */
#include <epoxy/gl.h>

__attribute__((visibility("default"))) void glutSwapBuffers(void)
{
    glFinish();
}
