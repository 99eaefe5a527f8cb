/* Opens a URL for libav so that every TLS connection is checked before anything is sent on it.
 * Functions return libav's codes, NETWORK_UNTRUSTED or NETWORK_UNCHECKABLE. */
#pragma once

#include "adapters/libav/tunnel.h"

#include <libavformat/avformat.h>

/* The code for a connection that libav would make without checking its certificate. */
enum { NETWORK_UNCHECKABLE = FFERRTAG('B', 'L', 'N', 'D') };

/* Starts as zeros, and stays where it is while it is open. */
struct network {
    const struct video_reader_params *params;
    double deadline; /* on the monotonic clock. Waits for the server end there */
    int failure;     /* why a part of a playlist could not be fetched, or 0 */
    bool multipart;  /* the server sends JPEG pictures as the parts of one endless answer */

    /* Only network.c uses the remaining members. */
    AVFormatContext *format;
    int (*libav_open)(AVFormatContext *, AVIOContext **, const char *, int, AVDictionary **);
    int refusal;              /* the code for what libav has said about a certificate, or 0 */
    char *asked, *redirected; /* the RTSP URL that libav was given, and where it was sent on to */
    struct tunnel tunnel;
};

/* Creates `format` and reads its header. After a failure `format` is NULL. */
int network_open(struct network *network, const struct video_reader_params *params,
                 AVFormatContext **format);
/* Call it after avformat_close_input(). Accepts a zeroed or half-open one. */
void network_close(struct network *network);

/* Takes libav's error messages, which alone tell that a certificate was the cause of a failure. */
void network_note_message(const char *message);

/* Turns a code from network_open() or from a read into a message, and returns false. */
bool network_explain(const char *name, int code, struct error *error);
