"""PipeWire beside real V4L2 drivers. Runs inside camera-vm, whose only devices are its own."""

import json
import subprocess

import rig
from checking import NO_KERNEL, Checking
from desktop import NO_HARDWARE, DesktopCase, Tap, is_placeholder, stop
from harness import PATIENCE, wait_until

BYTES = 320 * 180 * 2


class Drivers(DesktopCase, Checking):
    wireplumber_settings = {name: text.replace("v4l2_monitor, ", "")
                            .replace("hardware.video-capture", "monitor.libcamera")
                            for name, text in NO_HARDWARE.items()}

    def test_from_a_webcam_through_pipewire_into_both_kinds(self) -> None:
        wait_until("PipeWire has the webcam", self.cameras)
        rig.v4l2(rig.WEBCAM, "-c", "osd_text_mode=2")  # so that all frames are the same
        process, said = self.launch("-i", "pipewire", *rig.SMALL, "--input-format", "yuyv", "-f",
                                    "none", "-o", "virtual", "--on-demand")
        said.await_text(f"off until a program opens {rig.VIRTUAL} or the PipeWire camera camfilter")
        self.assertIn("320x180 yuyv at 10 fps", said.text)

        # A reader of either kind turns the webcam on.
        pictures = []
        for visit, kind in enumerate(("loopback", "pipewire")):
            reader = self.start_reader() if kind == "pipewire" else self.serve(
                "v4l2-ctl", "-d", rig.VIRTUAL, "--stream-mmap", "--stream-to=-",
                stdout=subprocess.PIPE)
            tap = Tap(reader.stdout, BYTES)
            wait_until("a picture comes", lambda: tap.last and not is_placeholder(tap.last))
            pictures.append(tap.last)
            if kind == "pipewire":
                self.assertRegex(self.check(1, *NO_KERNEL)["camera"], "^ok: .* through PipeWire")
            stop(reader)
            said.await_text("the camera is off", visit + 2)
        self.assertEqual(*pictures)
        self.assertGreater(len(set(pictures[0])), 8)

        cameras = json.loads(self.output_of("--list-cameras", "--json"))
        paths = [camera["path"] for camera in cameras]
        self.assertEqual([rig.WEBCAM, rig.VIRTUAL, "pipewire:camfilter"], paths)
        process.terminate()
        self.assertEqual(0, process.wait(PATIENCE))
