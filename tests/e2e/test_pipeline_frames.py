"""That a GStreamer pipeline's frames all arrive, with all that they say."""

import time

from harness import Case

SOURCE = "gst:videotestsrc pattern=solid-color foreground-color=0x80c86432 num-buffers="


class PipelineFrames(Case):
    def test_a_stored_pipeline_loses_no_frame_to_a_slow_reader(self) -> None:
        process = self.start("-i", SOURCE + "20 ! video/x-raw,format=RGB,width=320,height=240,"
                             "framerate=1000/1", "-o", "-", "--output-format", "rgb")
        assert process.stdout
        first = process.stdout.read(1)
        time.sleep(0.5)
        self.assertEqual(20 * 320 * 240 * 3, len(first + process.stdout.read()))
        self.assertEqual(0, process.wait())

    def test_what_alpha_hides_stays_hidden(self) -> None:
        frame = self.output_of("-i", SOURCE + "1 ! video/x-raw,format=RGBA,width=16,height=8",
                               "-o", "-", "--output-format", "rgb")
        self.assertEqual(bytes([100, 50, 25]) * 16 * 8, frame)

    def test_the_pixel_aspect_is_kept(self) -> None:
        self.output_of("-i", SOURCE + "1 ! video/x-raw,format=I420,width=16,height=8,"
                       "pixel-aspect-ratio=2/1", "-o", "out.y4m")
        self.assertIn(b" A2:1", (self.folder / "out.y4m").read_bytes()[:80])

    def test_a_file_that_it_reads_is_never_replaced(self) -> None:
        self.output_of("-i", SOURCE + "1 ! video/x-raw,format=RGB", "-o", "my in.png")
        before = (self.folder / "my in.png").read_bytes()
        result = self.finish("-i", 'gst:filesrc location="my in.png" ! pngdec', "-f", "gray",
                             "-o", "my in.png", "-y")
        self.assert_refused(result, 1, "is the input")
        self.assertEqual(before, (self.folder / "my in.png").read_bytes())
