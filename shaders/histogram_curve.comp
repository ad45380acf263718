// Histogram equalisation, pass 2 of 3: one work-group turns the counts into a tone curve that takes
// the darkest level present to 0 and the brightest to 1.
#version 430
layout(local_size_x = 256) in;
layout(std430, binding = 0) readonly buffer Histogram { uint counts[256]; };
layout(std430, binding = 1) writeonly buffer Curve { float curve[256]; };

shared uint sums[256]; // of the counts up to each level

void main() {
  uint level = gl_LocalInvocationIndex, count = counts[level], sum = count;
  sums[level] = sum;
  barrier();
  for (uint reach = 1u; reach < 256u; reach *= 2u) {
    if (level >= reach)
      sum += sums[level - reach];
    barrier();
    sums[level] = sum;
    barrier();
  }
  // The first count that is not zero goes in sums[0], since a small device has only 1 KiB to share.
  if (count > 0u && sum == count)
    sums[0] = count;
  barrier();
  uint darkest = sums[0], rest = sums[255] - darkest;
  curve[level] = rest == 0u ? float(level) / 255.0 : float(sum - min(sum, darkest)) / float(rest);
}
