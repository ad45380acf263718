// Follows the AnalyserNode of the Web Audio API with its defaults, which Shadertoy uses.
#include "render/sound.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

namespace glslcl::render {
namespace {

constexpr size_t kWindow = 2048, kBins = kWindow / 2;
constexpr double kSmoothing = 0.8, kQuietest = -100, kLoudest = -30; // the last two in decibels
constexpr double kTurn = 2 * std::numbers::pi;

// The discrete Fourier transform of every `stride`th value.
void transform(const double *values, size_t stride, std::span<std::complex<double>> bins) {
  const size_t half = bins.size() / 2;
  if (half == 0) {
    bins[0] = *values;
    return;
  }
  transform(values, 2 * stride, bins.first(half));
  transform(values + stride, 2 * stride, bins.last(half));
  for (size_t bin = 0; bin < half; ++bin) {
    const auto odd = bins[half + bin] * std::polar(1.0, -kTurn * double(bin) / double(bins.size()));
    bins[half + bin] = bins[bin] - odd;
    bins[bin] += odd;
  }
}

// Each bin from 0 to 1. The magnitudes pass through `smoothed`.
std::vector<double> spectrumOf(std::vector<double> wave, std::vector<double> &smoothed) {
  for (size_t at = 0; at < kWindow; ++at) { // Blackman's window
    const double angle = kTurn * double(at) / kWindow;
    wave[at] *= 0.42 - 0.5 * std::cos(angle) + 0.08 * std::cos(2 * angle);
  }
  std::vector<std::complex<double>> bins(kWindow);
  transform(wave.data(), 1, bins);
  smoothed.resize(kBins);
  std::vector<double> levels(kBins);
  for (size_t bin = 0; bin < kBins; ++bin) {
    smoothed[bin] = std::lerp(std::abs(bins[bin]) / kWindow, smoothed[bin], kSmoothing);
    const double decibels = 20 * std::log10(std::max(smoothed[bin], 1e-30));
    levels[bin] = std::clamp((decibels - kQuietest) / (kLoudest - kQuietest), 0.0, 1.0);
  }
  return levels;
}

} // namespace

Listener::Listener(const Graph &graph, std::unique_ptr<media::Sound> sound)
    : sound_(std::move(sound)) {
  for (Index index = 0; index < graph.inputs.size(); ++index)
    if (const effect::Input &input = graph.inputs[index]; input.sound) {
      const double width = graph.resources[input.resource].size[0].terms[0].number;
      ears_.push_back({index, input.sound, uint32_t(std::max(width, 1.0))});
    }
}

Frame Listener::imageFor(Ear &ear, std::span<const float> samples) const {
  const bool isToy = ear.kind == effect::Input::Shadertoy;
  const size_t channels = sound_->channels, rows = isToy ? 2 : channels;
  Frame frame = media::newPicture(ear.width, rows, "rgba32f");
  auto *texel = reinterpret_cast<float *>(frame.planes[0].data);
  ear.smoothed.resize(rows);
  for (size_t row = 0; row < rows; ++row) {
    std::vector<double> values(kWindow);
    for (size_t at = 0; at < samples.size(); ++at)
      if (isToy || at % channels == row)
        values[at / channels] += isToy ? samples[at] / double(channels) : samples[at];
    const bool isSpectrum = isToy ? row == 0 : ear.kind == effect::Input::Spectrum;
    if (isSpectrum)
      values = spectrumOf(std::move(values), ear.smoothed[row]);
    for (size_t x = 0; x < ear.width; ++x, texel += 4) {
      // Shadertoy shows the first values as bytes. ISF spreads all of them over its width.
      const size_t first = isToy ? std::min(x, values.size() - 1) : x * values.size() / ear.width;
      const size_t end = isToy || !isSpectrum ? first : (x + 1) * values.size() / ear.width;
      double value = *std::max_element(&values[first], values.data() + std::max(end, first + 1));
      if (isToy)
        value = std::floor(isSpectrum ? 255 * value : 128 * (1 + value)) / 255;
      else if (!isSpectrum)
        value = (1 + value) / 2;
      std::fill_n(texel, 3, float(std::clamp(value, 0.0, 1.0)));
      texel[3] = 1;
    }
  }
  return frame;
}

void Listener::fill(std::vector<Frame> &inputs, double time) {
  std::vector<float> samples(kWindow * sound_->channels);
  sound_->read(std::llround(time * kRate) - int64_t{kWindow}, samples);
  for (Ear &ear : ears_)
    if (!inputs[ear.input].planes[0].data) // unless -i gave it a picture
      inputs[ear.input] = imageFor(ear, samples);
}

} // namespace glslcl::render
