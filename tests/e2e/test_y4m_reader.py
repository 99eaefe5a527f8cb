"""Our own reader of Y4M against libav's, which gets whatever comes from a pipe by name."""

from harness import TO_PIPE, noise
from media import MediaCase

SAMPLES = noise(9, 5).tobytes()
HEADERS = {  # and the bytes of a frame
    "F25:1 C420jpeg": 75,
    "F30000:1001 It A4:3 C420mpeg2 XYSCSS=420MPEG2 XCOLORRANGE=FULL": 75,
    "F1:2 A0:0 C422 XCOLORRANGE=LIMITED": 95,
    "C444 F1000:3": 135,
    "F60:2 Cmono XCOLORRANGE=LIMITED": 45,
    "F25:1 Cmono": 45,
}
OUTPUTS = (("-o", "-"), TO_PIPE)


def video(fields: str, count: int) -> bytes:
    return b"YUV4MPEG2 W9 H5 %b\nFRAME\n%bFRAME Ip XNOTE\n%b" % (
        fields.encode(), SAMPLES[:count], SAMPLES[-count:])


class Y4mReader(MediaCase):
    def test_usual_sorts_need_no_module_and_give_the_same(self) -> None:
        expected = {(video(*header), output):
                    self.output_of("-i", "/dev/stdin", *output, feed=video(*header))
                    for header in HEADERS.items() for output in OUTPUTS}
        self.keep_only_modules()
        for (feed, output), result in expected.items():
            with self.subTest(feed[:60]):
                (self.folder / "a.y4m").write_bytes(feed)
                self.assertEqual(result, self.output_of("-i", "a.y4m", *output))
                self.assertEqual(result, self.output_of("-i", "-", *output, feed=feed))

    def test_other_sorts_reach_libav_whole(self) -> None:
        for feed in (video("F25:1 C411", 75), video("F25:1 Cmono16", 90), video("F0:0", 75)):
            with self.subTest(feed[:30]):
                self.assertEqual(2 * len(SAMPLES),
                                 len(self.output_of("-i", "-", *TO_PIPE, feed=feed)))

    def test_frames_before_damage_are_kept(self) -> None:
        whole = video("F25:1 Cmono", 45)
        for feed, frames in ((whole[:-1], 1), (whole + b"FRA", 2), (whole + b"FRAME x", 2),
                             (whole + bytes(99), 2), (whole[:whole.index(b"FRAME")], 0)):
            with self.subTest(len(feed)):
                result = self.finish("-i", "-", *TO_PIPE, feed=feed)
                self.assert_refused(result, 1, "cut short", f"gave {frames} frame")
                self.assertEqual(frames * len(SAMPLES), len(result.stdout))
