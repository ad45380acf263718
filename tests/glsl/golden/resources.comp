#version 450
layout(local_size_x = 8, local_size_y = 4) in;
layout(rgba8, binding = 1) readonly uniform image2D sources[2];
layout(binding = 0, offset = 8) uniform atomic_uint firstCounters[2];
layout(binding = 0) uniform atomic_uint nextCounter;
layout(std140, row_major, binding = 2) uniform Transform { layout(offset = 16) mat2 matrix; };
layout(std430) coherent buffer Histogram { uint bins[]; } histogram;
shared uint total;

float red(readonly image2D image) { return imageLoad(image, ivec2(gl_GlobalInvocationID.xy)).r; }

void main() {
  atomicAdd(histogram.bins[int(red(sources[1])) % histogram.bins.length()], total);
}
