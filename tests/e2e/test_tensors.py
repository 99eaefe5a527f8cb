"""Arrays for NumPy, loaded with it."""

import os

import cv2
import numpy as np
import numpy.typing as npt

from harness import TO_PIPE, Case, Picture, from_pipe, median, noise, wait_until


def as_floats(frames: Picture) -> npt.NDArray[np.float32]:
    return frames[..., 2::-1].astype(np.float32) / np.float32(255)


class Tensors(Case):
    def load(self, *arguments: str, feed: bytes = b"") -> npt.NDArray[np.float32]:
        self.output_of(*arguments, "-o", "batch.npy", "-y", feed=feed)
        batch: npt.NDArray[np.float32] = np.load(self.folder / "batch.npy")
        self.assertEqual(np.float32, batch.dtype)
        self.assertTrue(batch.flags.c_contiguous)
        self.assertEqual(128 + batch.nbytes, (self.folder / "batch.npy").stat().st_size)
        return batch

    def test_every_level_is_what_numpy_makes_of_it(self) -> None:
        for memory in ("buffer", "image"):
            for width, height in ((1, 1), (531, 35), (48, 18)):
                with self.subTest(memory, width=width):
                    frames = np.stack([noise(width, height, seed) for seed in range(3)])
                    batch = self.load(*from_pipe(width, height), "--memory", memory,
                                      feed=frames.tobytes())
                    self.assertEqual((3, height, width, 3), batch.shape)
                    np.testing.assert_array_equal(as_floats(frames), batch)

    def test_frames_are_filtered(self) -> None:
        batch = self.load(*from_pipe(40, 30), "-f", "median=5", feed=noise(40, 30).tobytes())
        np.testing.assert_array_equal(as_floats(median(noise(40, 30), 5)), batch[0])

    def test_one_channel_after_gray(self) -> None:
        for memory in ("buffer", "image"):
            arguments = ("-i", "demo", "--size", "160x90", "--frames", "2", "--memory", memory,
                         "-f", "gray,resize=37x21,normalize")
            frames = np.frombuffer(self.output_of(*arguments, *TO_PIPE), np.uint8)
            expected = as_floats(frames.reshape(2, 21, 37, 4))[..., :1]
            batch = self.load(*arguments)
            self.assertEqual((2, 21, 37, 1), batch.shape)
            np.testing.assert_array_equal(expected, batch)

    def test_a_killed_recording_can_be_loaded(self) -> None:
        path = self.folder / "live.npy"
        process = self.start("-i", "gst:videotestsrc is-live=true pattern=white ! video/x-raw,"
                             "width=32,height=16", "--no-window", "-o", path.name)
        wait_until("it has frames", lambda: path.exists() and path.stat().st_size > 20000)
        process.kill()
        process.wait()
        batch = np.load(path)
        self.assertEqual((16, 32, 3), batch.shape[1:])
        self.assertGreater(len(batch), 1)
        self.assertGreater(batch.min(), 0.98)

    def test_a_folder_becomes_a_batch_in_order(self) -> None:
        (self.folder / "photos").mkdir()
        for number, width, height in ((10, 300, 200), (2, 64, 500), (1, 640, 480)):
            picture = np.zeros((height, width, 3), np.uint8)
            picture[:, : width * number // 20] = 90
            cv2.imwrite(str(self.folder / f"photos/{number}.png"), picture)
        self.assert_refused(self.finish("-i", "photos/", "-o", "batch.npy"), 1, "2.png", "resize=")
        self.assertEqual(["photos"], os.listdir(self.folder))

        batch = self.load("-i", "photos/", "-f", "gray,resize=224x224,normalize")
        self.assertEqual((3, 224, 224, 1), batch.shape)
        self.assertEqual([1, 1, 1], list(batch.max(axis=(1, 2, 3))))
        np.testing.assert_allclose((batch > 0.5).mean(axis=(1, 2, 3)), (0.05, 0.1, 0.5), atol=0.01)

    def test_refusals_lose_nothing(self) -> None:
        demo = ("-i", "demo", "--size", "32x32", "--frames", "1", "-o")
        (self.folder / "a.npy").write_bytes(b"earlier")
        self.assert_refused(self.finish(*demo, "a.npy"), 1, "a.npy", "-y")
        self.assertEqual(b"earlier", (self.folder / "a.npy").read_bytes())
        os.mkfifo(self.folder / "pipe.npy")
        self.assert_refused(self.finish(*demo, "pipe.npy"), 2, "pipe.npy", "not a file")
