"""glslcl-run on whole jobs: parts, filters, seasons, slideshows and sound."""

import os
import subprocess
import time
import unittest

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from run_case import FFMPEG, RunCase

TAGS = "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv"
FRAME = 64 * 48 * 3 // 2


class Jobs(RunCase):
    def make(self, name: str, seconds: float, options: str = "-g 25") -> None:
        sources = f"-f lavfi -i testsrc2=64x48:25:d={seconds} "
        sources += f"-f lavfi -i 'aevalsrc=sin(t*t*500):d={seconds}'"
        self.succeed(f"{FFMPEG} {sources} {TAGS} {options} {name}")

    def test_start_gives_the_frames_and_the_sound_from_then_on(self) -> None:
        self.make("in.mkv", 5, "-g 25 -c:a pcm_s16le")
        self.succeed(
            "$RUN shift.comp -i in.mkv --start 0:03.2 --duration 1 --codec ffv1 -o out.mkv"
        )
        assert_array_equal(self.raw("out.mkv"), self.raw("in.mkv")[80 * FRAME : 105 * FRAME])
        packets = self.entries("out.mkv -select_streams a", "packet=pts_time")["packets"]
        sound = self.raw("out.mkv", "-c:a copy -f s16le").tobytes()
        place = self.raw("in.mkv", "-f s16le").tobytes().index(sound) / 2 / 44100
        self.assertAlmostEqual(place - float(packets[0]["pts_time"]), 3.2, delta=0.002)
        self.refuse("$RUN shift.comp -i in.mkv --start 9 -o late.mkv", "no frame after --start")

    def test_filters_go_before_and_after_and_compare_shows_both(self) -> None:
        self.make("in.mkv", 0.4)
        self.succeed(
            "$RUN shift.comp -i in.mkv --before crop=32:48:0:0 "
            "--after framestep=2,setparams=color_trc=bt470m --codec ffv1 -o out.mkv"
        )
        expected = self.raw("in.mkv", "-vf crop=32:48:0:0,framestep=2 -f rawvideo")
        assert_array_equal(self.raw("out.mkv"), expected)
        stream = self.entries("out.mkv", "stream=r_frame_rate,color_transfer")["streams"][0]
        self.assertEqual(stream, {"r_frame_rate": "25/2", "color_transfer": "bt470m"})
        self.refuse("$RUN shift.comp -i in.mkv --after nosuch -o out.mkv", "--after", "nosuch")

        self.succeed("$RUN shift.comp --param codes=9 -i in.mkv --frames 1 --compare -o both.raw")
        left, right = np.hsplit(
            np.fromfile(self.folder / "both.raw", np.uint8).reshape(48, 128, 4), 2
        )
        assert_array_equal(right[..., :3], np.minimum(left[..., :3].astype(int) + 9, 255))

    def test_fields_become_frames_when_the_size_changes(self) -> None:
        self.make(
            "in.mpg", 0.4, "-vf setfield=tff,setsar=4/3 -c:v mpeg2video -flags +ilme+ildct -top 1"
        )
        entries = "stream=width,height,field_order,sample_aspect_ratio,nb_frames -select_streams v"
        for size, expected in (
            ("", (64, 48, "tt", "4:3", "10")),
            ("--size x72", (128, 72, "progressive", "1:1", "20")),
        ):
            self.succeed(f"$RUN shift.comp {size} -i in.mpg -o out.mp4")
            self.assertCountEqual(self.entries("out.mp4", entries)["streams"][0].values(), expected)

    def test_a_run_that_is_killed_three_times_ends_as_an_unbroken_one(self) -> None:
        self.make("in.mkv", 12)
        # The filter slows the input down, so that there is time to kill the run.
        job = (
            "shift.comp -q --param codes=@time -i in.mkv --codec ffv1 --resume -o out.mkv --before"
        )
        command = [os.environ["RUN"], *job.split(), "realtime=speed=4"]
        journal, size = self.folder / "out.mkv.resume", 0
        for _ in range(3):
            with subprocess.Popen(command, cwd=self.folder) as child:
                while child.poll() is None and not (
                    journal.exists() and journal.stat().st_size > size + 80000
                ):
                    time.sleep(0.02)
                child.kill()
            size = journal.stat().st_size
        self.refuse(f"$RUN {job} realtime=speed=5", "have changed")
        self.warn(f"$RUN {job} realtime=speed=4", "going on after frame")
        self.succeed("$RUN shift.comp --param codes=@time -i in.mkv --codec ffv1 -o whole.mkv")
        assert_array_equal(self.raw("out.mkv", "-f framemd5"), self.raw("whole.mkv", "-f framemd5"))
        self.assertEqual(self.names("*out*"), ["out.mkv"])

    def test_a_season_skips_what_is_done(self) -> None:
        (self.folder / "season").mkdir()
        self.make("season/e1.mkv", 0.2)
        self.succeed("$RUN shift.comp -i season -o big/ --resume")
        self.make("season/e2.MP4", 0.2)
        self.warn("$RUN shift.comp -i season -o big/ --resume", "1 of 2 files were done")
        self.assertEqual(self.names("big/*"), ["e1.mkv", "e2.MP4"])

    def test_a_slideshow_fills_its_music(self) -> None:
        (self.folder / "fade.glsl").write_text(
            "vec4 transition(vec2 uv) { return mix(getFromColor(uv), getToColor(uv), progress); }"
        )
        for name, colour in ("a", "black"), ("b", "white"), ("c", "black"):
            self.succeed(
                f"{FFMPEG} -f lavfi -i color={colour}:64x48,format=rgb24 -frames 1 {name}.png"
            )
        self.succeed(f"{FFMPEG} -f lavfi -i sine=d=5 song.flac")
        self.succeed(
            "$RUN fade.glsl -i '*.png' --sound song.flac --fps 2 --codec-option qp=0 -o out.mkv"
        )
        assert_allclose(
            (self.raw("out.mkv")[::FRAME] - 16) / 219, [0, 0, 0, 0.5, 1, 1, 1, 0.5, 0, 0], atol=0.01
        )
        assert_array_equal(self.raw("out.mkv", "-f s16le"), self.raw("song.flac", "-f s16le"))

    def test_an_effect_hears_a_tone_when_it_sounds(self) -> None:
        (self.folder / "bars.glsl").write_text(
            "void mainImage(out vec4 c, vec2 p) { c = texelFetch(iChannel0, ivec2(p), 0).rrrr; }"
        )
        self.succeed(
            f"{FFMPEG} -f lavfi -i 'aevalsrc=gte(t\\,0.5)*sin(2*PI*937.5*t)/20:d=1' tone.wav"
        )
        job = "$RUN bars.glsl --channel 0=sound --size 128x1 --fps 10 -o out.raw"
        self.succeed(f"{job} --sound tone.wav")
        spectra = np.fromfile(self.folder / "out.raw", np.uint8)[::4].reshape(10, 128)
        self.assertEqual((spectra[:5].max(), spectra[9].argmax()), (0, 40))
        self.warn(job, "silent")


if __name__ == "__main__":
    unittest.main()
