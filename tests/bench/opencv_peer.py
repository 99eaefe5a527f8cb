"""Filters frames with OpenCV for camfilter-bench, which talks to it on standard input and output.

The argument is cpu, opencl or transfers. It prints OpenCV's version, then answers requests:
    knows FILTER                                                           ->  1 or 0
    job FILTER WIDTH HEIGHT NEW_WIDTH NEW_HEIGHT VALUE..., then the frame  ->  the filtered frame
    run REPEATS                                                            ->  the milliseconds
"""

import sys
import time
from typing import Any

import cv2
import numpy as np

BORDER = cv2.BORDER_REPLICATE
METHODS = (cv2.INTER_NEAREST, cv2.INTER_LINEAR, cv2.INTER_CUBIC, cv2.INTER_AREA)
ON_BGR = ("bilateral", "normalize")  # OpenCV is spared taking alpha off and putting it back
KEEPING_ALPHA = (*ON_BGR, "sharpen", "gray", "gamma")


class Job:
    """Each filter is the method of its name."""

    def __init__(self, path: str, name: str, numbers: list[str]) -> None:
        self.path, self.name = path, name
        width, height, self.width, self.height = map(int, numbers[:4])
        self.values = [float(number) for number in numbers[4:]]
        pixels = sys.stdin.buffer.read(width * height * 4)
        self.frame = np.frombuffer(pixels, np.uint8).reshape(height, width, 4)
        self.input = self.frame[:, :, : 3 if name in ON_BGR else 4].copy()
        self.source = self.place(self.input)
        self.target = self.place(np.zeros((self.height, self.width, self.input.shape[2]), np.uint8))
        self.between: Any = None

    def place(self, picture: Any) -> Any:
        return picture if self.path == "cpu" else cv2.UMat(picture)

    def median(self) -> None:
        cv2.medianBlur(self.source, int(self.values[0]), self.target)

    def gaussian(self) -> None:
        window = (int(self.values[0]),) * 2
        cv2.GaussianBlur(self.source, window, self.values[1], self.target, 0, BORDER)

    def bilateral(self) -> None:
        size, colour, space = self.values
        cv2.bilateralFilter(self.source, int(size), colour, space, self.target, BORDER)

    def sharpen(self) -> None:
        amount, sigma = self.values[:2]
        self.between = cv2.GaussianBlur(self.source, (0, 0), sigma, self.between, 0, BORDER)
        cv2.addWeighted(self.source, 1 + amount, self.between, -amount, 0, self.target)

    def gray(self) -> None:
        self.between = cv2.cvtColor(self.source, cv2.COLOR_BGRA2GRAY, self.between)
        cv2.cvtColor(self.between, cv2.COLOR_GRAY2BGRA, self.target)

    def gamma(self) -> None:
        if self.between is None:
            levels = 255 * (np.arange(256) / 255) ** (1 / self.values[0])
            self.between = self.place(np.rint(levels).astype(np.uint8))
        cv2.LUT(self.source, self.between, self.target)

    def color(self) -> None:
        """One matrix, or a table for each channel where they do not mix."""
        exposure, contrast, saturation, temperature, tint = self.values
        if self.between is None:
            stops = np.array([-1, 0, 0.6]) * temperature + np.array([1, -1, 1]) * tint / 4
            luma, white = np.array([0.114, 0.587, 0.299]), 2 ** (stops / 2.2)
            gains = contrast * 2 ** (exposure / 2.2) * white / (white @ luma)
            self.between = matrix = np.eye(4, 5)
            matrix[:3, :3] = (saturation * np.eye(3) + (1 - saturation) * luma) * gains
            matrix[:3, 4] = 127.5 * (1 - contrast)
            if saturation == 1:
                levels = np.arange(256)[:, None, None] * matrix.diagonal() + matrix[:, 4]
                self.between = self.place(np.rint(levels).clip(0, 255).astype(np.uint8))
        if saturation == 1:
            cv2.LUT(self.source, self.between, self.target)
        else:
            cv2.transform(self.source, self.between, self.target)

    def normalize(self) -> None:
        cv2.normalize(self.source, self.target, 0, 255, cv2.NORM_MINMAX)

    def resize(self) -> None:
        method = METHODS[int(self.values[1])]
        cv2.resize(self.source, (self.width, self.height), self.target, 0, 0, method)

    def flip(self) -> None:
        cv2.flip(self.source, (1, 0, -1)[int(self.values[0])], self.target)

    def crop(self) -> None:
        spare = (self.frame.shape[1] - self.width, self.frame.shape[0] - self.height)
        x, y = (room // 2 if at < 0 else int(at) for at, room in zip(self.values[1:], spare))
        cv2.copyTo(self.part(x, y, self.width, self.height), None, self.target)

    def zoom(self) -> None:
        """Enlarges the nearest part of whole pixels, which is much quicker than warpAffine."""
        factor, x, y = self.values
        width, height = (max(round(side / factor), 1) for side in (self.width, self.height))
        part = self.part(round(x * (self.width - width)), round(y * (self.height - height)),
                         width, height)
        cv2.resize(part, (self.width, self.height), self.target, 0, 0, cv2.INTER_CUBIC)

    def zoom_exactly(self) -> None:
        factor, x, y = self.values
        fixed = np.array((x * self.width, y * self.height)) - 0.5
        self.warp(cv2.getRotationMatrix2D(tuple(fixed), 0, factor))

    def rotate(self) -> None:
        angle = self.values[0] % 360
        if angle in (90, 180, 270):
            cv2.rotate(self.source, int(angle) // 90 - 1, self.target)
            return
        sides, new_sides = np.array(self.frame.shape[1::-1]), np.array((self.width, self.height))
        turn = cv2.getRotationMatrix2D((0, 0), -angle, 1)[:, :2]
        turn *= max(abs(turn) @ new_sides / sides)
        self.warp(np.column_stack((turn, (new_sides - 1) / 2 - turn @ (sides - 1) / 2)))

    def warp(self, matrix: Any) -> None:
        cv2.warpAffine(self.source, matrix, (self.width, self.height), self.target,
                       cv2.INTER_CUBIC, BORDER)

    def part(self, x: int, y: int, width: int, height: int) -> Any:
        rows, columns = (y, y + height), (x, x + width)
        return (self.source[slice(*rows), slice(*columns)] if self.path == "cpu"
                else cv2.UMat(self.source, rows, columns))

    def run(self, repeats: int) -> float:
        filter_once = getattr(self, self.name)
        start = time.perf_counter()
        for _ in range(repeats):
            if self.path == "transfers":
                self.source = self.place(self.input)
            filter_once()
            if self.path == "transfers":
                self.target.get()
        if self.path != "cpu":
            cv2.ocl.finish()
        return (time.perf_counter() - start) * 1e3

    def result(self) -> bytes:
        self.run(1)
        if self.name == "zoom":
            self.zoom_exactly()
        result = self.target if self.path == "cpu" else self.target.get()
        if self.name in KEEPING_ALPHA:
            result = np.dstack((result[:, :, :3], self.frame[:, :, 3]))
        return bytes(result.tobytes())


def serve(path: str) -> None:
    if path != "cpu" and not cv2.ocl.useOpenCL():
        sys.exit("OpenCV finds no OpenCL device")
    print(cv2.__version__, flush=True)
    while words := sys.stdin.buffer.readline().decode().split():
        if words[0] == "knows":
            print(int(hasattr(Job, words[1])), flush=True)
        elif words[0] == "job":
            job = Job(path, words[1], words[2:])
            sys.stdout.buffer.write(job.result())
            sys.stdout.buffer.flush()
        else:
            print(job.run(int(words[1])), flush=True)


if __name__ == "__main__":
    serve(sys.argv[1])
