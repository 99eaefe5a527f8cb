"""The commands and lists that the control panel is made of, and how it is started."""

import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

from harness import PATIENCE, PROGRAM, wait_until
from live_run import FRAME, LIVE_PIPE, Commanding, LiveRun


class Commands(LiveRun):
    def listed(self, what: str) -> list[dict[str, Any]]:
        return list(json.loads(self.command("list", what)))

    def test_the_lists_describe_every_control(self) -> None:
        (self.folder / "own.cl").write_text(
            (Path(__file__).parents[2] / "assets/pixelate.cl").read_text())
        self.begin("-f", "gray,kernel=own.cl")
        filters = self.listed("filters")
        self.assertEqual(json.loads(self.output_of("--list-filters", "--json")), filters)
        kinds = {(item["name"], value["name"]): value
                 for item in filters for value in item["parameters"]}
        self.assertEqual(["window", "number", "switch", "size", "file", "colour"], [
            kinds[key]["kind"] for key in (("median", "size"), ("zoom", "x"), ("enhance", "light"),
                                           ("crop", "size"), ("lut", "file"),
                                           ("background", "mode"))])
        self.assertEqual(["blur", "transparent"], kinds["background", "mode"]["words"])
        self.assertTrue(kinds["background", "mode"]["takes_file"])
        status = self.status()
        own = status["filters"][1]
        self.assertEqual(list(own["values"]), [value["name"] for value in own["parameters"]])
        self.assertEqual(["decode", "upload", "filter", "download", "draw", "wait"],
                         [stage["name"] for stage in status["timing"]["stages"]])
        self.assertEqual([], self.listed("controls"))
        self.assertFalse(any(camera["chosen"] for camera in self.listed("cameras")))
        self.assert_refused(self.finish("--send", "list", "dogs"), 2, "filters, cameras")
        self.assert_refused(self.finish("--send", "mode", "640x480"), 1, "not a camera")
        self.assert_refused(self.finish("--send", "mode", "large"), 2, "1280x720 30 mjpeg")

    def test_filters_are_placed_and_moved(self) -> None:
        self.begin("-f", "gamma=2")
        self.assertEqual("zoom=2,gamma=2", self.command("place", "zoom=2"))
        self.assertEqual("zoom=2:x=0,gamma=2", self.command("place", "zoom=x=0"))
        self.assertEqual("zoom=2:x=0,gamma=2", self.command("place", "zoom"))
        self.assertRegex(self.command("place", "flip"), "^flip[^,]*,zoom=2:x=0,gamma=2$")
        self.command("move", "1", "2")
        chain = self.command("move", "gamma", "1")
        self.assertRegex(chain, "^gamma=2,zoom=2:x=0,flip")
        self.expect(self.converted(chain))
        self.assert_refused(self.finish("--send", "move", "1", "4"), 2, "1 to 3")
        self.assert_refused(self.finish("--send", "move", "1"), 2, "FILTER PLACE")
        self.assert_refused(self.finish("--send", "move", "gray", "1"), 1, "has no gray")
        self.assertEqual(chain, self.status()["chain"])

    def test_saved_presets_are_renamed_and_deleted(self) -> None:
        self.configure("[fixed]\nfilter = none\n")
        self.begin("-f", "gray")
        for words in (("save", "one"), ("save", "two"), ("preset", "one"),
                      ("rename", "one", "Büro am Abend")):
            self.command(*words)
        self.assertEqual("Büro am Abend", self.status()["preset"])
        for status, hint, command in ((1, "already", "rename|two|FIXED"),
                                      (1, "already", "rename|two|Büro am Abend"),
                                      (2, "cannot name", "rename|two|../two"),
                                      (1, "never rewritten", "delete|fixed"),
                                      (2, "no preset 'one'", "delete|one"),
                                      (2, "empty", "delete|")):
            self.assert_refused(self.finish("--send", *command.split("|")), status, hint)
        self.command("rename", "two", "Two")
        self.command("delete", "two")
        self.assertEqual([("fixed", "none", False), ("Büro am Abend", "gray", True)],
                         [(item["name"], item["filter"], item["saved"])
                          for item in self.status()["presets"]])
        self.assertEqual([False, True], [item["in_use"] for item in self.status()["presets"]])
        self.assertEqual(["Büro am Abend.ini"],
                         [path.name for path in self.settings.glob("config/camfilter/presets/*")])

    def test_followers_hear_of_presets_and_of_a_notice_that_ends(self) -> None:
        self.begin()
        client = self.connect()
        client.sendall(b'{"command": ["events"]}\n')
        lines = self.enterContext(client.makefile())
        lines.readline()
        self.command("save", "mine")
        events = (json.loads(line) for line in lines)
        presets = next(event["data"] for event in events if event["event"] == "presets")
        self.assertEqual("mine", presets[0]["name"])
        self.assertTrue(any(event == {"event": "notice", "data": None} for event in events))

    def test_a_reply_longer_than_the_socket_holds_arrives_whole(self) -> None:
        line = "filter = lut=" + 6 * (240 * "\\" + "/") + "a.cube\n"  # JSON doubles each backslash
        self.configure("".join(f"[p{n}]\n{line}" for n in range(64)))
        folder = self.settings / "config/camfilter/presets"
        folder.mkdir()
        for n in range(64):
            (folder / f"s{n}.ini").write_text(line)
        self.begin()
        printed = self.command("list", "presets")
        self.assertGreater(len(printed), 350_000)
        self.assertEqual(128, len(json.loads(printed)))

    def test_a_virtual_camera_that_cannot_open_leaves_the_run_as_it_is(self) -> None:
        if list(Path("/sys/devices/virtual/video4linux").glob("video*")):
            self.skipTest("this machine has a loopback node")
        self.begin()
        self.assert_refused(self.finish("--send", "virtual", "on"), 1, "there is no virtual camera")
        self.assertEqual({"on": False, "read": False, "name": None}, self.status()["virtual"])
        self.expect(FRAME)
        self.end()


class Starting(Commanding):
    """The program is copied, so that a script can stand beside it in the panel's place."""

    def setUp(self) -> None:
        super().setUp()
        self.program = str(shutil.copy(PROGRAM, self.folder))
        for module in Path(PROGRAM).parent.glob("camfilter-*.so"):
            (self.folder / module.name).symlink_to(module)
        self.environment["WAYLAND_DISPLAY"] = str(self.folder / "no-display")

    def install_panel(self) -> Path:
        panel = self.folder / "camfilter-panel"
        panel.write_text('#!/bin/sh\necho "started $*" >> "$0.log"\n')
        panel.chmod(0o755)
        return panel.with_suffix(".log")

    def run_copy(self, *arguments: str) -> "subprocess.CompletedProcess[bytes]":
        return subprocess.run([self.program, *arguments], capture_output=True, timeout=PATIENCE,
                              env=self.environment, stdin=subprocess.DEVNULL)

    def test_without_the_panel_it_says_how_to_get_it(self) -> None:
        self.assert_refused(self.run_copy("--panel"), 1, "GTK 4", "libgtk-4-dev")
        self.assert_refused(self.run_copy("--panel", "-i", "demo"), 1, "GTK 4")
        self.install_panel()
        del self.environment["WAYLAND_DISPLAY"]
        self.assert_refused(self.run_copy("--panel"), 1, "needs a display")

    def test_alone_it_leaves_finding_a_run_to_the_panel(self) -> None:
        log = self.install_panel()
        self.assertEqual(0, self.run_copy("--panel").returncode)
        self.assertEqual(0, self.run_copy("--panel", "--socket", "there").returncode)
        self.assertEqual("started \nstarted --socket there\n", log.read_text())

    def test_a_run_opens_its_own_panel(self) -> None:
        log = self.install_panel()
        process = self.enterContext(subprocess.Popen(
            [self.program, "--panel", *LIVE_PIPE, "--no-window"], env=self.environment,
            stdin=subprocess.PIPE, stdout=subprocess.DEVNULL))
        self.addCleanup(process.kill)
        assert process.stdin
        process.stdin.write(FRAME.tobytes())
        process.stdin.flush()
        self.await_run()
        self.command("u")
        line = f"started --socket {self.settings}/camfilter/1.sock\n"
        wait_until("it has started twice", lambda: log.exists() and log.read_text() == 2 * line)
