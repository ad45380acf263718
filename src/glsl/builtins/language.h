// Which GLSL a shader is written in, and which features that gives it.
#pragma once

#include "glsl/ir/ir.h"

#include <initializer_list>

namespace glslcl::glsl {

using ir::Stage;
std::string_view stageName(Stage stage); // "vertex"

enum class Extension : uint8_t {
#define EXTENSION(NAME, ...) NAME,
#include "glsl/builtins/extensions.def"
};

struct ExtensionInfo {
  Extension id;
  std::string_view name; // with "GL_"; also its macro
  uint16_t firstDesktop, firstEs, lastEs;
};
llvm::ArrayRef<ExtensionInfo> extensions();
const ExtensionInfo *findExtension(std::string_view name);

class ExtensionSet {
public:
  constexpr ExtensionSet() = default;
  constexpr ExtensionSet(std::initializer_list<Extension> members) {
    for (Extension member : members)
      set(member);
  }
  constexpr void set(Extension member, bool on = true) {
    const auto index = static_cast<unsigned>(member);
    const uint64_t bit = uint64_t{1} << index % 64;
    words_[index / 64] = on ? words_[index / 64] | bit : words_[index / 64] & ~bit;
  }
  constexpr bool intersects(const ExtensionSet &other) const {
    return ((words_[0] & other.words_[0]) | (words_[1] & other.words_[1]) |
            (words_[2] & other.words_[2])) != 0;
  }
  constexpr bool contains(Extension member) const { return intersects({member}); }
  constexpr bool operator==(const ExtensionSet &) const = default;

private:
  std::array<uint64_t, 3> words_ = {};
};

// The versions, extensions and stages that have a feature. The default is everywhere.
//   since(420, 310, {Extension::ARB_shader_image_load_store}).in(Stage::Fragment)
struct Availability {
  uint16_t desktop = 110, es = 100;    // the first versions with it; 0 is never
  ExtensionSet extensions;             // any one of them also gives it
  uint16_t coreUntil = 0, esUntil = 0; // the first versions without it, whatever the extensions
  uint8_t stages = 0xFF;               // a bit per Stage
  bool inOpenGl = true, inVulkan = true;

  constexpr bool isIn(Stage stage) const { return stages >> static_cast<unsigned>(stage) & 1; }

  // Sets the versions that remove the feature, where 0 means never. The compatibility profile keeps
  // what the core profile loses.
  constexpr Availability until(uint16_t core, uint16_t esVersion = 0) const {
    Availability result = *this;
    result.coreUntil = core;
    result.esUntil = esVersion;
    return result;
  }
  template <class... Stages>
  constexpr Availability in(Stages... allowed) const {
    Availability result = *this;
    result.stages = ((1U << static_cast<unsigned>(allowed)) | ...);
    return result;
  }
  constexpr Availability vulkanOnly() const {
    Availability result = *this;
    result.inOpenGl = false;
    return result;
  }
  constexpr Availability openGlOnly() const {
    Availability result = *this;
    result.inVulkan = false;
    return result;
  }
};

constexpr Availability since(uint16_t desktop, uint16_t es = 0, ExtensionSet extensions = {}) {
  return {desktop, es, extensions};
}

inline constexpr Availability kGeometryShaders =
    since(150, 320, {Extension::EXT_geometry_shader, Extension::OES_geometry_shader});
inline constexpr Availability kTessellationShaders =
    since(400, 320,
          {Extension::ARB_tessellation_shader, Extension::EXT_tessellation_shader,
           Extension::OES_tessellation_shader});

enum class Profile : uint8_t { Core, Compatibility, Es };
enum class Precision : uint8_t { None, Low, Medium, High };

// The limits that differ between devices, and that a host may therefore change.
struct WorkGroupLimits {
  std::array<int, 3> size = {1024, 1024, 1024};
  int invocations = 1024;
  // The length given to an array of samplers, images or blocks that has no size and is indexed by a
  // variable.
  int unsizedArrayLength = 16;
};

struct Language {
  unsigned version = 110;
  Profile profile = Profile::Core; // as written; before 1.40 isCompatibility() holds regardless
  Stage stage = Stage::Compute;
  bool vulkan = false;
  ExtensionSet enabled;
  WorkGroupLimits workGroup;

  bool isEs() const { return profile == Profile::Es; }
  bool isCompatibility() const {
    return profile == Profile::Compatibility || (!isEs() && version < 140);
  }
  // A version of 0 means that no version of that language qualifies.
  bool atLeast(unsigned desktop, unsigned es = 0) const {
    const unsigned first = isEs() ? es : desktop;
    return first != 0 && version >= first;
  }
  bool has(Extension extension) const { return enabled.contains(extension); }
  bool has(const Availability &feature) const;

  bool isKnownVersion() const;
  bool
  supports(const ExtensionInfo &extension) const; // it may be enabled, and its macro is defined
  std::string name() const;                       // "GLSL 4.20", "GLSL ES 3.00"
  // Ends a sentence that starts with the feature's name: "needs GLSL 4.20 or GL_ARB_...",
  // "is not available in a vertex shader", "was removed in GLSL ES 3.00".
  std::string whyNot(const Availability &feature) const;
};

// Says which languages have a scalar, vector, matrix or opaque type. This does not cover
// samplerExternalOES, which is another spelling of sampler2D.
Availability availabilityOf(const ir::Type &type);
// Says which languages can compute with a scalar under its explicit name, such as int32_t or
// float16_t. The storage extensions give the narrow types too, but only to load, store and convert.
Availability explicitArithmeticOf(ir::Scalar scalar);
// Says which languages have at least one type for which ir::isSized holds.
Availability anySizedType();

// What the gl_Max* constants report, and what sema and the linker enforce.
namespace limits {
constexpr int kVertexAttribs = 32;
constexpr int kVaryingLocations = 32;
constexpr int kDrawBuffers = 8;
constexpr int kDualSourceDrawBuffers = 1;
constexpr int kTextureCoords = 8;
constexpr int kClipDistances = 8; // also cull distances, and both together
constexpr int kTextureUnits = 192;
constexpr int kImageUnits = 192;
constexpr int kUniformBufferBindings = 96;
constexpr int kStorageBufferBindings = 96;
constexpr int kAtomicCounterBindings = 16;
constexpr int kAtomicCounters = 4096;
constexpr int kAtomicCounterBufferSize = 4 * kAtomicCounters;
constexpr int kUniformLocations = 98304;
constexpr int kUniformComponents = 1 << 20;
constexpr int kSubroutines = 256;
constexpr int kSubroutineUniformLocations = 1024;
constexpr int kTransformFeedbackBuffers = 4;
constexpr int kTransformFeedbackComponents = 128;
constexpr int kMinTexelOffset = -8, kMaxTexelOffset = 7;
constexpr int kMinGatherOffset = -32, kMaxGatherOffset = 31;
constexpr int kPatchVertices = 32;
constexpr int kGeometryOutputVertices = 256;
constexpr int kGeometryInvocations = 32;
constexpr int kVertexStreams = 4;
constexpr int kWorkGroupCount = 65535;
} // namespace limits

} // namespace glslcl::glsl
