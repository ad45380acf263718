// Sorts the primitives into tiles; opencl/interface/draw.h has the layout. A work-item takes eight
// lines or tiles at once, so their numbers are padded to that.

// Sets the masks of eight columns or rows for 32 primitives.
kernel void markLines(Part part, global uint *memory) {
  const TileLists lists = part.lists;
  const uint id = get_global_id(0), mask = id / (lists.lines / 8);
  const uint line = id * 8 - mask * lists.lines;
  if (mask * 32 >= part.primitiveCount)
    return;
  const bool isRow = line >= lists.columns;
  const int8 own = (int)(isRow ? line - lists.columns : line) + (int8)(0, 1, 2, 3, 4, 5, 6, 7);
  const int2 area = isRow ? (int2)(part.area[1], part.area[3]) : (int2)(part.area[0], part.area[2]);
  global const Primitive *primitives = (global Primitive *)memory + lists.primitives + mask * 32;
  uint8 bits = 0;
  for (uint i = 0; i < min(part.primitiveCount - mask * 32, 32U); ++i) {
    const int4 box = primitives[i].box;
    const int first = (isRow ? box.y : box.x) >> part.tileShift;
    const int last = (isRow ? box.w : box.z) >> part.tileShift;
    bits |= as_uint8((first <= own) & (own <= last)) & 0x80000000U >> i;
  }
  bits &= as_uint8((area.x >> part.tileShift <= own) & (own <= area.y >> part.tileShift));
  *(global uint8 *)(memory + lists.masks + mask * lists.lines + line) = bits;
}

// Sets the summaries of eight tiles in a row for 1,024 primitives.
kernel void summarise(Part part, global uint *memory) {
  const TileLists lists = part.lists;
  const uint id = get_global_id(0), eights = lists.columns / 8, rows = lists.lines - lists.columns;
  const uint column = id % eights * 8, row = id / eights % rows, summary = id / eights / rows;
  if (summary >= lists.summaryCount)
    return;
  global const uint *masks = memory + lists.masks + summary * 32 * lists.lines;
  uint8 bits = 0;
  for (uint i = 0; i < min((part.primitiveCount + 31) / 32 - summary * 32, 32U); ++i) {
    const uint8 inColumns = *(global const uint8 *)(masks + i * lists.lines + column);
    const uint8 members = inColumns & masks[i * lists.lines + lists.columns + row];
    bits |= as_uint8(members != 0) & 0x80000000U >> i;
  }
  uint each[8];
  vstore8(bits, 0, each);
  for (uint i = 0; i < 8; ++i)
    memory[lists.summaries + (row * lists.columns + column + i) * lists.summaryCount + summary] =
        each[i];
}
