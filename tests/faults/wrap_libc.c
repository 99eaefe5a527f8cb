/* What allocates memory or a thread. */
#include "faults/faults.h"

#include <dirent.h>
#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>

typedef int chooser(const struct dirent *);
typedef int comparer(const struct dirent **, const struct dirent **);

/* A variadic function cannot be handed on, so it ends in its twin that takes a list. */
#define PRINT(name, twin)                                                                          \
    int __wrap_##name(char **text, const char *format, ...)                                        \
    {                                                                                              \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        int length = faults_strike(#name) ? -1 : twin(text, format, arguments);                    \
        va_end(arguments);                                                                         \
        return length;                                                                             \
    }

WRAP(malloc, void *, (size_t a), (a), NULL)
WRAP(calloc, void *, (size_t a, size_t b), (a, b), NULL)
WRAP(realloc, void *, (void *a, size_t b), (a, b), NULL)
WRAP(reallocarray, void *, (void *a, size_t b, size_t c), (a, b, c), NULL)
WRAP(posix_memalign, int, (void **a, size_t b, size_t c), (a, b, c), ENOMEM)
WRAP(strdup, char *, (const char *a), (a), NULL)
WRAP(strndup, char *, (const char *a, size_t b), (a, b), NULL)
WRAP(open_memstream, FILE *, (char **a, size_t *b), (a, b), NULL)
WRAP(scandir, int, (const char *a, struct dirent ***b, chooser *c, comparer *d), (a, b, c, d), -1)
WRAP(pthread_create, int, (pthread_t * a, const pthread_attr_t *b, void *(*c)(void *), void *d),
     (a, b, c, d), EAGAIN)
PRINT(asprintf, vasprintf)
