"""USB cameras as laptops have them, on the real uvcvideo driver."""

import json
import os
import re
from pathlib import Path

import numpy as np

from bars import colour_bars, ffmpeg
from formats import pack
from harness import wait_until
from rig import ONE_FRAME, WEBCAM, CameraCase, nodes_held_by, plug, quirk
from screen import ScreenCase
from usb_camera import Function, Mode, Spoiled, UsbCamera

COLOUR, LARGE = Mode(b"YUY2", 160, 120), Mode(b"YUY2", 320, 180)
H264 = Mode(b"H264", 160, 120)
AS_IPU = quirk(AS_IPU="1")


def infrared_camera() -> UsbCamera:
    return UsbCamera("Hello", Function("Hello", [Mode(b"YUY2", 340, 340)]))


def dual_camera() -> UsbCamera:
    """The driver cuts both names to the same 31 letters."""
    return UsbCamera("Integrated_Webcam_HD", Function("Integrated IR", [Mode(b"Y800", 640, 360)]),
                     Function("Integrated Webcam", [COLOUR]))


def flat(level: int, mode: Mode = COLOUR) -> bytes:
    return bytes([level, 128]) * (mode.width * mode.height)


def usb_nodes(port: int) -> list[str]:
    folders = Path(f"/sys/bus/usb/devices/1-{port + 1}").glob("*/video4linux/video*")
    return [f"/dev/{folder.name}" for folder in sorted(folders)]


class UsbCase(CameraCase):
    def setUp(self) -> None:
        super().setUp()
        plug(False)

    def connect(self, camera: UsbCamera, port: int = 0) -> list[str]:
        """The node of each function. Each has a metadata node beside it."""
        camera.plug(port)
        self.addCleanup(self.disconnect, camera, port)
        wait_until("it has nodes", lambda: sum(map(os.path.exists, usb_nodes(port)))
                   == 2 * len(camera.functions))
        return usb_nodes(port)[::2]

    def disconnect(self, camera: UsbCamera, port: int = 0) -> None:
        camera.unplug()
        wait_until("it is gone", lambda: not Path(f"/sys/bus/usb/devices/1-{port + 1}").exists())

    def opened(self, *arguments: str) -> str:
        result = self.finish(*arguments, *ONE_FRAME)
        self.assertEqual(0, result.returncode, result.stderr)
        return str(re.findall(r"\((/dev/video\d+)\): ", result.stderr.decode())[0])

    def chosen(self, *arguments: str) -> list[str]:
        cameras = json.loads(self.output_of("--list-cameras", "--json", *arguments))
        return [camera["path"] for camera in cameras if camera["chosen"]]


class Choosing(UsbCase):
    def test_an_infrared_camera_opens_only_when_it_is_named(self) -> None:
        (infrared,) = self.connect(infrared_camera())
        self.assert_refused(self.finish(*ONE_FRAME), 1, "infrared", f"-i {infrared}")
        (colour,) = self.connect(UsbCamera("Webcam", Function("Webcam", [COLOUR])), 1)
        self.assertEqual(colour, self.opened())
        self.assertEqual(infrared, self.opened("-i", "hello"))
        self.assertIn(b"Hello  (infrared)\n", self.output_of("--list-cameras"))

    def test_a_device_with_both_means_its_colour_camera(self) -> None:
        infrared, colour = self.connect(dual_camera())
        by_id = self.link("by-id/usb-Integrated-video-index0", infrared)
        by_path = self.link("by-path/usb-0:1:1.2-video-index0", colour)
        for wish in ((), ("-i", "integrated"), ("-i", by_id)):
            self.assertEqual([colour], self.chosen(*wish))
        self.assertEqual([infrared], self.chosen("-i", "integrated ir"))
        self.assertEqual([(infrared, True), (by_path, False)], [
            (camera["stable_path"], camera["infrared"])
            for camera in json.loads(self.output_of("--list-cameras", "--json"))])

    def test_the_nodes_of_an_ipu_lead_to_pipewire(self) -> None:
        plug(True)
        for wish in ((), ("-i", WEBCAM), ("-i", "vivid")):
            self.assert_refused(self.finish(*wish, *ONE_FRAME, setting=AS_IPU), 1, "-i pipewire")
        listing = self.finish("--list-cameras", setting=AS_IPU)
        self.assertEqual((b"", 1), (listing.stdout, listing.stderr.count(b"-i pipewire")))
        (colour,) = self.connect(UsbCamera("Webcam", Function("Webcam", [COLOUR])))
        self.assertIn(f"({colour}): 160x120",
                      self.finish(*ONE_FRAME, setting=AS_IPU).stderr.decode())


class Frames(UsbCase):
    def test_no_torn_frame_comes_out(self) -> None:
        # OpenCV reads the first width, and would shear the second.
        for mode, name in ((COLOUR, "yuyv"), (Mode(b"Y800", 162, 120), "gray")):
            size = mode.frame_bytes()
            frames = [b"\x10" * (size // 2), b"\x50" * size, Spoiled(b"\x20" * size),
                      b"\x60" * size, b"\x30" * (size - 2)]
            camera = UsbCamera("Torn", Function("Torn", [mode], frames))
            (node,) = self.connect(camera)
            result = self.finish("-i", node, "--frames", "12", "-o", "-", "--output-format", name)
            self.assertEqual((0, 1), (result.returncode, result.stderr.count(b"damaged")))
            levels = np.frombuffer(result.stdout, np.uint8).reshape(12, size)
            self.assertTrue((levels == levels[:, :1]).all())
            self.assertLessEqual(set(levels[:, 0]), {0x50, 0x60})
            self.disconnect(camera)

    def test_h264_gives_only_whole_pictures_and_returns_with_its_controls(self) -> None:
        bars = colour_bars(160, 120)
        pictures = [pack(np.roll(bars, 20 * step, axis=1), "i420") for step in range(8)]
        raw = ("-f", "rawvideo", "-pix_fmt", "yuv420p")
        stream = ffmpeg(*raw, "-s", "160x120", "-i", "-", "-tune", "zerolatency", "-threads", "1",
                        "-x264-params", "aud=1:keyint=4:scenecut=0:qp=10", "-f", "h264", "-",
                        feed=b"".join(pictures))
        delimiter = b"\0\0\0\1\x09"
        packets = [delimiter + packet for packet in stream.split(delimiter)[1:]]
        packets[1] = Spoiled(packets[1])  # the next two build on it
        packets[6] = packets[6][:len(packets[6]) // 2]
        function = Function("Conference", [H264], packets)
        camera = UsbCamera("Conference", function)
        self.connect(camera)

        result = self.finish("--frames", "10", "-o", "-", "--output-format", "i420")
        self.assertIn(b"160x120 H264 at 10 fps\n", result.stderr)
        originals = np.frombuffer(b"".join(pictures), np.uint8).reshape(8, -1).astype(int)
        for frame in np.frombuffer(result.stdout, np.uint8).reshape(10, -1):
            errors = np.abs(originals - frame).max(axis=1)
            self.assertIn(errors.argmin(), (0, 4, 5))
            self.assertLessEqual(errors.min(), 4)

        process = self.launch("--control", "brightness=70", "-o", "/dev/null")
        self.await_frames()
        self.disconnect(camera)
        self.await_message("unplugged")
        function.brightness = 50
        self.connect(camera, 1)
        self.await_frames()
        self.assertEqual(70, function.brightness)
        self.stop(process)

    def test_a_mode_that_is_refused_for_a_while_or_for_good(self) -> None:
        function = Function("Webcam", [COLOUR, LARGE])
        self.connect(UsbCamera("Webcam", function))
        function.refused = [COLOUR, LARGE]
        self.assert_refused(self.finish(*ONE_FRAME), 1, "does not start in 320x180 yuyv",
                            "Input/output error")
        process = self.launch("--wait", *ONE_FRAME)
        self.await_message("does not start")
        function.refused = []
        self.assertEqual(flat(128, LARGE), process.communicate()[0])
        function.refused = [LARGE]
        self.assertEqual(flat(128), self.output_of(*ONE_FRAME))
        self.assert_refused(self.finish("--size", "320x180", *ONE_FRAME), 1, "does not start")


class Window(UsbCase, ScreenCase):
    def test_tab_and_the_camera_of_last_time_skip_infrared_ones(self) -> None:
        camera = dual_camera()
        infrared, colour = self.connect(camera)
        (other,) = self.connect(UsbCamera("Webcam", Function("Webcam", [COLOUR])), 1)
        # Version 0.2.0 opened the infrared camera, and saved it so.
        folder = Path("/sys/class/video4linux", Path(infrared).name)
        name, product = ((folder / file).read_text() for file in ("name", "device/../idProduct"))
        state = self.settings / "state/camfilter/state.json"
        state.parent.mkdir(parents=True)
        state.write_text(json.dumps({"version": 1, "camera": {
            "name": name.strip(), "model": f"{name}0\n\n{product}1209\n", "twin": True,
            "port": str((folder / "device").resolve())}}))

        process = self.launch("--size", "160x120")
        self.find_window()
        for node in (colour, other):
            wait_until(f"it has {node}", lambda: nodes_held_by(process) == {node})
            self.await_frames()
            self.press("Tab")
        self.await_message(f"({colour})", 2)
        # The other half of the device is no twin, so the camera is known in another port.
        self.disconnect(camera)
        self.await_message("unplugged")
        _, moved = self.connect(camera, 2)
        self.await_frames()
        self.assertEqual({moved}, nodes_held_by(process))
        self.stop(process)
        self.assertNotRegex(self.messages(), "gray|not connected")
