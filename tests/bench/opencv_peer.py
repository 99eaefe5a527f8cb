"""Filters frames with OpenCV for camfilter-bench, which talks to it on standard input and output.

The argument is cpu, opencl or transfers. It prints OpenCV's version, then answers requests:
    job FILTER SIZE SIGMA WIDTH HEIGHT, then the frame  ->  the filtered frame
    run REPEATS                                         ->  the milliseconds that took
"""

import sys
import time
from typing import Any

import cv2
import numpy as np


class Job:
    def __init__(self, path: str, words: list[str]) -> None:
        self.path, self.name, self.size, self.sigma = path, words[0], int(words[1]), float(words[2])
        shape = (int(words[4]), int(words[3]), 4)
        pixels = sys.stdin.buffer.read(shape[0] * shape[1] * 4)
        self.frame = np.frombuffer(pixels, np.uint8).reshape(shape).copy()
        self.source: Any = self.frame if path == "cpu" else cv2.UMat(self.frame)
        self.target: Any = self.frame.copy() if path == "cpu" else cv2.UMat(self.frame)

    def filter_once(self) -> None:
        source = cv2.UMat(self.frame) if self.path == "transfers" else self.source
        if self.name == "median":
            cv2.medianBlur(source, self.size, self.target)
        else:
            window = (self.size, self.size)
            cv2.GaussianBlur(source, window, self.sigma, self.target, 0, cv2.BORDER_REPLICATE)
        if self.path == "transfers":
            self.target.get()

    def run(self, repeats: int) -> float:
        start = time.perf_counter()
        for _ in range(repeats):
            self.filter_once()
        if self.path != "cpu":
            cv2.ocl.finish()
        return (time.perf_counter() - start) * 1e3

    def result(self) -> bytes:
        self.run(1)
        return bytes((self.target if self.path == "cpu" else self.target.get()).tobytes())


def serve(path: str) -> None:
    if path != "cpu" and not cv2.ocl.useOpenCL():
        sys.exit("OpenCV finds no OpenCL device")
    print(cv2.__version__, flush=True)
    while words := sys.stdin.buffer.readline().decode().split():
        if words[0] == "job":
            job = Job(path, words[1:])
            sys.stdout.buffer.write(job.result())
            sys.stdout.buffer.flush()
        else:
            print(job.run(int(words[1])), flush=True)


if __name__ == "__main__":
    serve(sys.argv[1])
