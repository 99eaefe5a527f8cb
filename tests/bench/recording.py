"""The preview's delay, in turns with and without recording."""

from stage import display, scratch_folder
from turns import TURNS, measure


def main() -> None:
    with display():
        for size in ("640x480", "1280x720", "1920x1080"):
            with scratch_folder() as folder:
                measure(size, folder, "r", ("watching", "recording"))
                if len(list(folder.glob("*.mp4"))) != TURNS // 2:
                    raise SystemExit("the key did not start a recording")


if __name__ == "__main__":
    main()
