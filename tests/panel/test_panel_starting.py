"""How the panel starts a run, outlasts it, and has it start at login."""

import shutil
import subprocess
from pathlib import Path

from desktop import Tap
from harness import PATIENCE, PROGRAM, wait_until
from mock_run import MockRun
from session import PanelCase
from test_capture import without_video_nodes

LAUNCH = """import sys
from gi.repository import Gio
Gio.DesktopAppInfo.new_from_filename(sys.argv[1]).launch()"""


class Starting(PanelCase):
    def calls_of_systemctl(self) -> str:
        return (self.tools / "calls").read_text()

    @without_video_nodes
    def test_one_click_blurs_a_call_and_it_is_the_same_tomorrow(self) -> None:
        self.plug_in("webcam", self.flat(90, (320, 180), 10))
        self.open_panel()
        self.click("Blur")
        wanted = ["denoise", "enhance", "background"]
        wait_until("it blurs",
                   lambda: [item["name"] for item in self.status()["filters"]] == wanted)
        self.await_words("Ready for your call")
        self.await_words("Most call programs will not find camfilter yet")
        self.click("What to do")
        self.await_words("sudo ")
        self.close_panel()
        Tap(self.start_reader().stdout, 320 * 180 * 2).await_more()
        self.command("quit")

        self.open_panel()
        self.await_switch("Blur", kind="button")
        self.await_switch("Improve the light")
        self.await_words("The camera stays off until a call uses it")
        self.click("Stop camfilter")
        self.await_words("camfilter is not running")
        self.configure("no such setting\n")
        self.click("Start")
        self.await_words("config.ini:1")

    @without_video_nodes
    def test_with_no_virtual_camera_it_starts_a_window_and_says_why(self) -> None:
        self.stop_pipewire()
        self.open_panel()
        self.await_words("Calls cannot see this picture")
        self.assertTrue(self.status()["window"])
        self.await_switch("Improve the light")
        self.await_words("Calls cannot find camfilter yet")

    @without_video_nodes
    def test_without_a_camera_it_is_not_ready_until_one_comes(self) -> None:
        self.open_panel()
        self.await_words("No camera is connected")
        self.plug_in("webcam", self.flat(90, (320, 180), 10), node_description="Webcam")
        self.click("Camera")
        self.await_words("Ready for your call")
        wait_until("the run will choose",
                   lambda: self.find("button", "Camera").description() == "Automatic")
        self.assert_refused(self.finish("--send", "camera", "pipewire:webcam"), 1,
                            "cannot change between", "-i 'pipewire:webcam'")

    def test_it_outlasts_the_run_and_opens_only_once(self) -> None:
        run = self.begin("-f", "flip")
        self.open_panel()
        self.await_switch("Mirror")
        run.kill()
        self.await_words("camfilter is not running")
        self.begin()
        self.await_words("Ready for your call")
        self.click("Mirror", "switch")
        self.await_state("chain", "flip=h")
        self.click("Preview")
        self.await_state("window", True)

        socket = str(self.folder / "second run")
        self.launch("-i", "pipewire:webcam", "-o", "pipewire", "--socket", socket)
        self.await_run("--socket", socket)
        self.assertEqual(0, self.serve(PROGRAM, "--panel", "--socket", socket).wait(PATIENCE))
        self.await_switch("Mirror", False)

    def test_of_several_runs_it_takes_the_one_with_a_camera(self) -> None:
        with MockRun(self.runtime / "camfilter/1.sock", []) as other:
            self.addCleanup(other.shutdown)
            other.state["source"]["camera"] = False
            self.plug_in("webcam", self.flat(90))
            self.launch("-i", "pipewire:webcam", "-o", "pipewire", "-f", "flip")
            self.await_run("--socket", str(self.runtime / "camfilter/2.sock"))
            self.open_panel()
            self.await_switch("Mirror")

    def test_it_tells_what_the_run_said_before_it_was_joined(self) -> None:
        with MockRun(self.runtime / "camfilter/1.sock", []) as mock:
            self.addCleanup(mock.shutdown)
            mock.state["news"] = "the settings of last time cannot be read"
            self.open_panel()
            self.await_words("The settings of last time cannot be read")

    def test_start_at_login_by_the_service(self) -> None:
        (self.tools / "unit").write_text("enabled\n")
        self.open_panel()
        self.await_switch("Start at login")
        wait_until("it starts the service",
                   lambda: "--user start camfilter.service" in self.calls_of_systemctl())
        for state in ("disabled", "enabled"):
            self.click("Start at login", "switch")
            wait_until(f"it is {state}", lambda: (self.tools / "unit").read_text() == state + "\n")
        self.assertFalse((self.settings / "config/autostart/camfilter.desktop").exists())

    def test_start_at_login_by_an_entry_from_a_folder_with_an_odd_name(self) -> None:
        folder = self.folder / 'my "100%" $HOME `x` \\ programs'
        folder.mkdir()
        shutil.copy(Path(PROGRAM).with_name("camfilter-panel"), folder)
        (folder / "camfilter").write_text(
            '#!/bin/sh\necho "$@" >>"$XDG_STATE_HOME.started"\nexit 1\n')
        (folder / "camfilter").chmod(0o755)
        self.begin()
        self.open_panel(command=[str(folder / "camfilter-panel")])
        self.await_words("With its own settings")
        entry = self.settings / "config/autostart/camfilter.desktop"
        self.click("Start at login", "switch")
        wait_until("the entry is written", entry.exists)
        subprocess.run(["desktop-file-validate", entry], check=True)
        subprocess.run(["/usr/bin/python3", "-c", LAUNCH, entry], env=self.environment, check=True)
        unit = (Path(__file__).parents[2] / "assets/camfilter.service").read_text()
        chain = unit.split("\nEnvironment=FILTER=")[1].split()[0]
        line = unit.split("\nExecStart=camfilter ")[1].split("\n")[0].replace("${FILTER}", chain)
        started = self.settings / "state.started"
        wait_until("it starts as the service does",
                   lambda: started.exists() and line in started.read_text().splitlines())
        self.click("Start at login", "switch")
        wait_until("the entry is gone", lambda: not entry.exists())
