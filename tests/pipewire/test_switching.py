"""The virtual camera and the camera's mode, changed during a run and kept for the next."""

import json
from typing import IO

from desktop import Process, Tap, is_placeholder, stop
from harness import PATIENCE, wait_until
from live_run import Commanding
from screen import ScreenCase
from test_input import HEIGHT, WIDTH, CameraCase

SERVICE = ("--remember", "-i", "pipewire:desk", "-o", "virtual", "--wait", "--on-demand")


class Switching(CameraCase, Commanding):
    def setUp(self) -> None:
        super().setUp()
        self.camera = self.plug_in("desk", self.flat(200), self.flat(100, (32, 24), 15))

    def begin(self, *arguments: str) -> Process:
        process, self.said = self.launch(*arguments)
        self.await_run()
        return process

    def watch(self, width: int, height: int, level: int) -> Process:
        reader = self.start_reader()
        tap = Tap(reader.stdout, 2 * width * height)
        luma = 16 + level * 219 / 255
        wait_until("the picture comes", lambda: tap.last and not is_placeholder(tap.last)
                   and all(abs(sample - luma) <= 1 for sample in tap.last[::2]))
        return reader

    def test_the_virtual_camera_comes_and_goes(self) -> None:
        process = self.begin("-i", "pipewire:desk")
        client = self.enterContext(self.follow_events())
        events = (json.loads(line) for line in client)

        def await_event(on: bool, read: bool) -> None:
            self.assertTrue(any(event.get("event") == "virtual" and (on, read) ==
                                (event["data"]["on"], event["data"]["read"]) for event in events))

        self.command("virtual", "on")
        await_event(True, False)
        reader = self.watch(WIDTH, HEIGHT, 200)
        await_event(True, True)
        self.command("virtual", "off")
        await_event(False, False)
        stop(reader)
        wait_until("the camera has gone", lambda: "camfilter" not in self.cameras())
        self.assertEqual([], self.status()["outputs"])

        self.command("mode", "32x24", "15", "rgb")
        wait_until("the mode has changed", lambda: bool(self.status()["source"]["width"] == 32))
        self.command("virtual")
        self.watch(32, 24, 100)
        self.command("quit")
        self.assertEqual(0, process.wait(PATIENCE), self.said.text)

    def follow_events(self) -> IO[str]:
        client = self.connect()
        client.sendall(b'{"command": ["events"]}\n')
        lines = client.makefile()
        lines.readline()
        return lines

    def test_a_mode_has_to_exist_and_suit_the_chain(self) -> None:
        self.begin("-i", "pipewire:desk", "-f", "crop=40x40")
        cameras = json.loads(self.command("list", "cameras"))
        chosen, = (camera for camera in cameras if camera["chosen"])
        self.assertEqual("pipewire:desk", chosen["stable_path"])
        self.assertEqual("pipewire:desk", self.status()["source"]["path"])
        for words in (("640x480",), ("32x24", "30"), ("32x24", "15", "mjpeg")):
            self.assert_refused(self.finish("--send", "mode", *words), 2, "has no mode")
        self.assertIn(b"crop", self.finish("--send", "mode", "32x24").stderr)
        self.assertIsNone(self.status()["source"]["mode"])

    def test_the_service_keeps_its_mode_and_its_switch(self) -> None:
        process = self.begin(*SERVICE)
        self.command("mode", "32x24", "15")
        self.command("virtual", "off")
        self.command("quit")
        process.wait(PATIENCE)

        process = self.begin(*SERVICE)
        self.assertNotIn("camfilter", self.cameras())
        wait_until("the camera rests", lambda: bool(self.status()["source"]["resting"]))
        self.command("virtual", "on")
        stop(self.watch(32, 24, 100))
        self.command("quit")
        process.wait(PATIENCE)

        stop(self.camera)
        wait_until("the camera has gone", lambda: "desk" not in self.cameras())
        self.plug_in("desk", self.flat(50))
        self.begin(*SERVICE)
        self.watch(WIDTH, HEIGHT, 50)

    def test_a_camera_is_chosen_while_it_rests(self) -> None:
        self.plug_in("shelf", self.flat(50))
        self.begin(*SERVICE)
        wait_until("the camera rests", lambda: bool(self.status()["source"]["resting"]))
        self.command("camera", "pipewire:shelf")
        source = self.status()["source"]
        self.assertEqual(("shelf", "pipewire:shelf"), (source["name"], source["path"]))
        cameras = json.loads(self.command("list", "cameras"))
        self.assertEqual(["shelf"], [camera["name"] for camera in cameras if camera["chosen"]])
        kept = self.settings / "state/camfilter/call.json"
        self.assertEqual("pipewire:shelf", json.loads(kept.read_text())["camera"]["path"])
        self.watch(WIDTH, HEIGHT, 50)

    def test_the_chosen_camera_is_kept(self) -> None:
        if "video" in self.output_of("--list-cameras").decode():
            self.skipTest("this machine has a camera, which goes before PipeWire's")
        self.plug_in("shelf", self.flat(50))
        process = self.begin("--remember")
        other, = {"desk", "shelf"} - {self.status()["source"]["name"]}
        self.command("camera")
        wait_until("it has switched", lambda: bool(self.status()["source"]["name"] == other))
        self.command("quit")
        process.wait(PATIENCE)
        self.begin("--remember")
        self.assertEqual(other, self.status()["source"]["name"])


class Marks(CameraCase, ScreenCase, Commanding):
    def test_the_window_says_when_it_is_on_air_also_without_its_overlay(self) -> None:
        def await_mark(dark: bool, green: bool) -> None:
            def marks() -> tuple[bool, bool]:
                corner = self.screenshot()[:30, -80:].astype(int)
                return bool((corner < 60).any()), bool((corner[..., 1] - corner[..., 2] > 90).any())

            wait_until("the mark is right", lambda: marks() == (dark, green))

        self.plug_in("desk", self.flat(200, (400, 240)))
        self.start("-i", "pipewire:desk", "-o", "pipewire")
        self.find_window()
        self.await_run()
        self.command("overlay", "off")
        await_mark(True, False)
        Tap(self.start_reader().stdout, 400 * 240 * 2)
        await_mark(True, True)
        self.command("virtual", "off")
        await_mark(False, False)
