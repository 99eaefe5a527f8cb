"""Finding a camera, its mode and its controls, and being told why not."""

import json
import os
import re
import subprocess
from pathlib import Path

from checking import NO_KERNEL, Checking
from harness import PROGRAM, TO_PIPE, wait_until
from live_run import Commanding
from rig import (
    METADATA, ONE_FRAME, SECOND_WEBCAM, SHARED, SMALL, SPARE, VIRTUAL, WEBCAM, CameraCase, control,
    feeding, nodes_held_by, plug, v4l2,
)


class Choosing(CameraCase, Checking, Commanding):
    def test_list(self) -> None:
        stable = self.link("by-id/usb-second", SECOND_WEBCAM)
        with feeding(SPARE, b"YUYV", (64, 48), [bytes(64 * 48 * 2)]):
            first, second, virtual = json.loads(self.output_of("--list-cameras", "--json"))
            text = self.output_of("--list-cameras").decode()
        self.assertEqual((WEBCAM, True), (first["stable_path"], first["chosen"]))
        self.assertEqual((stable, False), (second["stable_path"], second["chosen"]))
        self.assertEqual((SPARE, True), (virtual["path"], virtual["virtual"]))
        self.assertIn({"format": "nv12", "width": 1280, "height": 720, "fps": 12.5}, first["modes"])
        self.assertIn("0: vivid-000-vid-cap  (chosen)", text)
        self.assertIn("default  640x360 yuyv at 30 fps", text)
        self.assertRegex(text, r"uyvy +1920x1080 +1 2 4 5 fps")

    def test_number_path_and_name(self) -> None:
        for wish in ("2", SECOND_WEBCAM, self.link("by-id/usb-second", SECOND_WEBCAM), "VIVID-001"):
            cameras = json.loads(self.output_of("--list-cameras", "--json", "-i", wish))
            self.assertEqual([False, True], [camera["chosen"] for camera in cameras])
        self.assertIn(b"(/dev/video2)", self.finish("-i", "vivid-001", *SMALL, *ONE_FRAME).stderr)
        self.assert_refused(self.finish("-i", "vivid"), 2, WEBCAM, SECOND_WEBCAM)

    def test_the_default_mode_and_one_asked_for(self) -> None:
        for arguments, mode, pixels in (
            ((), "640x360 yuyv at 30 fps", 640 * 360),
            (("--size", "640x480", "--fps", "12.5"), "640x480 yuyv at 12.5 fps", 640 * 480),
        ):
            result = self.finish(*arguments, *ONE_FRAME)
            self.assertIn(f"(/dev/video0): {mode}\n", result.stderr.decode())
            self.assertEqual(0, result.returncode)
            self.assertEqual(2 * pixels, len(result.stdout))

    def test_a_mode_that_cannot_be_had(self) -> None:
        self.assert_refused(self.finish("--size", "1920x1080", "--fps", "30"), 1,
                            "no 1920x1080 30 fps mode", "yuyv 1920x1080@1/2/4/5")
        self.assert_refused(self.finish("--input-format", "mjpeg"), 1, "no mjpeg", "640x360@40")

    def test_a_loopback_node_is_never_the_default(self) -> None:
        plug(False)
        with feeding(SPARE, b"YUYV", (64, 48), [bytes(64 * 48 * 2)]):
            self.assert_refused(self.finish(*TO_PIPE), 1, "no camera")

    def test_busy(self) -> None:
        holder = self.enterContext(subprocess.Popen(
            ["v4l2-ctl", "-d", WEBCAM, "--stream-mmap", "--stream-to=-"], stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL))
        self.addCleanup(holder.kill)
        assert holder.stdout
        holder.stdout.read(1)
        self.assert_refused(self.finish(), 1, f"in use by v4l2-ctl (process {holder.pid})", "close")
        self.assertRegex(self.check(1, *NO_KERNEL)["camera"], "^problem: .* in use by v4l2-ctl")
        process = self.launch("--wait", *SMALL, *ONE_FRAME)
        self.await_message("in use")
        holder.kill()
        self.assertEqual(320 * 180 * 2, len(process.communicate()[0]))

    def test_no_permission(self) -> None:
        self.assertEqual(0, os.stat(WEBCAM).st_mode & 0o006)
        result = subprocess.run([PROGRAM], user=65534, group=65534, capture_output=True)
        self.assert_refused(result, 1, "no permission", WEBCAM, "usermod -aG video")

    def test_nodes_that_give_no_pictures(self) -> None:
        self.assert_refused(self.finish("-i", METADATA), 1, "metadata", f"use {WEBCAM}")
        for node in (SPARE, SHARED):
            self.assert_refused(self.finish("-i", node), 1, "nothing is writing")
        self.assert_refused(self.finish("-i", "7"), 1, "no camera 7", "--list-cameras")

    def test_controls_have_the_names_and_values_of_v4l2_ctl(self) -> None:
        theirs = dict(re.findall(r"(\w+) 0x\w+ \((?:int|int64|bool|menu|intmenu)\).* value=(-?\d+)",
                                 v4l2(WEBCAM, "-l")))
        ours = {entry["name"]: str(entry.get("value"))
                for entry in json.loads(self.output_of("--list-controls", "--json"))}
        del theirs["gain"]  # it wanders
        self.assertGreater(len(theirs), 30)
        self.assertEqual(theirs, {name: ours.get(name) for name in theirs})
        self.assertRegex(self.output_of("--list-controls"), rb"hue +0 +\(-128 to 128; default 0\)")

    def test_controls_are_set_in_any_order(self) -> None:
        settings = ("gain=77", "gain_automatic=off", "test_pattern=100_white", "hue=-5")
        self.output_of(*SMALL, *ONE_FRAME, *(f"--control={setting}" for setting in settings))
        self.assertEqual([77, -5], [control(WEBCAM, name) for name in ("gain", "hue")])
        self.assertIn("100% White", v4l2(WEBCAM, "-C", "test_pattern"))

    def test_wrong_controls(self) -> None:
        for setting, words in (("bright=1", "try brightness"), ("hue=500", "-128 to 128"),
                               ("menu=2", "3 menu_item_3"), ("gain=5", "gain_automatic"),
                               ("read_only_integer_32_bits=1", "only be read")):
            self.assert_refused(self.finish("--list-controls", "--control", setting), 2, words)
        self.assert_refused(self.finish("--control", "contrast=9", "--control", "hue=x"), 2, "hue")
        self.assertEqual(128, control(WEBCAM, "contrast"))

    def test_the_check_before_and_during_a_call(self) -> None:
        found = self.check(0)
        self.assertEqual(f"ok: vivid-000-vid-cap ({WEBCAM})", found["camera"])
        self.assertIn(f"ok: camfilter ({VIRTUAL}), for Zoom", found["loopback"])
        self.assertEqual("camfilter -o virtual --no-window", found["next"])
        process = self.launch(*SMALL, "-o", "virtual", "--no-window")
        self.await_frames()
        found = self.check(0)
        self.assertRegex(found["camera"], "^ok: .* a running camfilter")
        self.assertIn(f"ok: camfilter ({VIRTUAL})", found["loopback"])
        self.assertEqual("camfilter --send status", found["next"])
        self.await_frames()
        self.stop(process)

    def test_commands_for_the_camera_and_its_controls(self) -> None:
        process = self.launch(*SMALL, "-o", "virtual", "--no-window")
        self.await_frames()
        self.command("control", "hue=-5", "contrast=9")
        self.command("save", "tinted")
        self.command("control", "hue=20")
        self.assertEqual([20, 9], [control(WEBCAM, name) for name in ("hue", "contrast")])
        self.assert_refused(self.finish("--send", "control", "hue=500"), 2, "-128 to 128")
        self.command("preset", "tinted")
        self.assertEqual(-5, control(WEBCAM, "hue"))

        self.assert_refused(self.finish("--send", "camera", "absent"), 1, "no camera has 'absent'")
        self.command("camera", "vivid-001")
        wait_until("it has switched", lambda: nodes_held_by(process) == {SECOND_WEBCAM, VIRTUAL})
        self.await_frames()
        self.assertIn("vivid-001", self.status()["source"]["name"])
        self.stop(process)

    def test_a_call_returns_to_its_camera_mode_and_controls(self) -> None:
        def values() -> list[int]:
            return [control(SECOND_WEBCAM, name) for name in ("hue", "gain_automatic", "gain")]

        stable = self.link("by-id/usb-second", SECOND_WEBCAM)
        defaults = values()
        process = self.launch("--remember", "--no-window", "--wait")
        self.await_run()
        self.command("camera", stable)
        self.command("mode", "320x180", "10", "yuyv")
        self.command("control", "hue=-5", "gain=77", "gain_automatic=0")
        self.command("virtual", "on")
        wait_until("the mode has changed", lambda: bool(self.status()["source"]["width"] == 320))
        self.stop(process)

        plug(False)
        plug(True)
        process = self.launch("--remember", "--no-window", "--wait")
        self.assertEqual("320", self.await_frames(1)["width"])
        self.assertEqual({SECOND_WEBCAM, VIRTUAL}, nodes_held_by(process))
        self.assertEqual([-5, 0, 77], values())
        self.assertEqual(stable, self.status()["source"]["path"])
        cameras = json.loads(self.command("list", "cameras"))
        self.assertEqual([stable], [item["stable_path"] for item in cameras if item["chosen"]])
        self.assertIn(("hue", -5), [(item["name"], item.get("value"))
                                    for item in json.loads(self.command("list", "controls"))])
        self.command("control", "reset")
        self.assertEqual((defaults[:2], []), (values()[:2], self.status()["source"]["controls"]))
        self.command("virtual", "off")
        self.assertEqual({SECOND_WEBCAM}, nodes_held_by(process))
        self.stop(process)

    def test_what_a_running_program_asks(self) -> None:
        result = subprocess.run([Path(PROGRAM).with_name("test_requests")], text=True,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(0, result.returncode, result.stdout)
