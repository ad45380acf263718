// Places a stage's inputs and outputs, and connects one stage's outputs to the next one's
// inputs (GLSL 4.60, sections 4.3.4 and 4.3.9; OpenGL 4.6, section 7.4.1).
#include "glsl/link/locations.h"
#include "glsl/link/steps.h"

namespace glslcl::glsl::linker {
namespace {

// OpenGL packs varyings without a location together, four components to a location. glslcl gives
// each its own location, so it allows more locations.
constexpr unsigned kUnpackedLocations = 8 * limits::kVaryingLocations;

// The built-in inputs of a fragment shader that are ordinary varyings, and their outputs.
constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> kLegacyVaryings[] = {
    {"gl_Color", "gl_FrontColor"},
    {"gl_SecondaryColor", "gl_FrontSecondaryColor"},
    {"gl_TexCoord", "gl_TexCoord"},
    {"gl_FogFragCoord", "gl_FogFragCoord"},
};

bool isLegacyAttribute(llvm::StringRef name) {
  return name == "gl_Vertex" || name == "gl_Normal" || name == "gl_FogCoord" ||
         std::string_view(name).ends_with("Color") ||
         std::string_view(name).starts_with("gl_MultiTexCoord");
}

bool isLegacyVarying(llvm::StringRef name) {
  return std::string_view(name).starts_with("gl_Back") ||
         llvm::any_of(kLegacyVaryings,
                      [&](const auto &pair) { return name == pair.first || name == pair.second; });
}

// Leaves out the built-in variables that lowering knows by name.
Variables interfaceOf(Shader &shader, ir::Space space, bool (*keepsBuiltin)(llvm::StringRef)) {
  Variables variables = variablesIn(shader, space);
  llvm::erase_if(variables, [&](const Variable &variable) {
    return std::string_view(variable.name()).starts_with("gl_") && !keepsBuiltin(variable.name());
  });
  return variables;
}

bool samePlace(const ir::Decorations &a, const ir::Decorations &b) {
  return a.location == b.location && std::max(a.component, 0) == std::max(b.component, 0);
}

class Connection {
public:
  Connection(Shader &producer, Shader &consumer)
      : outputs_(interfaceOf(producer, ir::Space::Output, isLegacyVarying)),
        inputs_(interfaceOf(consumer, ir::Space::Input, isLegacyVarying)),
        producer_(producer.module->shader.stage),
        hasKernels_(ir::hasKernel(producer_) && ir::hasKernel(consumer.module->shader.stage)),
        isEs_(producer.isEs), isVulkan_(producer.isVulkan),
        version_(std::max(producer.version, consumer.version)) {}

  unsigned connect() {
    Locations read("varyings", limits::kVaryingLocations);
    bool isPlaced = true;
    for (auto [variables, locations] : {std::pair{&outputs_, &written_}, {&inputs_, &read}})
      for (const Variable &variable : *variables)
        if (hasExplicitLocation(variable))
          isPlaced &= locations->claim(variable);
    if (!isPlaced)
      return 0;

    // Match all inputs first, because joining gives outputs locations that a later match would see.
    std::vector<std::pair<const Variable *, const Variable *>> pairs;
    for (const Variable &input : inputs_) {
      if (isVulkan_ && hasExplicitLocation(input))
        checkCovered(input);
      else if (const Variable *output = sourceOf(input))
        pairs.emplace_back(output, &input);
      else
        leaveUnconnected(input);
    }
    for (auto [output, input] : pairs)
      join(*output, *input);
    // Other stages may read an output too: a control shader its own, or the next through gl_in.
    for (const Variable &output : outputs_)
      if (!hasExplicitLocation(output) && hasKernels_)
        output.makePrivate();
    return written_.count();
  }

private:
  // By location if the input has one, and otherwise by name.
  const Variable *sourceOf(const Variable &input) const {
    const ir::Decorations &wanted = input.decorations();
    llvm::StringRef name = input.name();
    for (const auto &[inputName, outputName] : kLegacyVaryings)
      if (name == inputName)
        name = outputName;

    for (const Variable &output : outputs_) {
      const ir::Decorations &given = output.decorations();
      if (output.global->isBlock == input.global->isBlock &&
          (wanted.location >= 0 ? samePlace(given, wanted)
                                : output.name() == name && (given.location < 0 || isForgiving())))
        return &output;
    }
    return nullptr;
  }

  // Before GLSL 4.20, drivers only warn of an input that has no output.
  bool isForgiving() const { return !isEs_ && version_ >= 130 && version_ < 420; }

  void leaveUnconnected(const Variable &input) const {
    if (const Variable *overlapped = written_.findOverlap(input))
      input.failAgainst(*overlapped, Diag::LinkPartialOverlap, overlapped->name());
    else if (input.info.isRead && !input.info.isBuiltin)
      input.fail(isForgiving() ? Diag::LinkReadsZero : Diag::LinkNoOutput,
                 hasExplicitLocation(input)
                     ? "at location " + std::to_string(input.decorations().location)
                     : std::string("of that name"),
                 stageName(producer_));
    input.makePrivate();
  }

  // In Vulkan, stages may group their locations and components differently.
  void checkCovered(const Variable &input) const {
    if (!input.info.isRead)
      return input.makePrivate();
    for (const ir::InterfaceLeaf &leaf : input.leaves())
      if (!written_.covers(leaf))
        return input.fail(Diag::LinkNoOutput,
                          "of type '" + leaf.type->name() + "' at location " +
                              std::to_string(leaf.location),
                          stageName(producer_));
  }

  void join(const Variable &output, const Variable &input) {
    if (input.name() == "gl_TexCoord") {
      const unsigned count = std::max(output.type()->count(), input.type()->count());
      output.resize(count);
      input.resize(count);
    }
    if (output.decorations().patch != input.decorations().patch)
      return input.failAgainst(output, Diag::LinkMismatch, "having the 'patch' qualifier",
                               output.stage());
    if (!checkSameType(output, input))
      return;
    if (!isEs_ && version_ <= 120 && input.info.isRead && !output.info.isWritten &&
        !input.info.isBuiltin)
      input.failAgainst(output, Diag::LinkNotWritten, output.stage());
    if (const char *difference = qualifierDifference(output, input))
      input.failAgainst(output, Diag::LinkMismatch, difference, output.stage());

    if (!input.info.isRead)
      return input.makePrivate();
    if (!hasExplicitLocation(output) && !written_.allocate(output, kUnpackedLocations))
      return input.makePrivate();
    input.decorations().location = output.decorations().location;
    input.decorations().component = output.decorations().component;
  }

  // Both variables must have the same type.
  const char *qualifierDifference(const Variable &output, const Variable &input) const {
    if (interpolationsClash(output.decorations(), input.decorations()))
      return "its interpolation";
    if (version_ < (isEs_ ? 300 : 420) && output.info.isInvariant != input.info.isInvariant)
      return "being invariant";
    if (version_ < 430 && output.info.isSample != input.info.isSample)
      return "having the 'sample' qualifier";
    for (auto [given, wanted] : llvm::zip(output.type()->withoutArrays()->fields(),
                                          input.type()->withoutArrays()->fields())) {
      if (!samePlace(given.decorations, wanted.decorations))
        return "the locations of its members";
      if (interpolationsClash(given.decorations, wanted.decorations))
        return "the interpolation of its members";
    }
    return nullptr;
  }

  bool interpolationsClash(const ir::Decorations &a, const ir::Decorations &b) const {
    return version_ < 440 && effective(a.interpolation) != effective(b.interpolation);
  }

  const Variables outputs_, inputs_;
  Locations written_{"varyings", limits::kVaryingLocations};
  Stage producer_;
  bool hasKernels_, isEs_, isVulkan_;
  unsigned version_;
};

} // namespace

void placeAttributes(Shader &vertex) {
  Variables inputs = interfaceOf(vertex, ir::Space::Input, isLegacyAttribute);
  std::stable_partition(inputs.begin(), inputs.end(),
                        [](const Variable &input) { return input.name() == "gl_Vertex"; });
  // Desktop GLSL lets attributes alias, on the promise that each path reads only one.
  Locations("vertex inputs", limits::kVertexAttribs, /*mayAlias=*/!vertex.isEs)
      .place(inputs, limits::kVertexAttribs);
}

void placeColors(Shader &fragment) {
  Variables colors, secondSources;
  for (Variable &output :
       interfaceOf(fragment, ir::Space::Output, [](llvm::StringRef) { return false; }))
    (output.decorations().index == 1 ? secondSources : colors).push_back(output);
  if (fragment.isEs && colors.size() > 1)
    for (const Variable &output : colors)
      if (!hasExplicitLocation(output))
        output.fail(Diag::LinkNeedsLocation);

  Locations("fragment outputs", limits::kDrawBuffers).place(colors, limits::kDrawBuffers);
  Locations("outputs with index 1", limits::kDualSourceDrawBuffers)
      .place(secondSources, limits::kDualSourceDrawBuffers);
}

unsigned placeVaryings(Shader &alone) {
  const Stage stage = alone.module->shader.stage;
  unsigned count = 0;
  for (ir::Space space : {ir::Space::Input, ir::Space::Output}) {
    if (stage == (space == ir::Space::Input ? Stage::Vertex : Stage::Fragment))
      continue;
    const Variables varyings = interfaceOf(alone, space, isLegacyVarying);
    Locations locations("varyings", limits::kVaryingLocations);
    locations.place(varyings, kUnpackedLocations);
    count = locations.count();
  }
  return count;
}

unsigned connectVaryings(Shader &producer, Shader &consumer) {
  return Connection(producer, consumer).connect();
}

} // namespace glslcl::glsl::linker
