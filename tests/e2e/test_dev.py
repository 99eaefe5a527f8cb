"""./dev and install-packages, on described machines whose package managers are mocks."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from harness import PATIENCE, Case

ROOT = Path(__file__).parents[2]

# A package counts as installed unless the file `absent` has its name.
PRESENT = 'for last; do :; done; ! grep -qxF -- "$last" "$DEV_SYSTEM_ROOT/absent"'
MOCKS = {
    "rpm": PRESENT,
    "pacman": PRESENT,
    "dpkg-query": PRESENT + " && echo install ok installed",
    "apt-cache": 'grep -qxF -- "$2" "$DEV_SYSTEM_ROOT/offered" && echo "  Candidate: 1.0"',
    "apt-get": 'echo "$*" >>"$DEV_SYSTEM_ROOT/asked"; test ! -e "$DEV_SYSTEM_ROOT/refused"',
    "sudo": 'exec "$@"',
}

PROJECT = """
cmake_minimum_required(VERSION 3.22)
project(small NONE)
enable_testing()
add_custom_target(sanitized)
add_test(NAME only_${CAMFILTER_SANITIZER} COMMAND true)
set_tests_properties(only_${CAMFILTER_SANITIZER} PROPERTIES LABELS "sanitized;long")
"""


class Machine(Case):
    def setUp(self) -> None:
        super().setUp()
        for name, script in MOCKS.items():
            self.write(f"bin/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)
        self.environment.pop("DEV_SKIP_PACKAGES", None)
        self.environment.update(PATH=f"{self.folder}/bin:{os.environ['PATH']}",
                                DEV_SYSTEM_ROOT=str(self.folder))
        self.describe("ID=debian")

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def describe(self, release: str, *absent: str) -> None:
        self.write("etc/os-release", f'NAME="Some Linux"\n{release}\n')
        self.write("absent", "".join(f"{name}\n" for name in absent))
        self.write("asked", "")

    def call(self, status: int, *command: str | Path) -> str:
        result = subprocess.run(command, capture_output=True, text=True, env=self.environment,
                                timeout=PATIENCE)
        self.assertEqual(status, result.returncode, result.stdout + result.stderr)
        return result.stderr


class Packages(Machine):
    def installed_by_apt(self, *groups: str) -> list[str]:
        self.write("asked", "")
        self.call(0, ROOT / "install-packages", *groups)
        return (self.folder / "asked").read_text().partition(" -y ")[2].split()

    def advice(self) -> list[str]:
        lines = self.call(1, ROOT / "dev", "run").splitlines()
        return shlex.split(next(line for line in lines if line.startswith("    ")))

    def test_every_row_has_every_distribution(self) -> None:
        for line in (ROOT / "packages.txt").read_text().splitlines():
            if line and not line.startswith("#"):
                self.assertEqual(5, len(line.split()), line)

    def test_apt_installs_only_what_is_missing(self) -> None:
        for release in ("ID=debian", "ID=ubuntu\nID_LIKE=debian", "ID=pop\nID_LIKE=ubuntu"):
            self.describe(release, "cmake", "xvfb")
            self.assertEqual(["cmake"], self.installed_by_apt("build"))
        self.describe("ID=debian")
        self.assertEqual([], self.installed_by_apt("build", "measure", "test"))

    def test_a_package_that_the_release_lacks_is_left_out(self) -> None:
        self.describe("ID=debian", "oclgrind", "openbox")
        self.assertEqual(["openbox"], self.installed_by_apt("test"))
        self.write("offered", "oclgrind\n")
        self.assertEqual(["oclgrind", "openbox"], self.installed_by_apt("test"))

    def test_rusticl_comes_with_an_amd_or_intel_gpu(self) -> None:
        self.describe("ID=debian", "mesa-opencl-icd")
        for kind, vendor, wanted in (("0x030000", "0x1002", True), ("0x038000", "0x8086", True),
                                     ("0x030000", "0x10de", False), ("0x020000", "0x8086", False)):
            self.write("sys/bus/pci/devices/0000:00:02.0/class", f"{kind}\n")
            self.write("sys/bus/pci/devices/0000:00:02.0/vendor", f"{vendor}\n")
            self.assertEqual(["mesa-opencl-icd"] * wanted, self.installed_by_apt("build"))

    def test_other_distributions_get_their_command(self) -> None:
        for release, command in (
            ("ID=fedora", "sudo dnf install cmake pkgconfig(epoxy)"),
            ('ID="opensuse-tumbleweed"', "sudo zypper install cmake pkgconfig(epoxy)"),
            ("ID=manjaro\nID_LIKE=arch", "sudo pacman -S --needed cmake libepoxy"),
        ):
            self.describe(release, "cmake", "libepoxy", "pkgconfig(epoxy)")
            self.assertEqual(command.split(), self.advice())
        self.environment["DEV_SKIP_PACKAGES"] = "1"
        self.assertEqual("", self.call(0, ROOT / "install-packages", "build"))

    def test_a_user_whom_apt_refuses_gets_the_command(self) -> None:
        self.describe("ID=debian", "cmake")
        self.write("refused", "")
        self.assertEqual("sudo apt install --no-install-recommends cmake".split(), self.advice())

    def test_an_unknown_distribution_is_pointed_to_the_list(self) -> None:
        self.describe("ID=gentoo")
        self.assertIn("packages.txt", self.call(0, ROOT / "install-packages", "build"))


class ChoosingTests(Machine):
    def setUp(self) -> None:
        super().setUp()
        self.write("CMakeLists.txt", PROJECT)
        (self.folder / "tests/sanitized").mkdir(parents=True)
        for name in ("dev", "install-packages", "packages.txt", "tests/sanitized/run"):
            shutil.copy(ROOT / name, self.folder / name)

    def test_a_run_of_no_tests_fails(self) -> None:
        for command in ("test", "test-sanitized", "test-camera", "test-long"):
            printed = self.call(1, self.folder / "dev", command, "-R", "nothing")
            self.assertIn("no test matches '-R nothing'", printed)

    def test_tests_in_one_build_of_several_are_enough(self) -> None:
        for command, name in (("test-sanitized", "only_address"), ("test-sanitized", "only_thread"),
                              ("test-long", "only_$"), ("test-long", "only_fuzzer")):
            self.call(0, self.folder / "dev", command, "-R", name)
