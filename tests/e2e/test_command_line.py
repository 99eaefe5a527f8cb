"""Lists, refusals, and what happens with no display."""

import json
import re
import signal

from harness import TO_PIPE, Case, ending_of, read_stats, unsanitized, wait_until
from rooms import has_person_model

DEMO = ("-i", "demo", "--size", "160x120")


class Lists(Case):
    def test_help_and_version_need_no_driver(self) -> None:
        self.environment["OCL_ICD_VENDORS"] = str(self.folder)
        self.assertRegex(self.output_of("--version"), rb"^camfilter \d+\.\d+\.\d+\n$")
        self.assertRegex(self.output_of("-h"), rb"(?s)--filter CHAIN.*median 5x5")

    def test_devices(self) -> None:
        devices = json.loads(self.output_of("--list-devices", "--json"))
        (chosen,) = [device for device in devices if device["chosen"]]
        self.assertGreater(chosen["compute_units"], 0)
        text = self.output_of("--list-devices").decode()
        self.assertIn(f"{chosen['index']}: {chosen['name']}  (chosen)", text)
        for label in ("vendor", "kind", "driver", "compute units", "MHz", "MiB", "images", "SVM"):
            self.assertIn(label, text)
        for wish in (str(chosen["index"]), chosen["name"][1:].upper()):
            result = self.finish(*DEMO, "--no-window", "--frames", "1", "-v", "--device", wish)
            self.assertIn(chosen["name"], result.stderr.decode())

    def test_listed_filters_run(self) -> None:
        self.output_of("--new-kernel", "kernel")
        (self.folder / "lut").write_text("LUT_1D_SIZE 2\n0 0 0\n1 1 1\n")
        for entry in json.loads(self.output_of("--list-filters", "--json")):
            self.assertIn(entry["name"].encode(), self.output_of("--list-filters"))
            if entry["name"] in ("background", "follow") and not has_person_model():
                continue
            usual = {"size": "9x9", "file": entry["name"]}
            values = [f"{one['name']}={one.get('default') or usual[one['name']]}"
                      for one in entry["parameters"]]
            chain = "=".join(filter(None, (entry["name"], ":".join(values))))
            self.output_of(*DEMO, "--no-window", "--frames", "1", "-f", chain)


class Refusals(Case):
    def test_wrong_usage(self) -> None:
        cases = {
            "--nonsense": "--help",
            "-f": "needs a value",
            "-f blur": "did you mean 'gaussian'",
            "-f median=4": "even",
            "-f median -f gaussian": "median=3,gaussian",
            "--device nonesuch": "give --device one of: 0",
            "--memory disk": "auto, image or buffer",
            "--size 640": "1280x720",
            "--size 0x10": "1280x720",
            "--frames 0": "whole number",
            "--fps 1/0": "30000/1001",
            "--duration soon": "seconds",
            "--window --no-window": "keep one",
            "--no-window": "--frames",
            "--output-format bgra": "-o -",
            "-i - --size 8x8": "--input-format",
            "clip": "-i",
        }
        for arguments, remedy in cases.items():
            with self.subTest(arguments):
                result = self.finish("-i", "demo", *arguments.split())
                self.assert_refused(result, 2, remedy)
                self.assertEqual(b"", result.stdout)

    def test_no_opencl_platform(self) -> None:
        self.environment.pop("OCL_ICD_FILENAMES", None)
        for arguments in (DEMO, ("--list-devices",)):
            result = self.finish(*arguments, setting={"OCL_ICD_VENDORS": str(self.folder)})
            self.assert_refused(result, 1, "no OpenCL platform", "pocl-opencl-icd")

    @unsanitized
    def test_a_cache_that_cannot_be_written_is_replaced(self) -> None:
        (self.folder / "file").touch()
        self.environment.update(POCL_CACHE_DIR="file/cache", XDG_RUNTIME_DIR=str(self.folder))
        self.output_of(*DEMO, "--no-window", "--frames", "1", "-f", "flip")
        (cache,) = self.folder.glob("camfilter-cache-*")
        self.assertEqual(0o700, cache.stat().st_mode & 0o777)

    def test_existing_stats_file_is_kept_without_overwrite(self) -> None:
        path = self.folder / "stats.csv"
        path.write_text("earlier")
        arguments = (*DEMO, "--no-window", "--frames", "2", "--stats", "stats.csv")
        self.assert_refused(self.finish(*arguments), 1, "exists", "-y")
        self.assertEqual("earlier", path.read_text())
        self.output_of(*arguments, "-y")
        self.assertEqual(2, len(read_stats(path)))

    def test_full_disk(self) -> None:
        self.assert_refused(self.finish(*DEMO, "--stats", "/dev/full", "-q"), 1, "No space")
        with open("/dev/full", "wb") as full:
            process = self.start(*DEMO, "--frames", "3", *TO_PIPE, stdout=full)
        self.assert_refused(ending_of(process), 1, "No space")


class NoDisplay(Case):
    def test_nothing_to_write_times_three_filters(self) -> None:
        for display in ("", "unix:9999"):
            result = self.finish(*DEMO, setting={"DISPLAY": display})
            self.assertEqual(0, result.returncode)
            self.assertIn(b"no display", result.stderr)
            self.assertEqual([b"Gaussian 3x3", b"Median 3x3", b"Median 5x5"],
                             re.findall(rb"(?m)^\d+\.\d{3} msec .* dropped, (.*)$", result.stdout))

    def test_latency_lines_carry_on(self) -> None:
        lines = self.output_of(*DEMO, "-f", "median", "--print-latency", "--frames", "7")
        self.assertEqual(7, len(lines.splitlines()))
        for line in lines.decode().splitlines():
            total, *stages = map(float, re.findall(r"\d+\.\d{3}", line)[:4])
            self.assertAlmostEqual(total, sum(stages), delta=0.002)

    def test_live_demo_is_not_faster_than_its_rate(self) -> None:
        self.output_of(*DEMO, "--fps", "20", "--duration", "0.5", "--stats", "stats.csv")
        self.assertIn(len(read_stats(self.folder / "stats.csv")), range(1, 13))

    def test_signals_end_a_live_run_cleanly(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            path = self.folder / f"{number}.csv"
            process = self.start(*DEMO, "-f", "median", "--stats", str(path))
            wait_until("frames flow", lambda: read_stats(path))
            process.send_signal(number)
            self.assertEqual(0, ending_of(process).returncode)
