"""The preview's delay, in turns with and without keypoints, and the time of a search."""

import re
import statistics

from stage import display, scratch_folder
from turns import measure


def main() -> None:
    with display():
        for size in ("640x480", "1280x720"):
            with scratch_folder() as folder:
                log = measure(size, folder, "k", ("plain", "keypoints"))
            found = re.findall(r"AKAZE: (\d+) keypoints in (\d+) ms", log)
            if not found:
                raise SystemExit("the key did not start a search")
            count, ms = (statistics.median(map(int, column)) for column in zip(*found))
            print(f"{size:10}{len(found)} searches, each {count:.0f} keypoints in {ms:.0f} ms")


if __name__ == "__main__":
    main()
