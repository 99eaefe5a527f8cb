"""What `cmake --install` leaves, after it has been moved to another place."""

import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import cv2
import numpy as np

from harness import PATIENCE, PROGRAM, TO_PIPE, Case, median, noise

BUILD = Path(PROGRAM).resolve().parent

# What readline does before it calls a completion function: words also break at = and :.
COMPLETE = """
source /usr/share/bash-completion/bash_completion; source "$1"
compopt() { :; }
COMP_LINE=$2 COMP_POINT=${#2}; shift 2; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
_camfilter camfilter; printf '%s\\n' "${COMPREPLY[@]}"
"""


class Installed(Case):
    prefix: Path

    @classmethod
    def setUpClass(cls) -> None:
        place = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        # The default component: a plain install would replace the user's install_manifest.txt.
        subprocess.run(["cmake", "--install", BUILD, "--component", "Unspecified", "--prefix",
                        place / "first"], check=True, stdout=subprocess.DEVNULL)
        cls.prefix = (place / "first").rename(place / "moved here")

    def setUp(self) -> None:
        super().setUp()
        self.environment["PATH"] = f"{self.prefix}/bin:{self.environment['PATH']}"

    def call(self, *command: str | Path, status: int = 0) -> "subprocess.CompletedProcess[bytes]":
        result = subprocess.run(command, input=b"", capture_output=True, cwd=self.folder,
                                env=self.environment, timeout=PATIENCE)
        self.assertEqual(status, result.returncode, result.stderr + result.stdout)
        return result

    def test_the_main_job_runs_through_each_module(self) -> None:
        self.environment["LD_DEBUG"] = "files"
        picture = noise(64, 64)[:, :, :3]
        cv2.imwrite(str(self.folder / "in.png"), picture)
        runs = [
            self.call("camfilter", "-i", "in.png", "-f", "median=3", "-o", "a.png", "-o", "a.jpg",
                      "-o", "a.tif"),
            self.call("camfilter", "-i", "demo", "--size", "64x48", "--frames", "3", "-o", "a.mkv"),
            self.call("camfilter", "-i", "a.mkv", *TO_PIPE),
            self.call("camfilter", "-i", "gst:videotestsrc is-live=true", "--frames", "1",
                      *TO_PIPE),
        ]
        np.testing.assert_array_equal(median(picture, 3), cv2.imread(str(self.folder / "a.png")))
        self.assertEqual([3 * 64 * 48 * 4, 320 * 240 * 4], [len(run.stdout) for run in runs[2:]])
        self.call("ffmpeg", "-i", "in.png", "a.gif", "a.bmp", "a.webp")
        self.call("avifenc", "in.png", "a.avif")
        self.call("heif-enc", "in.png", "-o", "a.heic")
        for ending in ("gif", "bmp", "webp", "avif", "heic"):
            runs.append(self.call("camfilter", "-i", f"a.{ending}", *TO_PIPE))
            self.assertEqual(64 * 64 * 4, len(runs[-1].stdout))
        runs.append(self.call("camfilter", "--list-cameras"))
        self.environment["PULSE_SERVER"] = f"unix:{self.folder}/no-sound-server"
        runs.append(self.call("camfilter", "--list-microphones", status=1))
        # The module for cameras is loaded before this one turns out to be absent.
        runs.append(self.call("camfilter", "-i", "255", "--on-demand", "-o", "virtual", status=1))
        loaded = re.findall(rb"calling init: (.*/camfilter-\w+\.so)",
                            b"".join(run.stderr for run in runs))
        folder = self.prefix / "lib/camfilter"
        modules = set(folder.glob("*.so"))
        for_windows = {folder / "camfilter-features.so", folder / "camfilter-text.so"}
        self.assertEqual(modules, for_windows | {Path(path.decode()) for path in loaded})

    def test_the_examples_work(self) -> None:
        examples = self.prefix / "share/camfilter"
        self.configure((examples / "config.ini").read_bytes())
        shutil.copy(examples / "pixelate.cl", self.folder)
        self.assertIn(b"F1  dim-room", self.call("camfilter", "--list-presets").stdout)
        self.call("camfilter", "-i", "demo", "--size", "64x48", "--frames", "1", "--no-window",
                  "-f", "kernel=pixelate.cl")

    def test_the_benchmark_finds_its_peer(self) -> None:
        table = self.call("camfilter-bench", "--brief", "--size", "64x48", "--filter", "median=3")
        self.assertIn(b"OpenCV-", table.stdout)

    def test_the_manual_page_has_every_option_key_and_filter(self) -> None:
        self.environment.update(MANPATH=f"{self.prefix}/share/man", MANWIDTH="400", LC_ALL="C")
        shown = self.call("man", "--warnings=w", "camfilter")
        self.assertEqual(b"", shown.stderr)
        page = " ".join(shown.stdout.decode().split())
        listed = self.output_of("--help").decode().splitlines()
        for line in filter(lambda line: line.startswith("  "), listed):
            self.assertIn(" ".join(line.split()), page)
        for entry in json.loads(self.output_of("--list-filters", "--json"))[1:]:
            self.assertIn(f"{entry['name']} {entry['help']}", page)
        self.assertIn(self.output_of("--version").decode().strip(), page)
        self.assertIn(b"BENCHMARK", self.call("man", "camfilter-bench").stdout)

    def offers(self, line: str) -> list[str]:
        line = "camfilter " + line
        words = re.findall(r"[=:]|[^=: ]+", line) + [""] * line.endswith(" ")
        script = self.prefix / "share/bash-completion/completions/camfilter"
        offered = self.call("bash", "-c", COMPLETE, "bash", script, line, *words).stdout
        return sorted(offered.decode().split("\n")[:-1])

    def test_completion(self) -> None:
        self.configure("[dim room]\nfilter = gray\n[$(touch mark)]\n")
        for name in ("mine.cl", "movie.mp4"):
            (self.folder / name).touch()
        for line, expected in {
            "--over": ["--overlay", "--overwrite"],
            "--memory ": ["auto", "buffer", "image"],
            "--device=i": ["igpu"],
            "-i mo": ["movie.mp4"],
            "-o vi": ["virtual"],
            "-f ga": ["gamma", "gaussian"],
            "-f median=5,sh": ["5,sharpen"],
            "--filter=gray,gaussian=9:sig": ["sigma="],
            "-f resize=8x8:method=ar": ["area"],
            "-f flip=b": ["both"],
            "-f kernel=m": ["mine.cl"],
            "--send overlay ": ["full", "line", "off"],
            "--send toggle backg": ["background"],
            "--send delete d": ["dim\\ room"],
            "--preset d": ["dim\\ room"],
        }.items():
            with self.subTest(line):
                self.assertEqual(expected, self.offers(line))
        self.assertFalse((self.folder / "mark").exists())

    def test_the_desktop_entry(self) -> None:
        entry = self.prefix / "share/applications/camfilter.desktop"
        self.assertEqual(b"", self.call("desktop-file-validate", entry).stdout)
        fields = dict(line.split("=") for line in entry.read_text().splitlines()[1:])
        program, *options = fields["Exec"].split()
        self.assertTrue((self.prefix / "bin" / program).is_file())
        self.assertEqual((self.prefix / "lib/camfilter/camfilter-panel").exists(),
                         options == ["--panel"])
        icons = self.prefix / "share/icons/hicolor/scalable/apps"
        self.assertTrue((icons / f"{fields['Icon']}.svg").is_file())
