// Builds the code around a fragment shader. That code decides which pixels run the shader, sets its
// inputs, tests depth and stores its outputs.
#include "opencl/lower/planes.h"
#include "opencl/lower/sampler.h"
#include "opencl/lower/tiles.h"
#include "opencl/lower/triangle.h"

namespace glslcl::opencl {
namespace {

class FragmentEntry {
public:
  explicit FragmentEntry(Entry &entry)
      : entry_(entry), code_(entry.code), shader_(entry.lowering.module.shader),
        state_(code_, entry.lowering), coordinate_(code_.i32(0)), centre_(code_.f32(0)),
        depthImage_(findResource(entry.lowering.interface, ResourceKind::Depth)) {}

  void build() {
    const KernelOptions &options = entry_.lowering.options;
    isInLoop_ = options.drawing.triangles && !options.known.coversViewport;
    if (isTiled(options, ir::Stage::Fragment))
      return walkTile();
    Expr pixel = code_.generate(2, [&](unsigned axis) { return code_.id(Op::GlobalId, axis); });
    moveTo(pixel.as(Scalar::Int));
    Expr inViewport = state_.mayChange(coordinate_);
    for (unsigned axis = 0; axis < 2 && entry_.flags.isHelper; ++axis)
      inViewport = code_.both(inViewport, pixel[axis] < entry_.extent(axis));
    if (isInLoop_)
      return walkTriangles(inViewport);
    std::optional<Planes> planes;
    if (options.known.coversViewport)
      primitive_ = &planes.emplace(entry_, centre_);
    testAndShade(inViewport, planes ? planes->depth() : code_.f32(0.5));
    primitive_ = nullptr;
  }

private:
  void moveTo(Expr pixel) {
    coordinate_ = pixel;
    centre_ = pixel.to(Scalar::Float) + 0.5;
  }

  void walkTile() {
    TileWalk walk(entry_, state_);
    primitive_ = &walk;
    walk.forEachFragment([&](Expr pixel, Expr covered) {
      moveTo(pixel);
      testAndShade(covered, walk.depth());
    });
    primitive_ = nullptr;
  }

  void walkTriangles(Expr inViewport) {
    Triangle::forEach(entry_, centre_, [&](Triangle &triangle) {
      primitive_ = &triangle;
      Expr covered = code_.both(inViewport, triangle.coversPixel());
      code_.ifThen(entry_.mustRun(covered), [&] {
        triangle.weigh();
        Expr unclipped = covered & triangle.isUnclipped();
        testAndShade(unclipped, triangle.depth());
      });
      primitive_ = nullptr;
    });
  }

  void testAndShade(Expr covered, Expr depth) {
    ir::Global *fragDepth = entry_.output(ir::StageOutput::FragDepth);
    // Testing depth before shading saves work, so do that whenever the result is the same.
    bool testsEarly =
        shader_.earlyFragmentTests || (!fragDepth && !entry_.flags.discarded &&
                                       !entry_.flags.demotes && !entry_.flags.writesMemory);
    if (testsEarly)
      covered = testDepth(covered, depth);
    bool allRun = !isInLoop_ && !state_.isUsed() && !(testsEarly && depthImage_);
    code_.ifThen(allRun ? code_.truth(true) : entry_.mustRun(covered), [&] {
      Expr live = entry_.flags.isHelper ? covered : code_.truth(true);
      startInvocation(live, depth);
      if (fragDepth)
        code_.store(fragDepth, depth);
      code_.call(entry_.shader, {});
      if (entry_.flags.discarded)
        live = code_.both(live, !code_(code_.load(entry_.flags.discarded)));
      if (entry_.flags.demotes)
        live = code_.both(live, !code_(code_.load(entry_.flags.isHelper)));
      if (!testsEarly)
        live = testDepth(live, fragDepth ? clamp(code_(code_.load(fragDepth)), 0, 1) : depth);
      code_.ifThen(code_.both(live, state_.writesAnyOf(kColorChannels)), [&] { storeOutputs(); });
    });
  }

  // Makes a handle for the resource. lowerHandles later lowers the image instructions that use it.
  Value *imageOf(unsigned resource) {
    Scalar scalar = entry_.lowering.interface.resources[resource].scalar;
    return code_.handle(code_.types().opaque(Type::Image, scalar), code_.u32(resource));
  }

  Expr loadPixel(unsigned resource) {
    Scalar scalar = entry_.lowering.interface.resources[resource].scalar;
    return code_(code_.insert(Op::ImageLoad, code_.types().vector(scalar, 4),
                              {imageOf(resource), coordinate_}));
  }

  void storePixel(unsigned resource, Value *texel) {
    code_.insert(Op::ImageStore, code_.types().voidType(), {imageOf(resource), coordinate_, texel});
  }

  Value *fetch(const ir::InterfaceLeaf &leaf) {
    for (const auto &entry : llvm::enumerate(entry_.lowering.interface.resources)) {
      const Resource &output = entry.value();
      if (output.kind != ResourceKind::Output || output.binding != int(leaf.location) ||
          !output.reads)
        continue;
      Expr texel = loadPixel(entry.index());
      return code_.generate(leaf.type->count(), [&](unsigned i) {
        return texel[std::min(leaf.component + i, 3U)].as(leaf.type->scalar());
      });
    }
    return code_.module.zero(leaf.type);
  }

  // Returns whether the fragment is live and passes the depth test. If so, also stores its depth.
  Expr testDepth(Expr live, Expr depth) {
    if (!depthImage_)
      return live;
    unsigned image = *depthImage_;
    Expr isOff = equal(Descriptor::ofResource(code_, entry_.lowering, image)
                           .read(offsetof(ImageDescriptor, width)),
                       0);
    auto test = [&] {
      Expr texel = loadPixel(image);
      Expr function = entry_.launch(offsetof(LaunchDescriptor, depthCompare));
      Expr passed = code_.both(live, passes(function, depth, texel[0]));
      code_.ifThen(code_.both(passed, state_.writesAnyOf(kDepthChannel)),
                   [&] { storePixel(image, code_.padded(depth)); });
      return passed;
    };
    return code_(code_.ifValue(
        isOff, [&] { return live; }, test));
  }

  void startInvocation(Expr live, Expr depth) {
    if (isInLoop_)
      for (ir::Global *global : llvm::concat<ir::Global *>(entry_.privates, entry_.outputs))
        code_.store(global, global->initializer ? global->initializer
                                                : code_.module.zero(global->valueType()));
    if (entry_.flags.isHelper)
      code_.store(entry_.flags.isHelper, !live);
    for (ir::Global *output : entry_.outputs)
      if (ir::isFetched(*output) && isColorOutput(ir::Stage::Fragment, *output))
        for (const ir::InterfaceLeaf &leaf : entry_.leavesOf(*output))
          entry_.store(output, leaf, fetch(leaf));
    for (ir::Global *input : entry_.inputs) {
      if (Value *value = builtinInput(*input, live, depth))
        code_.store(input, value);
      else if (primitive_)
        entry_.forEachVarying(input, [&](const ir::InterfaceLeaf &leaf, unsigned word) {
          entry_.store(input, leaf, primitive_->varying(leaf, word));
        });
    }
  }

  // A pixel has one sample, at its centre. Returns null for a varying.
  Value *builtinInput(const ir::Global &input, Expr live, Expr depth) {
    switch (ir::fragmentInputOf(input)) {
    case ir::FragmentInput::FragCoord:
      return fragCoord(depth);
    case ir::FragmentInput::FrontFacing:
      return primitive_ ? primitive_->isFrontFacing() : code_.truth(true);
    case ir::FragmentInput::Primitive:
      return primitive_ ? primitive_->primitiveId().as(Scalar::Int) : code_.i32(0);
    case ir::FragmentInput::HelperInvocation:
      return !live;
    case ir::FragmentInput::SamplePosition:
      return code_.splat(code_.f32(0.5), 2);
    case ir::FragmentInput::SampleMask:
      return code_.construct(input.valueType(),
                             Values(input.valueType()->count(), live.to(Scalar::Int)));
    case ir::FragmentInput::LastFragData: {
      Values colors;
      for (const ir::InterfaceLeaf &leaf : entry_.leavesOf(input))
        colors.push_back(fetch(leaf));
      return code_.construct(input.valueType(), colors);
    }
    case ir::FragmentInput::PointCoord:
      if (Value *coordinate = primitive_ ? primitive_->pointCoordinate() : nullptr)
        return coordinate;
      [[fallthrough]];
    case ir::FragmentInput::Layer: // there is one layer and one viewport
    case ir::FragmentInput::Viewport:
    case ir::FragmentInput::Sample:
      return code_.module.zero(input.valueType());
    case ir::FragmentInput::Varying:
      break;
    }
    return nullptr;
  }

  Value *fragCoord(Expr depth) {
    Expr position = shader_.pixelCenterInteger ? coordinate_.to(Scalar::Float) : centre_;
    Expr x = position[0], y = position[1];
    if (shader_.originUpperLeft)
      y = (entry_.extent(1).as(Scalar::Int) - int(shader_.pixelCenterInteger)).to(Scalar::Float) -
          y;
    Expr inverseW = primitive_ ? primitive_->inverseW() : code_.f32(1);
    return code_.vector({x, y, depth, inverseW});
  }

  std::map<int, Values> colorsByLocation(llvm::function_ref<bool(const ir::Global &)> isWanted) {
    std::map<int, Values> colors;
    for (ir::Global *output : entry_.outputs) {
      if (!isWanted(*output))
        continue;
      for (const ir::InterfaceLeaf &leaf : entry_.leavesOf(*output)) {
        Expr value = entry_.load(output, leaf);
        Values &color = colors[int(leaf.location)];
        if (color.empty())
          color = code_.elements(code_.padded(value.with(0)));
        for (unsigned i = 0; i < leaf.type->count() && leaf.component + i < 4; ++i)
          color[leaf.component + i] = code_.bitcast(value[i], color[0]->type()->scalar());
      }
    }
    return colors;
  }

  void storeOutputs() {
    const std::map<int, Values> colors = colorsByLocation(
        [](const ir::Global &output) { return isColorOutput(ir::Stage::Fragment, output); });
    const std::map<int, Values> seconds = colorsByLocation(
        [&](const ir::Global &output) { return state_.isUsed() && output.decorations.index == 1; });
    for (const auto &entry : llvm::enumerate(entry_.lowering.interface.resources)) {
      const Resource &resource = entry.value();
      if (resource.kind != ResourceKind::Output || !colors.contains(resource.binding))
        continue;
      auto valueIn = [&](const std::map<int, Values> &values) {
        auto found = values.find(resource.binding);
        return code_(found == values.end()
                         ? code_.module.zero(code_.types().vector(resource.scalar, 4))
                         : code_.bitcast(code_.vector(found->second), resource.scalar));
      };
      Expr color = valueIn(colors), second = valueIn(seconds);
      storePixel(entry.index(), state_.merge(entry.index(), color, second,
                                             [&] { return loadPixel(entry.index()); }));
    }
  }

  Entry &entry_;
  Code &code_;
  const ir::ShaderInfo &shader_;
  DrawStateCode state_;
  Expr coordinate_, centre_;
  std::optional<unsigned> depthImage_;
  const Interpolator *primitive_ = nullptr; // null without a vertex shader
  bool isInLoop_ = false;                   // a pixel runs the shader once for each primitive
};

} // namespace

void buildFragmentEntry(Entry &entry) { FragmentEntry(entry).build(); }

} // namespace glslcl::opencl
