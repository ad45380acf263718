// Overlaps the host's reading and writing with the device's work.
#include "effect/errors.h"
#include "effect/slot_memory.h"
#include "runtime/task.h"

namespace glslcl::effect {

struct StreamImpl {
  // The host's side of one frame.
  struct Staging {
    std::vector<std::span<std::byte>> inputs, outputs;
    std::vector<std::shared_ptr<void>> owners;
    runtime::Task written; // after which it is free
  };

  StreamImpl(Executor executor, Stream::Writer write, unsigned depth)
      : executor(std::move(executor)), write(std::move(write)), ring(std::max(depth, 1U)) {}
  StreamImpl(const StreamImpl &) = delete;

  // After a fault, the writer and the device may still be using the staging buffers.
  ~StreamImpl() {
    const auto quietly = [](auto step) {
      try {
        step();
      } catch (...) { // the first fault is the one to report
      }
    };
    quietly([&] { lastWritten.wait(); });
    quietly([&] {
      executor.context().finish();
      for (Index output = 0; output < targets.size(); ++output)
        executor.setOutput(output, std::nullopt);
    });
  }

  bool overlaps() const { return ring.size() > 1; }

  void addPlane(std::vector<std::span<std::byte>> Staging::*planes, size_t bytes) {
    for (Staging &staging : ring) {
      if (overlaps()) {
        auto pinned = std::make_shared<HostMemory>(executor.context().allocatePinned(bytes));
        (staging.*planes).push_back(pinned->bytes());
        staging.owners.push_back(pinned);
      } else {
        const std::shared_ptr<std::byte[]> plain(new std::byte[bytes]);
        (staging.*planes).emplace_back(plain.get(), bytes);
        staging.owners.push_back(plain);
      }
    }
  }

  void addInput(Index input, const Memory &memory) {
    const MemoryInfo shape = MemoryInfo::of(memory);
    executor.setInput(input, memory);
    sources.push_back({input, {memory, overlaps() ? allocate(executor.context(), shape) : memory}});
    addPlane(&Staging::inputs, shape.image ? shape.image->bytes() : shape.bufferBytes);
  }

  void addOutput(Index output) {
    const Graph &graph = executor.graph();
    const ImageInfo info = executor.outputInfo(output);
    const MemoryInfo shape = graph.resources[graph.outputs[output].resource].isBuffer
                                 ? MemoryInfo{std::nullopt, info.width}
                                 : MemoryInfo{info};
    if (overlaps())
      targets.push_back({allocate(executor.context(), shape), allocate(executor.context(), shape)});
    addPlane(&Staging::outputs, info.bytes());
  }

  Staging &freeStaging() {
    Staging &staging = ring[frames % ring.size()];
    staging.written.wait();
    return staging;
  }

  void submit(const Clock &clock, bool isWanted) {
    Staging &staging = freeStaging();
    std::vector<Event> transfers;
    for (size_t index = 0; index < sources.size(); ++index) {
      const Memory &memory = sources[index].second[frames % 2];
      executor.setInput(sources[index].first, memory);
      transfers.push_back(std::visit(
          [&](const auto &device) { return device.uploadAsync(staging.inputs[index]); }, memory));
    }
    for (Index output = 0; output < targets.size(); ++output)
      executor.setOutput(output, targets[output][frames % 2]);
    executor.run(clock);
    for (Index output = 0; isWanted && output < staging.outputs.size(); ++output)
      transfers.push_back(std::visit(
          [&](const auto &device) { return device.downloadAsync(staging.outputs[output]); },
          executor.output(output)));
    executor.context().flush();

    auto hand = [this, &staging, isWanted, transfers, number = frames++, previous = lastWritten] {
      previous.wait();
      for (const Event &transfer : transfers)
        transfer.wait();
      if (isWanted && write)
        write(number, staging.outputs);
    };
    lastWritten = staging.written = runtime::Task(executor.context(), std::move(hand));
  }

  const Executor executor;
  const Stream::Writer write;
  // Frames take turns on the device, so that one's transfers run beside the next one's kernels.
  std::vector<std::pair<Index, std::array<Memory, 2>>> sources;
  std::vector<std::array<Memory, 2>> targets;
  std::vector<Staging> ring;
  uint64_t frames = 0;
  runtime::Task lastWritten;
};

Stream::Stream(Executor executor, const std::vector<std::pair<Index, Memory>> &inputs, Writer write,
               unsigned depth)
    : impl_(std::make_shared<StreamImpl>(std::move(executor), std::move(write), depth)) {
  for (const auto &[input, memory] : inputs)
    impl_->addInput(input, memory);
  for (Index output = 0; output < impl_->executor.graph().outputs.size(); ++output)
    impl_->addOutput(output);
}

Stream::Frame Stream::nextInputs() const { return impl_->freeStaging().inputs; }

void Stream::submit(const Clock &clock, bool isWanted) const { impl_->submit(clock, isWanted); }

Stream::Frame Stream::finish() const {
  if (impl_->frames == 0)
    return {};
  impl_->lastWritten.wait();
  impl_->executor.context().finish();
  return impl_->ring[(impl_->frames - 1) % impl_->ring.size()].outputs;
}

} // namespace glslcl::effect
