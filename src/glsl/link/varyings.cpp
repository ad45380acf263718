// Places a stage's inputs and outputs, and connects the vertex shader's outputs to the fragment
// shader's inputs (GLSL 4.60, sections 4.3.4 and 4.3.9; OpenGL 4.6, section 7.4.1).
#include "glsl/link/locations.h"
#include "glsl/link/steps.h"

namespace glslcl::glsl::linker {
namespace {

// OpenGL packs varyings that have no location four components to one. Here each takes its own.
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
         name.endswith("Color") || name.startswith("gl_MultiTexCoord");
}

bool isLegacyVarying(llvm::StringRef name) {
  return name.startswith("gl_Back") || llvm::any_of(kLegacyVaryings, [&](const auto &pair) {
           return name == pair.first || name == pair.second;
         });
}

// Leaves out the built-in variables that lowering knows by name.
Variables interfaceOf(Shader &shader, ir::Space space, bool (*keepsBuiltin)(llvm::StringRef)) {
  Variables variables = variablesIn(shader, space);
  llvm::erase_if(variables, [&](const Variable &variable) {
    return variable.name().startswith("gl_") && !keepsBuiltin(variable.name());
  });
  return variables;
}

Variables varyingsOf(Shader &shader) {
  const bool isVertex = shader.module->shader.stage == Stage::Vertex;
  return interfaceOf(shader, isVertex ? ir::Space::Output : ir::Space::Input, isLegacyVarying);
}

class Connection {
public:
  Connection(Shader &vertex, Shader &fragment)
      : outputs_(varyingsOf(vertex)), inputs_(varyingsOf(fragment)), isEs_(vertex.isEs),
        version_(std::max(vertex.version, fragment.version)) {}

  unsigned connect() {
    Locations read("varyings", limits::kVaryingLocations);
    bool isPlaced = true;
    for (auto [variables, locations] : {std::pair{&outputs_, &written_}, {&inputs_, &read}})
      for (const Variable &variable : *variables)
        if (hasExplicitLocation(variable))
          isPlaced &= locations->claim(variable);
    if (!isPlaced)
      return 0;

    // An output that gets its location here must not look as if it had one of its own.
    std::vector<const Variable *> sources;
    for (const Variable &input : inputs_)
      sources.push_back(sourceOf(input));
    for (auto [input, output] : llvm::zip(inputs_, sources))
      if (!output && !isFedByLocation(input))
        input.makePrivate();
    for (auto [input, output] : llvm::zip(inputs_, sources))
      if (output)
        join(*output, input);
    for (const Variable &output : outputs_)
      if (!hasExplicitLocation(output))
        output.makePrivate();
    return written_.count();
  }

private:
  const Variable *sourceOf(const Variable &input) const {
    const bool isBlock = input.global->isBlock;
    const ir::Decorations &wanted = input.decorations();
    llvm::StringRef name = input.name();
    for (const auto &[inputName, outputName] : kLegacyVaryings)
      if (name == inputName)
        name = outputName;

    for (const Variable &output : outputs_) {
      const ir::Decorations &given = output.decorations();
      if (output.global->isBlock == isBlock &&
          (isBlock || wanted.location < 0
               ? output.name() == name
               : given.location == wanted.location &&
                     std::max(given.component, 0) == std::max(wanted.component, 0)))
        return &output;
    }
    return nullptr;
  }

  // For an input with no one output to match: Vulkan's shaders may group their locations freely.
  bool isFedByLocation(const Variable &input) const {
    if (!input.info.isRead || input.info.isBuiltin)
      return false;
    if (!hasExplicitLocation(input)) {
      input.fail(Diag::LinkNoOutput);
      return false;
    }
    for (const ir::InterfaceLeaf &leaf : ir::interfaceLeaves(*input.global)) {
      if (!written_.covers(leaf)) {
        input.fail(Diag::LinkNoOutputAt, leaf.type, leaf.location, leaf.component);
        return false;
      }
    }
    return true;
  }

  void join(const Variable &output, const Variable &input) {
    if (input.name() == "gl_TexCoord") {
      const unsigned count = std::max(output.type()->count(), input.type()->count());
      output.resize(count);
      input.resize(count);
    }
    if (!checkSameType(output, input))
      return;
    if (!isEs_ && version_ <= 120 && input.info.isRead && !output.info.isWritten &&
        !input.info.isBuiltin)
      input.failAgainst(output, Diag::LinkNotWritten);
    if (const char *difference = qualifierDifference(output, input))
      input.failAgainst(output, Diag::LinkMismatch, difference);

    if (!input.info.isRead)
      return input.makePrivate();
    if (!hasExplicitLocation(output) && !written_.allocate(output, kUnpackedLocations))
      return input.makePrivate();
    input.decorations().location = output.decorations().location;
    input.decorations().component = output.decorations().component;
  }

  // Of two variables with the same type.
  const char *qualifierDifference(const Variable &output, const Variable &input) const {
    if (input.info.isBuiltin)
      return nullptr;
    if (version_ < (isEs_ ? 300 : 420) && output.info.isInvariant != input.info.isInvariant)
      return "being invariant";
    if (version_ < 430 && output.info.isSample != input.info.isSample)
      return "having the 'sample' qualifier";
    if (const char *difference =
            decorationDifference(output.decorations(), input.decorations(), input.global->isBlock))
      return difference;
    for (auto [given, wanted] : llvm::zip(output.type()->withoutArrays()->fields(),
                                          input.type()->withoutArrays()->fields())) {
      if ((given.decorations.location < 0) != (wanted.decorations.location < 0))
        return "its locations";
      if (const char *difference =
              decorationDifference(given.decorations, wanted.decorations, true))
        return difference;
    }
    return nullptr;
  }

  const char *decorationDifference(const ir::Decorations &given, const ir::Decorations &wanted,
                                   bool inBlock) const {
    if (version_ < 440 && effective(given.interpolation) != effective(wanted.interpolation))
      return "its interpolation";
    if (inBlock && wanted.location >= 0 &&
        (given.location != wanted.location ||
         std::max(given.component, 0) != std::max(wanted.component, 0)))
      return "its locations";
    return nullptr;
  }

  const Variables outputs_, inputs_;
  Locations written_{"varyings", limits::kVaryingLocations};
  bool isEs_;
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
  for (const Variable &output : secondSources) // only blending would read them
    output.makePrivate();
}

unsigned placeVaryings(Shader &alone) {
  const Variables varyings = varyingsOf(alone);
  Locations locations("varyings", limits::kVaryingLocations);
  locations.place(varyings, kUnpackedLocations);
  return locations.count();
}

unsigned connectVaryings(Shader &vertex, Shader &fragment) {
  return Connection(vertex, fragment).connect();
}

} // namespace glslcl::glsl::linker
