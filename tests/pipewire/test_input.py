"""-i pipewire, on mock cameras."""

import json
import time
from pathlib import Path

import numpy as np

from bars import bar_errors, colour_bars, ffmpeg, jpeg_of
from desktop import DesktopCase, Process, Tap, stop
from harness import PATIENCE, PROGRAM, TO_PIPE, Picture, from_pipe, noise, read_stats, wait_until
from screen import ScreenCase
from test_capture import without_video_nodes

MOCK = str(Path(PROGRAM).with_name("mock_camera"))
WIDTH, HEIGHT = 66, 48
ONE_FRAME = ("--frames", "1", "--no-window", *TO_PIPE)

# Each plane's bytes in a row and its rows, and the stride of the first when the rows are padded.
LAYOUTS = {
    "YUY2": ("yuyv", [(132, 48)], 160),
    "UYVY": ("uyvy", [(132, 48)], 132),
    "NV12": ("nv12", [(66, 48), (66, 24)], 128),
    "I420": ("i420", [(66, 48), (33, 24), (33, 24)], 80),
    "RGB": ("rgb", [(198, 48)], 200),
    "GRAY8": ("gray", [(66, 48)], 68),
}


def random_frame(name: str) -> tuple[bytes, bytes]:
    """The same samples without padding and with."""
    _, sizes, stride = LAYOUTS[name]
    planes = [noise(width, rows, seed)[:, :, 0] for seed, (width, rows) in enumerate(sizes)]
    padded = [np.pad(plane, ((0, 0), (0, (stride - sizes[0][0]) * plane.shape[1] // sizes[0][0])))
              for plane in planes]
    return b"".join(p.tobytes() for p in planes), b"".join(p.tobytes() for p in padded)


class CameraCase(DesktopCase):
    def offer(self, name: str, frame: bytes, size: tuple[int, int] = (WIDTH, HEIGHT),
              rate: int = 30, stride: int = 0) -> str:
        path = self.folder / f"frame{len(list(self.folder.glob('frame*')))}"
        path.write_bytes(frame)
        return f"{name} {size[0]} {size[1]} {rate} {stride} {path}"

    def flat(self, level: int, size: tuple[int, int] = (WIDTH, HEIGHT), rate: int = 30) -> str:
        return self.offer("RGB", bytes([level]) * (3 * size[0] * size[1]), size, rate)

    def plug_in(self, name: str, *offers: str, **more: str | int) -> Process:
        """In the names of further properties, _ stands for a dot and __ for a dash."""
        properties = {"node.name": name, "media.class": "Video/Source", "media.role": "Camera"}
        for key, value in more.items():
            properties[key.replace("__", "-").replace("_", ".")] = str(value)
        mock = self.serve(MOCK, json.dumps(properties), *offers)
        self.await_camera(name)
        return mock

    def picture_from(self, name: str, rows: int = HEIGHT) -> Picture:
        frame = self.output_of("-i", f"pipewire:{name}", *ONE_FRAME)
        return np.frombuffer(frame, np.uint8).reshape(rows, -1, 4)

    def follow(self, *arguments: str) -> tuple[Process, Tap, Tap]:
        process, said = self.launch(*arguments, *TO_PIPE)
        return process, said, Tap(process.stdout, WIDTH * HEIGHT * 4)


class Input(CameraCase):
    def test_formats_with_padded_rows(self) -> None:
        for name, (ours, _, stride) in LAYOUTS.items():
            with self.subTest(name):
                tight, padded = random_frame(name)
                self.plug_in(name, self.offer(name, padded, stride=stride))
                self.assertEqual(
                    self.output_of(*from_pipe(WIDTH, HEIGHT, ours), *TO_PIPE, feed=tight),
                    self.picture_from(name).tobytes())

    def test_planes_in_blocks_of_their_own_and_a_matrix(self) -> None:
        tight, padded = random_frame("NV12")
        self.plug_in("split", self.offer("NV12", padded, stride=128), mock_split=128 * HEIGHT,
                     mock_matrix=3)
        self.assertEqual(self.output_of(*from_pipe(WIDTH, HEIGHT, "nv12"), "--input-matrix", "709",
                                        *TO_PIPE, feed=tight), self.picture_from("split").tobytes())

    def test_the_fourth_byte_is_not_alpha(self) -> None:
        picture = noise(WIDTH, HEIGHT)
        for name, order in (("BGRx", [0, 1, 2, 3]), ("RGBA", [2, 1, 0, 3])):
            self.plug_in(name, self.offer(name, picture[:, :, order].tobytes()))
            got = self.picture_from(name)
            np.testing.assert_array_equal(picture[:, :, :3], got[:, :, :3])
            self.assertEqual(255, got[:, :, 3].min())

    def test_a_turned_sensor_is_set_upright(self) -> None:
        for name, quarters in (("RGB", 1), ("YUY2", 2), ("NV12", 3)):
            with self.subTest(name):
                # The colour is the same everywhere, so that where its samples sit does not matter.
                picture = noise(WIDTH, HEIGHT)[:, :, [0, 0, 0, 3]].copy()
                formats = {"RGB": "rgb24", "YUY2": "yuyv422", "NV12": "nv12"}
                frame = ffmpeg("-f", "rawvideo", "-pix_fmt", "bgra", "-s", f"{WIDTH}x{HEIGHT}",
                               "-i", "-", "-pix_fmt", formats[name], "-f", "rawvideo", "-",
                               feed=picture.tobytes())
                self.plug_in(name, self.offer(name, frame), mock_transform=quarters)
                upright = np.rot90(picture, -quarters)[:, :, :3].astype(int)
                got = self.picture_from(name, len(upright))[:, :, :3]
                self.assertLessEqual(np.abs(got - upright).max(), 2)

    def test_modes(self) -> None:
        bars = colour_bars(320, 240)
        self.plug_in("webcam", self.flat(10, (160, 120)), self.flat(20, (640, 480), rate=5),
                     self.offer("MJPG", jpeg_of(bars), (320, 240)))
        result = self.finish("-i", "pipewire", *ONE_FRAME)
        self.assertIn(b"camera webcam (pipewire:webcam): 320x240 mjpeg at 30 fps", result.stderr)
        self.assertLessEqual(bar_errors(result.stdout, bars), 2)
        for wish, level in (("--size 160x120", 10), ("--fps 5", 20), ("--input-format rgb", 10)):
            self.assertEqual(level, self.output_of("-i", "pipewire", *wish.split(), *ONE_FRAME)[0])
        self.assert_refused(self.finish("-i", "pipewire", "--size", "800x600", *ONE_FRAME), 1,
                            "has no 800x600 mode", "160x120@30")

    def test_a_camera_that_is_in_use_is_shared(self) -> None:
        self.plug_in("webcam", self.flat(10, (160, 120)), self.flat(20, (320, 240)))
        other = self.start_reader("webcam", "video/x-raw,width=160")
        Tap(other.stdout, 160 * 120 * 3).await_more()
        self.assertEqual(10, self.output_of("-i", "pipewire", *ONE_FRAME)[0])
        result = self.finish("-i", "pipewire", "--size", "320x240", *ONE_FRAME)
        self.assertEqual(1, result.returncode)
        self.assertIn(b"another program is reading webcam as 160x120", result.stderr)

    def test_a_range_of_sizes_and_no_rate_as_from_libcamera(self) -> None:
        self.plug_in("sensor", self.flat(10, (1400, 800), rate=0), mock_range="true")
        self.assertEqual(1400 * 800 * 4, len(self.output_of("-i", "pipewire", *ONE_FRAME)))
        begun = time.monotonic()
        frames = self.output_of("-i", "pipewire", "--size", "100x50", "--fps", "5", "--frames", "6",
                                "--no-window", *TO_PIPE)
        self.assertGreater(time.monotonic() - begun, 0.8)
        self.assertEqual(bytes([10, 10, 10, 255]) * 100 * 50, frames[-100 * 50 * 4:])

    def test_damaged_frames_are_left_out(self) -> None:
        for damage in ("chunk", "header", "short"):
            with self.subTest(damage):
                self.plug_in(damage, self.flat(200), mock_damage=damage)
                stats = self.folder / f"{damage}.csv"
                process, said, tap = self.follow("-i", f"pipewire:{damage}", "--stats", str(stats))
                said.await_text("damaged")
                for _ in range(6):
                    tap.await_more(1)
                    self.assertEqual({200, 255}, set(tap.last))
                process.terminate()
                self.assertEqual(0, process.wait(PATIENCE))
                self.assertGreater(int(read_stats(stats)[-1]["dropped"]), 0)

    def test_only_a_real_colour_camera_is_chosen_unasked(self) -> None:
        self.launch("-i", "demo", "--size", "64x48", "-o", "pipewire")
        self.await_camera()
        self.plug_in("gray", self.offer("GRAY8", bytes(640 * 360), (640, 360)),
                     node_description="Brio")
        self.plug_in("square", self.offer("YUY2", bytes(340 * 680), (340, 340)))
        self.plug_in("screen", self.flat(1), media_role="Screen")
        self.plug_in("loopback", self.flat(2), api_v4l2_cap_driver="v4l2 loopback")
        self.plug_in("ipu", self.flat(3), api_v4l2_cap_device__caps="24a00001")
        self.assert_refused(self.finish("-i", "pipewire", *ONE_FRAME), 1, "no camera",
                            "pipewire:NAME")
        self.plug_in("back", self.flat(50), node_description="Built-in Back", priority_session=750)
        self.plug_in("front", self.flat(60), node_description="Built-in Front",
                     priority_session=800)
        self.plug_in("colour", self.flat(70), node_description="Brio")
        for name, level in (("pipewire", 60), ("pipewire:BACK", 50), ("pipewire:brio", 70),
                            ("pipewire:screen", 1)):
            self.assertEqual(level, self.output_of("-i", name, *ONE_FRAME)[0], name)
        self.assert_refused(self.finish("-i", "pipewire:built", *ONE_FRAME), 2, "pipewire:back",
                            "pipewire:front")
        self.assert_refused(self.finish("-i", "pipewire:none", *ONE_FRAME), 1, "--list-cameras")

    def test_it_outlasts_the_camera_and_the_daemon(self) -> None:
        process, said, tap = self.follow("-i", "pipewire", "--wait", "--size", f"{WIDTH}x{HEIGHT}")
        said.await_text("PipeWire has no camera")
        camera = self.plug_in("first", self.flat(10))
        tap.await_more()
        self.plug_in("other", self.flat(99), priority_session=2000)
        stop(camera)
        said.await_text("first has left PipeWire")
        self.assertEqual(10, tap.last[0])
        self.plug_in("first", self.flat(20))
        wait_until("it is back", lambda: tap.last[0] == 20)
        self.stop_pipewire()
        said.await_text("PipeWire is not running")
        self.start_pipewire()
        self.plug_in("first", self.flat(30))
        wait_until("it is back again", lambda: tap.last[0] == 30)
        self.assertNotIn("other", said.text)
        process.terminate()
        self.assertEqual(0, process.wait(PATIENCE))

    @without_video_nodes
    def test_it_is_the_default_where_v4l2_has_none(self) -> None:
        _, said, tap = self.follow("--wait")
        said.await_text("no camera is connected")
        self.plug_in("sensor", self.flat(10))
        tap.await_more()
        self.assertEqual(10, self.output_of(*ONE_FRAME)[0])

    def test_on_demand_the_camera_is_off_without_readers(self) -> None:
        self.plug_in("sensor", self.flat(235))
        _, said = self.launch("-i", "pipewire", "-o", "pipewire", "--on-demand", "--wait")
        said.await_text("the camera is off")
        self.assertNotEqual("running", self.await_camera("sensor")["state"])
        reader = self.start_reader()
        tap = Tap(reader.stdout, WIDTH * HEIGHT * 2)
        wait_until("the picture comes", lambda: tap.last and tap.last[0] > 200)
        stop(reader)
        wait_until("it is off", lambda: str(self.await_camera("sensor")["state"]) != "running")

    def test_it_never_reads_its_own_output(self) -> None:
        _, said = self.launch("-i", "pipewire:camfilter", "-o", "pipewire", "--wait")
        tap = Tap(self.start_reader().stdout, 1280 * 720 * 2)
        said.await_text("no PipeWire camera has 'camfilter'")
        tap.await_more(6)
        self.assertNotIn("pipewire:camfilter", said.text)

    @without_video_nodes
    def test_listing(self) -> None:
        self.plug_in("gray", self.offer("GRAY8", bytes(640 * 360), (640, 360)))
        self.plug_in("screen", self.flat(1), media_role="Screen")
        self.plug_in("front", self.flat(2, (640, 480), rate=0), node_description="Front")
        self.launch("-i", "demo", "--size", "640x480", "-o", "pipewire")
        self.await_camera()
        cameras = json.loads(self.output_of("--list-cameras", "--json"))
        self.assertEqual([("pipewire:gray", False, True, False),
                          ("pipewire:front", True, False, False),
                          ("pipewire:camfilter", False, False, True)],
                         [(c["path"], c["chosen"], c["infrared"], c["virtual"]) for c in cameras])
        self.assertIn(b"PipeWire: Front  (chosen)\n   path     pipewire:front\n"
                      b"   default  640x480 rgb\n", self.output_of("--list-cameras"))

    def test_refusals(self) -> None:
        self.assert_refused(self.finish("-i", "pipewire", "--control", "gain=1"), 2, "V4L2")
        self.stop_pipewire()
        self.assert_refused(self.finish("-i", "pipewire"), 1, "PipeWire is not running")
        self.start_pipewire(managed=False)
        self.assert_refused(self.finish("-i", "pipewire"), 1, "no session manager", "wireplumber")


class Window(CameraCase, ScreenCase):
    def test_tab_goes_round_the_colour_cameras(self) -> None:
        self.plug_in("front", self.flat(10))
        self.plug_in("gray", self.offer("GRAY8", bytes(WIDTH * HEIGHT)))
        self.plug_in("back", self.flat(20))
        tap = Tap(self.start("-i", "pipewire", *TO_PIPE).stdout, WIDTH * HEIGHT * 4)
        self.find_window()
        for level in (10, 20, 10):
            wait_until(f"the picture is {level}", lambda: tap.last[:1] == bytes([level]))
            self.press("Tab")
