"""Device time of the example kernels and of a textbook one, at 1080p. Arguments go to camfilter."""

import statistics
import subprocess
import sys
from pathlib import Path

from stage import PROGRAM, read_column, scratch_folder

ASSETS = Path(__file__).resolve().parents[2] / "assets"
TEXTBOOK = """
kernel void invert(read_only image2d_t src, write_only image2d_t dst)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imageui(dst, at, 255 - read_imageui(src, at));
}
"""
PER_PIXEL = "float3 filter(PICTURE p, int x, int y) { return 1 - get_pixel(p, x, y); }"


def main() -> None:
    with scratch_folder() as folder:
        written = {folder / "invert.cl": PER_PIXEL, folder / "textbook-invert.cl": TEXTBOOK}
        for file, text in written.items():
            file.write_text(text)
        for file in (*sorted(ASSETS.glob("*.cl")), *written):
            stats = folder / f"{file.stem}.csv"
            subprocess.run((PROGRAM, "-i", "demo", "--size", "1920x1080", "--frames", "20",
                            "--no-window", "-f", f"kernel={file.name}", "--stats", str(stats),
                            *sys.argv[1:]), cwd=file.parent, check=True)
            ms = statistics.median(map(float, read_column(stats, "filter_ms")))
            print(f"{file.name:20}{ms:8.3f} ms", flush=True)


if __name__ == "__main__":
    main()
