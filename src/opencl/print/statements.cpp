#include "opencl/print/statements.h"

namespace glslcl::opencl {

using namespace ir;

namespace {

// Clang refuses more than 256 levels.
constexpr unsigned kMaxBraces = 64;

class StatementPrinter {
public:
  StatementPrinter(FileScope &file, const Surroundings &outside, const Dialect &dialect,
                   Function &function)
      : file_(file), values_(file, outside, dialect, function, *this) {}

  FunctionText print(Function &function) {
    FunctionText result;
    for (Param *param : function.params)
      result.params.push_back(values_.declare(param));
    printBlock(*function.body);
    result.body = std::move(text_);
    return result;
  }

  void operator()(const std::string &statement) { line(statement); }

private:
  struct OpenLoop {
    std::string stepLabel; // empty if C's own `continue` will do
    bool continued = false;
  };

  void line(const std::string &statement) {
    text_.append(2 * size_t{std::min(depth_, 32U)}, ' ').append(statement).append("\n");
  }

  void indented(llvm::function_ref<void()> fill) {
    ++depth_;
    fill();
    --depth_;
  }

  void printRange(Block::iterator first, Block::iterator last) {
    for (Inst &inst : llvm::make_range(first, last))
      if (&inst != initializer_)
        printInst(inst);
  }

  void printBlock(Block &block) { printRange(block.begin(), block.beforeYield()); }

  // The expression of an operand, with earlier reads settled before the statement that uses it.
  std::string settled(Value *value) {
    std::string text = values_.use(value);
    values_.flushReads();
    return text;
  }

  void printInst(Inst &inst) {
    switch (info(inst.op).effect) {
    case Effect::Pure:
    case Effect::Reads:
      return values_.define(inst);
    case Effect::Allocates:
      return printVar(inst);
    case Effect::Writes: {
      std::string text = bare(values_.spell(inst));
      values_.flushReads();
      return line((values_.isUsed(&inst) ? values_.declare(&inst) + " = " : "") + text + ";");
    }
    case Effect::Nests:
      for (Param *result : inst.nest->results)
        line(values_.declare(result) + ";");
      return inst.is(Op::If)     ? printIf(inst)
             : inst.is(Op::Loop) ? printLoop(inst)
                                 : printSwitch(inst);
    case Effect::Jumps:
      return printJump(inst);
    }
  }

  // The store that follows a variable at once becomes its initialiser.
  void printVar(Inst &var) {
    const Type *type = var.type()->element();
    Block::iterator next = std::next(var.getIterator());
    std::string first = type->isScalarOrVector() || type->isOpaque() ? "0" : "{0}";
    if (next != var.parent()->end() && next->is(Op::Store) && next->operand(0) == &var) {
      first = bare(settled(next->operand(1)));
      initializer_ = &*next;
    }
    line(values_.declare(&var) + (type->is(Type::Array) ? " __attribute__((aligned(16)))" : "") +
         " = " + first + ";");
  }

  void printJump(Inst &inst) {
    if (inst.is(Op::Return))
      return line(inst.operandCount() ? "return " + bare(values_.use(inst.operand(0))) + ";"
                                      : "return;");
    if (inst.is(Op::Break))
      return line("break;");
    loops_.back().continued = true;
    line(loops_.back().stepLabel.empty() ? "continue;" : "goto " + loops_.back().stepLabel + ";");
  }

  void assign(llvm::ArrayRef<Param *> targets, llvm::ArrayRef<Value *> sources) {
    for (auto [target, source] : llvm::zip(targets, sources))
      line(values_.use(target) + " = " + bare(values_.use(source)) + ";");
  }

  void printArm(Inst &inst, unsigned arm) {
    indented([&] {
      printBlock(inst.block(arm));
      assign(inst.nest->results, inst.block(arm).yields());
    });
  }

  void printIfWithoutBraces(Inst &inst) {
    std::string otherwise = "else" + std::to_string(++serial_),
                end = "end" + std::to_string(serial_);
    line("if (!" + settled(inst.operand(0)) + ") goto " + otherwise + ";");
    printArm(inst, kThen);
    line("goto " + end + ";");
    line(otherwise + ":;");
    printArm(inst, kElse);
    line(end + ":;");
  }

  // A chain prints as `else if`.
  void printIf(Inst &first) {
    if (depth_ > kMaxBraces)
      return printIfWithoutBraces(first);
    std::string opening = "if (" + bare(settled(first.operand(0))) + ") {";
    for (Inst *inst = &first;;) {
      line(opening);
      printArm(*inst, kThen);
      Block &otherwise = inst->block(kElse);
      if (otherwise.empty())
        break;
      size_t beforeElse = text_.size();
      line("} else {");
      Inst &last = otherwise.back();
      if (!last.is(Op::If) || !last.nest->results.empty()) {
        printArm(*inst, kElse);
        break;
      }
      size_t afterElse = text_.size();
      indented([&] {
        printRange(otherwise.begin(), last.getIterator());
        if (text_.size() != afterElse)
          printIf(last);
      });
      if (text_.size() != afterElse)
        break;
      text_.resize(beforeElse);
      opening = "} else if (" + bare(values_.use(last.operand(0))) + ") {";
      inst = &last;
    }
    line("}");
  }

  void printLoopExit(Inst &loop) {
    llvm::ArrayRef<Value *> yields = loop.block(kHeader).yields();
    if (constantInt(yields[0]) == 1 && yields.size() == 1)
      return;
    std::string test = "if (!" + settled(yields[0]) + ")";
    if (yields.size() == 1)
      return line(test + " break;");
    line(test + " {");
    indented([&] {
      assign(loop.nest->results, yields.drop_front());
      line("break;");
    });
    line("}");
  }

  // All the next values are worked out before any parameter changes.
  void printNextValues(Inst &loop) {
    std::vector<std::string> assignments;
    for (auto [param, next] : llvm::zip(loop.nest->params, loop.block(kBody).yields())) {
      if (param == next)
        continue;
      std::string value = values_.useNamed(next);
      if (auto *other = dyn_cast<Param>(next); other && other->owner == &loop) {
        std::string copy = "next" + std::to_string(++serial_);
        line(file_.type(next->type()).append(" ").append(copy).append(" = ").append(value) + ";");
        value = copy;
      }
      assignments.push_back(values_.use(param) + " = " + value + ";");
    }
    for (const std::string &assignment : assignments)
      line(assignment);
  }

  void printLoop(Inst &loop) {
    for (auto [param, first] : llvm::zip(loop.nest->params, loop.operands())) {
      std::string value = bare(values_.use(first));
      line(values_.declare(param) + " = " + value + ";");
    }
    values_.flushReads();
    line("for (;;) {");
    indented([&] {
      printBlock(loop.block(kHeader));
      printLoopExit(loop);
      bool hasStep = !loop.block(kStep).empty();
      loops_.push_back({hasStep ? "step" + std::to_string(++serial_) : ""});
      printBlock(loop.block(kBody));
      printNextValues(loop);
      if (hasStep && loops_.back().continued)
        line(loops_.back().stepLabel + ":;");
      printBlock(loop.block(kStep));
      loops_.pop_back();
    });
    line("}");
  }

  void printSwitch(Inst &inst) {
    line("switch (" + bare(settled(inst.operand(0))) + ") {");
    bool isSigned = inst.operand(0)->type()->isSigned();
    for (Block *block : inst.blocks()) {
      for (uint32_t label : block->labels)
        line("case " + (isSigned ? std::to_string(int32_t(label)) : std::to_string(label) + "u") +
             ":");
      if (block->isDefault)
        line("default:");
      line("{");
      indented([&] { printBlock(*block); });
      line("}");
    }
    line("}");
  }

  FileScope &file_;
  Expressions values_;
  std::string text_;
  std::vector<OpenLoop> loops_;
  Inst *initializer_ = nullptr; // printed already
  unsigned depth_ = 1, serial_ = 0;
};

} // namespace

FunctionText printFunction(FileScope &file, const Surroundings &outside, const Dialect &dialect,
                           Function &function) {
  return StatementPrinter(file, outside, dialect, function).print(function);
}

} // namespace glslcl::opencl
