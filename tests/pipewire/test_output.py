"""-o pipewire, read back by GStreamer and by a second camfilter."""

import contextlib
import os
import signal

import numpy as np

from bars import bar_errors, colour_bars, ffmpeg
from desktop import DesktopCase, Process, Tap, is_placeholder, stop
from harness import PATIENCE, TO_PIPE, from_pipe, send, wait_until
from test_capture import without_video_nodes

WIDTH, HEIGHT = 320, 180
BYTES = WIDTH * HEIGHT * 2
DEMO = ("-i", "demo", "--size", f"{WIDTH}x{HEIGHT}")


def to_bgra(yuyv: bytes) -> bytes:
    return ffmpeg("-f", "rawvideo", "-pix_fmt", "yuyv422", "-s", f"{WIDTH}x{HEIGHT}", "-i", "-",
                  "-sws_flags", "accurate_rnd+full_chroma_int", "-pix_fmt", "bgra", "-f",
                  "rawvideo", "-", feed=yuyv)


class Output(DesktopCase):
    def watch(self, name: str = "camfilter") -> tuple[Process, Tap]:
        reader = self.start_reader(name)
        return reader, Tap(reader.stdout, BYTES)

    def await_picture(self, tap: Tap) -> None:
        wait_until("a picture comes", lambda: tap.last and not is_placeholder(tap.last))

    def test_readers_share_the_picture_and_the_placeholder(self) -> None:
        process, said = self.launch(*from_pipe(WIDTH, HEIGHT), "-o", "pipewire")
        said.await_text("virtual camera camfilter (PipeWire): 320x180 yuyv")
        taps = [self.watch()[1] for _ in range(3)]
        for tap in taps:
            wait_until("the placeholder comes", lambda: is_placeholder(tap.last))
        bars = colour_bars(WIDTH, HEIGHT)

        def shown() -> bytes:
            send(process, bars)
            frames = {tap.last for tap in taps}
            return b"" if len(frames) > 1 or is_placeholder(*frames) else frames.pop()

        self.assertLessEqual(bar_errors(to_bgra(wait_until("all have the bars", shown)), bars), 2)
        for tap in taps:
            wait_until("the placeholder returns", lambda: is_placeholder(tap.last))

    def test_the_last_frame_is_the_placeholder(self) -> None:
        process, _ = self.launch(*DEMO, "-o", "pipewire")
        _, tap = self.watch()
        self.await_picture(tap)
        process.terminate()
        self.assertEqual(0, process.wait(PATIENCE))
        wait_until("the placeholder is shown", lambda: is_placeholder(tap.last))
        wait_until("the camera has gone", lambda: not self.cameras())

    def test_a_call_binds_no_thread_to_a_core(self) -> None:
        """The call's own program may keep that core busy."""
        process, _ = self.launch(*DEMO, "-o", "pipewire", "--device", "cpu")
        self.await_picture(self.watch()[1])
        for thread in os.listdir(f"/proc/{process.pid}/task"):
            with contextlib.suppress(ProcessLookupError):
                self.assertEqual(os.sched_getaffinity(0), os.sched_getaffinity(int(thread)))

    def test_a_bad_reader_does_not_stop_the_others(self) -> None:
        self.launch(*DEMO, "-o", "pipewire")
        _, tap = self.watch()
        self.await_picture(tap)
        # One wants another size, one hoards its buffers, one is frozen, and then they die.
        others = [self.start_reader(then=then) for then in
                  ("video/x-raw,width=64,height=64", "video/x-raw ! queue", "video/x-raw")]
        for other in others[1:]:
            assert other.stdout
            other.stdout.read(BYTES)
        others[2].send_signal(signal.SIGSTOP)
        tap.await_more(25)
        for other in others:
            stop(other)
        tap.await_more(15)

    def test_on_demand(self) -> None:
        _, said = self.launch(*DEMO, "-o", "pipewire", "--on-demand")
        for visit in (1, 2):
            said.await_text("off until a program opens the PipeWire camera camfilter", visit)
            self.await_camera()
            self.assertEqual(visit - 1, said.text.count("is sending pictures"))
            reader, tap = self.watch()
            self.await_picture(tap)
            stop(reader)

    def test_it_returns_with_the_daemon(self) -> None:
        process, said = self.launch(*DEMO, "-o", "pipewire")
        self.await_picture(self.watch()[1])
        self.stop_pipewire()
        said.await_text("PipeWire has stopped")
        self.start_pipewire()
        self.await_picture(self.watch()[1])
        self.stop_pipewire()
        said.await_text("PipeWire has stopped", 2)
        process.terminate()
        self.assertEqual(0, process.wait(PATIENCE))

    def test_it_returns_after_its_node_is_destroyed(self) -> None:
        _, said = self.launch(*DEMO, "-o", "pipewire")
        node = self.await_camera()["props"]["object.id"]
        self.await_picture(self.watch()[1])
        self.printed_by("pw-cli", "destroy", str(node))
        said.await_text("is back, as camfilter")
        self.await_picture(self.watch()[1])

    def test_a_library_without_its_settings_gives_one_message(self) -> None:
        result = self.finish(*DEMO, "-o", "pipewire", "--no-window",
                             setting={"PIPEWIRE_CONFIG_DIR": str(self.folder)})
        self.assert_refused(result, 1, "does not start", "install")

    def test_two_have_a_name_each_and_keep_it(self) -> None:
        runs = [self.launch("-i", "demo", "--size", f"{width}x48", "-o", "pipewire")
                for width in (64, 96)]
        # A node is listed before its run has started, which a daemon that stops could still fail.
        for _, said in runs:
            said.await_text("(PipeWire)")

        def widths() -> dict[str, int]:
            found = {name: node["params"]["EnumFormat"][0]["size"]["width"]
                     for name, node in self.cameras().items()}
            return found if len(found) == 2 else {}

        before = wait_until("both are listed", widths)
        self.assertEqual({"camfilter", "camfilter-2"}, set(before))
        self.stop_pipewire()
        self.start_pipewire()
        self.assertEqual(before, wait_until("both are back", widths))

    def test_the_mode_suits_browsers_and_never_changes(self) -> None:
        for name, size in (("a", f"{WIDTH - 1}x{HEIGHT}"), ("b", "100x400")):
            ffmpeg("-f", "lavfi", "-i", f"color=white:{size},format=rgb24", "-frames", "1",
                   str(self.folder / f"{name}.png"))
        self.launch("-i", ".", "--fps", "29.97", "-o", "pipewire")
        _, tap = self.watch()
        offer = self.await_camera()["params"]["EnumFormat"][0]
        self.assertEqual(({"width": WIDTH, "height": HEIGHT}, {"num": 30, "denom": 1}),
                         (offer["size"], offer["framerate"]))

        def has_bars_at_its_sides() -> bool:
            row = np.frombuffer(tap.last, np.uint8)[BYTES // 2::2][:WIDTH]
            return row.size > 0 and (row[0], row[WIDTH // 2], row[-1]) == (16, 235, 16)

        wait_until("the tall picture is fitted in", has_bars_at_its_sides)

    @without_video_nodes
    def test_virtual_needs_only_one_kind(self) -> None:
        _, said = self.launch(*DEMO, "-o", "virtual")
        said.await_text("Firefox")
        self.assertRegex(said.text, "Zoom .* will not see the camera: .*v4l2loopback")
        self.output_of("-i", "pipewire:camfilter", "--frames", "2", "--no-window", *TO_PIPE)
        self.stop_pipewire()
        self.assert_refused(self.finish(*DEMO, "-o", "virtual"), 1, "v4l2loopback",
                            "PipeWire is not running")

    def test_no_daemon(self) -> None:
        self.stop_pipewire()
        self.assert_refused(self.finish(*DEMO, "-o", "pipewire"), 1, "PipeWire is not running",
                            "systemctl --user start")
