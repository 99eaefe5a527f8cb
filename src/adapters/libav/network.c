#include "adapters/libav/network.h"

#include "adapters/libav/versions.h"
#include "base/clock.h"

#include <libavutil/avstring.h>
#include <libavutil/opt.h>

enum { CONNECT_SECONDS = 10, MOST_REDIRECTS = 5, RTSPS_PORT = 322, URL_PART = 1024 };

/* This is the network that this thread is connecting, or NULL. libav's messages come without a
 * context of ours. */
static _Thread_local struct network *connecting;

/* libav would follow an RTSP redirect by itself, and take the password along. It has changed its
 * URL by the time that it asks whether to go on. */
static int must_stop(void *context)
{
    struct network *network = context;
    if (network->asked && !network->redirected && network->format->url &&
        strcmp(network->format->url, network->asked) != 0)
        network->redirected = av_strdup(network->format->url);
    return network->redirected || clock_now() > network->deadline;
}

void network_note_message(const char *message)
{
    if (!connecting)
        return;
    if (av_stristr(message, "certificate"))
        connecting->refusal = NETWORK_UNTRUSTED;
    else if (strstr(message, "'tls' on blacklist") && !must_stop(connecting))
        connecting->refusal = NETWORK_UNCHECKABLE;
}

/* Multipart servers frame their pictures too loosely for libav, so input.c finds them. */
static void recognise_multipart(struct network *network, AVIOContext *connection)
{
    uint8_t *type = NULL;
    av_opt_get(connection, "mime_type", AV_OPT_SEARCH_CHILDREN, &type);
    network->multipart = type && av_stristart((char *)type, "multipart/", NULL);
    if (network->multipart)
        network->format->iformat = av_find_input_format("mjpeg");
    av_free(type);
}

/* libav calls this for the URL itself, and for the segments and keys of an HLS playlist. Redirects
 * and seeks inherit the options. */
static int open_checked(AVFormatContext *format, AVIOContext **connection, const char *url,
                        int flags, AVDictionary **options)
{
    struct network *network = format->interrupt_callback.opaque;
    const struct video_reader_params *params = network->params;
    AVDictionary *none = NULL;
    options = options ? options : &none;
    if (av_dict_set_int(options, "tls_verify", !params->insecure, 0) < 0 ||
        av_dict_set(options, "ca_file", params->ca_file, 0) < 0) {
        av_dict_free(&none);
        return AVERROR(ENOMEM);
    }
    char *forbidden = format->protocol_blacklist;
    if (versions_check_host_names())
        format->protocol_blacklist = NULL;
    struct network *outer = connecting;
    connecting = network;
    int code = network->libav_open(format, connection, url, flags, options);
    connecting = outer;
    format->protocol_blacklist = forbidden;
    av_dict_free(&none);
    if (code < 0)
        return network->failure = network->refusal ? network->refusal : code;
    if (connection == &network->format->pb && !format->iformat)
        recognise_multipart(network, *connection);
    return code;
}

static int open_url(struct network *network, const char *url, const char *options,
                    AVFormatContext **result)
{
    AVFormatContext *format = *result = network->format = avformat_alloc_context();
    if (!format)
        return AVERROR(ENOMEM);
    format->interrupt_callback = (AVIOInterruptCB){must_stop, network};
    network->libav_open = format->io_open;
    format->io_open = open_checked;
    /* Some demuxers, such as that of DASH, connect without asking us, and then check nothing. */
    int code = network->params->insecure ? 0 : av_opt_set(format, "protocol_blacklist", "tls", 0);
    AVDictionary *parsed = NULL;
    connecting = network;
    if (code >= 0 && (code = av_dict_parse_string(&parsed, options, "=", ":", 0)) >= 0)
        code = avformat_open_input(result, url, NULL, &parsed);
    connecting = NULL;
    av_dict_free(&parsed);
    av_freep(&network->asked);
    if (code >= 0)
        return code;
    avformat_close_input(result);
    return network->refusal ? network->refusal : network->failure ? network->failure : code;
}

struct rtsp_url {
    char scheme[8], login[URL_PART], host[URL_PART], path[4 * URL_PART];
    int port; /* negative where it is left out */
};

static int open_rtsp_once(struct network *network, const struct rtsp_url *url,
                          AVFormatContext **format)
{
    bool secure = av_strcasecmp(url->scheme, "rtsps") == 0;
    const char *host = url->host;
    int port = url->port;
    if (secure) {
        int code = tunnel_open(&network->tunnel, host, port < 0 ? RTSPS_PORT : port,
                               network->params, CONNECT_SECONDS);
        if (code < 0)
            return code;
        host = "127.0.0.1";
        port = network->tunnel.port;
    }
    char port_text[16] = "";
    if (port >= 0)
        snprintf(port_text, sizeof port_text, ":%d", port);
    network->asked = av_asprintf(strchr(host, ':') ? "rtsp://%s%s[%s]%s%s" : "rtsp://%s%s%s%s%s",
                                 url->login, *url->login ? "@" : "", host, port_text, url->path);
    /* UDP loses packets, and would not pass through the tunnel. */
    const char *options = secure ? "rtsp_transport=tcp" : "rtsp_flags=prefer_tcp";
    return network->asked ? open_url(network, network->asked, options, format) : AVERROR(ENOMEM);
}

static struct rtsp_url split(const char *text)
{
    struct rtsp_url url;
    av_url_split(url.scheme, sizeof url.scheme, url.login, sizeof url.login, url.host,
                 sizeof url.host, &url.port, url.path, sizeof url.path, text);
    return url;
}

static int open_rtsp(struct network *network, AVFormatContext **format)
{
    struct rtsp_url url = split(network->params->location);
    for (int redirects = 0;; redirects++) {
        int code = open_rtsp_once(network, &url, format);
        if (!network->redirected || *format || redirects == MOST_REDIRECTS)
            return code;
        struct rtsp_url next = split(network->redirected);
        if (!*next.login)
            memcpy(next.login, url.login, sizeof next.login);
        /* A redirect to the tunnel's own address means the same server. */
        if (network->tunnel.started && next.port == network->tunnel.port &&
            strcmp(next.host, "127.0.0.1") == 0) {
            memcpy(url.path, next.path, sizeof url.path);
            next = url;
        }
        bool downgraded = network->tunnel.started && av_strcasecmp(next.scheme, "rtsps") != 0;
        if (downgraded && !network->params->insecure)
            return NETWORK_UNCHECKABLE;
        url = next;
        tunnel_close(&network->tunnel);
        av_freep(&network->redirected);
    }
}

int network_open(struct network *network, const struct video_reader_params *params,
                 AVFormatContext **format)
{
    const char *url = params->location;
    network->params = params;
    network->deadline = clock_now() + CONNECT_SECONDS;
    if (av_stristart(url, "rtsp://", NULL) || av_stristart(url, "rtsps://", NULL))
        return open_rtsp(network, format);
    /* libav takes "?file=a.jpg" for the pattern of a series. An empty fragment hides the ending. */
    const AVInputFormat *by_name = av_probe_input_format(&(AVProbeData){.filename = url}, false);
    char *plain =
        av_asprintf("%s%s", url, by_name && av_match_name(by_name->name, "image2") ? "#" : "");
    int code = plain ? open_url(network, plain, "", format) : AVERROR(ENOMEM);
    av_free(plain);
    return code;
}

void network_close(struct network *network)
{
    tunnel_close(&network->tunnel);
    av_freep(&network->redirected);
}

bool network_explain(const char *name, int code, struct error *error)
{
    if (code == NETWORK_UNTRUSTED)
        return error_fail(error,
                          "%s leads to a certificate that is not trusted, has expired or is for "
                          "another name; trust its issuer with --ca-file FILE, or any server with "
                          "--insecure",
                          name);
    if (code == NETWORK_UNCHECKABLE)
        return error_fail(error,
                          "%s leads to a connection whose certificate cannot be checked, even with "
                          "--ca-file; use another address, or trust any server with --insecure",
                          name);
    if (code == AVERROR_HTTP_UNAUTHORIZED || code == AVERROR_HTTP_FORBIDDEN)
        return error_fail(error, "%s refuses the login; check the user and password in the URL",
                          name);
    if (code == AVERROR_INVALIDDATA)
        return error_fail(error,
                          "%s sends no video that can be read as it comes; check the address, or "
                          "download the file first",
                          name);
    return error_fail(error, "cannot reach %s: %s; check the address and the camera", name,
                      code == AVERROR_EXIT ? "it does not answer" : av_err2str(code));
}
