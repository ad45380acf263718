"""glslcl-run on photographs and folders of them."""

import unittest

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from numpy.typing import NDArray
from PIL import Image, ImageCms, ImageOps, ImageSequence
from run_case import RunCase


def noise(height: int, width: int, channels: int = 3) -> NDArray[np.uint8]:
    return np.random.default_rng(width).integers(0, 250, (height, width, channels), np.uint8)


class Photos(RunCase):
    def save(self, name: str, pixels: NDArray[np.uint8]) -> None:
        (self.folder / name).parent.mkdir(exist_ok=True)
        Image.fromarray(pixels).save(self.folder / name)

    def pixels(self, name: str) -> NDArray[np.uint8]:
        with Image.open(self.folder / name) as picture:
            return np.asarray(picture)

    def test_a_portrait_comes_out_upright_with_its_profile(self) -> None:
        profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
        exif = Image.Exif()
        exif[0x112] = 6
        Image.fromarray(noise(5, 9)).save(self.folder / "in.jpg", exif=exif, icc_profile=profile)
        with Image.open(self.folder / "in.jpg") as picture:
            expected = np.asarray(ImageOps.exif_transpose(picture))
        for name in "out.tif", "out.webp":
            self.succeed(f"$RUN shift.comp -i in.jpg -o {name}")
            assert_array_equal(self.pixels(name), expected)
            with Image.open(self.folder / name) as picture:
                self.assertEqual(picture.info["icc_profile"], profile)

    def test_sizes_differ_and_one_bad_file_stops_nothing(self) -> None:
        names = ["a.png", "b c.PNG", "é.png", "z.png"]
        for index, name in enumerate(names):
            self.save(f"in/{name}", noise(5 + index, 9 + 2 * index))
        (self.folder / "in/bad.png").write_bytes((self.folder / "in/a.png").read_bytes()[:80])
        self.refuse(
            "$RUN shift.comp --param codes=5 -i 'in/*.png' -o 'new/{name}-x.{ext}'",
            "'in/bad.png'",
            "1 of 5",
        )
        self.assertEqual(len(self.names("new/*")), 4)
        for name in names:
            result = self.pixels("new/" + name.replace(".", "-x."))
            assert_array_equal(result, self.pixels(f"in/{name}") + 5)

    def test_a_sequence_keeps_its_numbers(self) -> None:
        for number in 9, 10, 12:
            self.save(f"f{number}.png", noise(5, 9) + np.uint8(number // 4))
        self.succeed("$RUN shift.comp -i f%d.png -o g%03d.png")
        self.assertEqual(self.names("g*"), ["g009.png", "g010.png", "g012.png"])
        assert_array_equal(self.pixels("g012.png"), self.pixels("f12.png"))

    def test_nothing_is_overwritten(self) -> None:
        self.save("in/a.png", noise(5, 9))
        self.save("in/a.tif", noise(5, 9))
        (self.folder / "link.png").symlink_to("in/a.png")
        self.refuse("$RUN shift.comp -i in/a.png -o link.png", "overwrite the input 'in/a.png'")
        self.refuse("$RUN shift.comp -i in -o ./in", "overwrite the input")
        self.refuse("$RUN shift.comp -i in -o 'new/{name}.jpg'", "in/a.png", "in/a.tif", "both")
        self.refuse("$RUN shift.comp -i 'in/*' -o one.png", "{name}")
        self.refuse("$RUN shift.comp -i 'in/*.jpg' -o new/", "no picture matches")
        self.assertEqual(self.names("*"), ["in", "link.png", "shift.comp"])

    def test_a_logo_with_straight_alpha(self) -> None:
        photo, logo = noise(12, 20), noise(5, 9, 4)
        self.save("photo.png", photo)
        self.save("logo.png", logo)
        self.succeed("$RUN composite.comp -i photo.png -i logo.png --param origin=3,2 -o o.png")
        expected = photo.astype(float)
        expected[2:7, 3:12] += logo[..., 3:] / 255 * (logo[..., :3] - expected[2:7, 3:12])
        assert_allclose(self.pixels("o.png"), expected, atol=0.6)

    def test_a_folder_takes_its_subfolders_and_names_the_rest(self) -> None:
        for name in "in/a.bmp", "in/sub/a.png":
            self.save(name, noise(5, 9))
        for name in "notes.txt", "Thumbs.db", "._a.png":
            (self.folder / "in" / name).write_text("x")
        for _ in range(2):  # the second run must not take the first one's results
            said = self.attempt("$RUN shift.comp -q -i in -o in/100%d/").stderr.decode()
            self.assertEqual(said, "glslcl-run: warning: skipped 'in/notes.txt'\n")
        self.assertEqual(self.names("in/100%d/**/*"), ["a.bmp", "a.png", "sub"])
        assert_array_equal(self.pixels("in/100%d/a.bmp"), noise(5, 9))

    def test_metadata_carries_over_but_for_the_place(self) -> None:
        exif = Image.Exif()
        exif[0x110], exif[0x8298], exif[0x8825] = "Camera", "Mine", {1: "N", 2: (1.0, 2.0, 3.0)}
        Image.fromarray(noise(5, 9)[..., 0]).save(self.folder / "in.jpg", exif=exif, dpi=(300, 300))
        places = {"": {}, "--keep-location": exif[0x8825]}
        for flag, kind in ("", "heic"), ("--keep-location", "avif"), ("", "jxl"):
            self.succeed(f"$RUN shift.comp -i in.jpg {flag} -o out.{kind}")
            self.succeed(f"$RUN shift.comp -i out.{kind} --keep-location -o out.jpg")
            with Image.open(self.folder / "out.jpg") as picture:
                found = picture.getexif()
                self.assertEqual((found[0x110], found[0x8298]), ("Camera", "Mine"))
                self.assertEqual(found.get_ifd(0x8825), places[flag])
        self.succeed("$RUN shift.comp -i in.jpg -o out.tif")
        with Image.open(self.folder / "out.tif") as picture:
            self.assertEqual((picture.mode, picture.info["dpi"]), ("L", (300, 300)))

    def test_compressed_metadata_of_jpeg_xl_carries_over(self) -> None:
        exif = Image.Exif()
        exif[0x110] = "Other"
        Image.fromarray(noise(5, 9)).save(self.folder / "in.jpg", exif=exif)
        self.succeed("$RUN shift.comp -i in.jpg -o plain.jxl")
        exif[0x110] = "Camera"
        body = bytes(4) + exif.tobytes()[6:]
        # Brotli's header for one block that is stored as it is, and then its end.
        packed = ((len(body) - 1) << 4 | 1 << 20).to_bytes(3, "little") + body + b"\x03"
        box = (len(packed) + 12).to_bytes(4, "big") + b"brobExif" + packed
        file = (self.folder / "plain.jxl").read_bytes().replace(b"Exif", b"free", 1)
        (self.folder / "in.jxl").write_bytes(file[:32] + box + file[32:])
        self.succeed("$RUN shift.comp -i in.jxl -o out.jpg")
        with Image.open(self.folder / "out.jpg") as picture:
            self.assertEqual(picture.getexif()[0x110], "Camera")

    def test_pages_and_animations_stay_whole(self) -> None:
        first, *rest = (Image.fromarray(noise(5, 9) // step) for step in (1, 2, 3))
        first.save(self.folder / "in.tif", save_all=True, append_images=rest)
        self.succeed("$RUN shift.comp -i in.tif -o out.tif")
        self.succeed("$RUN shift.comp -i out.tif -o page%d.png")
        assert_array_equal(self.pixels("page2.png"), noise(5, 9) // 3)
        self.refuse("$RUN shift.comp -i in.tif -o out.jpg", "pages", "%d")

        delays = [70, 500, 2000]
        first.save(
            self.folder / "0.gif", save_all=True, append_images=rest, duration=delays, loop=3
        )
        for source, result in ("0.gif", "1.webp"), ("1.webp", "2.png"), ("2.png", "3.gif"):
            self.succeed(f"$RUN shift.comp -i {source} -o {result}")
        with Image.open(self.folder / "3.gif") as picture:
            self.assertEqual(picture.info["loop"], 3)
            found = [
                (frame.info["duration"], np.asarray(frame.convert("RGB")))
                for frame in ImageSequence.Iterator(picture)
            ]
        self.assertEqual([delay for delay, _ in found], delays)
        assert_array_equal(found[2][1], noise(5, 9) // 3)

    def test_hidden_colours_never_show(self) -> None:
        sprite = np.full((8, 8, 4), (255, 0, 255, 0), np.uint8)
        sprite[:, :4] = 0, 200, 0, 255
        self.save("in.png", sprite)
        (self.folder / "a.hook").write_text(
            "//!HOOK MAIN\n//!BIND HOOKED\nvec4 hook() { return HOOKED_texOff(0); }"
        )
        for effect in "a.hook", "$SHADERS/resize_bilinear.comp", "$SHADERS/sharpen.comp":
            self.succeed(f"$RUN {effect} --size 24x -i in.png -o out.png")
            result = self.pixels("out.png")
            assert_array_equal(result[0, [0, -1], 3], [255, 0], effect)
            self.assertLess(result[..., 0][result[..., 3] > 0].max(), 3, effect)
        self.warn("$RUN shift.comp -i in.png -o out.jpg", "no alpha")
        assert_allclose(self.pixels("out.jpg")[4, 7], 255, atol=8)

    def test_a_long_curve_keeps_its_shadows(self) -> None:
        rows = [f"{v} {v} {v}" for v in np.linspace(0, 1, 4096) ** (1 / 2.2)]
        (self.folder / "gamma.cube").write_text("\n".join(["LUT_1D_SIZE 4096", *rows]))
        codes = np.array([[32, 64, 160]], np.uint16)
        Image.fromarray(codes).save(self.folder / "in.png")
        self.succeed("$RUN $SHADERS/lut.comp -i in.png -i gamma.cube -o out.png")
        assert_allclose(self.pixels("out.png"), (codes / 65535) ** (1 / 2.2) * 65535, atol=2)

    def test_a_file_that_is_cut_short_is_refused(self) -> None:
        first, *others = (Image.fromarray(noise(40, 60) // (1 + page)) for page in range(4))
        for kind in "gif", "webp", "tif", "png", "jpg", "bmp":
            pages = {} if kind in ("jpg", "bmp") else {"save_all": True, "append_images": others}
            first.save(whole := self.folder / f"whole.{kind}", **pages)
            contents = whole.read_bytes()
            (self.folder / f"cut.{kind}").write_bytes(contents[: len(contents) * 6 // 10])
            with self.subTest(kind):
                self.succeed(f"$RUN shift.comp -i whole.{kind} -o good.{kind}")
                self.refuse(f"$RUN shift.comp -i cut.{kind} -o out.{kind}", f"'cut.{kind}'")
        self.assertEqual(self.names("out*"), [])
        self.succeed("$RUN shift.comp -i cut.gif --ignore-damage -o saved.gif")
        assert_array_equal(self.pixels("saved.gif"), self.pixels("good.gif"))

    def test_a_cube_file_grades(self) -> None:
        steps = np.linspace(0, 1, 5)
        rows = [f"{b} {1 - r} {(r + g) / 2}" for b in steps for g in steps for r in steps]
        (self.folder / "look.cube").write_text("\n".join(["LUT_3D_SIZE 5", *rows]))
        self.save("in.png", noise(5, 9))
        self.succeed("$RUN $SHADERS/lut.comp -i in.png -i look.cube -o out.png")
        r, g, b = np.moveaxis(noise(5, 9).astype(float), 2, 0)
        assert_allclose(self.pixels("out.png"), np.dstack([b, 255 - r, (r + g) / 2]), atol=0.6)


if __name__ == "__main__":
    unittest.main()
