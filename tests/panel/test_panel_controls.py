"""What the panel's controls send, and when, as a mock of a run hears it."""

import json
import time
from pathlib import Path
from typing import Any

from accessible import KINDS, State, Widget
from harness import wait_until
from mock_run import MockRun
from session import PanelCase


def control(name: str, kind: str, value: int, **more: Any) -> dict[str, Any]:
    return {"name": name, "kind": kind, "value": value, "minimum": 0, "maximum": 255, "step": 5,
            "default": 100, "read_only": False, "inactive": False, **more}


class Controls(PanelCase):
    def setUp(self) -> None:
        super().setUp()
        self.table = json.loads(self.output_of("--list-filters", "--json"))
        self.mock = self.enterContext(MockRun(self.runtime / "camfilter/1.sock", self.table))
        self.addCleanup(self.mock.shutdown)
        self.open_panel()
        self.await_words("Ready for your call")

    def with_defaults(self, name: str, **values: Any) -> dict[str, Any]:
        def typed(text: str) -> str | float:
            return float(text) if text[-1].isdigit() and "x" not in text else text

        entry = next(entry for entry in self.table if entry["name"] == name)
        others = {"size": "640x360", "file": "/a/<b>&.cube"}
        return {"name": name, "values": {
            **{item["name"]: typed(item.get("default") or others[item["kind"]])
               for item in entry["parameters"]}, **values}}

    def await_command(self, *words: str) -> None:
        wait_until(f"{words} is sent", lambda: list(words) in self.mock.commands())

    def test_each_parameter_has_a_named_control_and_showing_sends_nothing(self) -> None:
        entries = [entry for entry in self.table if entry["name"] != "none"]
        self.mock.change(filters=[self.with_defaults(entry["name"]) for entry in entries],
                         hidden=True, recording=True, virtual={"on": False, "read": False})
        self.await_switch("Follow me")
        self.await_switch("Hide", kind="button")
        self.await_switch("Virtual camera", False)
        everything = list(Widget(self.root.node).walk())
        self.press("alt+2")
        self.find("button", "Remove Zoom")
        everything += Widget(self.root.node).walk()
        usable = set().union(*(KINDS[kind] for kind in ("button", "switch", "slider", "tab")))
        self.assertEqual([], [widget for widget in everything if widget.role in usable
                              and (not widget.name or widget.name.startswith("Gtk"))])
        for entry in entries:
            card = next(widget for widget in reversed(everything) if widget.name == entry["title"]
                        and widget.role in ("panel", "grouping"))
            names = {widget.name.split(":")[0].lower() for widget in card.walk()
                     if widget.role in usable}
            self.assertLessEqual({item["name"] for item in entry["parameters"]}, names)
        self.assertTrue(self.widgets("label", "<b>&.cube"))
        self.assertEqual([], self.mock.commands())

    def test_a_moving_slider_acts_on_the_way_and_does_not_flood(self) -> None:
        slider = self.find("slider", "Zoom")
        for step in range(1, 301):
            slider.set_value(1 + step / 100)
            if step == 150:
                self.await_command("place", "zoom=factor=2.5")
        self.await_command("place", "zoom=factor=4")
        times = [when for when, words in self.mock.heard if words[0] == "place"]
        self.assertLessEqual(len(times), 3 + 20 * (times[-1] - times[0]))

    def test_a_click_counts_while_events_pour_in(self) -> None:
        self.click("Follow me", "switch")

        def is_heard() -> bool:
            self.mock.change(paused=False)
            return self.mock.commands() == [["toggle", "follow"]]

        wait_until("it is sent", is_heard)

    def test_hiding_does_not_wait_for_a_build_and_a_refusal_is_undone(self) -> None:
        self.mock.built.clear()
        self.click("Blur")
        self.await_command("place", "background=mode=blur")
        self.click("Hide")
        self.await_command("hide", "on")
        self.await_switch("Hide", False, "button")  # the mock's state has not changed
        self.assertTrue(self.find("button", "Blur").is_on())
        self.mock.refusal = "no <room> & no way"
        self.mock.built.set()
        self.await_words("No <room> & no way")
        self.await_switch("Off", kind="button")

    def test_the_microphone_and_a_filter_that_goes_while_it_is_set(self) -> None:
        self.click("Record with sound", "switch")
        self.await_command("microphone", "on")
        self.mock.change(microphone={"on": True, "name": "default", "problem": "it is unplugged"},
                         filters=[self.with_defaults("flip")])
        self.await_words("It is unplugged")
        self.press("alt+2")
        self.mock.built.clear()
        self.choose("Way", "End")
        self.await_command("set", "1.way=both")
        self.mock.change(filters=[])
        self.await_words("There are no filters")
        self.mock.built.set()
        self.press("alt+1")
        self.click("Hide")
        self.await_command("hide", "on")
        self.await_switch("Hide", False, "button")
        self.assertEqual([["microphone", "on"], ["set", "1.way=both"], ["hide", "on"]],
                         self.mock.commands())

    def test_it_names_the_virtual_camera_as_a_call_lists_it(self) -> None:
        self.mock.change(virtual={"on": True, "name": "the PipeWire camera camfilter-2"})
        self.await_words("Pick “camfilter-2”")
        self.mock.lists["cameras"] = [{"name": "Dummy", "path": "/dev/video10", "virtual": True}]
        self.mock.change(virtual={"on": True, "name": "/dev/video10 or the PipeWire camera x"},
                         source={"name": "Another", "camera": True})
        self.await_words("Pick “Dummy”")

    def test_the_cameras_controls(self) -> None:
        self.mock.lists["controls"] = [
            control("brightness", "number", 100), control("backlight", "switch", 0),
            control("exposure_time", "number", 50, inactive=True),
            control("power_line", "menu", 1, choices={"disabled": 0, "50_hz": 1, "60_hz": 2}),
            control("serial", "number", 7, read_only=True)]
        self.press("alt+3")
        self.assertEqual(100, self.find("slider", "Brightness").value())
        self.find("slider", "Brightness").set_value(152)
        self.await_command("control", "brightness=150")
        self.click("Backlight", "switch")
        self.await_command("control", "backlight=on")
        self.choose("Power line", "End")
        self.await_command("control", "power_line=2")
        self.assertFalse(self.widgets("slider", "Exposure time")[0].has(State.SENSITIVE))
        self.assertEqual([], self.widgets("slider", "Serial"))
        self.mock.lists["controls"][0]["value"] = 30
        self.click("Reset all")
        self.await_command("control", "reset")
        wait_until("the new value shows", lambda: self.find("slider", "Brightness").value() == 30)

    def test_latency_is_asked_for_only_while_it_shows_and_then_the_panel_sleeps(self) -> None:
        self.mock.state["timing"] = {"fps": 30, "total_ms": 8, "dropped": 0, "total_p99_ms": 9,
                                     "stages": [{"name": "filter", "ms": 6.5}]}
        self.press("alt+4")
        self.await_words("6.5 ms")
        self.await_words("A call is")
        self.press("alt+1")

        def activity() -> tuple[int, list[str]]:
            status = Path(f"/proc/{self.panel.pid}/status").read_text().splitlines()
            return len(self.mock.heard), [line for line in status if "ctxt_switches" in line]

        def sleeps() -> bool:
            before = activity()
            time.sleep(2.5)
            return activity() == before

        wait_until("nothing wakes it", sleeps)
