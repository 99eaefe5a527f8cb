"""PSNR of denoise, with no parameter, beside ffmpeg's hqdn3d at its best for each case.

Arguments are clips; by default those of Debian's opencv-doc. Each gives 60 frames at up to 640x480.
PSNR is over B, G and R of all frames, the first included. hqdn3d gets full-range 4:4:4 and a grid
search over its four strengths, with the clean clip in hand. The noise is white, or that of a
cheap sensor's MJPEG.
"""

import gzip
import itertools
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import numpy.typing as npt

from stage import PROGRAM, scratch_folder

Clip = npt.NDArray[np.uint8]  # frames, rows, columns, BGR
Strengths = tuple[float, float]  # in space and in time

SAMPLES = Path("/usr/share/doc/opencv-doc")
CLIPS = [SAMPLES / "examples/data/vtest.avi", SAMPLES / "examples/data/Megamind.avi",
         SAMPLES / "opencv4/html/cup.mp4.gz", SAMPLES / "opencv4/html/box.mp4.gz"]
FRAMES, SKIPPED = 60, 30  # clips tend to start black or still


def load(path: Path) -> Clip:
    with scratch_folder() as folder:
        if path.suffix == ".gz":
            (folder / path.stem).write_bytes(gzip.decompress(path.read_bytes()))
            path = folder / path.stem
        video = cv2.VideoCapture(str(path))
        frames = [frame for read, frame in (video.read() for _ in range(SKIPPED + FRAMES)) if read]
    scale = min(640 / frames[0].shape[1], 480 / frames[0].shape[0], 1)
    return np.array([cv2.resize(frame, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
                     for frame in frames[-FRAMES:]])


def with_noise(clean: Clip, deviation: float | npt.NDArray[np.float32]) -> Clip:
    noise = np.random.default_rng(1).standard_normal(clean.shape, np.float32) * deviation
    return np.asarray(np.clip(np.rint(clean + noise), 0, 255), np.uint8)


def through_jpeg(frame: Clip, quality: int) -> Clip:
    packed = cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
    return np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))


def as_from_a_webcam(clean: Clip) -> Clip:
    """Noise that grows with brightness, from 4 levels to 16, and then JPEG."""
    noisy = with_noise(clean, np.sqrt(16 + 0.94 * clean.astype(np.float32)))
    return np.array([through_jpeg(frame, 85) for frame in noisy])


@dataclass(frozen=True)
class Sensor:
    """Counts photons behind a colour mosaic, adds the noise of reading them, and makes MJPEG."""

    electrons: int  # at white
    quality: int
    bands: float = 0  # the depth of a 120 Hz lamp's flicker, which the rolling shutter draws

    def film(self, scene: Clip) -> tuple[Clip, Clip]:
        """Gives what it would send without noise and compression, and what it does send."""
        random = np.random.default_rng(1)
        rows, columns = np.indices(scene.shape[1:3])
        colour_at = np.array([[1, 2], [0, 1]])[rows % 2, columns % 2]
        ideal, real = [], []
        for number, frame in enumerate(scene):
            seconds = number / 29.5 + rows / len(rows) / 40
            light = (frame[rows, columns, colour_at] / 255) ** 2.4
            light *= 1 - self.bands * (1 + np.cos(2 * np.pi * 120 * seconds))
            counted = random.poisson(light * self.electrons) + random.normal(0, 2, light.shape)
            ideal.append(through_jpeg(self.develop(light), 100))
            real.append(through_jpeg(self.develop(counted / self.electrons), self.quality))
        return np.array(ideal), np.array(real)

    @staticmethod
    def develop(mosaic: npt.NDArray[np.float64]) -> Clip:
        counts = np.rint(np.clip(mosaic, 0, 1) * 65535).astype(np.uint16)
        colour = cv2.cvtColor(counts, cv2.COLOR_BayerGB2BGR_EA) / 65535
        return np.asarray(np.rint(255 * colour ** (1 / 2.4)), np.uint8)


# Each gives the wanted clip and the noisy one.
NOISES: dict[str, Callable[[Clip], tuple[Clip, Clip]]] = {
    "sigma 10": lambda clean: (clean, with_noise(clean, 10)),
    "sigma 20": lambda clean: (clean, with_noise(clean, 20)),
    "webcam": lambda clean: (clean, as_from_a_webcam(clean)),
    "sensor": Sensor(electrons=600, quality=80).film,
    "dim sensor": Sensor(electrons=120, quality=88).film,
    "bands": Sensor(electrons=300, quality=85, bands=0.15).film,
}


def psnr(clip: Clip, clean: Clip) -> float:
    return float(cv2.PSNR(clip.reshape(len(clip), -1), clean.reshape(len(clean), -1)))


def through(clip: Clip, command: list[str]) -> Clip:
    result = subprocess.run(command, input=clip.tobytes(), stdout=subprocess.PIPE, check=True)
    return np.frombuffer(result.stdout, np.uint8).reshape(clip.shape)


def denoise(clip: Clip) -> Clip:
    return through(clip, [PROGRAM, "-i", "-", "--input-format", "bgr", "--size",
                          f"{clip.shape[2]}x{clip.shape[1]}", "-f", "denoise", "-o", "-",
                          "--output-format", "bgr"])


def to_planes(clip: Clip) -> Clip:
    return np.array([cv2.cvtColor(frame, cv2.COLOR_BGR2YCrCb).transpose(2, 0, 1) for frame in clip])


def hqdn3d(planes: Clip, luma: Strengths, chroma: Strengths) -> Clip:
    raw = f"-f rawvideo -pix_fmt yuvj444p -s {planes.shape[3]}x{planes.shape[2]}"
    return through(planes, f"ffmpeg -v error {raw} -i - -vf "
                   f"hqdn3d={luma[0]}:{chroma[0]}:{luma[1]}:{chroma[1]} {raw} -".split())


def best_hqdn3d(noisy: Clip, clean: Clip) -> Clip:
    """Brightness and colour are filtered apart, so each run tries a point for both."""
    planes, wanted = to_planes(noisy), to_planes(clean)
    scores: tuple[dict[Strengths, float], ...] = ({}, {})

    def attempt(luma: Strengths, chroma: Strengths) -> None:
        result = hqdn3d(planes, luma, chroma)
        scores[0][luma] = psnr(result[:, :1], wanted[:, :1])
        scores[1][chroma] = psnr(result[:, 1:], wanted[:, 1:])

    def best() -> list[Strengths]:
        return [max(tried, key=tried.__getitem__) for tried in scores]

    for point in itertools.product((6.0, 12.0, 24.0, 48.0, 96.0), repeat=2):
        attempt((point[0], point[1]), (point[0], point[1]))
    luma, chroma = best()
    for space, time in itertools.product((0.75, 1, 1.35), repeat=2):
        attempt((luma[0] * space, luma[1] * time), (chroma[0] * space, chroma[1] * time))
    return np.array([cv2.cvtColor(frame.transpose(1, 2, 0), cv2.COLOR_YCrCb2BGR)
                     for frame in hqdn3d(planes, *best())])


def main(paths: list[Path]) -> None:
    print(f"{'dB':32}{'noisy':>8}{'hqdn3d':>8}{'denoise':>8}{'gain':>8}")
    gains = []
    for path in paths:
        clean = load(path)
        print(f"{path.name:22}{'none':26}{psnr(denoise(clean), clean):8.2f}")
        for name, spoil in NOISES.items():
            wanted, noisy = spoil(clean)
            theirs, ours = psnr(best_hqdn3d(noisy, wanted), wanted), psnr(denoise(noisy), wanted)
            gains.append(ours - theirs)
            print(f"{path.name:22}{name:10}{psnr(noisy, wanted):8.2f}{theirs:8.2f}{ours:8.2f}"
                  f"{gains[-1]:8.2f}", flush=True)
    print(f"gain: {np.mean(gains):.2f} dB on average, {min(gains):.2f} dB at least")


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]] or CLIPS)
