// The block that probes write to, and the probes of debugPrintfEXT.
#include "compiler/probe_writer.h"

#include "glsl/ir/limits.h"

namespace glslcl::compiler {

using ir::Op;
using ir::Scalar;

namespace {

constexpr size_t kLongestQuotedLine = 200;
constexpr uint64_t kMostProbeWords = 1 << 26;

Diagnostic placeOfProbe(glsl::Sources &sources, uint32_t position) {
  if (position == 0)
    return {.file = sources.mainName};
  const glsl::Position at = sources.locate(position);
  Diagnostic place{.file = at.name.str(), .line = unsigned(at.line), .column = at.column};
  if (at.lineText.size() > kLongestQuotedLine)
    return place;
  place.rendered = at.lineText.str() + '\n';
  for (char c : at.lineText.take_front(at.byteInLine))
    place.rendered.append(glsl::countCharacters({&c, 1}), c == '\t' ? '\t' : ' ');
  place.rendered += "^\n";
  return place;
}

std::vector<ir::Inst *> printCalls(ir::Module &module) {
  std::vector<ir::Inst *> calls;
  if (llvm::any_of(module.functions, [](ir::Function *each) { return glsl::formatOf(*each); }))
    ir::walk(module, ir::OpSet{Op::Call}, [&](ir::Inst &call) {
      if (glsl::formatOf(*llvm::cast<ir::Function>(call.operand(0))))
        calls.push_back(&call);
    });
  return calls;
}

// Call this after adding every other probe, because the printed lines are stored after all the
// records.
void addPrints(ProbeWriter &out, Probes &probes, llvm::ArrayRef<ir::Inst *> calls,
               const ProbeOptions &options) {
  std::vector<ir::Values> lines;
  for (ir::Inst *call : calls) {
    out.moveBefore(*call);
    ir::Values &line = lines.emplace_back(ir::Values{out.u32(probes.all.size())});
    line.append(out.invocation());
    Probe probe{
        Probe::Print, {}, glsl::formatOf(*llvm::cast<ir::Function>(call->operand(0)))->str()};
    for (ir::Value *argument : call->operands().drop_front()) {
      probe.arguments.push_back({argument->type()->scalar(), argument->type()->count()});
      line.append(out.wordsOf(argument));
    }
    out.add(std::move(probe));
    probes.lines = options.printLimit;
    probes.lineWords = std::max<uint32_t>(probes.lineWords, line.size());
  }
  for (size_t i = 0; i < calls.size(); ++i) {
    out.moveBefore(*calls[i]);
    ir::Expr wanted = out(out.module.boolean(true));
    for (unsigned axis = 0; options.printOnly && axis < probes.axes; ++axis)
      wanted = wanted & equal(out(lines[i][1 + axis]), (*options.printOnly)[axis]);
    out.ifThen(wanted, [&] {
      ir::Expr number = out(out.increment(out.word(out.u32(0))));
      out.ifThen(number < probes.lines, [&] {
        ir::Expr first = number * probes.lineWords + probes.firstLine();
        for (unsigned k = 0; k < lines[i].size(); ++k)
          out.store(out.word(first + k), lines[i][k]);
      });
    });
    calls[i]->remove();
  }
}

} // namespace

ProbeWriter::ProbeWriter(glsl::Shader &shader, Probes &probes)
    : Builder(*shader.module, *shader.module->entry()->body), shader_(shader), probes_(probes) {}

ir::Expr ProbeWriter::add(Probe probe) {
  probe.place = placeOfProbe(shader_.sources, position);
  probes_.all.push_back(std::move(probe));
  return u32(Probes::recordOf(probes_.all.size() - 1));
}

bool ProbeWriter::isInUsersCode() const {
  if (position == 0)
    return false;
  const std::string_view name = shader_.sources.locateLine(position).name;
  return name == shader_.sources.mainName || !name.starts_with('<');
}

ir::Value *ProbeWriter::word(ir::Value *index) {
  if (!block_) {
    const ir::Type *type =
        types().structure(kProbeBlock, {{"words", types().array(types().u32(), 0)}});
    block_ = module.addGlobal(kProbeBlock, type, ir::Space::StorageBlock);
    block_->isBlock = true;
    block_->decorations.memory = ir::Restrict;
  }
  return access(access(block_, 0U), index);
}

ir::Value *ProbeWriter::increment(ir::Value *pointer) {
  return insert(Op::Atomic, types().u32(), {pointer, u32(1)}, uint64_t(ir::AtomicOp::Add));
}

ir::Values ProbeWriter::invocation() {
  ir::Values ids;
  for (unsigned axis = 0; axis < 3; ++axis)
    ids.push_back(insert(Op::GlobalId, types().u32(), {}, axis));
  return ids;
}

// A 64-bit number takes two words, and any narrower one is widened to a word.
ir::Values ProbeWriter::wordsOf(ir::Value *scalarOrVector) {
  ir::Values words;
  for (ir::Value *part : elements(scalarOrVector)) {
    const ir::Type *type = part->type();
    if (ir::bytesOf(type->scalar()) == 8)
      words.append(elements(emit(Op::Bitcast, types().vector(Scalar::Uint, 2), {part})));
    else
      words.push_back(
          bitcast(convert(part, type->isFloating() ? Scalar::Float : Scalar::Int), Scalar::Uint));
  }
  return words;
}

// One function serves every check, which keeps a checked kernel quick to build.
ir::Function *ProbeWriter::recorder() {
  if (recorder_)
    return recorder_;
  recorder_ = module.addFunction("record_fault", types().voidType(),
                                 std::vector(Probes::kRecordWords, types().u32()));
  recorder_->neverInline = true;
  recorder_->body = module.newBlock();
  within(*recorder_->body, [&] {
    ir::Expr record = (*this)(recorder_->params[0]);
    ifThen(equal((*this)(increment(word(record))), 0), [&] {
      for (unsigned i = 1; i < Probes::kRecordWords; ++i)
        store(word(record + i), recorder_->params[i]);
    });
  });
  return recorder_;
}

void ProbeWriter::recordIf(ir::Value *condition, ir::Value *record,
                           llvm::ArrayRef<ir::Value *> values) {
  ifThen(condition, [&] {
    ir::Values arguments{record};
    arguments.append(invocation());
    for (ir::Value *value : values)
      arguments.append(wordsOf(value));
    arguments.resize(Probes::kRecordWords, u32(0));
    call(recorder(), arguments);
  });
}

Probes addProbes(glsl::Shader &shader, const ProbeOptions &options) {
  ir::Module &module = *shader.module;
  Probes probes{.unit = "invocation"};
  if (module.shader.stage == ir::Stage::Fragment)
    probes = {.unit = "pixel", .axes = 2};
  else if (module.shader.stage == ir::Stage::Vertex)
    probes = {.unit = "vertex", .axes = 1};
  ProbeWriter writer(shader, probes);
  if (options.check)
    addChecks(writer);
  if (options.printLimit)
    addPrints(writer, probes, printCalls(module), options);
  if (probes.words() > kMostProbeWords)
    throw ir::LimitError("room for " + std::to_string(options.printLimit) +
                         " printed lines would take more than 256 MiB; lower the limit");
  return probes;
}

} // namespace glslcl::compiler
