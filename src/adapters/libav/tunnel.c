#include "adapters/libav/tunnel.h"

#include <arpa/inet.h>
#include <libavutil/common.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <unistd.h>

enum { RECORD_BYTES = 16384 };

/* Returns the number of certificates that are now trusted, or a negative code. */
static int load_trust(gnutls_certificate_credentials_t *credentials, const char *ca_file)
{
    int code = gnutls_certificate_allocate_credentials(credentials);
    if (code < 0)
        return code;
    return ca_file
               ? gnutls_certificate_set_x509_trust_file(*credentials, ca_file, GNUTLS_X509_FMT_PEM)
               : gnutls_certificate_set_x509_system_trust(*credentials);
}

bool tunnel_check_ca_file(const char *ca_file, struct error *error)
{
    gnutls_certificate_credentials_t credentials = NULL;
    int count = load_trust(&credentials, ca_file);
    if (credentials)
        gnutls_certificate_free_credentials(credentials);
    return count > 0 ||
           error_fail(error, "cannot read a certificate from '%s'; give --ca-file a PEM file",
                      ca_file);
}

static int connect_to(struct tunnel *tunnel, const char *host, int port, int seconds)
{
    char service[12];
    snprintf(service, sizeof service, "%d", port);
    struct addrinfo *addresses;
    if (getaddrinfo(host, service, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &addresses) != 0)
        return AVERROR(EHOSTUNREACH);
    struct timeval timeout = {.tv_sec = seconds};
    int code = AVERROR(EHOSTUNREACH);
    for (const struct addrinfo *next = addresses; next && code < 0; next = next->ai_next) {
        if (tunnel->server >= 0)
            close(tunnel->server);
        tunnel->server = socket(next->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
        setsockopt(tunnel->server, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
        code = connect(tunnel->server, next->ai_addr, next->ai_addrlen) == 0 ? 0 : AVERROR(errno);
    }
    freeaddrinfo(addresses);
    return code == AVERROR(EINPROGRESS) ? AVERROR_EXIT : code;
}

static int shake_hands(struct tunnel *tunnel, const char *host,
                       const struct video_reader_params *params, int seconds)
{
    load_trust(&tunnel->credentials, params->ca_file); /* If that fails, nobody is trusted. */
    if (!tunnel->credentials || gnutls_init(&tunnel->session, GNUTLS_CLIENT | GNUTLS_NO_SIGNAL) < 0)
        return AVERROR(ENOMEM);
    gnutls_session_t session = tunnel->session;
    struct in6_addr number;
    if (!inet_pton(AF_INET, host, &number) && !inet_pton(AF_INET6, host, &number))
        gnutls_server_name_set(session, GNUTLS_NAME_DNS, host, strlen(host));
    if (!params->insecure)
        gnutls_session_set_verify_cert(session, host, 0);
    gnutls_set_default_priority(session);
    gnutls_credentials_set(session, GNUTLS_CRD_CERTIFICATE, tunnel->credentials);
    gnutls_transport_set_int(session, tunnel->server);
    gnutls_handshake_set_timeout(session, (unsigned)seconds * 1000);
    int code;
    while ((code = gnutls_handshake(session)) < 0 && !gnutls_error_is_fatal(code))
        continue;
    return code == GNUTLS_E_CERTIFICATE_VERIFICATION_ERROR ? NETWORK_UNTRUSTED
           : code == GNUTLS_E_TIMEDOUT                     ? AVERROR_EXIT
           : code < 0                                      ? AVERROR(EPROTO)
                                                           : 0;
}

static int listen_on_loopback(struct tunnel *tunnel)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t length = sizeof address;
    tunnel->listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (tunnel->listener < 0 || bind(tunnel->listener, (struct sockaddr *)&address, length) != 0 ||
        listen(tunnel->listener, 1) != 0 ||
        getsockname(tunnel->listener, (struct sockaddr *)&address, &length) != 0)
        return AVERROR(errno);
    tunnel->port = ntohs(address.sin_port);
    return 0;
}

static bool pass_to_libav(gnutls_session_t session, int client)
{
    char data[RECORD_BYTES];
    ssize_t got = gnutls_record_recv(session, data, sizeof data);
    return got > 0 ? send(client, data, (size_t)got, MSG_NOSIGNAL) == got
                   : got < 0 && !gnutls_error_is_fatal((int)got);
}

static bool pass_to_server(gnutls_session_t session, int client)
{
    char data[RECORD_BYTES];
    ssize_t got = recv(client, data, sizeof data, 0);
    return got > 0 && gnutls_record_send(session, data, (size_t)got) == got;
}

static void *relay(void *argument)
{
    struct tunnel *tunnel = argument;
    int client = accept4(tunnel->listener, NULL, NULL, SOCK_CLOEXEC);
    if (client < 0)
        return NULL;
    setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    for (bool open = true; open;) {
        struct pollfd ends[] = {{client, POLLIN, 0}, {tunnel->server, POLLIN, 0}};
        bool pending = gnutls_record_check_pending(tunnel->session) > 0;
        poll(ends, COUNT_OF(ends), pending ? 0 : -1);
        if (ends[0].revents)
            open = pass_to_server(tunnel->session, client);
        else if (ends[1].revents || pending)
            open = pass_to_libav(tunnel->session, client);
    }
    close(client);
    return NULL;
}

int tunnel_open(struct tunnel *tunnel, const char *host, int port,
                const struct video_reader_params *params, int seconds)
{
    *tunnel = (struct tunnel){.started = true, .server = -1, .listener = -1};
    int code = connect_to(tunnel, host, port, seconds);
    if (code < 0 || (code = shake_hands(tunnel, host, params, seconds)) < 0 ||
        (code = listen_on_loopback(tunnel)) < 0)
        return code;
    struct error error;
    return thread_start(&tunnel->thread, "tunnel", relay, tunnel, &error) ? 0 : AVERROR(ENOMEM);
}

void tunnel_close(struct tunnel *tunnel)
{
    if (!tunnel->started)
        return;
    /* These calls end the thread's waits. It can still pass on libav's last message. */
    shutdown(tunnel->listener, SHUT_RDWR);
    shutdown(tunnel->server, SHUT_RD);
    thread_join(&tunnel->thread, INFINITY);
    if (tunnel->session)
        gnutls_deinit(tunnel->session);
    if (tunnel->credentials)
        gnutls_certificate_free_credentials(tunnel->credentials);
    close(tunnel->listener);
    close(tunnel->server);
    *tunnel = (struct tunnel){0};
}
