// An effect as plain data: images and buffers, the passes that work on them, and parameters. The
// loaders of <glslcl/effect.hpp> make graphs from files, and a host may build or change one in
// code. Nothing here needs a device. Later versions only append to these types.
#pragma once

#include <glslcl/runtime.hpp>

#include <cstddef>
#include <limits>
#include <map>

namespace glslcl::effect {

enum class Dialect { Detect, Glsl, Shadertoy, GlTransitions, Mpv, Libretro, Isf };

// A position in one of a graph's lists.
using Index = size_t;
inline constexpr Index kNone = std::numeric_limits<Index>::max();

// One step of an Expression.
struct Term {
  enum Op : uint8_t {
    Number,
    Parameter, // value `component` of the parameter `index`
    Width,     // these four ask about the resource `index`
    Height,
    Depth,
    IsWritten, // 0 if the pass that writes it is skipped or the host gives no such input, else 1
    OutputWidth,
    OutputHeight,
    Frame, // these four read the Clock, and only uniforms may use them
    Time,
    TimeStep,
    Progress,
    Floor, // one operand
    Ceil,
    Round,
    Not,
    Add, // two operands
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
    Min,
    Max,
    Less, // these give 0 or 1
    Greater,
    Equal,
  };
  Op op = Number;
  double number = 0;
  Index index = kNone;
  unsigned component = 0;
};

// A number that depends on sizes, parameters or the clock. The terms are in postfix order.
struct GLSLCL_API Expression {
  Expression(double number = 0) : terms{{Term::Number, number}} {}
  static Expression of(Term::Op op, Index index = kNone, unsigned component = 0);
  Expression apply(Term::Op op) const;
  Expression apply(Term::Op op, const Expression &right) const;

  std::vector<Term> terms;
};
GLSLCL_API Expression operator+(const Expression &left, const Expression &right);
GLSLCL_API Expression operator-(const Expression &left, const Expression &right);
GLSLCL_API Expression operator*(const Expression &left, const Expression &right);
GLSLCL_API Expression operator/(const Expression &left, const Expression &right);

// Width, height and depth, each rounded down. For a buffer, the first is its size in bytes.
using Size = std::array<Expression, 3>;
GLSLCL_API Size sizeOf(Index resource);
GLSLCL_API Size outputSize(); // what the host asks of the whole effect

// An image or a buffer. If it has no contents and no `clear`, what a pass leaves unwritten is zero.
// A pass that is glue must write all of it.
struct Resource {
  std::string name; // for messages
  Size size = {1, 1, 1};
  // The default is four channels with as many bits as those of the resource `like`, or else rgba8.
  std::optional<Format> format;
  Index like = kNone;
  ImageType type = ImageType::D2;
  uint32_t samples = 1;
  bool isBuffer = false;
  std::shared_ptr<const std::vector<std::byte>> contents; // the initial contents, tightly packed
  std::optional<std::array<double, 4>> clear;             // or the initial value of every texel
  bool isPersistent = false; // it is initialised only once, and then lasts from frame to frame
  // The resource that takes its place if the pass that writes it is skipped. Without a fallback,
  // the passes that bind it are skipped too.
  Index fallback = kNone;
};

// Gives a resource to one of a shader's images, samplers, blocks, outputs or vertex inputs.
struct Binding {
  std::string name;       // as the shader has it; empty for its first fragment output
  Index resource = kNone; // kNone for Vulkan's separate sampler, or for a unit that stays empty
  Sampler sampler;        // mipmaps are made for a sampler that wants them
  unsigned age = 0;       // 1 reads the previous frame's contents; before frame 0, those are zeros
  std::optional<Format> view;    // the same bits in another format
  std::optional<unsigned> layer; // one layer or face, as a 2D image
  AttributeLayout attribute;
};

// Sets a uniform, or a member of a uniform block that has no binding. The values are converted to
// its type. In an array, they set as many whole elements as they fill.
struct Uniform {
  std::string name;
  std::vector<Expression> values;
};

// Bindings and uniforms that the shader does not have are ignored.
struct Pass {
  enum Launch : uint8_t {
    Invocations, // `size` is a viewport, or invocations that are rounded up to whole work-groups
    Groups,      // `size` counts a compute shader's work-groups
    Copy,        // no shader: the first binding is copied to the second, of equal size and format
  };
  std::string name;
  std::vector<Source> sources; // as for Context::createProgram
  CompileOptions options;
  // Macros whose values depend on parameters. The pass is recompiled when one changes.
  std::vector<std::pair<std::string, Expression>> macros;
  std::vector<Binding> bindings;
  std::vector<Uniform> uniforms;
  Launch launch = Invocations;
  Size size = {1, 1, 1};
  Expression condition = 1; // the pass is skipped if this is 0 or asks about a missing resource

  // For a vertex shader.
  Topology topology = Topology::TriangleStrip;
  uint32_t vertices = 4, instances = 1;
  Index depth = kNone; // an r32f image, which turns the depth test on
  Compare depthCompare = Compare::Less;

  bool isRequired = false; // it runs even if no output needs it
  bool isGlue = false;     // it converts, flips or scales for the passes that the author wrote
  bool isBottomUp = false; // what it writes has row 0 at the bottom; only for tools that show it

  Index indices = kNone; // a buffer, all of which is drawn; they choose among `vertices`
  unsigned indexBytes = 4;
  DrawState state = {}; // for any fragment shader
};

// Something for a user to set.
struct Parameter {
  std::string name, label;
  ScalarType scalar = ScalarType::Float;
  std::vector<double> value;                           // the default; a matrix goes by column
  std::vector<double> minimum, maximum;                // the author's advice; each may be empty
  std::vector<std::pair<std::string, double>> choices; // names for some values
  bool isVarying = false; // it changes with most frames, so no kernel is built for one value
  std::optional<Term::Op> follows; // it takes this term of the clock until someone sets it
  bool isSteady = false; // it will hardly change, so the first kernels are built for its value
};

// The host's image or buffer replaces the resource, with its size and format.
struct Input {
  std::string name;
  Index resource = kNone;
  bool isBottomUp = false; // the passes want row 0 at the bottom; a host always gives the top first
  bool isOptional = false; // if the host gives nothing, the resource serves as it is
  std::string standIn;     // describes that substitute, if the user should be told of it
  bool isScratch = false;  // passes may write the host's own memory, instead of a copy
  // What an input for sound shows. Such inputs are optional and come last, and their resource has
  // the size that the effect expects. Shadertoy's has the spectrum in row 0 and the wave in row 1.
  // The other two have a row for each channel.
  enum Sound : uint8_t { NoSound, Shadertoy, Wave, Spectrum } sound = NoSound;
};

struct Output {
  std::string name;
  Index resource = kNone;
  bool isBottomUp = false;
  bool isUnclamped = false; // it comes from video planes, so colours outside 0..1 are meaningful
};

struct GLSLCL_API Graph {
  std::string name;
  std::vector<Resource> resources;
  std::vector<Pass> passes; // in the order that they run
  std::vector<Parameter> parameters;
  std::vector<Input> inputs;
  std::vector<Output> outputs; // the first is the result
  // The output size, unless the host sets one. If this is empty too, the output has the first
  // input's size, or `idleSize` if the host gives no input.
  std::optional<Size> size;
  std::array<uint32_t, 2> idleSize = {800, 450};
  std::vector<std::string> warnings; // what a loader skipped or guessed
  Dialect dialect = Dialect::Detect; // of the files, if a loader made it
  bool isTransition = false;         // it leads from its first input to its second

  Index add(Resource resource);
  // Adds the resources, passes, parameters and warnings of `other`, whose output size becomes
  // `size`. `shared` names resources of `other` that are already here. Returns the new index of
  // each of its resources.
  std::vector<Index> append(const Graph &other, const Size &size,
                            const std::map<Index, Index> &shared = {});
};

// Feeds the result of `first` to the first input of `second`, in the format that it declares. The
// other inputs of `second` come after those of `first`. The host's output size applies to `first`.
// `second` uses its own size if it has one, and otherwise the size of the result of `first`.
GLSLCL_API Graph chain(Graph first, Graph second);

// Adds passes that flip bottom-up inputs and outputs, so that all of them have the top row first.
GLSLCL_API Graph upright(Graph graph);

} // namespace glslcl::effect
