"""Standard streams that are closed, readers that stop, and files that are named twice."""

import os
import subprocess

from harness import PATIENCE, PROGRAM, ending_of, wait_until
from live_run import Commanding

DEMO = ("-i", "demo", "--size", "32x32")


class Streams(Commanding):
    def closed(self, redirection: str, *arguments: str) -> "subprocess.CompletedProcess[bytes]":
        return subprocess.run(["sh", "-c", f'exec "$@" {redirection}', "-", PROGRAM, *arguments],
                              capture_output=True, cwd=self.folder, env=self.environment,
                              timeout=PATIENCE)

    def test_a_closed_stream_is_an_error_only_where_it_is_used(self) -> None:
        for arguments in (("--print-latency", "-q"), ("--print-latency", "-o", "/dev/null"),
                          ("--stats", "-", "-q"), ("-o", "-")):
            with self.subTest(arguments):
                result = self.closed(">&-", *DEMO, "--frames", "9", *arguments)
                self.assert_refused(result, 1, "Bad file descriptor")
        self.assertEqual(1, self.closed("<&-", "-i", "-", "-o", "a.y4m").returncode)
        self.assertEqual(0, self.closed("<&- >&- 2>&-", *DEMO, "--frames", "2", "-v",
                                        "-o", "a.y4m").returncode)
        self.assertEqual(self.output_of(*DEMO, "--frames", "2", "-o", "-"),
                         (self.folder / "a.y4m").read_bytes())

    def test_no_live_frame_waits_for_a_reader_of_lines(self) -> None:
        os.mkfifo(self.folder / "rows")
        self.addCleanup(os.close, os.open(self.folder / "rows", os.O_RDONLY | os.O_NONBLOCK))
        process = self.start(*DEMO, "--fps", "5000", "--print-latency", "--stats", "rows", "-q")
        self.await_run()
        wait_until("far more lines are due than any buffer holds",
                   lambda: int(self.status()["timing"]["frames"]) > 4000)
        self.command("add", "flip")
        self.command("quit")
        self.assertEqual(0, ending_of(process).returncode)


class Collisions(Commanding):
    def test_two_names_for_one_file_are_refused_before_it_is_touched(self) -> None:
        (self.folder / "x.mp4").write_text("earlier")
        (self.folder / "link.csv").symlink_to("x.mp4")
        (self.folder / "loose.csv").symlink_to("new.mp4")
        os.link(self.folder / "x.mp4", self.folder / "twin.mp4")
        for words in ("-o x.mp4 --stats x.mp4", "-o x.mp4 --stats link.csv",
                      "-o new.mp4 --stats ./new.mp4", "-o new.mp4 --stats loose.csv",
                      "-o new.mp4 --stats new.mp4.part", "-o out/ --stats out/000001.png",
                      "-o x.mp4 -o ./x.mp4", "-o x.mp4 -o twin.mp4"):
            with self.subTest(words):
                self.assert_refused(self.finish(*DEMO, "--frames", "1", "-y", *words.split()), 2,
                                    words.split()[-1])
        self.assertEqual("earlier", (self.folder / "x.mp4").read_text())
        self.assertFalse((self.folder / "new.mp4").exists())

    def test_statistics_replace_no_kernel_and_no_configuration(self) -> None:
        self.output_of("--new-kernel", "k.cl")
        for name in ("k.cl", str(self.configure("# mine"))):
            self.assert_refused(self.finish(*DEMO, "--frames", "1", "-y", "--no-window",
                                            "-f", "kernel=k.cl", "--stats", name), 1, "never")
