"""The panel's pages on a real run."""

import cv2

from accessible import State, Widget
from harness import noise, wait_until
from session import PanelCase

ODD_NAME = "<b>it's, a:b=c \\ & é_1"


class Tuning(PanelCase):
    def filters(self) -> dict[str, dict[str, object]]:
        return {item["name"]: item["values"] for item in self.status()["filters"]}

    def await_value(self, name: str, parameter: str, value: object) -> None:
        wait_until(f"{name}.{parameter} is {value}",
                   lambda: self.filters().get(name, {}).get(parameter) == value)

    def focused_entry(self) -> Widget:
        return wait_until("it takes text", lambda: [
            entry for entry in self.widgets("entry") if entry.has(State.FOCUSED)])[0]

    def tab_to(self, kind: str, name: str) -> None:
        widget = self.find(kind, name)
        stops = [stop for stop in Widget(self.root.node).walk() if stop.has(State.FOCUSABLE)]
        for _ in stops:
            present = wait_until("one has the focus", lambda: next(
                ([stop] for stop in stops if stop.has(State.FOCUSED)), []))[0]
            if present.node == widget.node:
                return
            self.press("Tab")
            wait_until("the focus moves on", lambda: not present.has(State.FOCUSED))
        self.fail(f"Tab does not reach {widget}")

    def test_framing_outputs_and_cameras(self) -> None:
        self.begin()
        self.plug_in("other", self.flat(200, (160, 120), 10), node_description=ODD_NAME)
        self.open_panel()
        self.click("Mirror", "switch")
        self.await_state("chain", "flip=h")
        self.click("Turn by a quarter")
        self.await_value("rotate", "angle", 90)
        self.find("slider", "Rotate").set_value(-2.1)
        self.await_value("rotate", "angle", 88)
        self.command("filter", "zoom=2")
        self.await_switch("Mirror", False)
        wait_until("the zoom shows", lambda: self.find("slider", "Zoom").value() == 2)
        self.find("slider", "Zoom").set_value(1)
        self.await_state("chain", "none")

        self.await_words("No program is using it")
        self.start_reader(then="video/x-raw ! queue leaky=downstream")
        self.await_words("You are on air")
        self.click("Snapshot")
        self.await_words(wait_until("it is saved", lambda: list(self.folder.glob("*.png")))[0].name)
        self.click("Record")
        self.await_state("recording", True)
        self.click("Record")
        self.await_state("recording", False)
        self.assertTrue(list(self.folder.glob("*.mp4")))
        self.click("Virtual camera", "switch")
        self.await_words("Calls cannot see this picture")

        self.choose("Quality", "End")
        wait_until("the mode changes", lambda: int(self.status()["source"]["width"]) == 160)
        self.choose("Camera", "End")
        wait_until("the camera changes", lambda: str(self.status()["source"]["name"]) == ODD_NAME)
        wait_until("it is named", lambda: self.find("button", "Camera").description() == ODD_NAME)

    def test_backgrounds(self) -> None:
        picture = self.folder / f"{ODD_NAME}.png"
        cv2.imwrite(str(picture), noise(64, 48)[:, :, :3])
        self.begin()
        self.open_panel()
        self.click("Blur")
        self.find("slider", "Strength of the blur").set_value(100)
        self.await_value("background", "strength", 10)
        self.click("Off")
        self.await_state("chain", "none")
        self.click("Colour")
        self.await_value("background", "strength", 10)
        self.click("Green screen")
        self.await_value("background", "mode", "#00b140")
        self.command("set", "background.mode=" + "".join(
            "\\" + letter if letter in ",:='\\" else letter for letter in str(picture)))
        self.await_switch(picture.name, kind="button")
        self.click("Off")
        self.await_state("chain", "none")
        self.close_panel()

        self.open_panel()
        self.click("Picture")
        self.await_value("background", "mode", str(picture))
        other = picture.with_name("other.png")
        other.write_bytes(picture.read_bytes())
        self.click("Choose another picture")
        self.printed_by("xdotool", "search", "--sync", "--onlyvisible", "--name", "^Choose a Pic",
                        "windowactivate", "--sync")
        self.press("ctrl+l")
        self.focused_entry().node.set_text_contents(str(other))
        wait_until("it is taken", lambda: any(
            button.activate() for button in self.widgets("button")
            if button.name.endswith("Choose")))
        self.await_value("background", "mode", str(other))
        self.click(picture.name)
        self.await_value("background", "mode", str(picture))

    def test_presets(self) -> None:
        def await_names(*names: str) -> None:
            wait_until(f"the presets are {names}", lambda: set(names) == {
                preset["name"] for preset in self.status()["presets"]})

        def name_it(button: str, name: str) -> None:
            self.click(button)
            self.focused_entry()
            self.type_in(name)
            self.press("Return")

        self.configure("[fixed]\nfilter = gray\n")
        self.begin("-f", "flip")
        self.open_panel()
        name_it("Save as a preset", "<i>Work & _home")
        await_names("fixed", "<i>Work & _home")
        self.click("fixed")
        self.await_state("chain", "gray")
        self.assertEqual([], self.widgets("button", "Delete fixed"))
        name_it("Rename <i>Work & _home", "Office")
        await_names("fixed", "Office")
        self.click("Office")
        self.await_state("chain", "flip=h")
        wait_until("it is ticked", lambda: self.find("button", "Office").description() == "In use")
        self.click("Delete Office")
        self.click("Delete")
        await_names("fixed")

    def test_the_chain_by_keyboard_alone(self) -> None:
        self.begin("-f", "median=3")
        self.open_panel()
        self.await_words("Ready for your call")
        self.press("alt+h")
        self.await_state("hidden", True)
        self.tab_to("switch", "Mirror")
        self.press("space")
        self.await_state("chain", "median=3,flip=h")
        self.press("alt+3")
        wait_until("an empty page leaves the focus on its tab",
                   lambda: self.find("tab", "Camera").has(State.FOCUSED))
        self.press("alt+2")
        self.tab_to("button", "Add a filter")
        self.press("space")
        self.tab_to("button", "Crop")
        self.press("space")
        self.await_value("crop", "size", "16:9")
        self.tab_to("slider", "Size")
        self.press("Right")
        self.await_value("median", "size", 5)
        self.tab_to("button", "Move Median down")
        for place in (1, 2):
            self.press("space")
            wait_until("it has moved", lambda: list(self.filters()).index("median") == place)
            # The focus moves with the filter, and to its other arrow at the end.
            name = "Move Median down" if place == 1 else "Move Median up"
            wait_until("that shows", lambda: self.find("button", "Move Median up")
                       and self.find("button", name).has(State.FOCUSED))
        self.tab_to("button", "Remove Median")
        self.press("space")
        self.await_state("chain", "flip=h,crop=16:9")
