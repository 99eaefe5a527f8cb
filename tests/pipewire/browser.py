"""A real browser that opens the PipeWire camera on a local page, and reports what it sees."""

import json
import shutil
import subprocess
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from desktop import DesktopCase
from harness import wait_until

# It tries again until the camera is listed, as a user would, and then reports twice a second. The
# colours are those in the middles of eight bars.
PAGE = b"""<!doctype html><video autoplay muted></video><script>
const pause = () => new Promise(done => setTimeout(done, 500));
const report = facts => fetch("/", {method: "POST", body: JSON.stringify(facts)});
(async () => {
  const video = document.querySelector("video");
  while (!video.srcObject) {
    try {
      video.srcObject = await navigator.mediaDevices.getUserMedia({video: {width: 4096}});
    } catch (error) {
      await report({error: String(error)});
      await pause();
    }
  }
  let frames = 0;
  const count = (now, facts) => {
    frames = facts.presentedFrames;
    video.requestVideoFrameCallback(count);
  };
  video.requestVideoFrameCallback(count);
  const devices = await navigator.mediaDevices.enumerateDevices();
  const labels = devices.filter(device => device.kind == "videoinput").map(device => device.label);
  for (;; await pause()) {
    const width = video.videoWidth, height = video.videoHeight;
    if (!frames)
      continue;
    const pen = new OffscreenCanvas(width, height).getContext("2d");
    pen.drawImage(video, 0, 0);
    const colours = [...Array(8).keys()].map(
      bar => [...pen.getImageData((2 * bar + 1) * width / 16, height - 4, 1, 1).data.slice(0, 3)]);
    await report({labels, width, height, colours, frames, seconds: performance.now() / 1000});
  }
})();
</script>"""

FIREFOX_SETTINGS = {
    "media.webrtc.camera.allow-pipewire": True,
    "media.navigator.permission.disabled": True,
    "media.autoplay.default": 0,
    "browser.aboutwelcome.enabled": False,
    "browser.preonboarding.enabled": False,
    "browser.shell.checkDefaultBrowser": False,
    "browser.startup.homepage_override.mstone": "ignore",
    "termsofuse.bypassNotification": True,
    # The rest keep it off the network.
    "app.normandy.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 1,
    "network.proxy.failover_direct": False,
    "network.proxy.allow_bypass": False,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.ssl": "127.0.0.1",
}


class BrowserCase(DesktopCase):
    """The page's server is also the browser's proxy, and refuses whatever is meant for another."""

    def setUp(self) -> None:
        super().setUp()
        reports: list[dict[str, Any]] = []
        self.reports = reports

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                self.send_response(200 if self.path == "/" else 404)
                self.send_header("Content-Type", "text/html")
                self.end_headers()
                self.wfile.write(PAGE if self.path == "/" else b"")

            def do_POST(self) -> None:
                if self.path == "/":
                    reports.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
                self.send_response(204)
                self.end_headers()

            def log_message(self, *_: object) -> None:
                pass

        server = self.enterContext(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.shutdown)
        self.port = server.server_port
        self.page = f"http://127.0.0.1:{self.port}/"

    def start_service(self, program: str, name: str) -> None:
        folders = (Path("/usr/libexec"), Path("/usr/lib"))
        self.serve(next(str(folder / program) for folder in folders if (folder / program).exists()))
        wait_until(f"{program} runs", lambda: name in self.ask_bus(
            "org.freedesktop.DBus", "/", "org.freedesktop.DBus.ListNames"))

    def ask_bus(self, name: str, *call: str) -> str:
        return self.printed_by("dbus-send", "--session", "--print-reply", f"--dest={name}", *call)

    def start_desktop(self) -> None:
        """A display, and the portal through which browsers reach PipeWire, with leave given."""
        server = self.serve("Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24",
                            stdout=subprocess.PIPE)
        assert server.stdout
        home = self.settings / "home"
        home.mkdir()
        self.environment.update(
            DISPLAY=":" + server.stdout.readline().decode().strip(), HOME=str(home),
            XDG_DATA_HOME=str(home / "data"), XDG_CACHE_HOME=str(home / "cache"),
            XDG_CURRENT_DESKTOP="GNOME", NO_AT_BRIDGE="1", GIO_USE_VFS="local")
        store = "org.freedesktop.impl.portal.PermissionStore"
        self.start_service("xdg-permission-store", store)
        self.ask_bus(store, "/" + store.replace(".", "/"), store + ".SetPermission",
                     "string:devices", "boolean:true", "string:camera", "string:",
                     "array:string:yes")
        self.start_service("xdg-desktop-portal-gtk", "org.freedesktop.impl.portal.desktop.gtk")
        self.start_service("xdg-desktop-portal", "org.freedesktop.portal.Desktop")

    def start_chromium(self) -> None:
        self.start_desktop()
        self.serve("chromium", "--enable-features=WebRtcPipeWireCamera",
                   "--use-fake-ui-for-media-stream", "--no-sandbox", "--no-first-run",
                   "--disable-gpu", "--password-store=basic", "--disable-background-networking",
                   "--disable-component-update", "--disable-sync", "--disable-extensions",
                   f"--proxy-server=127.0.0.1:{self.port}",
                   "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                   f"--user-data-dir={self.settings}/chromium", self.page)

    def start_firefox(self) -> None:
        self.start_desktop()
        settings = dict(FIREFOX_SETTINGS)
        settings["network.proxy.http_port"] = settings["network.proxy.ssl_port"] = self.port
        profile = self.settings / "firefox"
        profile.mkdir()
        (profile / "user.js").write_text("".join(
            f'user_pref("{name}", {json.dumps(value)});\n' for name, value in settings.items()))
        self.serve(shutil.which("firefox-esr") or "firefox", "--no-remote", "--profile",
                   str(profile), self.page)

    def await_report(self, what: str, holds: Callable[[dict[str, Any]], Any]) -> dict[str, Any]:
        def newest() -> dict[str, Any]:
            report = self.reports[-1] if self.reports else {}
            return report if "frames" in report and holds(report) else {}

        try:
            return wait_until(what, newest)
        except AssertionError as error:
            raise AssertionError(f"{error}; the page last said {self.reports[-1:]}") from None
