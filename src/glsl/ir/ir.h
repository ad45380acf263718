// Typed SSA with structured control flow. A module owns everything in it until it is destroyed.
//
//   if      [then, else]          Each block yields the results.
//   loop    [header, body, step]  The header yields a condition, then the results; while the
//                                 condition holds the body runs and yields the next parameters.
//                                 `continue` goes to the step. Body and step see the header's
//                                 values.
//   switch  [case...]             A case falls into the next. It has no results.
//
// A block that yields nothing needs no `yield`. `break` leaves the innermost loop or switch, from a
// body, step or case. A loop that is left by a jump or has a non-empty step has no parameters or
// results: sema keeps such state in variables, and the lowerJumps pass removes jumps, steps and
// switches before values take their place.
#pragma once

#include "glsl/ir/ops.h"
#include "glsl/ir/type.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/simple_ilist.h>
#include <llvm/Support/Casting.h>

#include <functional>
#include <memory>
#include <optional>

namespace glslcl::ir {

using llvm::cast;
using llvm::dyn_cast;
using llvm::isa;

class Block;
class Inst;
class Module;

class Value {
public:
  enum class Kind : uint8_t { Constant, Global, Function, Param, Inst };

  Kind kind() const { return kind_; }
  const Type *type() const { return type_; }
  // For sema, which learns an implicitly sized array's length after its uses.
  void setType(const Type *type) { type_ = type; }

  // Makes every use see `other`, in constant time. Operands follow the link when they are read.
  void replaceWith(Value *other) { replacement_ = other; }
  Value *resolved() { return replacement_ ? followLinks() : this; }

  llvm::StringRef name; // from Module::save; only a hint, except on globals and functions
  // A pass may keep its own data here, which is faster than a side table. The value means nothing
  // between passes.
  uint32_t scratch = 0;
  uint8_t marks = 0; // like `scratch`, but it must be zero between passes

protected:
  Value(Kind kind, const Type *type) : kind_(kind), type_(type) {}

private:
  Value *followLinks();

  Kind kind_;
  const Type *type_;
  Value *replacement_ = nullptr;
};

using Values = llvm::SmallVector<Value *, 4>;

// Interned: compare by address.
class Constant : public Value {
public:
  Constant(const Type *type, uint64_t bits, llvm::ArrayRef<Constant *> elements)
      : Value(Kind::Constant, type), bits_(bits), elements_(elements) {}
  static bool classof(const Value *value) { return value->kind() == Kind::Constant; }

  uint64_t bits() const { return bits_; } // of a scalar, zero-extended
  int64_t asInt() const;                  // of an integer or bool, extended as its type says
  double asDouble() const;                // of any scalar
  bool isZero() const { return bits_ == 0 && elements_.empty(); }
  // Empty if the whole composite is zero; Module::element hides that.
  llvm::ArrayRef<Constant *> elements() const { return elements_; }

private:
  uint64_t bits_;
  llvm::ArrayRef<Constant *> elements_;
};

enum class Space : uint8_t {
  Private,  // one per invocation, zero unless initialised
  Constant, // a table; always initialised
  Shared,
  Input, // built-in variables are known by their names
  Output,
  Uniform, // a loose uniform, opaque or not
  UniformBlock,
  StorageBlock,
  // After lowering, only Private, Constant, Shared and the spaces below remain. Raw memory, which
  // is addressed by byte, has the type ptr<void>.
  Parameters,  // the kernel's parameter block
  Device,      // a buffer argument
  ImageObject, // an image2d_t argument
};

// Its type is a pointer to the variable. A block is a struct (or array of them) named after it.
class Global : public Value {
public:
  Global(const Type *pointer, Space space) : Value(Kind::Global, pointer), space(space) {}
  static bool classof(const Value *value) { return value->kind() == Kind::Global; }
  const Type *valueType() const { return type()->element(); }

  Space space;
  Decorations decorations;
  Packing packing = Packing::Std430;
  bool isBlock = false;
  bool isAnonymous = false; // a block without an instance name; `name` is then the block's
  Constant *initializer = nullptr;
  // Raw memories with different non-zero classes never overlap; 0 may overlap any Device memory.
  unsigned aliasClass = 0;
};

// A function's parameter, or a parameter or result of the `if` or `loop` that owns it.
class Param : public Value {
public:
  Param(const Type *type, Inst *owner) : Value(Kind::Param, type), owner(owner) {}
  static bool classof(const Value *value) { return value->kind() == Kind::Param; }

  Inst *owner; // null for a function's
};

// What an `if`, `loop` or `switch` has beyond other instructions.
struct Nest {
  llvm::SmallVector<Block *, 3> blocks;
  llvm::SmallVector<Param *, 2> params, results;
};

// An instruction is also the value that it produces. An `if`, `loop` or `switch` has the type void,
// and its results are in Nest::results.
class Inst : public Value, public llvm::ilist_node<Inst> {
public:
  Inst(Op op, const Type *type, llvm::MutableArrayRef<Value *> operands, uint64_t attr, Nest *nest)
      : Value(Kind::Inst, type), op(op), count_(operands.size()), attr(attr), nest(nest),
        operands_(operands.data()) {}
  static bool classof(const Value *value) { return value->kind() == Kind::Inst; }

  bool is(Op other) const { return op == other; }
  unsigned operandCount() const { return count_; }
  Value *operand(unsigned index) const {
    assert(index < count_);
    Value *value = operands_[index]->resolved();
    if (value != operands_[index]) // a needless store would cost a write to memory
      operands_[index] = value;
    return value;
  }
  llvm::ArrayRef<Value *> operands() const {
    for (unsigned i = 0; i < count_; ++i)
      operand(i);
    return {operands_, count_};
  }
  void setOperand(unsigned index, Value *value) { operands_[index] = value; }
  void setOperands(Module &module, llvm::ArrayRef<Value *> values);
  void addOperand(Module &module, Value *value);

  llvm::ArrayRef<Block *> blocks() const {
    return nest ? llvm::ArrayRef<Block *>(nest->blocks) : llvm::ArrayRef<Block *>();
  }
  Block &block(unsigned index) const { return *nest->blocks[index]; }
  Block *parent() const { return parent_; }
  void remove(); // from its block; it may be inserted again
  void replaceAndRemove(Value *value);

  const Op op;

private:
  friend class Block;
  bool hasGrown_ = false; // if set, operands have room up to the next power of two
  uint32_t count_;

public:
  uint32_t position = 0; // in the source that it came from, or 0; see Module::locate
  uint64_t attr;
  Nest *const nest;

private:
  Block *parent_ = nullptr;
  Value **operands_; // in the module's arena, at first right behind the instruction
};

enum BlockIndex : unsigned { kThen = 0, kElse = 1, kHeader = 0, kBody = 1, kStep = 2 };

class Block {
public:
  // Instructions lie in memory in about the order of their blocks, so this iterator prefetches the
  // memory ahead. Long shaders would otherwise wait for memory at every step of every walk.
  struct iterator : llvm::simple_ilist<Inst>::iterator {
    using Plain = llvm::simple_ilist<Inst>::iterator;
    iterator(Plain plain = {}) : Plain(plain) {}

    iterator &operator++() {
      prefetch(1);
      Plain::operator++();
      return *this;
    }
    iterator &operator--() {
      prefetch(-1);
      Plain::operator--();
      return *this;
    }
    iterator operator++(int) { return std::exchange(*this, ++iterator(*this)); }

    void prefetch(int direction) const {
      const char *here = reinterpret_cast<const char *>(getNodePtr());
      for (ptrdiff_t ahead : {2048, 2112, 2176, 2240})
        __builtin_prefetch(here + direction * ahead);
    }
  };

  explicit Block(Inst *owner) : owner_(owner) {}

  Inst *owner() const { return owner_; } // null for a function's body
  iterator begin() { return insts_.begin(); }
  iterator end() { return insts_.end(); }
  bool empty() const { return insts_.empty(); }
  Inst &back() { return insts_.back(); }
  // Returns false only if none of these opcodes occurs under this block, so that a pass can skip
  // it.
  bool mayHold(OpSet ops) const { return ops_.meets(ops); }
  OpSet ops() const { return ops_; }
  // A pass that has walked the whole block can record which opcodes remain in it.
  void setOps(OpSet ops) { ops_ = ops; }

  void insert(iterator before, Inst *inst);
  // Moves the instructions of `from`, from `first` up to `last`, to stand before `before`.
  void splice(iterator before, Block &from, iterator first, iterator last);
  Inst *yield();                    // the closing `yield`, or null
  llvm::ArrayRef<Value *> yields(); // its operands
  iterator beforeYield();

  // For a case of a `switch`: the selector values that enter it, as bit patterns.
  llvm::SmallVector<uint32_t, 0> labels;
  bool isDefault = false;

private:
  friend class Inst;
  void adopt(Inst &inst);

  OpSet ops_;
  Inst *owner_;
  llvm::simple_ilist<Inst> insts_;
};

// Its type is the return type. Overloads share a name. `out` and `inout` parameters are pointers
// to the caller's temporaries; only built-ins take pointers to anything else. Nothing recurses.
class Function : public Value {
public:
  explicit Function(const Type *result) : Value(Kind::Function, result) {}
  static bool classof(const Value *value) { return value->kind() == Kind::Function; }

  // A call to an intrinsic means this instruction, with the arguments as its operands.
  struct Intrinsic {
    Op op;
    uint64_t attr = 0;
  };

  llvm::SmallVector<Param *, 4> params;
  Block *body = nullptr; // null for an intrinsic or a prototype
  std::optional<Intrinsic> intrinsic;
  bool isBuiltin = false;
  bool neverInline = false; // a large helper that lowering shares between its uses
};

// Only the first three become kernels.
enum class Stage : uint8_t { Vertex, Fragment, Compute, TessControl, TessEvaluation, Geometry };
constexpr bool hasKernel(Stage stage) { return stage <= Stage::Compute; }

enum class Primitive : uint8_t {
  Points,
  Lines,
  LinesAdjacency,
  Triangles,
  TrianglesAdjacency,
  Quads,
  Isolines,
  LineStrip,
  TriangleStrip,
};

// The layout of a geometry or tessellation shader. Each is -1 unless the shader declares it.
struct PrimitiveLayout {
  int input = -1, output = -1; // a Primitive
  int vertices = -1;           // of an output patch, or the most that a geometry shader emits
  int invocations = -1;
  int spacing = -1; // equal, fractional even or fractional odd
  int winding = -1; // clockwise or counter-clockwise
  int pointMode = -1;
};

// What a shader says about itself as a whole.
struct ShaderInfo {
  Stage stage = Stage::Compute;
  std::array<unsigned, 3> localSize = {1, 1, 1};
  bool precise = false; // `precise` occurs, so no float operation may be fused or reordered
  bool earlyFragmentTests = false;
  bool originUpperLeft = false;
  bool pixelCenterInteger = false;
  PrimitiveLayout primitives;
  bool depthFromZero = false; // as in Vulkan, gl_Position.z runs from 0 to w, and not from -w
};

struct SourceLine {
  llvm::StringRef file;
  int64_t line;
};

class Module {
public:
  Module();
  ~Module();
  Module(const Module &) = delete;
  Module &operator=(const Module &) = delete;

  llvm::StringRef save(llvm::StringRef text);

  Constant *scalarBits(const Type *scalar, uint64_t bits);
  // The number as a scalar or, in every component, as a vector.
  Constant *integer(const Type *type, int64_t value);
  Constant *real(const Type *type, double value);
  Constant *boolean(bool value) { return integer(types.boolean(), value); }
  Constant *i32(int32_t value) { return integer(types.i32(), value); }
  Constant *u32(uint32_t value) { return integer(types.u32(), value); }
  Constant *f32(float value) { return real(types.f32(), value); }
  Constant *zero(const Type *type) { return scalarBits(type, 0); }
  Constant *composite(const Type *type, llvm::ArrayRef<Constant *> elements);
  Constant *element(const Constant *composite, unsigned index);

  Global *addGlobal(llvm::StringRef name, const Type *valueType, Space space);
  // The one Space::Constant global that holds `value`, for indexing it at run time.
  Global *table(Constant *value, llvm::StringRef name);
  // Without a body: assign newBlock() to define it.
  Function *addFunction(llvm::StringRef name, const Type *result,
                        llvm::ArrayRef<const Type *> params);
  Function *entry() const; // the defined `main`, or null

  // Makes an instruction that is in no block, without folding it. Most code should use Builder
  // instead. An `if` or `loop` comes with its blocks.
  Inst *newInst(Op op, const Type *type, llvm::ArrayRef<Value *> operands, uint64_t attr = 0);
  Block *newBlock(Inst *owner = nullptr); // appended to the owner's blocks
  Param *newParam(const Type *type, Inst *owner = nullptr);

  // Counts other work against the limit on instructions, in sixteenths of an instruction.
  void spend(uint64_t sixteenths);

  // Whether any `write` or `update`, a removed one included, may reach this raw memory.
  bool mayWriteTo(const Global &memory) const;

  // If set, the printer marks its output with the source's lines.
  std::function<SourceLine(uint32_t position)> locate;

  Types types;
  ShaderInfo shader;
  std::vector<Global *> globals;
  std::vector<Function *> functions;

private:
  friend class Inst;
  Value **newOperands(llvm::ArrayRef<Value *> values, size_t room);

  struct Storage;
  std::unique_ptr<Storage> storage_;
};

// Visits every instruction under `block`, owners before their blocks. `visit` may remove the
// instruction that it is given, and insert before it.
template <class Visit>
void walk(Block &block, Visit &&visit) {
  for (Inst &inst : llvm::make_early_inc_range(block)) {

    visit(inst);
    if (inst.nest && inst.parent())
      for (Block *inner : inst.nest->blocks)
        walk(*inner, visit);
  }
}
// The same, for only these opcodes.
template <class Visit>
void walk(Block &block, OpSet ops, Visit &&visit) {
  if (!block.mayHold(ops))
    return;
  for (Inst &inst : llvm::make_early_inc_range(block)) {
    if (ops.has(inst.op))
      visit(inst);
    if (inst.nest && inst.parent())
      for (Block *inner : inst.nest->blocks)
        walk(*inner, ops, visit);
  }
}
// Runs either of the walks above on every function with a body, including those that `visit` adds.
template <class... Arguments>
void walk(Module &module, Arguments &&...arguments) {
  for (size_t done = 0; done < module.functions.size();)
    if (Block *body = module.functions[done++]->body)
      walk(*body, arguments...);
}

// `value` as an instruction with this opcode, or null.
inline Inst *match(Value *value, Op op) {
  auto *inst = dyn_cast<Inst>(value);
  return inst && inst->is(op) ? inst : nullptr;
}
// The value of a scalar integer or bool constant.
inline std::optional<int64_t> constantInt(const Value *value) {
  const auto *constant = dyn_cast<Constant>(value);
  if (!constant || !value->type()->isScalar() || value->type()->isFloating())
    return std::nullopt;
  return constant->asInt();
}
// The variable, global or parameter that a chain of `access` starts from.
Value *rootOf(Value *pointer);
// Whether two raw memories can overlap.
bool mayAlias(const Value *a, const Value *b);

} // namespace glslcl::ir
