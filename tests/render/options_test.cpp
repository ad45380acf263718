// A job's options, without running anything.
#include "render/wiring/values.h"

#include <gmock/gmock.h>

namespace glslcl::render::wiring {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;

TEST(Job, OptionsBelongToTheirPass) {
  Job job;
  for (const auto &[option, value] : Settings{{"effect", "a.vert"},
                                              {"effect", "b.frag"},
                                              {"D", "N=2"},
                                              {"size", "8x4"},
                                              {"O0", ""},
                                              {"then", ""},
                                              {"effect", "c.comp"},
                                              {"buffer", "B=@1.Out"},
                                              {"uniform", "u=1.5,-2,@time"},
                                              {"save", "B=a=b.raw"}})
    job.set(option, value);
  ASSERT_EQ(job.effects.size(), 2u);
  EXPECT_FALSE(job.executor.program.optimize);
  const WiredPass first(job.effects[0]), second(job.effects[1]);
  EXPECT_THAT(first.files, ElementsAre("a.vert", "b.frag"));
  EXPECT_THAT(first.macros, ElementsAre(FieldsAre("N", "2")));
  EXPECT_THAT(first.extents(), testing::Optional(ElementsAre(8, 4, 1)));
  EXPECT_THAT(second.macros, IsEmpty());
  EXPECT_THAT(
      second.bindings,
      ElementsAre(FieldsAre("B", FieldsAre(Source::Earlier, "Out", IsEmpty(), "", 1), true)));
  EXPECT_THAT(second.uniforms.at(0).values,
              ElementsAre(FieldsAre(Number::Literal, 1.5), FieldsAre(Number::Literal, -2),
                          FieldsAre(Number::Time, 0)));
  EXPECT_THAT(second.saves, ElementsAre(FieldsAre("B", "a=b.raw")));
}

TEST(Job, SizesAndTimes) {
  Job job;
  for (const auto &[text, size] : {std::pair("640x", std::array{640U, 0U, 0U}),
                                   {"640", {640, 0, 0}},
                                   {"x480", {0, 480, 0}},
                                   {"4x3x2", {4, 3, 2}}}) {
    job.set("size", text);
    EXPECT_EQ(job.effects[0].size, size) << text;
  }
  job.set("start", "1:02:03.5");
  EXPECT_EQ(job.start, 3723.5);
  for (const auto &[option, value] : Settings{{"size", "x"},
                                              {"size", "4x4x"},
                                              {"start", "1::2"},
                                              {"start", "-1"},
                                              {"start", "1,5"},
                                              {"resume", "no"},
                                              {"scale", ""},
                                              {"sacle", "2"}})
    EXPECT_THROW(job.set(option, value), Error) << option << ' ' << value;
}

TEST(Job, ImageSources) {
  EXPECT_THAT(parseImageSource("12:30 é.PNG"),
              FieldsAre(Source::Picture, "12:30 é.PNG", IsEmpty(), "", 0));
  EXPECT_THAT(parseImageSource("sky.png:4x4x6:r8"),
              FieldsAre(Source::Picture, "sky.png", ElementsAre(4, 4, 6), "r8", 0));
  EXPECT_THAT(parseImageSource("a:b.raw:256"),
              FieldsAre(Source::Raw, "a:b.raw", ElementsAre(256), "", 0));
  EXPECT_THAT(parseImageSource("-:2x3:rg8"),
              FieldsAre(Source::Stream, "-", ElementsAre(2, 3), "rg8", 0));
  EXPECT_THAT(parseImageSource("2x3"), FieldsAre(Source::Zeros, "", ElementsAre(2, 3), "", 0));
  EXPECT_THAT(parseImageSource(":rgba16f"), FieldsAre(Source::Zeros, "", IsEmpty(), "rgba16f", 0));
  EXPECT_THAT(parseImageSource("@s.image:r32ui"),
              FieldsAre(Source::Earlier, "s.image", IsEmpty(), "r32ui", 0));
  for (const char *wrong : {"a.raw", "-", "0x4", "4x", "4xx4", "4x4:rgb8", "9999999999x1", "@0.a"})
    EXPECT_THROW(parseImageSource(wrong), std::runtime_error) << wrong;
}

TEST(Job, TheLastWrapModeServesTheRemainingAxes) {
  const Sampler sampler = parseSampler("nearest,repeat,mirror,mipmap-linear");
  EXPECT_EQ(sampler.minFilter, Filter::Nearest);
  EXPECT_EQ(sampler.mipFilter, MipFilter::Linear);
  EXPECT_THAT(sampler.wrap, ElementsAre(Wrap::Repeat, Wrap::Mirror, Wrap::Mirror));
  EXPECT_THROW(parseSampler("cubic"), std::runtime_error);
  EXPECT_THROW(parseSampler("clamp,clamp,clamp,clamp"), std::runtime_error);
}

TEST(Job, Numbers) {
  std::vector<double> values;
  for (Number number : parseNumbers("+1, .5e1 true,0xff 2.\r"))
    values.push_back(number.value);
  EXPECT_THAT(values, ElementsAre(1, 5, 1, 255, 2));
  for (const char *wrong : {"1;2", "one", "1.2.3", "@now"})
    EXPECT_THROW(parseNumbers(wrong), std::runtime_error) << wrong;
}

} // namespace
} // namespace glslcl::render::wiring
