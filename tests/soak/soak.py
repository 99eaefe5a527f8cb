"""A user who presses, clicks and resizes at random, and a watch on what the program holds."""

import os
import random
import re
import signal
import time
from pathlib import Path

from harness import wait_until
from screen import ScreenCase
from user_kernels import INVERT, SHIFT

KEYSYMS = {"+": "plus", "=": "equal", "-": "minus", ".": "period", "?": "question",
           "Space": "space", "Backspace": "BackSpace"}
PRESETS = ("denoise,gamma", "resize=200x100,sharpen", "crop=8x8,flip", "kernel=k.cl", "median=17")
COMMANDS = ("set gamma=1.4", "set gamma=0.8", "toggle denoise", "toggle gamma", "remove", "status",
            "hide on", "hide off", "hide off", "save soaked")

# Each new filter size is a program that the builder keeps, so these rest after the first quarter.
SIZE_KEYS = ("plus", "equal", "minus")

# The quarter from which on each has to be flat, counted from 0, and what may be added until the
# last. Memory rises until chance has used each feature on each device.
ALLOWANCE = {"memory in MB": (2, 12), "descriptors": (1, 0), "threads": (1, 0)}


class SoakCase(ScreenCase):
    def read_keys(self) -> list[str]:
        """All of --help's but those that quit."""
        table = self.output_of("--help").decode().split("Keys in the window:")[1].split("\n\n")[0]
        keys = []
        for label in re.findall(r"(?m)^  (\S+(?: \S+)*)  +", table):
            if span := re.fullmatch(r"F(\d)-F(\d)", label):
                keys += [f"F{number}" for number in range(int(span[1]), int(span[2]) + 1)]
            elif label not in ("q", "Esc"):
                keys += [KEYSYMS.get(word, word) for word in label.split()]
        self.assertGreater(len(keys), 20)
        return keys

    def xdotool(self, words: str) -> None:
        """Clicks are sent to the window itself, so that none reaches the window manager's menus."""
        self.tool("xdotool", *words.replace("@", f"--window {self.window}").split())

    def use_mouse(self) -> None:
        """Clicks keep to the top left of a roomy window, far from the menu's row that quits."""
        size = re.search(rb"(\d+)x(\d+)", self.tool("xdotool", "getwindowgeometry", self.window))
        if not size or int(size[1]) < 300 or int(size[2]) < 200:
            return
        x, y = self.dice.randrange(300), self.dice.randrange(200)
        self.xdotool("mousemove @ 1 1 " + self.dice.choice((
            f"mousedown @ 1 mousemove @ {x} {y} mouseup @ 1",
            f"click @ 3 mousemove @ 12 {y // 3} click @ 1 key f")))

    def send_command(self) -> None:
        """A command may be refused, as for a filter that is not in the chain, but gets a reply."""
        result = self.finish("--send", *self.dice.choice(COMMANDS).split())
        self.assertIn(result.returncode, (0, 1, 2), result.stderr)
        self.assertTrue(result.stdout or result.stderr)

    def act(self) -> None:
        dice = self.dice
        luck = dice.random()
        if luck < 0.6:
            self.press(*dice.choices(self.keys, k=dice.randint(1, 4)))
        elif luck < 0.7:
            self.send_command()
        elif luck < 0.8:
            self.xdotool(f"windowsize {self.window} {dice.randint(1, 640)} {dice.randint(1, 480)}")
        elif luck < 0.94:
            self.use_mouse()
        elif luck < 0.96:
            self.xdotool(f"windowminimize {self.window} sleep 0.1 windowactivate {self.window}")
        elif luck < 0.98:
            self.process.send_signal(signal.SIGHUP)
        else:
            self.kernel.write_text(dice.choice((SHIFT, INVERT, "a mistake")))

    def measure(self) -> dict[str, int]:
        folder = Path(f"/proc/{self.process.pid}")
        # Without the pages of libraries, which come in as each feature is first used.
        own = re.findall(r"Rss(?:Anon|Shmem):\s*(\d+)", (folder / "status").read_text())
        return {"memory in MB": sum(map(int, own)) >> 10,
                "descriptors": len(os.listdir(folder / "fd")),
                "threads": len(os.listdir(folder / "task"))}

    def prepare(self) -> None:
        self.dice = random.Random(int(os.environ.get("SOAK_SEED", "1")))
        self.keys = self.read_keys()
        settings = self.configure("".join(
            f"[{number}]\nfilter = {chain}\n" for number, chain in enumerate(PRESETS)))
        self.kernel = settings.parent / "k.cl"
        self.kernel.write_text(SHIFT)
        self.environment.update(XDG_PICTURES_DIR=str(self.folder / "recordings"),
                                XDG_VIDEOS_DIR=str(self.folder / "recordings"))

    def soak(self, frames: int, *arguments: str) -> None:
        self.prepare()
        stats, log = self.folder / "stats.csv", self.folder / "log"
        stats.touch()
        with log.open("wb") as file:
            self.process = self.start(*arguments, "--stats", str(stats), stdout=file, stderr=file)
        self.find_window()
        wait_until("frames flow", lambda: stats.read_text().count("\n") > 1)
        rows = self.enterContext(stats.open("rb"))
        quarters: list[list[dict[str, int]]] = [[], [], [], []]
        done, last_frame = 0, time.monotonic()
        while done < frames:
            if 4 * done >= frames:
                self.keys = [key for key in self.keys if key not in SIZE_KEYS]
            self.act()
            time.sleep(0.05)
            self.assertIsNone(self.process.poll(), log.read_text(errors="replace")[-2000:])
            quarters[4 * done // frames].append(self.measure())
            if new := rows.read().count(b"\n"):
                done, last_frame = done + new, time.monotonic()
            elif self.dice.random() < 0.4 and "paused" in self.title():
                self.press("space")
            self.assertLess(time.monotonic() - last_frame, 300, "no frames come")
        self.press("q")
        self.assertEqual(0, self.process.wait(120), log.read_text(errors="replace")[-2000:])
        print(f"{done} frames, {sum(map(len, quarters))} actions")
        self.check_recordings()
        self.check_flat(quarters)

    def check_recordings(self) -> None:
        files = sorted((self.folder / "recordings").iterdir())
        self.assertEqual({".mp4", ".png"}, {path.suffix for path in files})
        for path in files:
            self.assertTrue(self.tool("ffprobe", "-v", "error", "-show_entries", "stream=width",
                                      "-of", "csv", str(path)), path)
        print(f"{len(files)} snapshots and recordings play")

    def check_flat(self, quarters: list[list[dict[str, int]]]) -> None:
        """By each quarter's least, when nothing is being recorded or built."""
        for name, (settled, allowance) in ALLOWANCE.items():
            least = [min(sample[name] for sample in quarter) for quarter in quarters]
            print(f"{name}, least in each quarter: {least}")
            with self.subTest(name):
                self.assertLessEqual(least[3], least[settled] + allowance)
