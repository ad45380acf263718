opencl_sources = files(
  'interpret.cpp', 'pipeline.cpp',
  'interface/block_copies.cpp', 'interface/precomputation.cpp',
  'tune/bits.cpp', 'tune/precompute.cpp',
  'interface/describe.cpp', 'interface/origins.cpp', 'interface/packed.cpp', 'interface/stages.cpp',
  'lower/code.cpp', 'lower/cube.cpp', 'lower/filter.cpp', 'lower/fragment.cpp',
  'lower/handles.cpp', 'lower/parameters.cpp', 'lower/place.cpp', 'lower/quad.cpp',
  'lower/sampler.cpp', 'lower/stage.cpp', 'lower/surface.cpp', 'lower/texel.cpp',
  'lower/triangle.cpp', 'lower/variables.cpp', 'lower/vertex.cpp',
  'lower/extent.cpp', 'lower/halves.cpp', 'lower/subgroups.cpp',
  'tune/lane_subgroups.cpp', 'tune/subgroups.cpp', 'tune/warps.cpp', 'lower/signature.cpp',
  'tune/atomics.cpp', 'tune/combine.cpp', 'tune/extremes.cpp', 'tune/fast_math.cpp',
  'tune/interior.cpp', 'tune/lane_memory.cpp', 'tune/lane_values.cpp', 'tune/lanes.cpp',
  'tune/launch.cpp', 'tune/linear.cpp', 'tune/plan.cpp', 'tune/polynomials.cpp',
  'tune/profile.cpp', 'tune/ranges.cpp', 'tune/tables.cpp', 'tune/variation.cpp',
  'tune/barriers.cpp', 'tune/pin.cpp', 'tune/powers.cpp', 'tune/sensitivity.cpp',
  'tune/affine.cpp', 'tune/reach.cpp', 'tune/known.cpp', 'tune/sums.cpp', 'tune/taps.cpp',
  'lower/aligned.cpp', 'lower/hardware.cpp', 'lower/planes.cpp', 'lower/draw_state.cpp',
  'lower/tiles.cpp',
  'print/expressions.cpp', 'print/file_scope.cpp', 'print/printer.cpp', 'print/patterns.cpp',
  'interface/fields.cpp', 'lower/hosted.cpp', 'print/parameter_struct.cpp', 'print/wrap.cpp',
  'print/halves.cpp', 'print/statements.cpp', 'print/text.cpp', 'tune/half_vectors.cpp',
  'lower/offsets.cpp')

opencl_backend_lib = static_library('opencl_backend', opencl_sources, dependencies: ir_dep)
subdir('convolution')
opencl_backend_dep = declare_dependency(link_with: [opencl_backend_lib, convolution_lib],
  dependencies: ir_dep)
