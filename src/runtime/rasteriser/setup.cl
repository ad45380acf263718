// Culls each primitive, and works out its box, its edges and its planes (OpenGL 4.6, sections 13.7
// and 14.4 to 14.6). Positions are homogeneous, so a triangle that runs behind the eye needs no
// clipping. They count subpixels, 256 to a pixel.

// An edge must come out the same for both of its triangles, wherever it is inlined.
#pragma OPENCL FP_CONTRACT OFF

// These two are as in opencl/interface/draw.h, and the third as in ../rasteriser.h.
typedef struct {
  int4 box;
  int edge[3];
  uint flags;
  int edgeAlongX[3], edgeAlongY[3];
  float depth[3], inverseW[3], second[3], third[3];
  uint vertices[3];
  float roughEdge[3];
} Primitive;

typedef struct {
  uint primitives, masks, lines, columns, summaries, summaryCount;
  uint firstPrimitive, primitivesPerInstance;
} TileLists;

typedef struct {
  Elements elements;
  TileLists lists;
  uint primitiveCount, vertexCount, vertexWords, tileShift;
  uint cullsBack, cullsFront, frontIsClockwise;
  int viewport[4]; // x, y, width and height
  int bounds[4];   // its first and last pixel that the target has
  int area[4];     // those within the scissor
} Part;

typedef struct {
  float2 at;
  float w, scale, z;
} Corner;

// The pixels on the side that the normal points to are inside.
typedef struct {
  int2 normal, point;
} Edge;

#define NO_PIXELS (int4)(INT_MAX, INT_MAX, -1, -1)
#define MOST_SLOPE 0x1p22f

static Corner cornerOf(global const uint *vertex, int4 viewport) {
  const float4 words = vload4(0, (global const float *)vertex);
  const float2 at = words.xy * convert_float2(viewport.zw * 256);
  const Corner corner = {(words.z == 1 ? rint(at) : at) +
                             convert_float2(viewport.xy * 256) * words.z,
                         words.z, words.w, as_float(vertex[DEPTH_WORD])};
  return corner;
}

// Whether its position is a pair of integers, whose differences fit in an int.
static bool isSnapped(Corner corner) {
  return corner.w == 1 && fabs(corner.at.x) < 0x1p28f && fabs(corner.at.y) < 0x1p28f;
}

// Kahan's method, which gets the sign right however much cancels.
static float determinant(float2 a, float2 b) {
  const float product = a.y * b.x;
  return fma(a.x, b.y, -product) - fma(a.y, b.x, -product);
}

// The function of (x, y, 1) that is zero on the line from a to b, and positive to its left.
static float3 lineThrough(float3 a, float3 b) {
  return (float3)(determinant(a.yz, b.yz), determinant(a.zx, b.zx), determinant(a.xy, b.xy));
}

// A longer edge is rounded, but alike in both directions. It still passes exactly through its
// nearer end, so that it meets the other edges there.
static Edge roundedEdge(Corner a, Corner b) {
  const bool isReversed = a.at.x != b.at.x   ? a.at.x > b.at.x
                          : a.at.y != b.at.y ? a.at.y > b.at.y
                                             : a.w > b.w;
  const Corner first = isReversed ? b : a, second = isReversed ? a : b;
  float3 line = lineThrough((float3)(first.at, first.w), (float3)(second.at, second.w));
  const float steepest = fmax(fabs(line.x), fabs(line.y));
  line = steepest > 0x1p-100f ? line / steepest : (float3)(1, 0, copysign(0x1p30f, line.z));

  const float reach = clamp(-line.z / (line.x * line.x + line.y * line.y), -0x1p29f, 0x1p29f);
  float2 point = line.xy * reach;
  float nearest = 0x1p25f;
  for (int i = 0; i < 2; ++i) {
    const Corner end = i ? second : first;
    const float distance = fmax(fabs(end.at.x), fabs(end.at.y));
    if (end.w == 1 && distance < nearest) {
      nearest = distance;
      point = end.at;
    }
  }
  const int2 normal = convert_int2(rint(line.xy * MOST_SLOPE));
  const Edge edge = {isReversed ? -normal : normal, convert_int2(rint(point))};
  return edge;
}

static Edge edgeBetween(Corner a, Corner b) {
  const float2 normal = (float2)(a.at.y - b.at.y, b.at.x - a.at.x);
  if (!isSnapped(a) || !isSnapped(b) || fabs(normal.x) > MOST_SLOPE || fabs(normal.y) > MOST_SLOPE)
    return roundedEdge(a, b);
  const Edge edge = {convert_int2(normal), convert_int2(a.at)};
  return edge;
}

// Whole pixels and subpixels are summed apart, so that 32 bits give the exact low bits. A centre on
// a left or a bottom edge is inside.
static void setEdge(Primitive *out, int i, Edge edge, int sign) {
  const int2 normal = edge.normal * sign, distance = out->box.xy * 256 + 128 - edge.point;
  const int2 pixels = distance >> 8, parts = normal * (distance & 255);
  const bool isOwned = normal.x > 0 || (normal.x == 0 && normal.y > 0);
  const int rest = (parts.x + parts.y - !isOwned) >> 8;
  const uint2 exact = as_uint2(normal) * as_uint2(pixels);
  const float2 slopes = convert_float2(normal), rough = slopes * convert_float2(pixels);
  const float2 change = fabs(slopes) * convert_float2(out->box.zw - out->box.xy + 64);
  out->edge[i] = as_int(exact.x + exact.y + rest);
  out->roughEdge[i] = rough.x + rough.y + rest;
  out->edgeAlongX[i] = normal.x;
  out->edgeAlongY[i] = normal.y;
  if (fabs(out->roughEdge[i]) + change.x + change.y > 0x1p30f)
    out->flags |= IS_WIDE;
}

static void setPlane(float *plane, float3 terms) {
  plane[0] = terms.x;
  plane[1] = terms.y;
  plane[2] = terms.z;
}

// Cuts the box, whose corners are whole pixels, to the bounds. Returns whether any of it is left.
static bool setBox(Primitive *out, float2 first, float2 last, int4 bounds) {
  const float4 limits = convert_float4(bounds);
  first = fmax(first, limits.xy);
  last = fmin(last, limits.zw);
  if (first.x > last.x || first.y > last.y)
    return false;
  out->box = convert_int4((float4)(first, last));
  return true;
}

static float2 firstPixelFrom(float2 at) { return ceil((at - 128) * 0x1p-8f); }
static float2 originOf(const Primitive *out) { return convert_float2(out->box.xy * 256 + 128); }

// A bit for each side of the bounds that the corner lies beyond.
static int sidesBeyond(Corner corner, int4 bounds) {
  const float4 sides = convert_float4((bounds + (int4)(0, 0, 1, 1)) * 256) * corner.w;
  return (corner.at.x < sides.x) | (corner.at.y < sides.y) << 1 | (corner.at.x > sides.z) << 2 |
         (corner.at.y > sides.w) << 3;
}

// The plane of a value that the corners hold multiplied by their w. It is built from differences,
// so that a value that they share comes out exactly.
static float3 planeOf(float3 values, float3 w, const float3 *weights) {
  const float base = w.x == 1 ? values.x : 0;
  const float3 rest = values - base * w;
  return weights[0] * rest.x + weights[1] * rest.y + weights[2] * rest.z + (float3)(0, 0, base);
}

static bool setUpTriangle(Primitive *out, const Part *part, Corner a, Corner b, Corner c) {
  const int4 bounds = vload4(0, part->bounds);
  float2 first = -INFINITY, last = INFINITY;
  const bool areSnapped = isSnapped(a) && isSnapped(b) && isSnapped(c);
  if (areSnapped) {
    first = firstPixelFrom(min(min(a.at, b.at), c.at));
    last = floor((max(max(a.at, b.at), c.at) - 128) * 0x1p-8f);
  } else if (sidesBeyond(a, bounds) & sidesBeyond(b, bounds) & sidesBeyond(c, bounds)) {
    return false;
  }
  if (!setBox(out, first, last, bounds))
    return false;

  const float2 origin = originOf(out);
  const float3 p = (float3)(a.at - origin * a.w, a.w), q = (float3)(b.at - origin * b.w, b.w),
               r = (float3)(c.at - origin * c.w, c.w), w = (float3)(a.w, b.w, c.w);
  float3 weights[3] = {lineThrough(q, r), lineThrough(r, p), lineThrough(p, q)};
  const float area = areSnapped ? determinant(b.at - a.at, c.at - a.at)
                                : w.x * weights[0].z + w.y * weights[1].z + w.z * weights[2].z;
  const bool isFront = (area > 0) != (part->frontIsClockwise != 0);
  if (!(fabs(area) > 0) || (isFront ? part->cullsFront : part->cullsBack))
    return false;
  out->flags |= isFront ? IS_FRONT : 0;

  const int sign = area > 0 ? 1 : -1;
  setEdge(out, 0, edgeBetween(a, b), sign);
  setEdge(out, 1, edgeBetween(b, c), sign);
  setEdge(out, 2, edgeBetween(c, a), sign);
  const float3 perPixel = (float3)(256, 256, 1) * (1 / area);
  for (int i = 0; i < 3; ++i)
    weights[i] *= perPixel;
  setPlane(out->depth, planeOf((float3)(a.z, b.z, c.z), w, weights));
  setPlane(out->inverseW, planeOf((float3)(a.scale, b.scale, c.scale), w, weights));
  setPlane(out->second, weights[1] * b.scale);
  setPlane(out->third, weights[2] * c.scale);
  return true;
}

// A point is a square, which is drawn if its centre lies in the viewport.
static bool setUpPoint(Primitive *out, const Part *part, Corner a, float size) {
  const int4 viewport = vload4(0, part->viewport);
  size = fmin(fmax(size, 1), MOST_POINT_SIZE);
  const float radius = rint(size * 128);
  if (!isSnapped(a) || sidesBeyond(a, (int4)(viewport.xy, viewport.xy + viewport.zw - 1)) ||
      !setBox(out, firstPixelFrom(a.at - radius), firstPixelFrom(a.at + radius) - 1,
              vload4(0, part->bounds)))
    return false;
  const float2 start = (originOf(out) - a.at) * 0x1p-8f / size;
  out->flags |= IS_FRONT;
  setPlane(out->depth, (float3)(0, 0, a.z));
  setPlane(out->inverseW, (float3)(0, 0, a.scale));
  setPlane(out->second, (float3)(1 / size, 0, 0.5f + start.x) * a.scale);
  setPlane(out->third, (float3)(0, -1 / size, 0.5f - start.y) * a.scale);
  return true;
}

// The part of a line between the near and far planes and within reach of the viewport, as its first
// and last fraction.
static float2 clipLine(float4 a, float4 b) {
  float2 kept = (float2)(0, 1);
  for (int plane = 0; plane < 6; ++plane) {
    const float2 w = (float2)(a.w, b.w), z = (float2)(a.z, b.z);
    const float2 across = plane & 1 ? (float2)(a.x, b.x) : (float2)(a.y, b.y);
    const float2 side = w * 0x1p26f + (plane & 2 ? across : -across);
    const float2 d = plane == 4 ? z : plane == 5 ? w - z : side;
    if (d.x < 0)
      kept.x = d.y < 0 ? 1 : fmax(kept.x, d.x / (d.x - d.y));
    else if (d.y < 0)
      kept.y = fmin(kept.y, d.x / (d.x - d.y));
  }
  return kept;
}

static Corner projected(float4 clip) {
  const Corner corner = {rint(clip.xy / clip.w), 1, 1 / clip.w, clip.z / clip.w};
  return corner;
}

// The first column whose diamond a line has yet to leave, when it is here and runs along x.
static float nextColumn(float2 at, float direction) {
  const float2 pixel = floor(at * 0x1p-8f), off = at - (pixel * 256 + 128);
  return off.x * direction > 0 && fabs(off.x) + fabs(off.y) >= 128 ? pixel.x + direction : pixel.x;
}

static Corner movedBy(Corner corner, float2 offset) {
  corner.at += offset;
  return corner;
}

// A line is one pixel wide. It draws the pixels whose diamonds it leaves.
static bool setUpLine(Primitive *out, const Part *part, Corner a, Corner b) {
  float2 kept = (float2)(0, 1);
  if (!isSnapped(a) || !isSnapped(b) || (out->flags & 3)) {
    const float4 from = (float4)(a.at, a.z, a.w) / a.scale, to = (float4)(b.at, b.z, b.w) / b.scale;
    kept = clipLine(from, to);
    a = projected(from + (to - from) * kept.x);
    b = projected(to + (from - to) * (1 - kept.y));
    out->flags &= ~3U;
  }
  const float2 run = b.at - a.at;
  const bool isSteep = fabs(run.y) > fabs(run.x);
  const float2 from = isSteep ? a.at.yx : a.at, to = isSteep ? b.at.yx : b.at;
  const float length = to.x - from.x, direction = length > 0 ? 1 : -1;
  const float start = nextColumn(from, direction), end = nextColumn(to, direction) - direction;
  const float2 first = (float2)(min(start, end), floor(min(from.y, to.y) * 0x1p-8f) - 1);
  const float2 last = (float2)(max(start, end), floor(max(from.y, to.y) * 0x1p-8f) + 1);
  if (!(kept.x < kept.y) || !isSnapped(a) || !isSnapped(b) || length == 0 ||
      (end - start) * direction < 0 ||
      !setBox(out, isSteep ? first.yx : first, isSteep ? last.yx : last, vload4(0, part->bounds)))
    return false;

  const float2 left = (isSteep ? (float2)(-128, 0) : (float2)(0, 128)) * direction;
  setEdge(out, 0, edgeBetween(movedBy(a, -left), movedBy(b, -left)), 1);
  setEdge(out, 1, edgeBetween(movedBy(b, left), movedBy(a, left)), 1);
  const float2 origin = originOf(out) - a.at;
  const float3 along = (isSteep ? (float3)(0, 256, origin.y) : (float3)(256, 0, origin.x)) / length;
  const float2 second = kept * (float2)(a.scale, b.scale);
  out->flags |= IS_FRONT;
  setPlane(out->depth, (float3)(0, 0, a.z) + along * (b.z - a.z));
  setPlane(out->inverseW, (float3)(0, 0, a.scale) + along * (b.scale - a.scale));
  setPlane(out->second, (float3)(0, 0, second.x) + along * (second.y - second.x));
  return true;
}

// Returns false if the primitive draws nothing, as when an index is beyond the vertices.
static bool setUpPrimitive(Primitive *out, const Part *part, uint number,
                           global const uchar *indices, global const uint *memory) {
  const Elements elements = part->elements;
  const uint perInstance = part->lists.primitivesPerInstance, instance = number / perInstance;
  const uint3 places = placesOf(elements.topology, number - instance * perInstance, elements.count);
  const uint3 ids = (uint3)(vertexAt(indices, elements, places.x),
                            vertexAt(indices, elements, places.y),
                            vertexAt(indices, elements, places.z));
  if (max(max(ids.x, ids.y), ids.z) >= part->vertexCount)
    return false;
  const uint3 words = (instance * part->vertexCount + ids) * part->vertexWords;
  out->vertices[0] = words.x;
  out->vertices[1] = words.y;
  out->vertices[2] = words.z;
  global const uint *first = memory + words.x, *second = memory + words.y;
  global const uint *third = memory + words.z;
  if (first[OUTSIDE_WORD] & second[OUTSIDE_WORD] & third[OUTSIDE_WORD])
    return false;
  out->flags = first[OUTSIDE_WORD] | second[OUTSIDE_WORD] | third[OUTSIDE_WORD];

  const int4 viewport = vload4(0, part->viewport);
  const Corner a = cornerOf(first, viewport), b = cornerOf(second, viewport);
  if (elements.topology == POINTS)
    return setUpPoint(out, part, a, as_float(first[POINT_SIZE_WORD]));
  if (elements.topology > POINTS)
    return setUpLine(out, part, a, b);
  return setUpTriangle(out, part, a, b, cornerOf(third, viewport));
}

kernel void setUp(Part part, global const uchar *indices, global uint *memory) {
  const uint id = get_global_id(0);
  if (id >= part.primitiveCount)
    return;
  global Primitive *stored = (global Primitive *)memory + part.lists.primitives + id;
  Primitive primitive = {0};
  if (setUpPrimitive(&primitive, &part, part.lists.firstPrimitive + id, indices, memory))
    *stored = primitive;
  else
    stored->box = NO_PIXELS;
}
