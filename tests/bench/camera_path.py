"""Times what a webcam's frames cost at 1920x1080, beside OpenCV on the same frames.

    /usr/bin/python3 tests/bench/camera_path.py [mjpeg|backlog|conversions] [CAMFILTER OPTION...]

`mjpeg` plays JPEG frames at 30 a second, and times each from being in hand to being filtered BGRA.
`backlog` plays them for 55 seconds through a filter that is too slow. Both need ffmpeg.
`conversions` times the kernels to and from BGRA, transfers included.
"""

import csv
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import cv2
import numpy as np

from stage import PROGRAM

WIDTH, HEIGHT, RATE = 1920, 1080, 30
SIZE = f"{WIDTH}x{HEIGHT}"
WARM_UP = 10

# The shape of OpenCV's array, and its names for the conversions to and from BGRA.
FORMATS = {
    "yuyv": ((HEIGHT, WIDTH, 2), "COLOR_YUV2BGRA_YUY2", "COLOR_BGRA2YUV_YUY2"),
    "uyvy": ((HEIGHT, WIDTH, 2), "COLOR_YUV2BGRA_UYVY", "COLOR_BGRA2YUV_UYVY"),
    "nv12": ((HEIGHT * 3 // 2, WIDTH), "COLOR_YUV2BGRA_NV12", ""),
    "i420": ((HEIGHT * 3 // 2, WIDTH), "COLOR_YUV2BGRA_I420", "COLOR_BGRA2YUV_I420"),
    "i422": ((HEIGHT * 2, WIDTH), "", ""),
    "i444": ((HEIGHT * 3, WIDTH), "", ""),
    "bgr": ((HEIGHT, WIDTH, 3), "COLOR_BGR2BGRA", "COLOR_BGRA2BGR"),
    "rgb": ((HEIGHT, WIDTH, 3), "COLOR_RGB2BGRA", "COLOR_BGRA2RGB"),
    "gray": ((HEIGHT, WIDTH), "COLOR_GRAY2BGRA", "COLOR_BGRA2GRAY"),
}


def demo(frames: int, name: str) -> bytes:
    return subprocess.check_output([PROGRAM, "-i", "demo", "--size", SIZE, "--frames", str(frames),
                                    "-o", "-", "--output-format", name])


def ours(video: bytes, *arguments: str) -> list[dict[str, str]]:
    """The statistics of a run on this standard input, with no display."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as file:
        file.write(video)
        file.seek(0)
        stats = Path(folder, "stats.csv")
        subprocess.run([PROGRAM, "-q", "-i", "-", "--size", SIZE, "--stats", stats, *arguments],
                       stdin=file, stdout=subprocess.DEVNULL, env={**os.environ, "DISPLAY": ""},
                       check=True)
        return list(csv.DictReader(stats.read_text().splitlines()))[WARM_UP:]


def typical(rows: list[dict[str, str]], column: str) -> float:
    return statistics.median(float(row[column]) for row in rows)


def theirs(work: Callable[[int], object], frames: int, period: float) -> float:
    times = []
    for number in range(frames):
        start = time.perf_counter()
        work(number)
        times.append(time.perf_counter() - start)
        time.sleep(max(period - times[-1], 0))
    return statistics.median(times[WARM_UP:]) * 1e3


def encode(scene: bytes, sampling: str, quality: int) -> bytes:
    return subprocess.check_output(
        f"ffmpeg -v error -f rawvideo -pix_fmt bgra -s {SIZE} -i - -pix_fmt yuvj{sampling}p "
        f"-q:v {quality} -huffman default -f mjpeg -".split(), input=scene)


def time_mjpeg(options: Sequence[str]) -> None:
    print("sampling  KB a frame  decode  camfilter  OpenCV  ratio  dropped")
    scene = demo(10, "bgra")
    bgra, filtered = np.empty((2, HEIGHT, WIDTH, 4), np.uint8)
    for sampling, quality in (("422", 8), ("422", 4), ("422", 2), ("420", 4)):
        video = encode(scene, sampling, quality)
        jpegs = [np.frombuffer(b"\xff\xd8" + rest, np.uint8)
                 for rest in video.split(b"\xff\xd8")[1:]]

        def filter_one(number: int) -> None:
            picture = cv2.imdecode(jpegs[number % len(jpegs)], cv2.IMREAD_COLOR)
            cv2.medianBlur(cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA, bgra), 5, filtered)

        rows = ours(video * 15, "--input-format", "mjpeg", "--fps", str(RATE), "-f", "median=5",
                    *options)
        total, peer = typical(rows, "total_ms"), theirs(filter_one, 90, 1 / RATE)
        print(f"{sampling:8}  {len(video) / len(jpegs) / 1e3:10.0f}  "
              f"{typical(rows, 'decode_ms'):6.1f}  {total:9.1f}  {peer:6.1f}  {peer / total:5.2f}  "
              f"{sum(int(row['dropped']) for row in rows):7}")


def time_backlog(options: Sequence[str]) -> None:
    print("seconds  filter  delay  filtered  dropped")
    video = encode(demo(1, "bgra"), "422", 8) * 55 * RATE
    every = ours(video, "--input-format", "mjpeg", "--fps", str(RATE),
                 "-f", ",".join(["median=9"] * 16), *options)
    for first in (5, 45):
        rows = [row for row in every if first <= float(row["time_s"]) < first + 10]
        print(f"{first:2}-{first + 10:<4}  {typical(rows, 'filter_ms'):6.0f}  "
              f"{typical(rows, 'total_ms'):5.0f}  {len(rows):8}  "
              f"{sum(int(row['dropped']) for row in rows):7}")


def time_opencv(video: bytes, shape: Sequence[int], conversion: str) -> str:
    if not hasattr(cv2, conversion):
        return "-"
    frames, code = np.frombuffer(video, np.uint8).reshape(-1, *shape), getattr(cv2, conversion)
    result = cv2.cvtColor(frames[0], code)
    milliseconds = theirs(lambda i: cv2.cvtColor(frames[i % len(frames)], code, result), 60, 0.01)
    return f"{milliseconds:.2f}"


def time_conversions(options: Sequence[str]) -> None:
    print("format  to BGRA  OpenCV  from BGRA  OpenCV")
    scene = demo(3, "bgra")
    paced = ("--fps", "100", *options)
    for name, (shape, inward, outward) in FORMATS.items():
        video = demo(3, name)
        unpack = typical(ours(video * 20, "--input-format", name, *paced), "upload_ms")
        pack = typical(ours(scene * 20, "--input-format", "bgra", "-o", "-", "--output-format",
                            name, *options), "download_ms")
        print(f"{name:6}  {unpack:7.2f}  {time_opencv(video, shape, inward):>6}  {pack:9.2f}  "
              f"{time_opencv(scene, (HEIGHT, WIDTH, 4), outward):>6}")


def main() -> None:
    parts = {"mjpeg": time_mjpeg, "backlog": time_backlog, "conversions": time_conversions}
    chosen = [word for word in sys.argv[1:2] if word in parts]
    print(f"Milliseconds a frame at {SIZE}, beside OpenCV {cv2.__version__}")
    for name in chosen or parts:
        parts[name](sys.argv[1 + len(chosen):])


if __name__ == "__main__":
    main()
