"""What a Python user would write for a folder of pictures: opencv_loop.py SIZE FROM TO"""

import sys
from pathlib import Path

import cv2

if __name__ == "__main__":
    size, source, target = int(sys.argv[1]), Path(sys.argv[2]), Path(sys.argv[3])
    target.mkdir()
    for path in sorted(source.iterdir()):
        cv2.imwrite(str(target / path.name), cv2.medianBlur(cv2.imread(str(path)), size))
