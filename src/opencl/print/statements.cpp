#include "opencl/print/statements.h"

#include "glsl/ir/passes/analysis.h"
#include "glsl/ir/views.h"

#include <llvm/Support/raw_ostream.h>

namespace glslcl::opencl {

using namespace ir;

namespace {

// Deeper `if`s are printed with `goto`, because Clang refuses more than 256 levels of nesting.
constexpr unsigned kMaxBraces = 64;

// Whether it is a short loop that reads device memory and accumulates values. Unrolling such a loop
// lets several reads be in flight at once.
bool waitsForMemory(Inst &loop) {
  constexpr uint64_t kShortWeight = 160;
  auto readsDevice = [](Inst &inst) {
    auto *memory = inst.is(Op::Read) ? dyn_cast<Global>(RawAccess(inst).memory()) : nullptr;
    return memory && memory->space == Space::Device;
  };
  return loop.nest->params.size() > 1 && !loop.block(kBody).mayHold({Op::Loop, Op::Barrier}) &&
         weightOf(loop) <= kShortWeight && contains(loop, readsDevice);
}

class StatementPrinter {
public:
  StatementPrinter(FileScope &file, const Surroundings &outside, const Dialect &dialect,
                   Function &function)
      : file_(file), texts_(file.texts), dialect_(dialect),
        values_(file, outside, dialect, function, lines_) {}

  FunctionText print(Function &function) {
    FunctionText result;
    for (Param *param : function.params)
      result.params.push_back(values_.declare(param));
    printBlock(*function.body);
    result.body = texts_(lines_.text);
    return result;
  }

private:
  struct OpenLoop {
    StringRef stepLabel; // empty if C's own `continue` will do
    bool continued = false;
  };

  StringRef label(StringRef stem) { return texts_(stem, texts_.decimal(serial_)); }

  void indented(llvm::function_ref<void()> fill) {
    ++lines_.depth;
    fill();
    --lines_.depth;
  }

  void printRange(Block::iterator first, Block::iterator last) {
    for (Inst &inst : llvm::make_range(first, last))
      if (&inst != initializer_ && &inst != declared_)
        printInst(inst);
  }

  void printBlock(Block &block) { printRange(block.begin(), block.beforeYield()); }

  // Returns an operand's expression, after printing the waiting reads that must come before the
  // statement that uses it.
  StringRef settled(Value *value) {
    StringRef text = values_.use(value);
    values_.flushReads();
    return text;
  }

  void markLine(const SourceLine &source) {
    std::string file;
    llvm::raw_string_ostream(file).write_escaped(source.file);
    lines_.mark =
        texts_("#line ", texts_.decimal(std::max<int64_t>(source.line, 1)), " \"", file, "\"\n");
  }

  void printInst(Inst &inst) {
    if (dialect_.locate && inst.position && inst.position != position_)
      markLine(dialect_.locate(position_ = inst.position));
    switch (info(inst.op).effect) {
    case Effect::Pure:
    case Effect::Reads:
      return values_.define(inst);
    case Effect::Allocates:
      return printVar(inst);
    case Effect::Writes: {
      StringRef text = bare(values_.spell(inst));
      values_.flushReadsBefore(inst);
      if (Inst *var = variableSetTo(inst)) {
        values_.flushReads();
        return declareVar(*var, text);
      }
      return values_.isUsed(inst) ? lines_.add(values_.declare(&inst), " = ", text, ";")
                                  : lines_.add(text, ";");
    }
    case Effect::Nests:
      for (Param *result : inst.nest->results)
        lines_.add(values_.declare(result), ";");
      return inst.is(Op::If)     ? printIf(inst)
             : inst.is(Op::Loop) ? printLoop(inst)
                                 : printSwitch(inst);
    case Effect::Jumps:
      return printJump(inst);
    }
  }

  // Returns the variable that is declared right after `call`, if the call's result is used only to
  // initialise it.
  Inst *variableSetTo(Inst &call) {
    Block::iterator var = std::next(call.getIterator()), end = call.parent()->end();
    if (var == end || !var->is(Op::Var) || std::next(var) == end || !values_.isUsedOnce(call))
      return nullptr;
    Inst &store = *std::next(var);
    if (!store.is(Op::Store) || store.operand(0) != &*var || store.operand(1) != &call)
      return nullptr;
    initializer_ = &store;
    return &*var;
  }

  void declareVar(Inst &var, StringRef first) {
    declared_ = &var;
    declarationStart_ = lines_.text.size();
    lines_.add(values_.declare(&var),
               var.type()->element()->is(Type::Array) ? " __attribute__((aligned(16)))" : "", " = ",
               first, ";");
    declarationEnd_ = lines_.text.size();
  }

  // If the next instruction stores to the variable, its value becomes the initialiser.
  void printVar(Inst &var) {
    const Type *type = var.type()->element();
    Block::iterator next = std::next(var.getIterator());
    StringRef first = type->isScalarOrVector() || type->isOpaque() ? "0" : "{0}";
    if (next != var.parent()->end() && next->is(Op::Store) && next->operand(0) == &var) {
      first = bare(settled(next->operand(1)));
      initializer_ = &*next;
    }
    declareVar(var, first);
  }

  void printJump(Inst &inst) {
    if (inst.is(Op::Return))
      return inst.operandCount() ? lines_.add("return ", bare(values_.use(inst.operand(0))), ";")
                                 : lines_.add("return;");
    if (inst.is(Op::Break))
      return lines_.add("break;");
    loops_.back().continued = true;
    StringRef step = loops_.back().stepLabel;
    lines_.add(step.empty() ? "continue" : "goto ", step, ";");
  }

  void assign(llvm::ArrayRef<Param *> targets, llvm::ArrayRef<Value *> sources) {
    for (auto [target, source] : llvm::zip(targets, sources))
      lines_.add(values_.use(target), " = ", bare(values_.use(source)), ";");
  }

  void printArm(Inst &inst, unsigned arm) {
    indented([&] {
      printBlock(inst.block(arm));
      assign(inst.nest->results, inst.block(arm).yields());
    });
  }

  void printIfWithoutBraces(Inst &inst) {
    ++serial_;
    StringRef otherwise = label("else"), end = label("end");
    lines_.add("if (!", settled(inst.operand(0)), ") goto ", otherwise, ";");
    printArm(inst, kThen);
    lines_.add("goto ", end, ";");
    lines_.add(otherwise, ":;");
    printArm(inst, kElse);
    lines_.add(end, ":;");
  }

  // A chain prints as `else if`.
  void printIf(Inst &first) {
    if (lines_.depth > kMaxBraces)
      return printIfWithoutBraces(first);
    StringRef opening = texts_("if (", bare(settled(first.operand(0))), ") {");
    for (Inst *inst = &first;;) {
      lines_.add(opening);
      printArm(*inst, kThen);
      Block &otherwise = inst->block(kElse);
      if (otherwise.empty())
        break;
      size_t beforeElse = lines_.text.size();
      lines_.add("} else {");
      Inst &last = otherwise.back();
      if (!last.is(Op::If) || !last.nest->results.empty()) {
        printArm(*inst, kElse);
        break;
      }
      size_t afterElse = lines_.text.size();
      indented([&] {
        printRange(otherwise.begin(), last.getIterator());
        if (lines_.text.size() != afterElse)
          printIf(last);
      });
      if (lines_.text.size() != afterElse)
        break;
      lines_.text.resize(beforeElse);
      opening = texts_("} else if (", bare(values_.use(last.operand(0))), ") {");
      inst = &last;
    }
    lines_.add("}");
  }

  void printLoopExit(Inst &loop) {
    llvm::ArrayRef<Value *> yields = loop.block(kHeader).yields();
    if (constantInt(yields[0]) == 1 && yields.size() == 1)
      return;
    printExit(loop, texts_("if (!", settled(yields[0]), ")"), yields.drop_front());
  }

  void printExit(Inst &loop, StringRef test, llvm::ArrayRef<Value *> results) {
    if (results.empty())
      return lines_.add(test, " break;");
    lines_.add(test, " {");
    indented([&] {
      assign(loop.nest->results, results);
      lines_.add("break;");
    });
    lines_.add("}");
  }

  // Drivers make tighter code of a real `break` than of a flag that the next header tests.
  void printBreak(Inst &loop) {
    std::optional<unsigned> flag = exitFlagOf(loop);
    if (!flag || !givesOnlyParams(loop))
      return;
    llvm::ArrayRef<Value *> next = loop.block(kBody).yields();
    llvm::DenseMap<Value *, Value *> nextOf;
    for (auto [param, value] : llvm::zip(loop.nest->params, next))
      nextOf[param] = value;
    Values results;
    for (Value *param : loop.block(kHeader).yields().drop_front())
      values_.useNamed(results.emplace_back(nextOf[param]));
    printExit(loop, texts_("if (", bare(values_.useNamed(next[*flag])), ")"), results);
  }

  // All the next values are worked out before any parameter changes.
  void printNextValues(Inst &loop) {
    std::vector<StringRef> assignments;
    for (auto [param, next] : llvm::zip(loop.nest->params, loop.block(kBody).yields())) {
      if (param == next)
        continue;
      StringRef value = values_.useNamed(next);
      if (auto *other = dyn_cast<Param>(next); other && other->owner == &loop) {
        ++serial_;
        StringRef copy = label("next");
        lines_.add(file_.type(next->type()), " ", copy, " = ", value, ";");
        value = copy;
      }
      assignments.push_back(texts_(values_.use(param), " = ", value, ";"));
    }
    for (StringRef assignment : assignments)
      lines_.add(assignment);
  }

  // Removes the text that was printed from `start` on, and returns it.
  StringRef takeLines(size_t start) {
    StringRef taken = texts_(lines_.text.substr(start));
    lines_.text.resize(start);
    return taken;
  }

  // If the variable declared just before a loop is not used after it, removes that declaration and
  // returns it for use in the `for`. Otherwise returns ";".
  StringRef takeCounter(Inst &loop) {
    const bool isJustBefore = initializer_ && initializer_->parent() == loop.parent() &&
                              &*std::next(initializer_->getIterator()) == &loop &&
                              declarationEnd_ == lines_.text.size();
    if (!isJustBefore || initializer_->operand(0) != declared_ ||
        values_.isUsedAfter(*declared_, loop))
      return ";";
    return takeLines(declarationStart_).trim();
  }

  // Prints a loop that keeps its state in variables. It becomes a `for` or `while` like the
  // shader's own, provided that its test and its step are single expressions.
  void printWrittenLoop(Inst &loop) {
    values_.flushReads();
    StringRef counter = takeCounter(loop), test;
    const size_t start = lines_.text.size();
    indented([&] {
      printBlock(loop.block(kHeader));
      if (lines_.text.size() == start)
        test = bare(values_.use(Loop(loop).condition()));
      else
        printLoopExit(loop);
    });
    StringRef header = takeLines(start);
    Block &stepBlock = loop.block(kStep);
    indented([&] { printBlock(stepBlock); });
    StringRef step = takeLines(start), inlineStep;
    if (step.count('\n') == 1 && stepBlock.back().is(Op::Store) && !stepBlock.mayHold({Op::Var}) &&
        header.empty())
      inlineStep = std::exchange(step, "").trim().drop_back();

    if (counter == ";" && inlineStep.empty() && !test.empty())
      lines_.add("while (", test, ") {");
    else
      lines_.add("for (", counter, test.empty() ? "" : " ", test, ";",
                 inlineStep.empty() ? "" : " ", inlineStep, ") {");
    lines_.text += header;
    indented([&] {
      serial_ += !step.empty();
      loops_.push_back({step.empty() ? "" : label("step")});
      printBlock(loop.block(kBody));
      if (!step.empty() && loops_.back().continued)
        lines_.add(loops_.back().stepLabel, ":;");
      loops_.pop_back();
    });
    lines_.text += step;
    lines_.add("}");
  }

  void printLoop(Inst &loop) {
    if (loop.nest->params.empty() && loop.nest->results.empty() && !dialect_.locate)
      return printWrittenLoop(loop);
    for (auto [param, first] : llvm::zip(loop.nest->params, loop.operands())) {
      StringRef value = bare(values_.use(first));
      lines_.add(values_.declare(param), " = ", value, ";");
    }
    values_.flushReads();
    if (dialect_.target == Target::Gpu && waitsForMemory(loop))
      lines_.add("#pragma unroll 8");
    lines_.add("for (;;) {");
    indented([&] {
      printBlock(loop.block(kHeader));
      printLoopExit(loop);
      bool hasStep = !loop.block(kStep).empty();
      serial_ += hasStep;
      loops_.push_back({hasStep ? label("step") : ""});
      printBlock(loop.block(kBody));
      printBreak(loop);
      printNextValues(loop);
      if (hasStep && loops_.back().continued)
        lines_.add(loops_.back().stepLabel, ":;");
      printBlock(loop.block(kStep));
      loops_.pop_back();
    });
    lines_.add("}");
  }

  void printSwitch(Inst &inst) {
    lines_.add("switch (", bare(settled(inst.operand(0))), ") {");
    bool isSigned = inst.operand(0)->type()->isSigned();
    for (Block *block : inst.blocks()) {
      for (uint32_t bits : block->labels)
        lines_.add("case ", texts_.decimal(isSigned ? int32_t(bits) : int64_t{bits}),
                   isSigned ? ":" : "u:");
      if (block->isDefault)
        lines_.add("default:");
      lines_.add("{");
      indented([&] { printBlock(*block); });
      lines_.add("}");
    }
    lines_.add("}");
  }

  FileScope &file_;
  Texts &texts_;
  const Dialect &dialect_;
  Lines lines_;
  Expressions values_;
  std::vector<OpenLoop> loops_;
  Inst *declared_ = nullptr,
       *initializer_ = nullptr; // the latest variable and its store, printed already
  size_t declarationStart_ = 0, declarationEnd_ = 0; // of its line
  unsigned serial_ = 0;
  uint32_t position_ = 0; // in the source, of the latest instruction
};

} // namespace

FunctionText printFunction(FileScope &file, const Surroundings &outside, const Dialect &dialect,
                           Function &function) {
  return StatementPrinter(file, outside, dialect, function).print(function);
}

} // namespace glslcl::opencl
