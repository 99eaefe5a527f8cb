"""One job, from a source through a filter to an output, as a command for each program."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

import opencv_loop
from footage import FFMPEG, Footage
from stage import PROGRAM

HERE = Path(__file__).resolve().parent

PICTURES = ("jpg", "png", "webp", "tif", "bmp")
FOLDERS = ("jpgs", "pngs")
SOURCES = ("demo", "raw", "mjpeg", "y4m", "mp4", "gst", "http", *FOLDERS, *PICTURES)
OUTPUTS = ("raw", "y4m", "mp4", "webm", "npy", "folder", "picture", "window")
# For camfilter, and ffmpeg's nearest.
FILTERS = {
    "none": ("none", "null"),
    "gaussian": ("gaussian=sigma=2", "gblur=sigma=2"),
    "median": ("median=5", "median=radius=2"),
    "denoise": ("denoise", "hqdn3d"),
    "bilateral": ("bilateral", "bilateral=sigmaS=3:sigmaR=0.12:planes=7"),
    "sharpen": ("sharpen", "unsharp=7:7:1:7:7:1"),
    "gray": ("gray", "format=gray"),
    "gamma": ("gamma", "lutrgb=r=gammaval(0.5):g=gammaval(0.5):b=gammaval(0.5)"),
    "normalize": ("normalize", "normalize=independence=0"),
    "resize": ("resize={half}", "scale={half}"),
    "crop": ("crop={half}", "crop=iw/2:ih/2"),
    "flip": ("flip", "hflip"),
    "enhance": ("enhance", "normalize"),
    "color": ("color=0.2:1.2:1.3", "eq=1.2:0.05:1.3"),
    "rotate": ("rotate=5", "rotate=5*PI/180"),
    "zoom": ("zoom=2", "crop=iw/2:ih/2,scale=2*iw:2*ih"),
    "kernel": (f"kernel={HERE.parents[1]}/assets/edges.cl", "format=gray,sobel"),
}
# The settings that camfilter uses.
ENCODINGS = {
    "raw": "-f rawvideo -pix_fmt bgra",
    "mp4": "-pix_fmt yuv420p -crf 18 -preset veryfast",
    "webm": "-pix_fmt yuv420p -crf 20 -b:v 0 -deadline realtime -cpu-used 6 -row-mt 1",
}


@dataclass(frozen=True)
class Job:
    footage: Footage
    source: str
    filter: str
    output: str
    url: str  # of the network camera, if that is the source

    def piped_file(self) -> str | None:
        form = {"raw": "bgra", "mjpeg": "mjpeg"}.get(self.source)
        return form and self.footage.file(form)

    def location(self) -> str:
        if self.source in PICTURES:
            return f"{self.footage.file(self.source + 's')}/000001.{self.source}"
        named = {"demo": "demo", "raw": "-", "mjpeg": "-", "http": self.url}
        return named.get(self.source) or self.footage.file(self.source.replace("gst", "yuyv"))

    def preload(self) -> None:
        """So that the first program does not wait for the disk on behalf of the others."""
        place = Path(self.piped_file() or self.location())
        for path in filter(Path.is_file, (place, *place.glob("*"))):
            path.read_bytes()

    def target(self) -> str:
        """Pictures keep their kind, and other frames become PNG."""
        kind = self.source.removesuffix("s") if self.source in FOLDERS + PICTURES else "png"
        named = {"raw": "-", "folder": f"out/%06d.{kind}", "picture": f"out/one.{kind}"}
        return named.get(self.output, f"out/one.{self.output}")

    def chain(self, which: int) -> str:
        half = f"{self.footage.width // 2}x{self.footage.height // 2}"
        return FILTERS[self.filter][which].replace("{half}", half)

    def camfilter(self) -> list[str]:
        footage, source = self.footage, self.location()
        if self.source == "gst":
            source = (f"gst:filesrc location={source} ! rawvideoparse format=yuy2 "
                      f"width={footage.width} height={footage.height} framerate={footage.rate}/1")
        shape = f"--size {footage.size} --fps {footage.rate}"
        words = {"demo": shape, "raw": f"{shape} --input-format bgra",
                 "mjpeg": f"{shape} --input-format mjpeg",
                 **dict.fromkeys(FOLDERS + PICTURES, f"--fps {footage.rate}")}.get(self.source, "")
        words += {"window": " --no-overlay", "raw": " --no-window -o - --output-format bgra",
                  "folder": " --no-window -o out/"}.get(self.output,
                                                        f" --no-window -o {self.target()}")
        return [PROGRAM, "-q", "-i", source, "-f", self.chain(0), "--frames", str(footage.frames),
                *words.split()]

    def ffmpeg(self) -> list[str] | None:
        """For the window, ffplay."""
        footage, source = self.footage, self.location()
        if self.source == "demo" or self.output == "npy":
            return None
        rate, raw = f"-framerate {footage.rate}", f"-f rawvideo -video_size {footage.size}"
        words = {"raw": f"{rate} {raw} -pixel_format bgra", "mjpeg": f"{rate} -f mjpeg",
                 "gst": f"{rate} {raw} -pixel_format yuyv422", "http": "-probesize 32 -f mpjpeg",
                 **dict.fromkeys(FOLDERS, rate)}.get(self.source, "")
        if self.source in FOLDERS:
            source += f"/%06d.{self.source[:-1]}"
        reading = [*words.split(), "-i", source, "-vf", self.chain(1)]
        if self.output == "window":
            return None if self.source == "http" else [  # ffplay cannot count frames
                "ffplay", "-v", "error", "-autoexit", "-noframedrop", *reading]
        pace = ["-re"] if self.source == "gst" else []
        sampling = "420" if self.source == "y4m" else "444"
        encoding = {**ENCODINGS, "y4m": f"-pix_fmt yuv{sampling}p"}.get(self.output, "")
        quality = {".jpg": "-q:v 2", ".webp": "-lossless 1"}.get(Path(self.target()).suffix, "")
        return [*FFMPEG, *pace, *reading, "-vsync", "passthrough", "-frames:v", str(footage.frames),
                *encoding.split(), *quality.split(), self.target()]

    def opencv(self) -> list[str] | None:
        """Its video writer has other codecs and settings, so that is left to ffmpeg."""
        if (self.source in ("demo", "gst") or self.filter not in opencv_loop.FILTERS
                or self.output in ("y4m", "mp4", "webm", "window")):
            return None
        footage = self.footage
        form = "pictures" if self.source in FOLDERS + PICTURES else self.source
        return [sys.executable, "-B", opencv_loop.__file__, form, self.location(),
                *map(str, (footage.width, footage.height, footage.frames)), self.filter,
                self.target()]

    def frames_written(self, piped_bytes: int) -> float:
        """Counted in pixels, so that a wrong size shows too."""
        if self.output == "window":
            return self.footage.frames
        if self.output == "raw":
            pixels = piped_bytes // 4
        elif self.output == "npy":
            pixels = int(np.prod(np.load(self.target(), "r").shape[:3]))
        elif self.output in ("folder", "picture"):
            paths = list(Path("out").iterdir())
            pixels = len(paths) * cv2.imread(str(paths[0]), cv2.IMREAD_GRAYSCALE).size
        elif self.output == "y4m":
            with open(self.target(), "rb") as file:
                header = file.readline()
            marks = len(header) + len(b"FRAME\n") * self.footage.frames
            pixels = int((Path(self.target()).stat().st_size - marks) /
                         (1.5 if b"C420" in header else 3))
        else:
            (video,) = json.loads(subprocess.check_output(
                ["ffprobe", "-v", "error", "-count_packets", "-show_streams", "-of", "json",
                 self.target()]))["streams"]
            pixels = video["width"] * video["height"] * int(video["nb_read_packets"])
        share = 4 if self.filter in ("resize", "crop") else 1
        return pixels * share / (self.footage.width * self.footage.height)
