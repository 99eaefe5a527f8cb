"""What a conversion carries beside the picture, and the times at which it all plays."""

from pathlib import Path
from typing import Any

import numpy as np

from harness import PROGRAM, unsanitized
from media import MediaCase

SMALL = "-f lavfi -i color=s=32x32:r=10"
BEEPS = "-f lavfi -i aevalsrc=gte(mod(t\\,4)\\,3.5)*sin(3000*t)/2:s=16000"
TAKEN = "2021-06-05T12:03:02"

# Makes an FFmpeg that lacks the encoders whose names are in the variable HIDDEN.
HIDER = """#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
void *avcodec_find_encoder_by_name(const char *name) {
    void *(*real)(const char *) = dlsym(dlopen(LIBRARY, RTLD_NOW), __func__);
    return strstr(getenv("HIDDEN"), name) ? NULL : real(name);
}"""


class Times(MediaCase):
    def seconds(self, name: str) -> float:
        return float(self.probe(name, "-show_format")["format"]["duration"])

    def onsets(self, name: str) -> Any:
        """When each beep starts, in seconds after the first frame."""
        loud = np.flatnonzero(np.abs(self.sound(name)) > 4000)
        return loud[np.diff(loud, prepend=-8000) > 4000] / 8000 - self.times(name)[0]

    def test_y4m_repeats_frames_to_keep_their_times(self) -> None:
        self.ffmpeg("-f lavfi -i color=s=32x32:r=50:d=2,geq=lum=20+2*N:cb=128:cr=128 "
                    "-vf select=lt(mod(n\\,50)\\,5)+eq(n\\,99) -fps_mode passthrough -qp 0 a.mp4")
        self.ffmpeg("-i a.mp4 -c copy a.mkv")
        shown = [min(n, n // 50 * 50 + 4) for n in range(99)] + [99]
        for name in ("a.mp4", "a.mkv"):
            piped = self.output_of("-i", name, "-y", "-o", "b.y4m", "-o", "-")
            self.assertEqual(piped, (self.folder / "b.y4m").read_bytes())
            self.assertIn(b" F50:1 ", piped[:50])
            self.assertEqual([20 + 2 * n for n in shown],
                             [frame[0] for frame in piped.split(b"FRAME\n")[1:101]])

    def test_a_last_frame_that_is_held(self) -> None:
        self.ffmpeg("-f lavfi -i testsrc=s=32x32:r=10:d=0.3 -final_delay 300 a.gif")
        names = ("b.y4m", "b.mp4", "b.mkv", "b.avi")
        result = self.finish("-i", "a.gif", *(word for name in names for word in ("-o", name)))
        self.assertEqual((0, b""), (result.returncode, result.stderr))
        np.testing.assert_allclose(list(map(self.seconds, names)), 3.2, atol=0.02)

    def test_sound_that_was_cut_away_stays_away(self) -> None:
        self.ffmpeg(f"{SMALL} -f lavfi -i aevalsrc=(lt(t\\,1.4)+gt(t\\,2.5))*sin(3000*t)/2 "
                    "-t 3 a.mp4")
        self.ffmpeg("-ss 1.5 -i a.mp4 -c copy cut.mp4")
        names = ("b.mkv", "b.mp4", "b.webm", "b.avi")
        self.output_of("-i", "cut.mp4", *(word for name in names for word in ("-o", name)))
        for name in names:
            np.testing.assert_allclose(self.onsets(name), [1], atol=0.03, err_msg=name)
        self.ffmpeg("-ignore_editlist 1 -i b.mp4 -c copy uncut.mkv")
        self.assertEqual(1, len(self.onsets("uncut.mkv")))

    def test_a_short_cut_is_not_taken_for_the_encoder_s_delay(self) -> None:
        self.ffmpeg(f"{SMALL} -f lavfi -i aevalsrc=lt(t\\,0.4)*sin(3000*t)/2 -t 1 -g 1 a.mp4")
        self.ffmpeg("-ss 0.44 -i a.mp4 -c copy cut.mp4")
        self.output_of("-i", "cut.mp4", "-o", "b.mkv")
        self.assertEqual(0, len(self.onsets("b.mkv")))
        self.output_of("-i", "a.mp4", "-o", "c.mkv")
        self.assertEqual(*(self.ffmpeg(f"-i {name} -map 0:a -c copy -f adts -")
                           for name in ("a.mp4", "c.mkv")))

    def test_a_gap_in_one_stream_keeps_the_other_in_step(self) -> None:
        for words, onsets in (("-af aselect=not(between(t\\,5\\,17))", [3.5, 19.5]),
                              ("-af aselect=gt(t\\,14)", [15.5, 19.5]),
                              ("-vf select=not(between(t\\,5\\,17)) -fps_mode passthrough",
                               [3.5, 7.5, 11.5, 15.5, 19.5])):
            self.ffmpeg(f"{SMALL} {BEEPS} {words} -t 20 -c:v libx264 -c:a aac a.ts")
            self.output_of("-i", "a.ts", "-y", "-o", "b.mp4", "-o", "b.mkv")
            for name in ("b.mp4", "b.mkv"):
                np.testing.assert_allclose(self.onsets(name), onsets, atol=0.03, err_msg=name)
                self.assertAlmostEqual(19.9, np.ptp(self.times(name)), delta=0.01)
            start = float(self.probe("b.mp4")["streams"][1]["start_time"])
            self.assertGreater(start + len(self.ffmpeg("-i b.mp4 -ar 1000 -f u8 -")) / 1000, 19.9)

    def test_joined_recordings_stay_in_step(self) -> None:
        parts = b""
        for offset in (100, 0, 0, 500):
            self.ffmpeg(f"{SMALL} {BEEPS} -t 4 -c:v libx264 -c:a aac "
                        f"-output_ts_offset {offset} a.ts")
            parts += (self.folder / "a.ts").read_bytes()
        (self.folder / "a.ts").write_bytes(parts)
        self.output_of("-i", "a.ts", "-o", "b.mp4", "-o", "b.mkv")
        for name in ("b.mp4", "b.mkv"):
            times = np.array(self.times(name))
            self.assertLess(times[-1], 16.5)
            np.testing.assert_allclose(self.onsets(name), times[35::40] - times[0], atol=0.04)


class Tracks(MediaCase):
    def test_every_channel_is_kept(self) -> None:
        for count, layout in ((16, ""), (6, ":c=FL+FR+FC+TFL+TFC+TFR")):
            tones = "|".join(f"sin({400 + 100 * channel}*2*PI*t)/4" for channel in range(count))
            self.ffmpeg(f"{SMALL} -f lavfi -i aevalsrc={tones}:s=48000{layout} -t 0.3 "
                        f"-c:v mpeg4 -c:a pcm_f32le a.avi")
            names = ("b.mp4", "b.mov", "b.webm", "b.avi")
            self.output_of("-i", "a.avi", "-y", *(word for name in names for word in ("-o", name)))
            for name in names:
                sound = np.frombuffer(self.ffmpeg(f"-i {name} -f s16le -"), np.int16)
                peaks = np.abs(np.fft.rfft(sound.reshape(-1, count)[4800:9600], axis=0)).argmax(0)
                self.assertEqual([40 + 10 * channel for channel in range(count)], list(peaks), name)

    def test_an_unknown_codec_is_named(self) -> None:
        self.ffmpeg(f"{SMALL} {BEEPS} -t 0.3 -c:a alac a.mov")
        path = self.folder / "a.mov"
        path.write_bytes(path.read_bytes().replace(b"alac", b"zqzq"))
        self.assert_refused(self.finish("-i", "a.mov", "-o", "b.mov"), 0, "zqzq sound", "neither")

    def make_film(self) -> None:
        (self.folder / "a.ttf").write_bytes(b"a font")
        (self.folder / "a.txt").write_text(";FFMETADATA1\ntitle=Film\n" + "".join(
            f"[CHAPTER]\nTIMEBASE=1/1\nSTART={n}\nEND={n + 1}\ntitle=Part{n}\n" for n in range(3)))
        self.ffmpeg(f"{SMALL} -i a.txt -map 0 -map 0 -map_metadata 1 -t 3 -attach a.ttf "
                    "-metadata:s:t mimetype=font/ttf a.mkv")

    def chapters(self, name: str) -> list[tuple[float, str]]:
        return [(float(chapter["start_time"]), chapter["tags"]["title"])
                for chapter in self.probe(name, "-show_chapters")["chapters"]]

    def test_chapters_fonts_and_the_title_are_kept_or_named(self) -> None:
        self.make_film()
        self.assert_refused(self.finish("-i", "a.mkv", "-o", "b.mkv"), 0, "h264 video track")
        self.ffmpeg("-dump_attachment:t b.ttf -i b.mkv -f null -")
        self.assertEqual(b"a font", (self.folder / "b.ttf").read_bytes())
        self.assertIn(b"font 'a.ttf'", self.finish("-i", "a.mkv", "-o", "b.mp4").stderr)
        self.assertIn(b"chapters", self.finish("-i", "a.mkv", "-o", "b.avi").stderr)
        self.assertEqual(b"", self.finish("-i", "b.mp4", "-o", "c.mov").stderr)
        for name in ("b.mkv", "b.mp4", "c.mov"):
            self.assertEqual(self.chapters("a.mkv"), self.chapters(name))
            self.assertEqual("Film", self.probe(name, "-show_format")["format"]["tags"]["title"])
        self.output_of("-i", "a.mkv", "--duration", "1.5", "-o", "d.mkv", "-o", "d.mp4")
        for name in ("d.mkv", "d.mp4"):
            self.assertEqual(self.chapters("a.mkv")[:2], self.chapters(name))

    def test_3d_video_stays_marked(self) -> None:
        self.ffmpeg(f"{SMALL} -t 0.3 -metadata:s:v stereo_mode=left_right a.mkv")
        self.output_of("-i", "a.mkv", "-o", "b.mkv")
        self.assertIn("side by side", str(self.probe("b.mkv")))
        self.assert_refused(self.finish("-i", "a.mkv", "-f", "crop=16x32", "-o", "c.mkv"), 0, "3D")

    def test_the_date_is_kept_and_places_and_thumbnails_are_not(self) -> None:
        self.ffmpeg(f"{SMALL} -frames:v 1 cover.png")
        for date in (f"-metadata creation_time={TAKEN}Z",
                     "-movflags use_metadata_tags -metadata creation_time=2024-01-01T00:00:00Z "
                     "-metadata com.apple.quicktime.creationdate=2021-06-05T14:03:02+0200"):
            self.ffmpeg(f"{SMALL}:d=0.3 -i cover.png -map 0 -map 1 -c:v:1 png -disposition:1 "
                        f"attached_pic {date} -metadata location=+48.8577+002.2950/ a.mp4")
            self.output_of("-i", "a.mp4", "-y", "-o", "b.mov", "-o", "b.webm", "-o", "b.avi")
            self.output_of("-i", "b.avi", "-y", "-o", "c.mp4")
            for name in ("b.mov", "b.webm", "c.mp4"):
                told = self.probe(name, "-show_format -show_streams")
                self.assertEqual(TAKEN, told["format"]["tags"]["creation_time"][:19], name)
                self.assertEqual(1, len(told["streams"]))
                self.assertNotIn("48.85", str(told))


class Files(MediaCase):
    def test_no_output_replaces_a_file_that_a_list_names(self) -> None:
        (self.folder / "in").mkdir()
        self.ffmpeg(f"{SMALL} -t 1 in/a.mp4")
        self.ffmpeg("-i in/a.mp4 -c copy -hls_segment_type fmp4 -hls_segment_filename in/h%d.mp4 "
                    "-master_pl_name all.m3u8 in/h.m3u8")
        self.ffmpeg("-i in/a.mp4 -c copy -media_seg_name d$Number$.mp4 in/d.mpd")
        (self.folder / "in/inner").write_text("ffconcat version 1.0\n  file 'a'.mp4\n")
        (self.folder / "in/outer").write_text("ffconcat version 1.0\nfile inner\n")
        for name, part in (("inner", "a"), ("outer", "a"), ("h.m3u8", "h0"), ("h.m3u8", "init"),
                           ("d.mpd", "d1")):
            for option in ("-o", "--stats"):
                result = self.finish("-i", f"in/{name}", "-y", option, f"in/{part}.mp4")
                self.assert_refused(result, 1, "never overwritten")
        self.output_of("-i", "in/outer", "-y", "-o", "in/h0.mp4")

    def test_valid_files_are_not_called_damaged(self) -> None:
        for words in ("a.flv", "a.mpg", "a.wmv", "a.ogv", "a.h264", "-live 1 a.webm", "a.apng",
                      "-movflags frag_keyframe+empty_moov a.mp4", "-x264-params open-gop=1 a.mkv"):
            name = words.split()[-1]
            sound = "" if name in ("a.h264", "a.apng") else "-f lavfi -i sine"
            self.ffmpeg(f"-f lavfi -i testsrc=s=64x48 {sound} -t 0.6 -g 5 {words}")
            result = self.finish("-i", name, "-y", "-o", "b.mkv")
            self.assertEqual((0, b""), (result.returncode, result.stderr), name)
            self.assertEqual(15, len(self.times("b.mkv")), name)

    @unsanitized
    def test_an_ffmpeg_without_x264(self) -> None:
        module = Path(PROGRAM).with_name("camfilter-libav.so")
        library = next(word for word in self.run_tool("ldd", str(module)).decode().split()
                       if word.startswith("libavcodec.so"))
        self.run_tool("cc", "-shared", "-fPIC", f'-DLIBRARY="{library}"', "-x", "c", "-", "-o",
                      "hider.so", feed=HIDER.encode())
        frames = self.make_video("-pix_fmt yuv420p a.y4m")
        setting = {"LD_PRELOAD": str(self.folder / "hider.so"),
                   "HIDDEN": "libx264 libopenh264 h264_nvenc h264_v4l2m2m"}
        for name, codec in (("b.mp4", "vp9"), ("b.mov", "mpeg4")):
            self.assert_refused(self.finish("-i", "a.y4m", "-o", name, setting=setting), 0, "H.264")
            self.assertEqual(codec, self.probe(name)["streams"][0]["codec_name"])
            self.assert_alike(frames, self.play(name, 96, 64), 4)
        setting["HIDDEN"] += " libvpx-vp9"
        result = self.finish("-i", "a.y4m", "-o", "c.mp4", setting=setting)
        self.assert_refused(result, 1, "encoder")
        self.assertNotIn("c.mp4", self.names())
