"""Settings during a run: F1 to F8, SIGHUP, a terminal that closes, and the saved window size."""

import contextlib
import json
import os
import select
import shutil
import signal
import subprocess
import time
from pathlib import Path

from harness import (
    PATIENCE, PROGRAM, TO_PIPE, Case, Picture, from_pipe, gaussian, median, noise, read_stats,
    receive, send, wait_until,
)
from screen import ScreenCase

ASSETS = Path(__file__).parents[2] / "assets"
FRAME = noise(64, 48)


class Told(Case):
    """With the program's messages in a file."""

    def launch(self, *arguments: str) -> "subprocess.Popen[bytes]":
        with (self.folder / "messages").open("wb") as file:
            return self.start(*arguments, stderr=file)

    def told(self, words: str) -> int:
        return (self.folder / "messages").read_text().count(words)


class Rereading(Told):
    def begin(self, *arguments: str) -> None:
        self.process = self.launch(*from_pipe(64, 48), *TO_PIPE, *arguments)

    def expect(self, picture: Picture) -> None:
        send(self.process, FRAME)
        self.assertEqual(picture.tobytes(), receive(self.process, FRAME.size))

    def reread(self, text: str | None, words: str = "again") -> None:
        path = self.configure(text or "")
        if text is None:
            path.unlink()
        before = self.told(words)
        self.process.send_signal(signal.SIGHUP)
        wait_until(f"it says '{words}'", lambda: self.told(words) > before)

    def test_the_chain_changes_and_a_broken_file_keeps_it(self) -> None:
        path = self.configure("[call]\nfilter = median=3\n")
        self.begin("--preset", "call")
        self.expect(median(FRAME, 3))
        self.reread("[call]\nfilter = gaussian=5\nfps = 5\n", "restart for the change of fps")
        self.expect(gaussian(FRAME, 5))
        for text, words in (
            ("[call]\nfilter = median=4\n", f"{path}:2: "),
            ("[call]\n\nfilter = crop=640x480\n", f"{path}:3: "),
            ("[call]\nfilter = kernel=lost.cl\n", "lost.cl"),
            ("[other]\n", "no preset 'call'"),
            (None, "is missing"),
        ):
            self.reread(text, words)
            self.expect(gaussian(FRAME, 5))
        self.reread("filter = median=5\n[call]\n")
        self.expect(median(FRAME, 5))

    def test_only_an_explicit_none_lifts_a_chain(self) -> None:
        for arguments, start, edits in (
            ((), "filter = gaussian=5",
             ("", "# filter = gaussian=5", "[new]\nfilter = gaussian=5")),
            (("--preset", "call"), "filter = none\n[call]\nfilter = gaussian=5",
             ("filter = none\n[call]", "[call]\n[new]\nfilter = gaussian=5", "[call]")),
        ):
            self.configure(start)
            self.begin(*arguments)
            self.expect(gaussian(FRAME, 5))
            for text in edits:
                self.reread(text, "the chain stays")
                self.expect(gaussian(FRAME, 5))
            self.reread(start.replace("gaussian=5", "none"))
            self.expect(FRAME)

    def test_kernels_come_and_go(self) -> None:
        shutil.copy(ASSETS / "pixelate.cl", self.configure("").parent)
        expected = self.output_of(*from_pipe(64, 48), *TO_PIPE, "-f",
                                  f"kernel={ASSETS}/pixelate.cl", feed=FRAME.tobytes())
        self.begin()
        for _ in range(3):
            self.expect(FRAME)
            self.reread("filter = kernel=pixelate.cl")
            send(self.process, FRAME)
            self.assertEqual(expected, receive(self.process, FRAME.size))
            self.reread("filter = none")
        self.process.communicate(timeout=PATIENCE)
        self.assertEqual(0, self.process.returncode)

    def test_the_command_line_still_wins(self) -> None:
        self.begin("-f", "median=3")
        self.expect(median(FRAME, 3))
        self.reread("filter = none", "-f wins")
        self.expect(median(FRAME, 3))

    def test_the_conversion_of_a_file_keeps_its_chain(self) -> None:
        self.output_of("-i", "demo", "--size", "640x480", "--frames", "20", "-o", "in.y4m")
        expected = self.output_of("-i", "in.y4m", *TO_PIPE)
        self.process = self.launch("-i", "in.y4m", *TO_PIPE)
        start = receive(self.process, 1)
        self.reread("filter = gray", "does not change the conversion")
        self.assertEqual(expected, start + receive(self.process, len(expected)))


def kill(process: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        signal.pidfd_send_signal(process, signal.SIGKILL)


class Terminal(Case):
    """A live run with no window, started from a shell in a terminal of its own."""

    def type(self, command: str) -> None:
        self.configure("")
        self.terminal, far_end = os.openpty()
        self.shell = self.enterContext(subprocess.Popen(
            ["setsid", "--ctty", "bash", "--norc", "+o", "history"], stdin=far_end, stdout=far_end,
            stderr=far_end, cwd=self.folder, env=self.environment))
        self.addCleanup(self.shell.kill)
        os.close(far_end)
        (self.folder / "run").write_text(
            f"echo $$ >pid; exec '{PROGRAM}' -i demo --size 64x48 --stats stats.csv -y 2>messages")
        (self.folder / "stats.csv").unlink(missing_ok=True)
        os.write(self.terminal, command.encode() + b"\n")
        wait_until("frames flow", self.rows)
        self.program = os.pidfd_open(int((self.folder / "pid").read_text()))
        self.addCleanup(os.close, self.program)
        self.addCleanup(kill, self.program)

    def rows(self) -> list[dict[str, str]]:
        return read_stats(self.folder / "stats.csv")

    def send(self, number: int) -> None:
        signal.pidfd_send_signal(self.program, number)

    def ended(self, seconds: float = PATIENCE) -> bool:
        return bool(select.select([self.program], [], [], seconds)[0])

    def close_terminal(self) -> None:
        os.close(self.terminal)
        self.shell.wait(PATIENCE)

    def expect_reread(self) -> None:
        self.configure("filter = median=3")
        self.send(signal.SIGHUP)
        wait_until("the chain changes", lambda: self.rows()[-1]["filter"] == "median=3")

    def test_closing_it_ends_the_run(self) -> None:
        # A closing terminal sends SIGCONT, which cancels the stop that a leak check waits for.
        self.environment["LSAN_OPTIONS"] = "detect_leaks=0"
        for command in ("sh run", "sh run &", "exec sh run"):
            with self.subTest(command):
                self.type(command)
                self.expect_reread()
                self.close_terminal()
                self.assertTrue(self.ended())

    def test_the_shell_may_be_told_first(self) -> None:
        self.type("sh run &")
        self.shell.send_signal(signal.SIGHUP)
        self.assertTrue(self.ended())
        self.close_terminal()

    def test_nohup_and_disown_outlast_it(self) -> None:
        for command in ("nohup sh run &", "sh run & disown"):
            with self.subTest(command):
                self.type(command)
                self.close_terminal()
                time.sleep(4 * ("disown" in command))  # a signal at once would be the shell's
                self.expect_reread()
                self.assertFalse(self.ended(0.6))
                self.send(signal.SIGTERM)
                self.assertTrue(self.ended())


class InWindow(Told, ScreenCase):
    def choose(self, key: str, title: str) -> None:
        self.press(key)
        wait_until(f"the title says {title}", lambda: self.title().endswith(title))

    def test_function_keys(self) -> None:
        self.configure("[a]\nfilter = median=5\n[b]\nfilter = gray\noutput = virtual\n"
                       "[c]\nfilter = crop=999x999\n")
        process = self.launch("-i", "demo", "--size", "320x200", "-f", "flip")
        self.find_window()
        self.choose("F1", "Median 5x5")
        self.choose("F2", "Gray")
        self.press("F3", "F8")
        wait_until("F8 is answered", lambda: self.told("F8 has no preset"))
        self.assertEqual(1, self.told("for its output, restart with --preset 'b'"))
        self.assertEqual(1, self.told("config.ini:7: "))
        self.assertTrue(self.title().endswith("Gray"))

        self.configure("[b]\nfilter = median=3\n")
        process.send_signal(signal.SIGHUP)
        wait_until("the chosen preset is read again", lambda: self.title().endswith("Median 3x3"))

    def size_of(self, *arguments: str, resize: tuple[int, int] | None = None) -> tuple[int, ...]:
        process = self.launch("--size", "320x200", "-f", "none", *arguments)
        self.find_window()
        size = self.screenshot().shape[1::-1]
        if resize:
            self.tool("xdotool", "windowsize", "--sync", self.window, *map(str, resize))
        self.choose("5", "Median 5x5")
        self.press("q")
        self.assertEqual(0, process.wait(PATIENCE))
        return size

    def require_no_camera(self) -> None:
        if json.loads(self.output_of("--list-cameras", "--json")):
            self.skipTest("it would open a real camera")

    def test_the_desktops_own_full_screen_is_not_a_size_to_return_to(self) -> None:
        self.require_no_camera()
        process = self.launch("--size", "320x200")
        self.find_window()
        self.tool("wmctrl", "-i", "-r", self.window, "-b", "add,fullscreen")
        wait_until("it fills the screen", lambda: self.screenshot().shape[1] == 1280)
        self.choose("5", "Median 5x5")
        self.press("q")
        self.assertEqual(0, process.wait(PATIENCE))
        self.assertEqual((320, 200), self.size_of())

    def test_a_window_with_no_source_returns_to_its_size(self) -> None:
        self.require_no_camera()
        state = self.settings / "state/camfilter/state.json"
        self.size_of("-i", "demo", resize=(400, 250))
        self.assertFalse(state.exists())
        self.assertEqual((320, 200), self.size_of(resize=(480, 300)))
        self.assertEqual((320, 200), self.size_of("--no-config", resize=(400, 250)))
        self.assertEqual((320, 200), self.size_of("-i", "demo"))
        self.assertEqual((480, 300), self.size_of())
        saved = state.read_text()
        for damaged in (saved[:30], json.dumps({**json.loads(saved), "version": 2})):
            state.write_text(damaged)
            self.assertEqual((320, 200), self.size_of())
        self.assertEqual([state], list(state.parent.iterdir()))
