/* A TLS connection for rtsps. Before FFmpeg 8, libav cannot be told to check the certificate of an
 * RTSP server. So we make the connection, and libav speaks plain RTSP into it through loopback. */
#pragma once

#include "adapters/libav/libav.h"
#include "base/thread.h"

#include <gnutls/gnutls.h>
#include <libavutil/error.h>

/* This code means that a certificate has failed the check. */
enum { NETWORK_UNTRUSTED = FFERRTAG('C', 'E', 'R', 'T') };

/* Starts as zeros, and stays where it is while it is open. */
struct tunnel {
    bool started;
    int server, listener; /* sockets */
    int port;             /* of the listener, on 127.0.0.1 */
    gnutls_certificate_credentials_t credentials;
    gnutls_session_t session;
    struct thread thread;
};

/* Fails with a message unless `ca_file` holds a certificate. */
bool tunnel_check_ca_file(const char *ca_file, struct error *error);

/* Connects and checks the certificate, after which the listener takes one connection. Gives a code
 * of libav's, or NETWORK_UNTRUSTED. */
int tunnel_open(struct tunnel *tunnel, const char *host, int port,
                const struct video_reader_params *params, int seconds);
/* Accepts a zeroed or half-open one, and leaves it as zeros. */
void tunnel_close(struct tunnel *tunnel);
