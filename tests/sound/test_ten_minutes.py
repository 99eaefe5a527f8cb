"""Ten real minutes with a drifting microphone, dropped frames, stalls and pauses."""

import os
import time

import numpy as np

from studio import LIMIT, Studio

MINUTES = int(os.environ.get("SOUND_MINUTES", "10"))
DRIFT = 0.0005  # which adds up to 300 ms


class TenMinutes(Studio):
    def test_the_sound_stays_with_the_picture(self) -> None:
        self.plug_in(drift=DRIFT)
        names = ("a.mp4", "a.mkv", "a.webm", "a.avi")
        camera = self.film("--microphone", "desk", *(f"--output={name}" for name in names))
        for _ in range(MINUTES):
            time.sleep(27)
            camera.drops = not camera.drops
            camera.stalled = True
            time.sleep(4)
            camera.stalled = False
            time.sleep(27)
            if camera.drops and camera.flashes < 100:  # Each pause starts the microphone afresh.
                self.command("pause", "on")
            time.sleep(2)
            self.command("pause", "off")
        self.end()
        for name in names:
            offsets = self.offsets(name)
            print(f"{name}: {len(offsets)} flashes; the sound follows by (least, median, most) "
                  f"{np.round(np.percentile(offsets, (0, 50, 100)) * 1e3, 1)} ms, and by "
                  f"{np.round([np.median(part) * 1e3 for part in np.array_split(offsets, 10)], 1)} "
                  "in each tenth")
            for part in np.array_split(offsets, 4 * MINUTES):
                self.assert_in_step(part, 5)
            self.assertLess(np.percentile(np.abs(offsets), 99), LIMIT)
