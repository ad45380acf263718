// The qualifiers of one declaration, and the kinds of declaration that may bear each.
#pragma once

#include "glsl/parse/ast.h"
#include "glsl/source/shader.h"

namespace glslcl::glsl {

// What is being declared. Each is a bit, so that tables can list several.
enum Site : uint32_t {
#define SITE(NAME, BIT, DESCRIPTION) NAME = 1U << (BIT),
#include "glsl/sema/sites.def"
};
using Sites = uint32_t;
// The site of a global variable in ir::Space::Input or Output.
Site stageSite(ir::Space direction, Stage stage);

constexpr Sites kVaryings = AtVaryingOutput | AtVaryingInput;
constexpr Sites kInputsAndOutputs = kVaryings | AtVertexInput | AtFragmentOutput;
constexpr Sites kMemoryBlocks = AtUniformBlock | AtBufferBlock;
constexpr Sites kMemoryMembers = AtUniformMember | AtBufferMember;
constexpr Sites kVaryingBlocks = AtInputBlock | AtOutputBlock;
constexpr Sites kVaryingMembers = AtInputMember | AtOutputMember;

enum class Layout : uint8_t {
  // clang-format off
  // These take a value.
  Location, Component, Index, Binding, Set, Offset, Align, ConstantId, XfbBuffer, XfbOffset,
  XfbStride, Stream, MaxVertices, InputAttachmentIndex,
  LocalSizeX, LocalSizeY, LocalSizeZ, LocalSizeXId, LocalSizeYId, LocalSizeZId, Invocations, Vertices,
  // Each of these is a choice among several words, of which the last one written counts.
  Packing, Order, Depth, Format, Primitive, Spacing, Winding,
  PushConstant, PointMode, EarlyFragmentTests, OriginUpperLeft, PixelCenterInteger,
  // clang-format on
};
constexpr unsigned kLayoutCount = static_cast<unsigned>(Layout::PixelCenterInteger) + 1;

enum BlockPacking : uint8_t {
  PackingShared,
  PackingPacked,
  PackingStd140,
  PackingStd430,
  PackingScalar
};

struct Qualifiers {
  ast::List<ast::Qualifier> written = {};
  uint32_t words = 0; // a bit per Word
  Precision precision = Precision::None;
  ir::Interpolation interpolation = ir::Interpolation::Default;
  uint8_t memory = 0;

  struct Item {
    const ast::Declarator *written = nullptr;
    int value = -1;
  };
  std::array<Item, kLayoutCount> layout = {};
  bool hasUnknownLayout = false; // and has been reported

  bool has(Word word) const { return (words >> static_cast<unsigned>(word) & 1) != 0; }
  const ast::Qualifier &find(Word word) const;

  const Item &item(Layout id) const { return layout[static_cast<unsigned>(id)]; }
  bool has(Layout id) const { return item(id).written != nullptr; }
  int operator[](Layout id) const { return item(id).value; } // -1 if absent
  SourceRange range(Layout id) const { return item(id).written->range; }

  const ir::Format *format() const;
  ir::Decorations decorations() const;
};

} // namespace glslcl::glsl
