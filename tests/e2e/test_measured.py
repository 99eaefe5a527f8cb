"""What a filter has measured for an automatic value."""

from typing import Any

import numpy as np

from live_run import FRAME, LiveRun


class Measured(LiveRun):
    def denoise_after(self, sigma: float) -> dict[str, Any]:
        random = np.random.default_rng(0)
        for _ in range(40):
            self.filtered(random.normal(120, sigma, FRAME.shape).astype(np.uint8))
        return dict(self.status()["filters"][0])

    def test_status_shows_it_and_steps_start_there(self) -> None:
        self.begin("-f", "denoise")
        quiet = self.denoise_after(3)["measured"]["strength"]
        for key, factor in (("-", 0.8), ("+", 1.25)):
            self.command("set", "denoise=auto")
            automatic = self.denoise_after(12)
            self.assertEqual({"strength": "auto"}, automatic["values"])
            self.assertGreater(automatic["measured"]["strength"], 2 * quiet)
            self.command(key)
            stepped = self.denoise_after(12)
            self.assertAlmostEqual(factor * automatic["measured"]["strength"],
                                   stepped["values"]["strength"], delta=0.01)
            self.assertNotIn("measured", stepped)
