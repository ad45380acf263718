// The benchmarks' clock and their measure of the memory's speed.
#include "measure.h"

#include <CL/cl.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <random>

namespace glslcl::bench {
namespace {

constexpr double kBatchMilliseconds = 20, kPatienceMilliseconds = 3000;

double timeBatch(const Contender &contender, unsigned launches) {
  return millisecondsOf([&] {
           for (unsigned i = 0; i < launches; ++i)
             contender.launch();
           contender.finish();
         }) /
         launches;
}

unsigned warmUp(const Contender &contender) {
  unsigned launches = 1;
  if (timeBatch(contender, 1) > kPatienceMilliseconds)
    return launches;
  while (timeBatch(contender, launches) * launches < kBatchMilliseconds)
    launches *= 2;
  return launches;
}

void require(cl_int status) {
  if (status != CL_SUCCESS)
    throw std::runtime_error("OpenCL error " + std::to_string(status) + " in the copy benchmark");
}

} // namespace

double millisecondsOf(const std::function<void()> &work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

std::vector<double> race(const std::vector<Contender> &contenders) {
  std::vector<unsigned> launches(contenders.size());
  std::ranges::transform(contenders, launches.begin(), warmUp);
  std::vector<std::vector<double>> times(contenders.size());
  double spent = 0;
  for (unsigned batch = 0; batch < (spent < kPatienceMilliseconds || batch > 3 ? 7 : 3); ++batch) {
    for (size_t i = 0; i < contenders.size(); ++i) {
      if (launches[i] > 1)
        timeBatch(contenders[i], 1); // leaves out the device's switch between contexts
      times[i].push_back(timeBatch(contenders[i], launches[i]));
      spent += times[i].back() * launches[i];
    }
  }
  std::vector<double> medians;
  for (std::vector<double> &sample : times) {
    std::ranges::sort(sample);
    medians.push_back(sample[sample.size() / 2]);
  }
  return medians;
}

double copyBandwidth(const Context &context, size_t bytes) {
  const char *source = "kernel void copy(global const uint4 *from, global uint4 *to) {"
                       "  to[get_global_id(0)] = from[get_global_id(0)]; }";
  const size_t group = 256, items = (bytes / 16 / group + 1) * group;
  const Buffer from = context.createBuffer(items * 16), to = context.createBuffer(items * 16);
  from.upload(noise(from.size(), 1));
  const cl_mem memories[] = {from.memory(), to.memory()};
  const std::shared_ptr<_cl_program> program(
      clCreateProgramWithSource(context.context(), 1, &source, nullptr, nullptr), clReleaseProgram);
  require(clBuildProgram(program.get(), 0, nullptr, "", nullptr, nullptr));
  const std::shared_ptr<_cl_kernel> kernel(clCreateKernel(program.get(), "copy", nullptr),
                                           clReleaseKernel);
  for (cl_uint i = 0; i < 2; ++i)
    require(clSetKernelArg(kernel.get(), i, sizeof(cl_mem), &memories[i]));
  const auto byKernel = [&] {
    require(clEnqueueNDRangeKernel(context.queue(), kernel.get(), 1, nullptr, &items, &group, 0,
                                   nullptr, nullptr));
  };
  const auto byDriver = [&] {
    require(clEnqueueCopyBuffer(context.queue(), memories[0], memories[1], 0, 0, to.size(), 0,
                                nullptr, nullptr));
  };
  const auto finish = [&] { context.finish(); };
  return 2.0 * to.size() / std::ranges::min(race({{byKernel, finish}, {byDriver, finish}}));
}

Bytes noise(size_t bytes, uint64_t seed) {
  Bytes result(bytes);
  std::mt19937_64 random(seed);
  for (size_t i = 0; i < bytes; i += 8) {
    const uint64_t word = random();
    std::memcpy(&result[i], &word, std::min<size_t>(8, bytes - i));
  }
  return result;
}

std::string readText(const std::string &path) {
  std::ifstream file(path, std::ios::binary);
  if (!file)
    throw std::runtime_error("cannot read " + path + "; run this from the project's root");
  return {std::istreambuf_iterator<char>(file), {}};
}

ScratchFolder::ScratchFolder()
    : path_(std::filesystem::temp_directory_path() / "glslcl-bench-XXXXXX") {
  if (!mkdtemp(path_.data()))
    throw std::runtime_error("cannot create " + path_);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

} // namespace glslcl::bench
