"""glslcl-run on photographs and folders of them."""

import unittest

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from numpy.typing import NDArray
from PIL import Image, ImageCms, ImageOps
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
        self.succeed(
            "$RUN $SHADERS/composite.comp -i photo.png -i logo.png --param origin=3,2 -o o.png"
        )
        expected = photo.astype(float)
        expected[2:7, 3:12] += logo[..., 3:] / 255 * (logo[..., :3] - expected[2:7, 3:12])
        assert_allclose(self.pixels("o.png"), expected, atol=0.6)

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
