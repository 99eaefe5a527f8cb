#include "panel/run/programs.h"

struct question {
    output_handler *on_output;
    void *data;
};

char *programs_camfilter(void)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(self ? self : "");
    return g_build_filename(folder, "camfilter", NULL);
}

static char *text_of(GBytes *bytes)
{
    gsize size = 0;
    const char *text = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    return g_strstrip(g_utf8_make_valid(text ? text : "", (gssize)size));
}

static void on_end(GObject *source, GAsyncResult *result, void *data)
{
    g_autofree struct question *question = data;
    g_autoptr(GBytes) output = NULL;
    g_autoptr(GBytes) errors = NULL;
    GSubprocess *process = G_SUBPROCESS(source);
    bool succeeded = g_subprocess_communicate_finish(process, result, &output, &errors, NULL) &&
                     g_subprocess_get_successful(process);
    g_autofree char *output_text = text_of(output);
    g_autofree char *error_text = text_of(errors);
    question->on_output(question->data, succeeded, output_text, error_text);
}

void programs_ask(const char *const *words, output_handler *on_output, void *data)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GSubprocess) process = g_subprocess_newv(
        words, G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE, &error);
    if (process)
        g_subprocess_communicate_async(
            process, NULL, NULL, on_end,
            g_memdup2(&(struct question){on_output, data}, sizeof(struct question)));
    else
        on_output(data, false, "", error->message);
}
