"""Sound in recordings, from mock microphones in a session of the test's own."""

import json
import signal
import subprocess
import time

import numpy as np

from desktop import stop
from harness import PATIENCE, wait_until
from media import limit_files
from studio import HEADSET, Studio


class Timing(Studio):
    def test_every_container_is_in_step_across_drops_and_a_stall(self) -> None:
        self.plug_in(drift=0.004)
        names = ("a.mp4", "a.mov", "a.mkv", "a.webm", "a.avi")
        camera = self.film("--microphone", "default", "-o", "a.y4m",
                           *(f"--output={name}" for name in names))
        self.await_sound()
        camera.drops = True
        camera.await_flashes(1)
        camera.stalled = True
        time.sleep(1.5)
        camera.stalled = False
        camera.await_flashes(3)
        camera.stalled = True
        time.sleep(2)
        self.end()
        self.assertIn("the sound is from The desk microphone", self.messages.text)
        self.assertIn("'a.y4m' cannot hold the microphone's sound", self.messages.text)
        for name in names:
            with self.subTest(name):
                self.assert_in_step(self.offsets(name), 3)
                # The voice goes on through both stalls, where the picture is held.
                self.assertGreater(self.story(name).count("d"), 55)
                self.assertLess(self.story(name).strip(".").count("."), 10)
                self.assertAlmostEqual(self.times(name)[-1], len(self.story(name)) / 10, delta=1.5)

    def test_a_kill_loses_only_the_end(self) -> None:
        self.plug_in()
        names = ("a.mp4", "a.mkv", "a.webm")
        camera = self.film("--microphone", "desk", *(f"--output={name}" for name in names))
        wait_until("it records", lambda: all((self.folder / name).exists() for name in names))
        began = time.monotonic()
        camera.await_flashes(2)
        self.server.send_signal(signal.SIGSTOP)
        camera.await_flashes(2)
        seconds = time.monotonic() - began
        self.process.kill()
        self.process.wait()
        for name in names:
            self.assertGreater(self.times(name)[-1], seconds - 1.5, name)
            self.assertIn("d", self.story(name))


class Switching(Studio):
    def record(self) -> str:
        return self.command("record", "on").partition("recording to ")[2]

    def test_it_is_open_only_while_recording_and_in_view(self) -> None:
        self.plug_in()
        self.configure("microphone = default\n")
        camera = self.film()
        self.assertEqual({"on": True, "name": "default", "open": False, "problem": None},
                         self.microphone())
        self.await_listeners(0)
        name = self.record()
        for closes, opens in (("hide on", "hide off"), ("pause on", "pause off"),
                              ("microphone off", "microphone")):
            self.await_sound()
            self.await_listeners(1)
            time.sleep(0.4)
            self.command(*closes.split())
            self.await_listeners(0)
            self.assertFalse(self.microphone()["open"])
            time.sleep(0.6)
            self.command(*opens.split())
        self.await_sound()
        camera.await_flashes(3)
        self.command("record", "off")
        self.await_listeners(0)
        self.end()
        self.assertRegex(self.story(name), r"(d\.{4,}(?=d).*){3}")
        self.assert_in_step(self.offsets(name))
        self.assertNotIn("silen", self.messages.text)

    def test_a_silent_recording_says_so_and_the_switch_is_an_event(self) -> None:
        self.plug_in()
        camera = self.film("-o", "a.mkv")
        self.messages.await_text("'a.mkv' is a silent recording")
        said = self.command("record", "on")
        self.assertIn("silent recording to ", said)
        camera.await_flashes(1)
        events = self.start("--send", "events")
        assert events.stdout
        self.assertFalse(json.loads(events.stdout.readline())["microphone"]["on"])
        self.assertIn("stays silent", self.command("microphone", "the desk microphone"))
        event = next(event for event in map(json.loads, events.stdout)
                     if event["event"] == "microphone")
        self.assertTrue(event["data"]["on"])
        self.await_listeners(0)
        self.assert_refused(self.finish("--send", "microphone", "absent"), 1, "'absent'",
                            "--list-microphones")
        self.end()
        for name in ("a.mkv", said.partition("recording to ")[2]):
            self.assertEqual(["video"], self.tracks(name))


class Absence(Studio):
    def add_speakers(self) -> None:
        self.pactl("load-module", "module-null-sink", "sink_name=speakers")
        wait_until("they are listed", lambda: "speakers" in self.pactl("list", "short", "sources"))

    def test_no_other_takes_its_place_and_it_returns(self) -> None:
        self.add_speakers()
        self.plug_in("headset", HEADSET)
        desk = self.plug_in()
        self.make_default("desk")
        self.assertEqual({"desk": True, "headset": False},
                         {each["name"]: each["default"] for each in self.microphones()})
        camera = self.film("--microphone", "default", "-o", "a.mkv")
        self.await_sound()
        time.sleep(0.5)
        stop(desk)
        self.messages.await_text("recording silence for now")
        self.make_default("headset")
        self.command("hide", "on")
        self.command("hide", "off")
        wait_until("the state says so", lambda: bool(self.microphone()["problem"]))
        time.sleep(1)
        self.await_listeners(0)
        self.plug_in()
        self.messages.await_text("The desk microphone is back")
        time.sleep(0.5)
        stop(self.server)
        time.sleep(0.6)
        self.start_server()
        self.messages.await_text("The desk microphone is back", 2)
        camera.await_flashes(3)
        self.assertIsNone(self.microphone()["problem"])
        self.end()
        self.assertRegex(self.story("a.mkv"), r"\A[.d]*d\.{8,}(?=d)[.d]*d\.{4,}d[.d]*\Z")
        self.assert_in_step(self.offsets("a.mkv"))

    def test_the_speakers_are_no_microphone(self) -> None:
        self.add_speakers()
        self.make_default("speakers.monitor")
        self.assertEqual([], self.microphones())
        self.film("--microphone", "default", "-o", "a.mp4")
        self.messages.await_text("recording silence for now: the desktop has no default")
        self.await_listeners(0)
        self.plug_in()
        self.messages.await_text("the sound is from The desk microphone")
        self.command("microphone", "off")
        self.pactl("set-source-mute", "desk", "1")
        wait_until("it is muted", lambda: bool(self.microphones()[0]["muted"]))
        self.command("microphone", "on")
        self.messages.await_text("silent while The desk microphone is muted")

    def test_a_stuck_server_holds_nothing_up(self) -> None:
        self.plug_in()
        self.server.send_signal(signal.SIGSTOP)
        listing = self.start("--list-microphones")
        camera = self.film("--microphone", "desk", "-o", "a.mp4")
        self.messages.await_text("does not answer")
        self.assertIn(b"does not answer", listing.communicate(timeout=PATIENCE)[1])
        camera.await_flashes(1)
        self.end()
        self.assertGreater(len(self.times("a.mp4")), 5)
        self.assertRegex(self.story("a.mp4"), r"\A\.+\Z")

    def test_a_full_disk_closes_it(self) -> None:
        self.plug_in()
        self.film("--microphone", "desk", "-o", "a.mp4", "-o", "-")
        path = self.folder / "a.mp4"
        self.await_sound()
        wait_until("it grows", lambda: path.stat().st_size > 9999)
        limit_files(self.process, path.stat().st_size + 5000)
        self.messages.await_text("free some space")
        self.await_listeners(0)
        self.process.terminate()
        self.assertEqual(1, self.process.wait(PATIENCE))
        self.ffmpeg("-xerror -i a.mp4 -f null -")
        self.assertTrue(np.any(self.sound("a.mp4")))

    def test_wrong_uses(self) -> None:
        live = ("-i", "demo", "--size", "64x48", "--microphone")
        mistyped = self.start("-i", "gst:videotestsrc is-live=1", "--no-window", "--microphone",
                              "dsek", stdout=subprocess.DEVNULL)
        self.assertIn(b"no microphone 'dsek'", mistyped.communicate(timeout=PATIENCE)[1])
        self.assertEqual(1, mistyped.returncode)
        self.assert_refused(self.finish(*live, "default", "--frames", "1", "-o", "a.mp4"), 2,
                            "conversion", "--microphone")
        self.configure("microphone = dsek\n")
        result = self.finish(*live[:-1], "--frames", "1", "-o", "a.mp4")
        self.assertEqual((0, b""), (result.returncode, result.stderr))
