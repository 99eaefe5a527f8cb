#include "adapters/jpeg/guard.h"

#include <jerror.h>

static void give_up(j_common_ptr jpeg)
{
    struct guard *guard = (struct guard *)jpeg->err;
    char text[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, text);
    bool cut = jpeg->err->msg_code == JWRN_HIT_MARKER;
    error_set(guard->error, EXIT_FAILED, "%s", cut ? "it is cut short" : text);
    longjmp(guard->escape, 1);
}

/* Some cameras leave out the end marker, so that alone is no damage. libjpeg supplies one, and
 * warns again if it meets that before the last pixel. */
static void on_message(j_common_ptr jpeg, int level)
{
    int code = jpeg->err->msg_code;
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JPEG_EOF &&
        code != JWRN_JFIF_MAJOR && code != JWRN_NOT_SEQUENTIAL && code != JWRN_ADOBE_XFORM &&
        code != JWRN_BOGUS_ICC)
        give_up(jpeg);
}

struct jpeg_error_mgr *guard_init(struct guard *guard, struct error *error)
{
    jpeg_std_error(&guard->messages);
    guard->messages.error_exit = give_up;
    guard->messages.emit_message = on_message;
    guard->error = error;
    return &guard->messages;
}
