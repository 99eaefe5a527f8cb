"""What a Python user would write: opencv_loop.py FORM SOURCE WIDTH HEIGHT FRAMES FILTER OUTPUT"""

import itertools
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np

GAMMA = np.rint(255 * np.sqrt(np.arange(256) / 255)).astype(np.uint8)
FILTERS: dict[str, Callable[[Any], Any]] = {
    "none": lambda frame: frame,
    "gaussian": lambda frame: cv2.GaussianBlur(frame, (0, 0), 2),
    "median": lambda frame: cv2.medianBlur(frame, 5),
    "bilateral": lambda frame: cv2.bilateralFilter(frame[:, :, :3], 9, 30, 3),
    "sharpen": lambda frame: cv2.addWeighted(frame, 2, cv2.GaussianBlur(frame, (0, 0), 1), -1, 0),
    "gray": lambda frame: cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY),
    "gamma": lambda frame: cv2.LUT(frame, GAMMA),
    "normalize": lambda frame: cv2.normalize(frame, None, 0, 255, cv2.NORM_MINMAX),
    "resize": lambda frame: cv2.resize(frame, None, None, 0.5, 0.5, cv2.INTER_CUBIC),
    "crop": lambda frame: frame[len(frame) // 4:len(frame) * 3 // 4,
                                len(frame[0]) // 4:len(frame[0]) * 3 // 4],
    "flip": lambda frame: cv2.flip(frame, 1),
}


def read(form: str, source: str, width: int, height: int) -> Iterator[Any]:
    if form == "raw":
        while pixels := sys.stdin.buffer.read(width * height * 4):
            yield np.frombuffer(pixels, np.uint8).reshape(height, width, 4)
    elif form == "mjpeg":
        for rest in sys.stdin.buffer.read().split(b"\xff\xd8")[1:]:
            yield cv2.imdecode(np.frombuffer(b"\xff\xd8" + rest, np.uint8), cv2.IMREAD_COLOR)
    elif form == "pictures":
        paths = sorted(Path(source).iterdir()) if Path(source).is_dir() else [Path(source)]
        yield from (cv2.imread(str(path)) for path in paths)
    else:
        video = cv2.VideoCapture(source)
        while (frame := video.read()[1]) is not None:
            yield frame


def write(frames: Iterator[Any], output: str) -> None:
    if output.endswith(".npy"):
        batch = np.stack([frame if frame.ndim == 2 else cv2.cvtColor(frame, cv2.COLOR_BGR2RGB)
                          for frame in frames])
        np.save(output, np.divide(batch, 255, dtype=np.float32))
        return
    for number, frame in enumerate(frames, 1):
        if output != "-":
            cv2.imwrite(output % number if "%" in output else output, frame)
        elif frame.shape[2:] == (4,):
            sys.stdout.buffer.write(np.ascontiguousarray(frame).data)
        else:
            code = cv2.COLOR_GRAY2BGRA if frame.ndim == 2 else cv2.COLOR_BGR2BGRA
            sys.stdout.buffer.write(cv2.cvtColor(frame, code).data)


if __name__ == "__main__":
    form, source, width, height, count, name, output = sys.argv[1:]
    frames = itertools.islice(read(form, source, int(width), int(height)), int(count))
    write(map(FILTERS[name], frames), output)
