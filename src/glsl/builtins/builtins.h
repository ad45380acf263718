// The built-in functions, variables and constants of one shader, made by name on first use.
#pragma once

#include "glsl/builtins/language.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Allocator.h>

#include <functional>

namespace glslcl::glsl {

enum class Direction : uint8_t { In, Out, InOut };

struct BuiltinParam {
  // What the argument must be, beyond its type.
  enum Rule : uint8_t {
    Any,
    Constant,     // a constant expression whose components all lie in low..high
    GatherOffset, // the same, but it may be variable where kGpuShader5 holds
    PowerOfTwo,   // a constant expression that is a power of two
    // An l-value of exactly this type in a storage block or a shared variable. Pass its real
    // pointer, not a temporary.
    Memory,
    Interpolant, // a shader input, or an element, field or swizzle of one. Pass its value.
    // An image that has a format, unless GL_EXT_shader_image_load_formatted is enabled.
    ReadableImage,
    AtomicImage, // an image whose format is r32i, r32ui, r32f, r64i or r64ui, as its type says
  };

  llvm::StringRef name;
  const ir::Type *type; // of the value, even where the function takes a pointer
  Direction direction = Direction::In;
  Rule rule = Any;
  uint8_t memory = 0; // the ir::MemoryQualifier bits that an image or Memory argument may have
  int low = 0, high = 0;
};

inline constexpr Availability kGpuShader5 = since(
    400, 320, {Extension::ARB_gpu_shader5, Extension::EXT_gpu_shader5, Extension::OES_gpu_shader5});

class Body;
struct Overload {
  llvm::StringRef name;
  const ir::Type *result;
  llvm::SmallVector<BuiltinParam, 4> params;
  // With constant arguments the call is a constant expression, which ir::evaluateCall computes.
  // Sema handles the exception: in GLSL 1.10, no call is constant.
  bool isConstant = false;
  // Its instructions depend on its constant arguments, so Builtins::expand builds it at each call.
  bool isExpanded = false;
  llvm::SmallVector<Availability, 2> gates; // all must hold, as must those of its types
  std::function<ir::Value *(Body &)> build; // returns the result, or null
  mutable ir::Function *function = nullptr; // once defined

  std::string prototype() const; // "vec4 imageLoad(readonly image2D image, ivec2 P);"
};

struct BuiltinVariable {
  enum Flag : uint8_t {
    Redeclarable = 1, // with qualifiers or a size; so is every PerVertex member, in its block
    PerVertex = 2,    // a member of `out gl_PerVertex`, or of `in gl_PerFragment`
    Flat = 4,
    WorkGroupSize = 8, // gl_WorkGroupSize: sema makes the constant from the declared local size
    Block = 16,        // gl_in and gl_out, whose members are the PerVertex outputs
  };

  llvm::StringRef name; // for the ir::Global: gl_FragDepthEXT gives "gl_FragDepth"
  const ir::Type *type; // an unsized array takes its size from use or redeclaration
  ir::Space space;      // Input, Output or Constant; only an Output may be written
  ir::Constant *value;  // of a Space::Constant, which needs no global
  Precision precision;  // in GLSL ES
  unsigned maxSize;     // of an unsized array
  uint8_t flags;
};

bool isBuiltinConstant(std::string_view name); // in any version

class Builtins {
public:
  // The language's extensions are read again at every call, so that #extension takes effect.
  Builtins(ir::Module &module, const Language &language) : module_(module), language_(language) {}

  // The available overloads. They live as long as this object, and the list until the next call.
  llvm::ArrayRef<const Overload *> overloads(llvm::StringRef name);
  // Adds the function to the module the first time. Out and InOut parameters are pointers.
  ir::Function *define(const Overload &overload);
  // Builds the body at the end of `block`, and returns its result.
  ir::Value *expand(const Overload &overload, ir::Block &block,
                    llvm::ArrayRef<ir::Value *> arguments);

  // Adds nothing to the module: sema makes the global, on first use or redeclaration.
  std::optional<BuiltinVariable> variable(llvm::StringRef name);

  // Says why this shader cannot use a built-in function or variable, or a piece of fixed-function
  // state. The text completes a sentence that starts with the name. It is empty for any other name.
  std::string whyUnavailable(llvm::StringRef name);
  // The same for the overload that has exactly these parameter types.
  std::string whyUnavailable(llvm::StringRef name, llvm::ArrayRef<const ir::Type *> arguments);

  // What this shader can use. These build every overload's signature, so they are slow.
  std::vector<llvm::StringRef> functionNames();
  std::vector<llvm::StringRef> variableNames() const;
  std::vector<std::string> prototypes();

private:
  llvm::ArrayRef<Overload *> declared(llvm::StringRef name, bool withSizedTypes);
  std::optional<Availability> closedGate(const Overload &overload) const;

  ir::Module &module_;
  const Language &language_;
  llvm::SpecificBumpPtrAllocator<Overload> storage_;
  std::array<llvm::StringMap<std::vector<Overload *>>, 2> declared_; // without and with sized types
  llvm::StringMap<std::vector<const Overload *>> available_;
  ExtensionSet enabled_; // for which `available_` holds
};

} // namespace glslcl::glsl
