// glslcl._core: the calls that the package's Python builds on. _core.pyi describes them.
#include "arrays.h"
#include "lifetime.h"
#include "media/picture.h"
#include "render.h"

#include <glslcl/effect.hpp>

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>

namespace glslcl::python {
namespace {

namespace py = pybind11;
using effect::Executor;
using effect::Graph;
using Strings = std::vector<std::string>;

// Enumerators cross as numbers, and the Python side has their names.
py::list diagnosticTuples(const std::vector<Diagnostic> &diagnostics) {
  py::list list;
  for (const Diagnostic &one : diagnostics)
    list.append(py::make_tuple(int(one.severity), py::bytes(one.file), one.line, one.column,
                               py::bytes(one.message), py::bytes(one.rendered)));
  return list;
}

void translateError(std::exception_ptr thrown) {
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (const Error &error) {
    py::object raised = py::module_::import("glslcl._errors")
                            .attr("error_from_core")(int(error.kind()), py::bytes(error.what()),
                                                     diagnosticTuples(error.diagnostics()));
    PyErr_SetObject(py::type::handle_of(raised).ptr(), raised.ptr());
  }
}

CompileOptions compileOptions(const py::dict &given) {
  CompileOptions options;
  for (const auto &[name, value] : given["macros"].cast<StringMap>())
    options.macros.emplace_back(name, value);
  options.version = given["version"].cast<std::string>();
  options.environment = Environment(given["environment"].cast<int>());
  options.warnings = given["warnings"].cast<Strings>();
  return options;
}

py::tuple compileSources(const py::list &given, const py::dict &settings) {
  std::vector<Source> sources;
  for (py::handle source : given) {
    auto [name, text, stage] = source.cast<std::tuple<std::string, std::string, int>>();
    sources.push_back({name, text, Stage(stage)});
  }
  CompileOptions options = compileOptions(settings);
  options.output = Output(settings["output"].cast<int>());
  options.target = Target(settings["target"].cast<int>());
  options.optimize = settings["optimize"].cast<bool>();
  options.kernelName = settings["kernel_name"].cast<std::string>();
  options.includer =
      effect::confinedIncluder({}, {.includeFolders = settings["include_dirs"].cast<Strings>()});
  CompileResult result;
  {
    const Released released;
    result = compile(sources, options);
  }
  if (!result.succeeded)
    throw Error(Error::Kind::Compile, result.messages(), result.diagnostics);
  return py::make_tuple(py::bytes(result.output), result.reflection,
                        diagnosticTuples(result.diagnostics));
}

py::dict bytesDict(const StringMap &map) {
  py::dict dict;
  for (const auto &[key, value] : map)
    dict[py::bytes(key)] = py::bytes(value);
  return dict;
}

py::tuple loadGraph(const Strings &paths, const py::dict &settings, StringMap files,
                    StringMap places, bool readsDisk) {
  effect::LoadOptions options = {.allowedFolders = settings["allow"].cast<Strings>()};
  const auto bundle = Bundle::serve(options, std::move(files), std::move(places), readsDisk);
  options.compile = compileOptions(settings);
  options.includeFolders = settings["include_dirs"].cast<Strings>();
  options.tabs = settings["tabs"].cast<StringMap>();
  options.channels = settings["channels"].cast<StringMap>();
  options.dialect = effect::Dialect(settings["dialect"].cast<int>());
  options.stage = Stage(settings["stage"].cast<int>());
  options.mediaFolder = settings["media"].cast<std::string>();
  Graph graph;
  std::vector<Diagnostic> warnings;
  {
    const Released released;
    graph = effect::load(paths, options);
    warnings = effect::verify(graph); // this also reads every header
  }
  for (const std::string &warning : graph.warnings)
    warnings.push_back(
        {Severity::Warning, graph.name, 0, 0, warning, "warning: " + warning + '\n'});
  return py::make_tuple(std::move(graph), diagnosticTuples(warnings), bytesDict(bundle->files),
                        bytesDict(bundle->places));
}

py::dict choicesOf(const effect::Parameter &parameter) {
  py::dict choices;
  for (const auto &[name, value] : parameter.choices)
    choices[py::bytes(name)] = value;
  return choices;
}

py::tuple describeGraph(const Graph &graph) {
  py::list inputs, parameters;
  for (const effect::Input &input : graph.inputs)
    inputs.append(py::bytes(input.name));
  for (const effect::Parameter &one : graph.parameters)
    if (!one.follows) // the clock sets those
      parameters.append(py::make_tuple(py::bytes(one.name), py::bytes(one.label), one.value,
                                       one.minimum, one.maximum, choicesOf(one)));
  auto looksBack = [](const effect::Pass &pass) {
    return std::ranges::any_of(pass.bindings, &effect::Binding::age);
  };
  bool remembers = std::ranges::any_of(graph.resources, &effect::Resource::isPersistent) ||
                   std::ranges::any_of(graph.passes, looksBack);
  const bool takesVolume =
      !graph.inputs.empty() && graph.resources[graph.inputs[0].resource].type != ImageType::D2;
  return py::make_tuple(inputs, parameters, remembers, takesVolume);
}

// Runs `work` without the GIL, on a buffer of four axes.
template <class Work>
void withArray(const py::buffer &buffer, const std::string &format, bool writes, Work work) {
  py::buffer_info info = buffer.request(writes);
  Array array = {static_cast<std::byte *>(info.ptr), {}, {}, Format(format)};
  std::copy_n(info.shape.begin(), 4, array.shape.begin());
  std::copy_n(info.strides.begin(), 4, array.strides.begin());
  onDevice([&] { work(array); });
}

Held<Image> createImage(const Held<Context> &context, const std::string &format, uint32_t width,
                        uint32_t height, uint32_t slices) {
  return onDevice([&] {
    return context->createImage({slices ? ImageType::D3 : ImageType::D2, Format(format), width,
                                 height, std::max(slices, 1U)});
  });
}

Held<Executor> createExecutor(const Held<Context> &context, const Graph &graph, bool checks,
                              std::optional<std::array<uint32_t, 3>> printOnly) {
  return onDevice([&] {
    return Executor(*context, graph,
                    {.program = {.debug = {.check = checks, .printOnly = printOnly}}});
  });
}

// What the shaders have printed, and what the checks have found.
py::tuple takeFindings(const Held<Executor> &executor) {
  const auto [printed, reports] =
      onDevice([&] { return std::pair(executor->takePrinted(), executor->takeReports()); });
  return py::make_tuple(py::bytes(printed), diagnosticTuples(reports));
}

// The result lasts until the executor's next frame, unless it `isKept`.
Image runFrame(const Executor &executor, const std::vector<Held<Image>> &inputs,
               const std::string &format, std::pair<uint32_t, uint32_t> size, double scale,
               std::tuple<uint64_t, double, double> clock, bool isKept) {
  for (size_t input = 0; input < inputs.size(); ++input)
    executor.setInput(input, *inputs[input]);
  if (scale != 0) {
    auto [width, height] = inputs.empty()
                               ? executor.graph().idleSize
                               : std::array{inputs[0]->info().width, inputs[0]->info().height};
    auto scaled = [&](double side) { return uint32_t(std::clamp(side * scale + 0.5, 1.0, 4e9)); };
    size = {scaled(width), scaled(height)};
  }
  executor.setOutputSize(size.first, size.second);
  executor.setOutputFormat(Format(format));
  executor.setOutput(0, isKept ? std::optional<effect::Memory>(
                                     executor.context().createImage(executor.outputInfo()))
                               : std::nullopt);
  auto [frame, time, progress] = clock;
  return executor.apply({}, {.frame = frame, .time = time, .progress = progress});
}

py::list deviceTuples() {
  py::list list;
  for (const DeviceInfo &device : onDevice([] { return listDevices(); }))
    list.append(py::make_tuple(device.index, device.name, int(device.kind), device.platform,
                               device.memoryBytes));
  return list;
}

std::vector<std::string_view> optionSpellings() {
  std::vector<std::string_view> spellings;
  for (const render::Option &option : render::options())
    spellings.push_back(option.spellings);
  return spellings;
}

py::tuple takeNews(Render &job) {
  const auto [at, said] = job.takeNews();
  return py::make_tuple(py::make_tuple(at.frames, at.files, at.filesInAll, at.fraction),
                        diagnosticTuples(said));
}

// The first page, upright. The library for pictures opens an animated PNG only as it is stored.
py::tuple readPicture(const std::string &bytes, const std::string &path) {
  effect::Frame page;
  {
    const Released released;
    const std::unique_ptr<media::Source> file = media::openPicture(bytes, io::inQuotes(path), {});
    page = file ? file->next().value() : media::decodePicture(bytes);
    const Format own = page.info.image.format;
    page = media::convert(page, own.scalar() == ScalarType::Float ? own : "rgba32f");
  }
  const ImageInfo &image = page.info.image;
  const char *texels = reinterpret_cast<const char *>(page.bytes().data());
  return py::make_tuple(image.format.name(), image.width, image.height,
                        py::bytes(texels, page.bytes().size()));
}

py::tuple readCube(const std::string &text) {
  const effect::Frame table = media::decodeCube(text).cube;
  const char *texels = reinterpret_cast<const char *>(table.bytes().data());
  return py::make_tuple(table.info.image.width, py::bytes(texels, table.bytes().size()));
}

} // namespace

PYBIND11_MODULE(_core, module) {
  py::register_local_exception_translator(translateError);
  module.attr("version") = version();
  module.def("compile", compileSources).def("load", loadGraph);
  module.def("devices", deviceTuples).def("require_device", requireDevice);
  module.def("read_cube", readCube).def("read_picture", readPicture);
  module.def("option_spellings", optionSpellings);
  handleExit();
  py::class_<Render>(module, "Render")
      .def(py::init<const render::Settings &, std::optional<Render::Files>>())
      .def("run", [](Render &job) { return onDevice([&] { return job.run(); }); })
      .def("stop", &Render::stop)
      .def("take_news", takeNews);
  py::class_<Graph>(module, "Graph")
      .def("describe", describeGraph)
      .def("choice_of", effect::choiceOf)
      .def("then", effect::chain);
  py::class_<Held<Image>>(module, "Image")
      .def("size",
           [](const Held<Image> &image) {
             return py::make_tuple(image->info().width, image->info().height, image->info().depth);
           })
      .def("upload",
           [](const Held<Image> &image, const py::buffer &from, const std::string &format) {
             withArray(from, format, false, [&](const Array &array) { upload(array, *image); });
           })
      .def("download",
           [](const Held<Image> &image, const py::buffer &to, const std::string &format) {
             withArray(to, format, true, [&](const Array &array) { download(*image, array); });
           });
  using HeldExecutor = const Held<Executor> &;
  py::class_<Held<Executor>>(module, "Executor")
      .def("set_parameter",
           [](HeldExecutor executor, std::string_view name, const std::vector<double> &value) {
             executor->setParameter(name, value);
           })
      .def("reset_parameter",
           [](HeldExecutor executor, std::string_view name) { executor->resetParameter(name); })
      .def("restart", [](HeldExecutor executor) { executor->restart(); })
      .def("run",
           [](HeldExecutor executor, const std::vector<Held<Image>> &inputs,
              const std::string &format, std::pair<uint32_t, uint32_t> size, double scale,
              std::tuple<uint64_t, double, double> clock, bool isKept) -> Held<Image> {
             return onDevice(
                 [&] { return runFrame(*executor, inputs, format, size, scale, clock, isKept); });
           })
      .def("take_findings", takeFindings);
  py::class_<Held<Context>>(module, "Context")
      .def(py::init([](const std::string &device) -> Held<Context> {
        return onDevice([&] { return Context(device); });
      }))
      .def("index", [](const Held<Context> &context) { return context->device().index; })
      .def("create_image", createImage)
      .def("create_executor", createExecutor);
}

} // namespace glslcl::python
