"""The configuration file and its presets, as they act at the start of a run."""

import json
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np

from harness import (
    TO_PIPE, Case, ending_of, from_pipe, gaussian, median, noise, read_stats, receive, send,
)

ASSETS = Path(__file__).parents[2] / "assets"
FRAME = noise(64, 48)
PIPE = (*from_pipe(64, 48), *TO_PIPE)
DEMO = ("-i", "demo", "--size", "64x48", "--frames", "1")


class Layers(Case):
    def filtered(self, *arguments: str) -> bytes:
        return self.output_of(*PIPE, *arguments, feed=FRAME.tobytes())

    def test_command_line_over_preset_over_general_part(self) -> None:
        path = self.configure("filter = median=3\n[smooth]\nfilter = gaussian=3\n[empty]\n")
        before = path.read_bytes(), path.stat().st_mtime_ns
        self.assertEqual(median(FRAME, 3).tobytes(), self.filtered())
        self.assertEqual(gaussian(FRAME, 3).tobytes(), self.filtered("--preset", "SMOOTH"))
        self.assertEqual(median(FRAME, 3).tobytes(), self.filtered("--preset", "empty"))
        self.assertEqual(FRAME.tobytes(), self.filtered("-f", "none", "--preset", "smooth"))
        self.assertEqual(FRAME.tobytes(), self.filtered("--no-config"))
        self.assertEqual(before, (path.read_bytes(), path.stat().st_mtime_ns))

    def test_a_general_filter_is_named_where_frames_are_written(self) -> None:
        path = self.configure("\nfilter = median=3\n")
        self.assertIn(f"median=3, as {path}:2", self.finish(*DEMO, *TO_PIPE).stderr.decode())
        self.assertEqual(b"", self.finish(*DEMO, *TO_PIPE, "-f", "median=3").stderr)

    def test_general_camera_settings_leave_other_sources_alone(self) -> None:
        expected = self.output_of("-i", "demo", "--frames", "1", "-o", "-")
        self.configure("size = 32x32\nfps = 5\ncontrol = gain=3\ninput-range = full\n"
                       "fullscreen\nkeypoints = on\n")
        result = self.finish("-i", "demo", "--frames", "1", "-o", "-", "-q")
        self.assertEqual((0, expected), (result.returncode, result.stdout))

    def test_a_preset_can_be_a_whole_command(self) -> None:
        self.environment.setdefault("POCL_CACHE_DIR", str(Path.home() / ".cache/pocl/kcache"))
        self.environment["HOME"] = str(self.folder)
        self.configure("[job]\ninput = demo\nsize = 64x48\nframes = 2\ncontrol = gain=1\n"
                       "output = ~/take #1.y4m ; a comment\noutput = 'b ; c.y4m'\noverwrite = yes\n"
                       "stats = times.csv\n")
        for _ in range(2):
            self.output_of("--preset", "job")
        self.assertEqual({"take #1.y4m", "b ; c.y4m"}, {p.name for p in self.folder.glob("*.y4m")})
        self.assertEqual(["64", "64"], [r["width"] for r in read_stats(self.folder / "times.csv")])

        # Its leave to overwrite is for its own outputs.
        (self.folder / "mine.y4m").write_text("precious")
        for arguments in (("-o", "mine.y4m"), ("--no-overwrite",)):
            result = self.finish("--preset", "job", *arguments)
            self.assertRegex(result.stderr, rb"exists; add -y.*\n.*config.ini, line 2, 3")
        self.assertEqual("precious", (self.folder / "mine.y4m").read_text())

    def test_the_file_is_not_blamed_for_an_interruption(self) -> None:
        self.configure("[job]\nfilter = median=3\n")
        process = self.start(*PIPE, "--preset", "job")
        send(process, FRAME)
        receive(process, FRAME.size)
        process.send_signal(signal.SIGINT)
        self.assert_refused(ending_of(process), 1, "interrupted")

    def test_flags_are_undone_from_above(self) -> None:
        self.configure("quiet = yes\n[loud]\nquiet = no\n")
        live = (*DEMO, "--stats", "/dev/null", "-y")
        self.assertEqual(b"", self.finish(*live).stderr)
        for arguments in (("--no-quiet",), ("-v",), ("--preset", "loud")):
            self.assertIn(b"without a window", self.finish(*live, *arguments).stderr)

        for text in ("no-window = yes", "window = off", "[general]\nNo_Window"):
            self.configure(text)
            self.assertEqual(b"", self.finish(*live).stderr)
            self.assertIn(b"without a window", self.finish(*live, "--window").stderr)
            self.assertIn(b"without a window", self.finish(*live, "--fullscreen").stderr)
        self.configure("[big]\nfullscreen = 1")
        self.assertEqual(b"", self.finish(*live, "--preset", "big", "--no-window").stderr)

    def test_kernels_are_found_beside_the_file(self) -> None:
        path = self.configure("[near]\nfilter = kernel=mine.cl\n[home]\nfilter = kernel=~/mine.cl\n"
                              "[lost]\nfilter = kernel=lost.cl\n")
        self.environment.setdefault("POCL_CACHE_DIR", str(Path.home() / ".cache/pocl/kcache"))
        self.environment["HOME"] = str(path.parent)
        shutil.copy(ASSETS / "pixelate.cl", path.with_name("mine.cl"))
        expected = self.filtered("-f", f"kernel={ASSETS}/pixelate.cl")
        self.assertNotEqual(FRAME.tobytes(), expected)
        self.assertEqual(expected, self.filtered("--preset", "near"))
        self.assertEqual(expected, self.filtered("--preset", "home"))
        self.assert_refused(self.finish("--preset", "lost"), 1, f"{path}:6: ", "lost.cl")

    def test_the_example_brightens_and_cleans_a_dim_picture(self) -> None:
        self.configure((ASSETS / "config.ini").read_bytes())
        dim = np.random.default_rng(0).normal(40, 5, (20, 96, 128, 4)).astype(np.uint8)
        result = self.output_of(*from_pipe(128, 96), *TO_PIPE, "--preset", "dim-room",
                                feed=dim.tobytes())
        last = np.frombuffer(result, np.uint8).reshape(dim.shape)[-1, :, :, :3]
        self.assertGreater(last.mean(), 80)
        self.assertLess(last.std() / last.mean(), dim.std() / dim.mean() / 3)


class Reading(Case):
    def presets(self) -> list[tuple[str, str, str]]:
        listed = json.loads(self.output_of("--list-presets", "--json"))
        return [(entry["key"], entry["name"], entry["filter"]) for entry in listed]

    def test_files_as_people_save_them(self) -> None:
        chain = "gaussian=size=9:sigma=2,median=5"
        plain = f"# mine\nfullscreen = no\n[dim room]\nfilter = {chain}\n[empty]\n"
        for text in (
            plain,
            "\ufeff" + plain.replace("\n", "\r\n"),
            plain.replace("\n", "\r").rstrip(),
            plain.replace("filter", "FILTER").replace("fullscreen = no", "Fullscreen=FALSE"),
            plain.replace("\n", " \t\n\n    ").replace("[", "[ ").replace("]", " ]"),
            plain.replace("\n", "  # a note: x = 1\n"),
            plain.replace("\n", " ;note\n").replace("fullscreen = no", "no-fullscreen"),
            plain.replace(f" = {chain}", f': "{chain}"').replace("[", "[preset "),
            plain.replace(" = ", "\xa0=\xa0"),
            plain.replace(f" = {chain}", f'\xa0=\xa0"{chain}"\xa0'),
            "[General]\n" + plain.replace("filter", "--filter"),
        ):
            with self.subTest(text):
                self.configure(text)
                self.assertEqual([("F1", "dim room", chain), ("F2", "empty", None)], self.presets())

    def test_long_lines_and_addresses_stay_whole(self) -> None:
        chain = ",".join(["gaussian=size=3:sigma=0.8"] * 16)
        name = "a;b#c=" + "d" * 230 + ".mp4"
        self.configure(f"[long]\nfilter = {chain}\ninput = {name}\n")
        self.assertEqual([("F1", "long", chain)], self.presets())
        self.assertIn(f"'{name}'", self.finish("--preset", "long").stderr.decode())

    def test_errors_name_file_and_line(self) -> None:
        cases = {
            "fitler = gray": "did you mean 'filter'",
            "size 640x480": "write size = WxH",
            "size = big": "1280x720",
            "filter =": "no value",
            'filter = "denoise,gray': "no closing quote",
            "fullscreen = perhaps": "neither yes nor no",
            "help = yes": "not a setting",
            "list-cameras": "not a setting",
            "preset = a": "not a setting",
            "= 3": "unknown setting",
            "[open": "no ']'",
            "[]": "no name",
            "[a] filter = gray": "line of its own",
            f"[{'a' * 49}]": "over 48",
            "[a]\n[A]": "line 3 already",
            "[a]\nfilter = blur": "did you mean 'gaussian'",
            "filter = gray\nfilter = flip": "line 3 already",
            "no-window\nwindow": "contradicts",
            "#" * 9000: "over 8191",
            **{f"{name} = 1": "move it into a preset" for name in (
                "input", "output", "stats", "overwrite", "frames", "duration", "output-format",
                "print-latency", "wait", "on-demand")},
        }
        for text, words in cases.items():
            with self.subTest(text[:40]):
                path = self.configure(f"; mine\r\n\r\n{text}\n# more\n")
                line = 3 + text.count("\n")
                self.assert_refused(self.finish(*DEMO), 2, f"{path}:{line}: ", words)

    def test_the_manuals_sed_line_changes_one_preset(self) -> None:
        path = self.configure("filter = flip\n[call]\nfilter = gray\n[b]\nfilter = gaussian=151\n")
        manual = (Path(__file__).parents[2] / "docs/settings.md").read_text()
        line = next(line for line in manual.splitlines() if line.startswith("sed "))
        subprocess.run(line.replace("~/.config/camfilter/config.ini", str(path)), shell=True,
                       check=True)
        self.assertEqual(
            "filter = flip\n[call]\nfilter = denoise,gray\n[b]\nfilter = gaussian=151\n",
            path.read_text())

    def test_a_broken_file_does_not_stop_other_commands(self) -> None:
        path = self.configure("filter = gray".encode("utf-16"))
        self.assert_refused(self.finish(*DEMO), 1, str(path), "UTF-8")
        for command in ("--help", "--version", "--list-filters"):
            self.output_of(command)
        self.output_of("--try-program", "special", "-f", "gray")
        self.output_of(*DEMO, "--no-window", "--no-config")

    def test_unknown_preset(self) -> None:
        self.assert_refused(self.finish("--preset", "c"), 2, "write [c]", str(self.settings))
        self.configure("[a]\n[b]\n")
        self.assert_refused(self.finish("--preset", "c"), 2, "one of: a, b")
        self.assert_refused(self.finish("--preset", "a", "--no-config"), 2, "keep one")

    def test_the_usual_place(self) -> None:
        self.configure("[a]\n").parents[1].rename(self.folder / ".config")
        self.environment.update(HOME=str(self.folder), XDG_CONFIG_HOME="")
        self.assertEqual([("F1", "a", None)], self.presets())
        del self.environment["HOME"]
        self.assertEqual([], self.presets())
