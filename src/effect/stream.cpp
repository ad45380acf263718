// Overlaps the host's reading and writing with the device's work.
#include "effect/errors.h"
#include "effect/store.h"
#include "runtime/task.h"

namespace glslcl::effect {

struct StreamImpl {
  // The host's side of one frame.
  struct Seat {
    std::vector<std::span<std::byte>> inputs, outputs;
    std::vector<std::shared_ptr<void>> owners;
    runtime::Task written; // after which the seat is free
  };

  StreamImpl(Executor executor, Stream::Writer write, unsigned depth)
      : executor(std::move(executor)), write(std::move(write)), seats(std::max(depth, 1U)) {}
  StreamImpl(const StreamImpl &) = delete;

  // After a fault, the writer and the device may still be using the seats.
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

  bool overlaps() const { return seats.size() > 1; }

  void addPlane(std::vector<std::span<std::byte>> Seat::*planes, size_t bytes) {
    for (Seat &seat : seats) {
      if (overlaps()) {
        auto pinned = std::make_shared<HostMemory>(executor.context().allocatePinned(bytes));
        (seat.*planes).push_back(pinned->bytes());
        seat.owners.push_back(pinned);
      } else {
        const std::shared_ptr<std::byte[]> plain(new std::byte[bytes]);
        (seat.*planes).emplace_back(plain.get(), bytes);
        seat.owners.push_back(plain);
      }
    }
  }

  void addInput(Index input, const Memory &memory) {
    const Shape shape = Shape::of(memory);
    executor.setInput(input, memory);
    sources.push_back({input, {memory, overlaps() ? allocate(executor.context(), shape) : memory}});
    addPlane(&Seat::inputs, shape.image ? shape.image->bytes() : shape.bufferBytes);
  }

  void addOutput(Index output) {
    const Graph &graph = executor.graph();
    const ImageInfo info = executor.outputInfo(output);
    const Shape shape = graph.resources[graph.outputs[output].resource].isBuffer
                            ? Shape{std::nullopt, info.width}
                            : Shape{info};
    if (overlaps())
      targets.push_back({allocate(executor.context(), shape), allocate(executor.context(), shape)});
    addPlane(&Seat::outputs, info.bytes());
  }

  Seat &freeSeat() {
    Seat &seat = seats[frames % seats.size()];
    seat.written.wait();
    return seat;
  }

  void submit(const Clock &clock, bool isWanted) {
    Seat &seat = freeSeat();
    std::vector<Event> transfers;
    for (size_t index = 0; index < sources.size(); ++index) {
      const Memory &memory = sources[index].second[frames % 2];
      executor.setInput(sources[index].first, memory);
      transfers.push_back(std::visit(
          [&](const auto &device) { return device.uploadAsync(seat.inputs[index]); }, memory));
    }
    for (Index output = 0; output < targets.size(); ++output)
      executor.setOutput(output, targets[output][frames % 2]);
    executor.run(clock);
    for (Index output = 0; isWanted && output < seat.outputs.size(); ++output)
      transfers.push_back(
          std::visit([&](const auto &device) { return device.downloadAsync(seat.outputs[output]); },
                     executor.output(output)));
    executor.context().flush();

    auto hand = [this, &seat, isWanted, transfers, number = frames++, previous = lastWritten] {
      previous.wait();
      for (const Event &transfer : transfers)
        transfer.wait();
      if (isWanted && write)
        write(number, seat.outputs);
    };
    lastWritten = seat.written = runtime::Task(executor.context(), std::move(hand));
  }

  const Executor executor;
  const Stream::Writer write;
  // Frames take turns on the device, so that one's transfers run beside the next one's kernels.
  std::vector<std::pair<Index, std::array<Memory, 2>>> sources;
  std::vector<std::array<Memory, 2>> targets;
  std::vector<Seat> seats;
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

Stream::Frame Stream::nextInputs() const { return impl_->freeSeat().inputs; }

void Stream::submit(const Clock &clock, bool isWanted) const { impl_->submit(clock, isWanted); }

Stream::Frame Stream::finish() const {
  if (impl_->frames == 0)
    return {};
  impl_->lastWritten.wait();
  impl_->executor.context().finish();
  return impl_->seats[(impl_->frames - 1) % impl_->seats.size()].outputs;
}

} // namespace glslcl::effect
