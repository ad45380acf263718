"""glslcl-run on video, with clips that ffmpeg makes and ffprobe checks."""

import os
import signal
import subprocess
import unittest
from typing import Any

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from numpy.typing import NDArray
from run_case import FFMPEG, RunCase

PATTERN = "-f lavfi -i testsrc2=64x48:24:d=0.5"
LOSSLESS = "--codec-option qp=0"
BT709 = "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv"
# ITU-R BT.709, from R'G'B' to Y'CbCr.
MATRIX = np.array([[0.2126, 0.7152, 0.0722], [-0.1146, -0.3854, 0.5], [0.5, -0.4542, -0.0458]])


class Clips(RunCase):
    def probe(self, name: str) -> Any:  # noqa: ANN401
        entries = (
            "stream=codec_name,width,height,pix_fmt,sample_aspect_ratio,color_range,color_space,"
            "color_transfer,color_primaries,chroma_location,r_frame_rate,duration"
            ":stream_side_data=rotation:stream_tags=language:frame=pts_time"
        )
        return self.entries(name, entries)

    def test_a_shader_that_changes_nothing_loses_nothing(self) -> None:
        cases = [
            (BT709, "mp4", LOSSLESS),
            ("-pix_fmt yuvj420p", "mp4", LOSSLESS),
            ("-pix_fmt yuv422p10 -colorspace bt2020nc -c:v ffv1", "mkv", "--codec ffv1"),
            (f"-s 61x47 {BT709} -c:v ffv1", "mkv", "--codec ffv1"),
            ("-pix_fmt argb -c:v qtrle", "mov", "--codec qtrle"),
        ]
        for making, kind, codec in cases:
            with self.subTest(making):
                self.succeed(f"{FFMPEG} {PATTERN} {making} in.{kind}")
                self.succeed(f"$RUN shift.comp -i in.{kind} {codec} -o out.{kind}")
                assert_array_equal(self.raw(f"out.{kind}"), self.raw(f"in.{kind}"))
                self.assertEqual(self.probe(f"out.{kind}"), self.probe(f"in.{kind}"))

    def test_timing_rotation_sound_and_subtitles_carry_over(self) -> None:
        (self.folder / "s.srt").write_text("1\n00:00:00,100 --> 00:00:00,300\nHéllo\n")
        self.succeed(
            f"{FFMPEG} {PATTERN} -f lavfi -i sine=d=0.6 -i s.srt -c:s mov_text {BT709} "
            "-bf 0 -vsync vfr "
            "-vf 'select=lt(n\\,3)+not(mod(n\\,4)),setsar=4/3' -metadata:s:a language=fra in.mp4"
        )
        # The display matrix is patched in, since FFmpeg's flag for it changes with the version.
        upright, turned = (
            np.array([a, b, 0, -b, a, 0, 0, 0, 1 << 30], ">i4").tobytes()
            for a, b in [(1 << 16, 0), (0, 1 << 16)]
        )
        head, mark, rest = (self.folder / "in.mp4").read_bytes().partition(b"tkhd")
        (self.folder / "in.mp4").write_bytes(head + mark + rest.replace(upright, turned, 1))

        self.succeed(f"$RUN shift.comp -i in.mp4 {LOSSLESS} -o out.mp4")
        assert_array_equal(self.raw("out.mp4"), self.raw("in.mp4"))
        before, after = self.probe("in.mp4"), self.probe("out.mp4")
        self.assertEqual(after["streams"], before["streams"])
        self.assertEqual(after["streams"][0]["side_data_list"], [{"rotation": -90}])
        self.assertCountEqual(after["frames"], before["frames"])
        assert_array_equal(self.raw("out.mp4", "-vn -f s16le"), self.raw("in.mp4", "-vn -f s16le"))

        # The effect sees the frames upright, as a player shows them. y4m has no tag for a rotation,
        # so its frames stay upright, and their chroma is resampled to lie where y4m says.
        self.succeed("$RUN shift.comp -i in.mp4 --no-sound -o out.y4m")
        untagged = "-vf scale=out_color_matrix=bt601 -f rawvideo"
        upright_luma = self.raw("in.mp4", untagged)[: 64 * 48].astype(int)
        self.assertLess(np.abs(self.raw("out.y4m")[: 64 * 48] - upright_luma).mean(), 3)

        # WebM holds neither AAC nor MP4's subtitles.
        self.succeed("$RUN shift.comp -i in.mp4 -o out.webm")
        self.assertIn("Héllo", self.raw("out.webm", "-f srt").tobytes().decode())
        sound = self.raw("out.webm", "-ar 8000 -f f32le").view(np.float32)
        self.assertAlmostEqual(int(np.abs(np.fft.rfft(sound, 8000)).argmax()), 440, delta=1)

    def test_matrix_range_and_chroma_position(self) -> None:
        # Interpolation is exact on ramps, so a wrong position shows as an offset of many codes.
        def colours(x: NDArray[Any], y: NDArray[Any]) -> NDArray[Any]:
            return np.dstack(np.broadcast_arrays(20 + 14 * x, 20 + 14 * y[:, None], 230 - 14 * x))

        pixels, blocks = np.arange(16), np.arange(0, 16, 2)
        for place, tag, span, zero in [(0, "left tv", 219, 16), (0.5, "center pc", 255, 0)]:
            luma = colours(pixels, pixels) @ MATRIX[0] * span / 255 + zero
            chroma = colours(blocks + place, blocks + 0.5) @ MATRIX[1:].T
            chroma = chroma * (224 / 255 if zero else 1) + 128
            planes = np.concatenate([luma.ravel(), chroma[..., 0].ravel(), chroma[..., 1].ravel()])
            planes.round().astype(np.uint8).tofile(self.folder / "in.yuv")
            tags = "-chroma_sample_location {} -color_range {} -colorspace bt709".format(
                *tag.split()
            )
            self.succeed(f"{FFMPEG} -s 16x16 {tags} -i in.yuv {tags} -c:v ffv1 in.mkv")
            self.succeed("$RUN shift.comp -i in.mkv -o out.png")
            rgb = self.raw("out.png", "-pix_fmt rgb24 -f rawvideo").reshape(16, 16, 3)
            assert_allclose(rgb[1:-1, 1:-1], colours(pixels, pixels)[1:-1, 1:-1], atol=2)

            # Every pixel changes, so nothing can be copied: grey is added to luma alone.
            self.succeed("$RUN shift.comp --param codes=7 -i in.mkv --codec ffv1 -o out.mkv")
            got = self.raw("out.mkv")
            assert_allclose(got[:256], planes[:256] + 7 * span / 255, atol=1.5)
            inner = (got - planes)[256:].reshape(2, 8, 8)[:, 1:-1, 1:-1]
            assert_allclose(inner, 0, atol=1.5)

    def test_a_luma_hook_sees_the_real_luma(self) -> None:
        (self.folder / "invert.hook").write_text(
            "//!HOOK LUMA\n//!BIND HOOKED\nvec4 hook() { return 1.0 - HOOKED_texOff(0); }"
        )
        self.succeed(f"{FFMPEG} {PATTERN} -frames 1 in.y4m")
        self.succeed("cat in.y4m | $RUN invert.hook -i - -o - | cat > out.y4m")
        assert_array_equal(self.raw("out.y4m")[: 64 * 48], 255 - self.raw("in.y4m")[: 64 * 48])

    def test_a_transition_joins_two_clips_and_their_sound(self) -> None:
        (self.folder / "fade.glsl").write_text(
            "vec4 transition(vec2 uv) { return mix(getFromColor(uv), getToColor(uv), progress); }"
        )
        for name, clip, pitch in ("a", "black:64x48:10", 440), ("b", "white:32x32:25", 880):
            sources = f"-f lavfi -i color={clip}:d=1 -f lavfi -i sine={pitch}:d=1"
            self.succeed(f"{FFMPEG} {sources} {BT709} {name}.mp4")
        self.succeed(
            f"$RUN fade.glsl -i a.mp4 -i b.mp4 --duration 0.4 --fit cover {LOSSLESS} -o out.mp4"
        )
        progress = np.clip((np.arange(16) / 10 - 0.6) / 0.4, 0, 1)
        assert_allclose(self.raw("out.mp4")[:: 64 * 48 * 3 // 2], 16 + 219 * progress, atol=1)
        sound = self.raw("out.mp4", "-ar 8000 -f f32le").view(np.float32)
        for start, loudness in (0.2, (1, 0)), (0.75, (0.5, 0.5)), (1.3, (0, 1)):
            spectrum = np.abs(np.fft.rfft(sound[int(start * 8000) :][:800])) / 400 * 8
            assert_allclose(spectrum[[44, 88]], loudness, atol=0.1)

    def test_pictures_become_a_tagged_clip(self) -> None:
        self.succeed(f"{FFMPEG} -f lavfi -i color=0xc86432:64x48,format=rgb24 -frames 3 f%02d.png")
        self.succeed(f"$RUN shift.comp -i f%02d.png --fps 24000/1001 {LOSSLESS} -o out.mp4")
        found = self.probe("out.mp4")
        stream = found["streams"][0]
        self.assertEqual(
            (
                stream["pix_fmt"],
                stream["color_space"],
                stream["r_frame_rate"],
                len(found["frames"]),
            ),
            ("yuv420p", "bt709", "24000/1001", 3),
        )
        expected = MATRIX @ [200, 100, 50] * [219, 224, 224] / 255 + [16, 128, 128]
        assert_allclose(self.raw("out.mp4")[[0, 64 * 48, -1]], expected, atol=0.6)

    def test_a_fault_names_its_cause_and_leaves_the_output_whole(self) -> None:
        (self.folder / "out.mkv").write_text("precious")
        self.succeed(f"{FFMPEG} {PATTERN} {BT709} in.mkv in.y4m")
        for kind in "mkv", "y4m":
            self.succeed(f"head -c -900 in.{kind} > cut.{kind}")
            self.refuse(f"$RUN shift.comp -i cut.{kind} -o out.mkv", f"'cut.{kind}' is damaged")
        self.succeed("$RUN shift.comp -i cut.y4m --ignore-damage -o saved.y4m")
        self.assertEqual(len(self.probe("saved.y4m")["frames"]), 11)
        # A limit on the size of files fails a write as a full disk does.
        self.refuse(
            "ulimit -f 2000; $RUN shift.comp -i in.mkv --scale 10 --codec rawvideo -o out.mkv",
            "cannot write 'out.mkv': File too large",
        )
        self.refuse(
            "$RUN shift.comp -i in.mkv --codec-option crfs=1 -o out.mkv", "no option 'crfs'"
        )
        self.refuse("$RUN shift.comp -i out.mkv -o in.mkv", "'out.mkv' as a picture or a video")
        self.assertEqual((self.folder / "out.mkv").read_text(), "precious")
        self.assertEqual(self.names(".*"), [])

    def test_a_broadcast_runs_on_through_a_jump_of_its_clock(self) -> None:
        for name, offset in ("a", 0), ("b", 3600), ("c", 0):
            making = f"{PATTERN} -f lavfi -i sine=d=0.5 -output_ts_offset {offset}"
            self.succeed(f"{FFMPEG} {making} -c:v libx264 {BT709} {name}.ts")
        self.succeed("cat a.ts b.ts c.ts > in.ts && $RUN shift.comp -i in.ts -o out.mkv")
        found = self.entries("out.mkv", "format=duration")
        self.assertAlmostEqual(float(found["format"]["duration"]), 1.6, delta=0.15)
        self.assertEqual(self.raw("out.mkv").size, 36 * 64 * 48 * 3 // 2)
        self.assertEqual(
            self.raw("out.mkv", "-vn -c copy -f mp2").size,
            self.raw("in.ts", "-vn -c copy -f mp2").size,
        )

    def test_chapters_tags_and_other_streams_carry_over(self) -> None:
        chapters = [
            f"[CHAPTER]\nTIMEBASE=1/10\nSTART={n}\nEND={n + 2}\ntitle=c{n}\n" for n in (0, 2)
        ]
        (self.folder / "meta.txt").write_text(
            ";FFMETADATA1\ntitle=Été\nlocation=+1+2/\n" + "".join(chapters)
        )
        self.succeed(
            f"{FFMPEG} {PATTERN} -f lavfi -i color=red:16x16:d=0.5 -i meta.txt -map 0 -map 1 "
            f"-map_metadata 2 -attach meta.txt -metadata:s:t mimetype=text/plain {BT709} in.mkv"
        )
        entries = "chapter=start_time,end_time:chapter_tags:stream=codec_type,width"
        self.succeed("$RUN shift.comp -i in.mkv -o out.mkv")
        self.assertEqual(self.entries("out.mkv", entries), self.entries("in.mkv", entries))
        tags = "format_tags=title,location"
        self.assertEqual(self.entries("out.mkv", tags)["format"]["tags"], {"title": "Été"})
        self.succeed("$RUN shift.comp -i in.mkv --start 0.25 --keep-location -o out.mkv")
        self.assertEqual(self.entries("out.mkv", tags), self.entries("in.mkv", tags))
        [chapter] = self.entries("out.mkv", entries)["chapters"]
        self.assertEqual((chapter["tags"]["title"], chapter["end_time"]), ("c2", "0.150000"))
        self.warn("$RUN shift.comp -i in.mkv -o out.mp4", "cannot hold stream 2")

    def test_hdr_keeps_its_metadata_and_a_logo_is_at_reference_white(self) -> None:
        light = "master-display=G(8500,39850)B(6550,2300)R(35400,14600)WP(15635,16450)"
        light += "L(10000000,1):max-cll=900,300"
        self.succeed(
            f"{FFMPEG} {PATTERN.replace('64x48', '64x64')} -frames 2 -pix_fmt yuv420p10 "
            "-vf setparams=color_trc=smpte2084:color_primaries=bt2020:colorspace=bt2020nc "
            f"-c:v libx265 -x265-params 'log-level=none:{light}' in.mp4"
        )
        self.succeed(f"{FFMPEG} -f lavfi -i color=white:32x32,format=rgb24 -frames 1 logo.png")
        self.succeed("$RUN $SHADERS/composite.comp -i in.mp4 -i logo.png -o out.mp4")
        entries = (
            "stream=codec_name,pix_fmt,color_transfer:frame_side_data=max_luminance,max_content"
        )
        before, after = self.entries("in.mp4", entries), self.entries("out.mp4", entries)
        self.assertEqual(after["streams"][0] | before["streams"][0], after["streams"][0])
        self.assertIn({"max_content": 900}, after["frames"][0]["side_data_list"])
        self.assertIn({"max_luminance": "10000000/10000"}, after["frames"][0]["side_data_list"])
        self.assertAlmostEqual(int(self.raw("out.mp4").view("<u2")[8 * 64 + 8]), 573, delta=3)
        self.warn("$RUN shift.comp -i in.mp4 --frames 1 -o out.jpg", "tone-mapped")

    def test_a_clip_of_two_frames_keeps_its_times_in_hevc(self) -> None:
        self.succeed(f"{FFMPEG} {PATTERN.replace('64x48', '64x64')} -frames 2 {BT709} in.mp4")
        # The variable fills new memory with other bytes than zeros.
        self.succeed("MALLOC_PERTURB_=90 $RUN shift.comp -i in.mp4 --codec libx265 -o out.mp4")
        before, after = (self.entries(name, "frame=pts_time") for name in ("in.mp4", "out.mp4"))
        times = [[frame["pts_time"] for frame in it["frames"]] for it in (before, after)]
        self.assertEqual(times[1], times[0])

    def test_alpha_is_kept_or_named(self) -> None:
        clear = "-f lavfi -i color=red@0.5:64x48:d=0.2,format=rgba"
        self.succeed(f"{FFMPEG} {clear} -c:v prores_ks -pix_fmt yuva444p10 in.mov")
        self.succeed(
            "$RUN shift.comp -i in.mov -o out.mov && $RUN shift.comp -i out.mov -o out.webm"
        )
        alpha = self.succeed(f"{FFMPEG} -c:v libvpx-vp9 -i out.webm -pix_fmt rgba -f rawvideo -")[3]
        self.assertAlmostEqual(alpha, 128, delta=2)
        self.warn("$RUN shift.comp -i in.mov -o out.mp4", "has no alpha")

    def test_sound_is_never_dropped_and_a_playlist_opens_nothing(self) -> None:
        self.succeed(f"{FFMPEG} {PATTERN} -f lavfi -i sine=d=0.5 {BT709} in.mp4")
        self.refuse("$RUN shift.comp -i in.mp4 -o out.gif", "--no-sound")
        (self.folder / "list.mp4").write_text("ffconcat version 1.0\nfile in.mp4\n")
        self.refuse("$RUN shift.comp -i list.mp4 -o out.mp4", "is a playlist")
        self.assertEqual(self.names("out*"), [])

    def test_a_hangup_leaves_a_playable_file(self) -> None:
        (self.folder / "out.mp4").write_text("precious")
        frames = self.succeed(f"{FFMPEG} -f lavfi -i testsrc2=64x48:d=20 -f yuv4mpegpipe -")
        command = ["env", "--default-signal=HUP", os.environ["RUN"]]  # the tests may be under nohup
        command += ["shift.comp", "-i", "-", "-o", "out.mp4"]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, cwd=self.folder, stdin=pipe, stderr=pipe) as child:
            assert child.stdin and child.stderr
            child.stdin.write(frames)  # more than a pipe holds, so the run is under way after this
            child.send_signal(signal.SIGHUP)
            self.assertEqual(child.wait(60), 129)
            self.assertIn(b"'out.partial.mp4'", child.stderr.read())
        self.assertGreater(len(self.probe("out.partial.mp4")["frames"]), 100)
        self.assertEqual((self.folder / "out.mp4").read_text(), "precious")


if __name__ == "__main__":
    unittest.main()
