// Groups a draw's vertices into points, lines or triangles (OpenGL 4.6, sections 10.1 and 10.3.6).

// As in opencl/interface/interface.h.
enum { TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN, POINTS, LINES, LINE_STRIP, LINE_LOOP };

// As in ../rasteriser.h.
typedef struct {
  uint topology, count;
  uint indexBytes, indexOffset; // there are no indices if they have 0 bytes
} Elements;

static uint vertexAt(global const uchar *indices, Elements elements, uint place) {
  global const uchar *first = indices + elements.indexOffset;
  return elements.indexBytes == 4   ? ((global const uint *)first)[place]
         : elements.indexBytes == 2 ? ((global const ushort *)first)[place]
         : elements.indexBytes == 1 ? first[place]
                                    : place;
}

static uint cornersOf(uint topology) { return topology < POINTS ? 3 : topology == POINTS ? 1 : 2; }

static uint primitivesIn(uint topology, uint count) {
  const uint corners = cornersOf(topology);
  if (topology == TRIANGLES || topology == LINES)
    return topology == LINES ? count / 2 : count / 3;
  return count < corners ? 0 : topology == LINE_LOOP ? count : count + 1 - corners;
}

// The places of primitive n's vertices among `count`. A point or a line repeats its last.
static uint3 placesOf(uint topology, uint n, uint count) {
  if (topology == TRIANGLES)
    return 3 * n + (uint3)(0, 1, 2);
  if (topology == TRIANGLE_STRIP) // every other triangle swaps two vertices, to keep the winding
    return n + (uint3)(n & 1, ~n & 1, 2);
  if (topology == TRIANGLE_FAN)
    return (uint3)(0, n + 1, n + 2);
  if (topology == POINTS)
    return (uint3)(n);
  const uint first = topology == LINES ? 2 * n : n, last = first + 1 == count ? 0 : first + 1;
  return (uint3)(first, last, last);
}

// Primitive restart cuts the indices into runs. The three kernels below turn them into a plain
// list. The first and the last take a chunk of indices each, and the second joins the chunks.
typedef struct {
  uint firstRestart, afterLastRestart; // the second is 0 if the chunk has none
  uint primitivesBetween;
  uint runStart, primitivesBefore; // of the run that reaches the chunk's start
} Chunk;

static bool isRestart(global const uchar *indices, Elements elements, uint place) {
  return vertexAt(indices, elements, place) == UINT_MAX >> (32 - 8 * elements.indexBytes);
}

kernel void findRestarts(Elements elements, uint chunkCount, global const uchar *indices,
                         global Chunk *chunks) {
  const uint id = get_global_id(0);
  if (id >= chunkCount)
    return;
  Chunk chunk = {0};
  for (uint at = id * CHUNK; at < min(id * CHUNK + CHUNK, elements.count); ++at) {
    if (!isRestart(indices, elements, at))
      continue;
    if (chunk.afterLastRestart == 0)
      chunk.firstRestart = at;
    else
      chunk.primitivesBetween += primitivesIn(elements.topology, at - chunk.afterLastRestart);
    chunk.afterLastRestart = at + 1;
  }
  chunks[id] = chunk;
}

kernel void joinChunks(Elements elements, uint chunkCount, global Chunk *chunks) {
  uint start = 0, before = 0;
  for (uint id = 0; id < chunkCount && get_global_id(0) == 0; ++id) {
    const Chunk chunk = chunks[id];
    chunks[id].runStart = start;
    chunks[id].primitivesBefore = before;
    if (chunk.afterLastRestart != 0) {
      before += primitivesIn(elements.topology, chunk.firstRestart - start);
      before += chunk.primitivesBetween;
      start = chunk.afterLastRestart;
    }
  }
}

// Each primitive is written by the chunk that holds its last index.
kernel void listPrimitives(Elements elements, uint chunkCount, global const uchar *indices,
                           global const Chunk *chunks, global uint *list) {
  const uint id = get_global_id(0), topology = elements.topology, corners = cornersOf(topology);
  if (id >= chunkCount)
    return;
  const uint openTopology = topology == LINE_LOOP ? LINE_STRIP : topology;
  uint start = chunks[id].runStart, before = chunks[id].primitivesBefore;
  for (uint at = id * CHUNK; at < min(id * CHUNK + CHUNK, elements.count); ++at) {
    if (isRestart(indices, elements, at)) {
      before += primitivesIn(topology, at - start);
      start = at + 1;
      continue;
    }
    const bool endsRun = at + 1 == elements.count || isRestart(indices, elements, at + 1);
    const uint count = at + 1 - start, end = primitivesIn(endsRun ? topology : openTopology, count);
    for (uint n = primitivesIn(openTopology, count - 1); n < end; ++n) {
      const uint3 places = start + placesOf(topology, n, count);
      const uint each[3] = {places.x, places.y, places.z};
      for (uint i = 0; i < corners; ++i)
        list[(before + n) * corners + i] = vertexAt(indices, elements, each[i]);
    }
  }
}
