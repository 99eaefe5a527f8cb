"""A network camera on loopback that wants a password: stream_server.py http|rtsp PORT

It shows one colour, and prints its port once it listens. Port 0 takes a free one.
"""

import base64
import contextlib
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np

USER, PASSWORD = "admin", "hunter2"
WIDTH, HEIGHT, COLOUR = 160, 120, (40, 90, 200)
LOGIN = base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()


class Camera(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        if self.headers["Authorization"] != f"Basic {LOGIN}":
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="camera"')
            self.end_headers()
            return
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        jpeg = cv2.imencode(".jpg", np.full((HEIGHT, WIDTH, 3), COLOUR, np.uint8))[1].tobytes()
        part = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg)
        with contextlib.suppress(OSError):
            while True:
                self.wfile.write(part + jpeg + b"\r\n")
                time.sleep(0.04)


def serve_http(port: int) -> None:
    server = ThreadingHTTPServer(("127.0.0.1", port), Camera)
    print(server.server_port, flush=True)
    server.serve_forever()


def serve_rtsp(port: int) -> None:
    import gi
    gi.require_version("GstRtspServer", "1.0")
    from gi.repository import GLib, Gst, GstRtspServer

    Gst.init(None)
    factory = GstRtspServer.RTSPMediaFactory()
    factory.set_launch(
        "videotestsrc is-live=1 pattern=solid-color"
        f" foreground-color=0xff{bytes(COLOUR[::-1]).hex()}"
        f" ! video/x-raw,format=I420,width={WIDTH},height={HEIGHT},framerate=25/1"
        " ! x264enc tune=zerolatency key-int-max=25 ! rtph264pay name=pay0")
    factory.add_role_from_structure(Gst.Structure.new_from_string(
        "viewer, media.factory.access=true, media.factory.construct=true"))
    token = GstRtspServer.RTSPToken()
    token.set_string("media.factory.role", "viewer")
    guard = GstRtspServer.RTSPAuth()
    guard.add_basic(LOGIN, token)
    server = GstRtspServer.RTSPServer(address="127.0.0.1", service=str(port))
    server.set_auth(guard)
    server.get_mount_points().add_factory("/live", factory)
    server.attach(None)
    print(server.get_bound_port(), flush=True)
    GLib.MainLoop().run()


if __name__ == "__main__":
    (serve_http if sys.argv[1] == "http" else serve_rtsp)(int(sys.argv[2]))
