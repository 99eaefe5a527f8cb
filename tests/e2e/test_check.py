"""--check on a machine with no camera and no PipeWire."""

import signal

import test_gpu_drivers
from checking import Checking
from harness import unsanitized
from screen import ScreenCase
from test_capture import without_video_nodes


@without_video_nodes
class Bare(Checking):
    def test_it_names_each_problem_and_ends_with_a_command(self) -> None:
        found = self.check(1)
        for subject, pattern in (("settings", "ok"), ("opencl", "(ok|limitation): filters run on"),
                                 ("camera", "problem: no camera is connected"),
                                 ("loopback", "problem: Zoom .*`sudo modprobe v4l2loopback"),
                                 ("pipewire", "problem: .*`systemctl --user start"),
                                 ("display", "limitation: no display")):
            self.assertRegex(found[subject], "^" + pattern)
        self.assertRegex(found["next"], r"^(sudo apt install .* && )?sudo modprobe v4l2loopback")
        result = self.finish("--check")
        self.assertEqual((1, b""), (result.returncode, result.stderr))
        self.assertRegex(result.stdout, rb"\nproblem +Camera +no camera is connected")
        self.assertIn(b"`systemctl --user start pipewire wireplumber`", result.stdout)
        self.assertEqual(found["next"], result.stdout.decode().splitlines()[-1].strip())

    def test_a_broken_file_is_a_finding_and_its_text_is_no_command(self) -> None:
        self.configure(b"\nmemory = `words`\n")
        found = self.check(1)
        self.assertRegex(found["settings"], "^problem: .*config.ini:2: .*--no-config")
        self.assertIn("filters run on", found["opencl"])
        self.assertNotIn("words", found["next"])
        self.assertRegex(self.check(1, "--no-config")["settings"], "^ok")

    def test_the_device_is_the_one_that_a_run_would_use(self) -> None:
        self.configure("device = absent\n")
        self.assertRegex(self.check(1)["opencl"], "^problem: no OpenCL device matches 'absent'")
        self.assertRegex(self.check(1, "--device", "cpu")["opencl"], r"^ok: .*\(CPU\)")

    def test_no_opencl(self) -> None:
        found = self.check(1, OCL_ICD_VENDORS=str(self.folder))
        self.assertRegex(found["opencl"], "^problem: no OpenCL platform")
        self.assertEqual("sudo apt install pocl-opencl-icd", found["next"])

    def test_options_of_a_run_are_refused(self) -> None:
        self.assert_refused(self.finish("--check", "-i", "demo"), 2, "give it alone")


@without_video_nodes
class Drivers(Checking, test_gpu_drivers.WithMockGpu):
    @unsanitized
    def test_a_gpu_that_fails_its_self_test(self) -> None:
        self.assertRegex(self.check(1, MOCK_GPU="miscompiles")["opencl"],
                         "^limitation: .* not on Mock GPU: .*failed its self-test")
        self.assertRegex(self.check(1, "--device", "gpu")["opencl"], "^ok: filters run on Mock GPU")
        self.assertRegex(self.check(1, MOCK_GPU="crashes")["opencl"], "^problem: .* crashed")


@without_video_nodes
class Display(Checking, ScreenCase):
    def test_opengl(self) -> None:
        if not self.managed:
            self.skipTest("it needs a display of its own")
        self.assertRegex(self.check(1)["display"], "^ok: OpenGL draws with .")
        self.assertRegex(self.check(1, MESA_GL_VERSION_OVERRIDE="2.1")["display"],
                         "^limitation: the window needs OpenGL 3.3")
        self.server.send_signal(signal.SIGSTOP)
        self.addCleanup(self.server.send_signal, signal.SIGCONT)
        self.assertRegex(self.check(1)["display"], "^limitation: .* does not answer")
