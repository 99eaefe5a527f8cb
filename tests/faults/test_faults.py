"""Each OpenCL call, allocation and start of a thread fails in turn; faults.h says how.

The run then ends with a message and status 1, or gives what it would have. Either way each earlier
file is intact or rightly replaced. A call stack is failed at its last call, in a steady frame if it
has one. With FAULTS_ALL in the environment, it is failed at each.
"""

import os
import re
import shutil
import subprocess
import time
from collections.abc import Mapping
from pathlib import Path
from unittest import mock

from PIL import Image, ImageCms

from harness import PATIENCE, PROGRAM, TO_PIPE, from_pipe, noise
from media import MediaCase, colours
from screen import ScreenCase

EARLIER = b"earlier"
TEXTBOOK = """kernel void copy(read_only image2d_t a, write_only image2d_t b, sampler_t s) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(b, at, read_imagef(a, s, at));
}"""
FRAMES = noise(32, 16 * 3).tobytes()

# Most of a start-up is the same in every scene.
tried: set[str] = set()


class Scene(MediaCase):
    def play_once(
        self, arguments: tuple[str, ...], outputs: tuple[str, ...], setting: Mapping[str, str]
    ) -> "tuple[subprocess.CompletedProcess[bytes], dict[str, bytes]]":
        out = self.folder / "out"
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir()
        for name in outputs:
            (out / name).write_bytes(EARLIER)
        result = self.finish("-q", "-y", *arguments, setting=setting, feed=self.feed)
        return result, {path.name: path.read_bytes() for path in out.iterdir()}

    def fail_each(self, *arguments: str, outputs: tuple[str, ...] = (), feed: bytes = b"") -> None:
        """`outputs` are the names that it writes in the folder `out`."""
        self.feed = feed
        log = self.folder / "calls"
        for _ in ("to fill the caches", "to list the calls"):
            good, good_files = self.play_once(arguments, outputs, {"FAULTS_LOG": str(log)})
            self.assertEqual((0, b""), (good.returncode, good.stderr))
        self.assertEqual(set(outputs), set(good_files))
        self.assertNotIn(EARLIER, good_files.values())
        calls = log.read_text().splitlines()
        if "FAULTS_ALL" not in os.environ:
            last = {call.split()[0]: call for call in calls}
            calls = [call for stack, call in last.items() if stack not in tried]
            tried.update(last)

        struck = 0
        for call in calls:
            result, files = self.play_once(
                arguments, outputs, {"FAULTS_LOG": str(log), "FAULTS_FAIL": call})
            struck += log.read_text() == call + "\n"
            with self.subTest(call, said=result.stderr):
                if result.returncode == 0:
                    self.assertEqual((b"", good.stdout, good_files),
                                     (result.stderr, result.stdout, files))
                else:
                    self.check_failure(result, files, good.stdout, good_files)
        print(f"{self.id()}: {struck} of {len(calls)} calls failed")
        self.assertGreater(struck, len(calls) // 2)

    def check_failure(self, result: "subprocess.CompletedProcess[bytes]", files: dict[str, bytes],
                      good_output: bytes, good_files: dict[str, bytes]) -> None:
        """Beside the cause, it may say what became of the other frames."""
        result.stderr = re.sub(
            rb"(?m)^camfilter: .*(is left as it was|pictures in .* left out).*\n", b"",
            result.stderr)
        self.assert_refused(result, 1, "; ")
        self.assertTrue(good_output.startswith(result.stdout))
        for name, good in good_files.items():
            self.assertIn(files.pop(name), (EARLIER, good))
        self.assertEqual([], [name for name in files if ".partial." not in name])


class Converting(Scene):
    def test_buffers(self) -> None:
        self.fail_each(*from_pipe(32, 32, "yuyv"), *TO_PIPE, "-o", "out/a.y4m", "-f",
                       "median=5,resize=20x12,gamma", outputs=("a.y4m",), feed=FRAMES)

    def test_images_and_a_kernel(self) -> None:
        (self.folder / "k.cl").write_text(TEXTBOOK)
        for memory in ("image", "buffer"):
            self.fail_each(*from_pipe(32, 16), *TO_PIPE, "--memory", memory, "-f", "kernel=k.cl",
                           feed=FRAMES)

    def test_filters_with_a_memory(self) -> None:
        self.fail_each("-i", "demo", "--size", "32x32", "--frames", "2", "-o", "out/a.npy",
                       "-f", "denoise,normalize,median=17", outputs=("a.npy",))

    def test_mjpeg(self) -> None:
        self.make_video("-f mjpeg a.mjpeg", count=2)
        self.fail_each("-i", "-", "--input-format", "mjpeg", *TO_PIPE,
                       feed=(self.folder / "a.mjpeg").read_bytes())

    def test_pictures_with_a_profile(self) -> None:
        (self.folder / "in").mkdir()
        profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
        exif = Image.Exif()
        exif[0x8769] = {0x9003: "2021:06:05 14:03:02"}
        names = ("a.jpg", "b.png", "c.tif", "d.webp")
        for name in names:
            Image.fromarray(colours(16, 8)[..., :3]).save(self.folder / "in" / name,
                                                          icc_profile=profile, exif=exif.tobytes())
        self.fail_each("-i", "in", "-o", "out", outputs=names)

    def test_video_with_sound(self) -> None:
        self.make_video("-f lavfi -i sine=d=0.1 -pix_fmt yuv410p -c:v ffv1 -c:a flac a.mkv",
                        count=2)
        self.fail_each("-i", "a.mkv", "-o", "out/a.mp4", outputs=("a.mp4",))


class Previewing(Scene, ScreenCase):
    def finish(
        self, *arguments: str, feed: bytes = b"", setting: Mapping[str, str] | None = None
    ) -> "subprocess.CompletedProcess[bytes]":
        """Keeps the input open for the doomed call: drawing and the keys' builds race the exit."""
        assert setting
        reader, writer = os.pipe()
        os.write(writer, feed)
        with mock.patch.dict(self.environment, setting):
            process = self.start(*arguments, stdin=reader)
        os.close(reader)
        doomed, log = setting.get("FAULTS_FAIL"), Path(setting["FAULTS_LOG"])
        deadline = time.monotonic() + 4  # a listing has none, and some come after the input's end
        while time.monotonic() < deadline and not (doomed and log.read_text() == doomed + "\n"):
            time.sleep(0.02)
        os.close(writer)
        printed, said = process.communicate(timeout=PATIENCE)
        return subprocess.CompletedProcess(process.args, process.returncode, printed, said)

    def test_window(self) -> None:
        self.fail_each(*from_pipe(32, 16), *TO_PIPE, "--window", feed=FRAMES)


class Wrappers(MediaCase):
    def test_no_opencl_call_is_left_out(self) -> None:
        used = set(re.findall(rb"U (cl[A-Z]\w+)", self.run_tool("nm", "-u", PROGRAM)))
        wrappers = (Path(__file__).parent / "wrap_opencl.c").read_bytes()
        self.assertIn(b"clFinish", used)
        self.assertEqual(set(), used - set(re.findall(rb"\b(cl\w+)[,(]", wrappers)))
