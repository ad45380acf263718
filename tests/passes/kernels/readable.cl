// OpenCL C 1.2, made by glslcl.
#pragma OPENCL FP_CONTRACT ON

typedef uint __attribute__((may_alias)) glslcl_any_uint;

typedef struct {
  uint unused[8];
  float u_gain;
  uint unused_2;
  uint src_width;
  uint src_height;
  uint unused_3[4];
  uint src_offset[2];
  uint src_rowPitch[2];
  uint unused_4[2];
  uint dst_width;
  uint dst_height;
  uint unused_5[4];
  uint dst_offset[2];
  uint dst_rowPitch[2];
  uint unused_6[2];
} glslcl_Parameters;

// What GLSL keeps in global variables.
typedef struct {
  glslcl_Parameters parameters;
  global const uchar *r_src;
  global uchar *r_dst;
  uint3 g_gl_GlobalInvocationID;
} glslcl_Context;

static float4 glslcl_load_src(glslcl_Context *context, int2 u_coordinate) {
  uint2 t1 = as_uint2(u_coordinate);
  uint u_x = t1.x;
  uint u_y = t1.y;
  uint u_width = context->parameters.src_width;
  uint u_height = context->parameters.src_height;
  bool u_inside = (u_x < u_width) && (u_y < u_height);
  size_t u_start = ((size_t)context->parameters.src_offset[0])
      | ((((size_t)context->parameters.src_offset[1]) << ((size_t)16u)) << ((size_t)16u));
  size_t u_rowPitch = ((size_t)context->parameters.src_rowPitch[0])
      | ((((size_t)context->parameters.src_rowPitch[1]) << ((size_t)16u)) << ((size_t)16u));
  size_t u_row = u_start + (((size_t)u_y) * u_rowPitch);
  uint u_word = u_inside ? *((global glslcl_any_uint *)((global uchar *)context->r_src + u_row)
      + u_x) : (uint)0;
  return (float4)(as_float(u_word), 0.0f, 0.0f, 1.0f);
}

static float glslcl_lift(glslcl_Context *context, float u_value) {
  float u_value_2 = u_value;
  float t1 = 0;
  if (u_value_2 < 0.0f) {
    t1 = 0.0f;
  } else {
    float u_gain = context->parameters.u_gain;
    t1 = sqrt(u_value_2) * u_gain;
  }
  return t1;
}

static void glslcl_store_dst(glslcl_Context *context, int2 u_coordinate, float4 u_data) {
  uint2 t1 = as_uint2(u_coordinate);
  uint u_x = t1.x;
  uint u_y = t1.y;
  uint u_width = context->parameters.dst_width;
  uint u_height = context->parameters.dst_height;
  bool u_inside = (u_x < u_width) && (u_y < u_height);
  size_t u_start = ((size_t)context->parameters.dst_offset[0])
      | ((((size_t)context->parameters.dst_offset[1]) << ((size_t)16u)) << ((size_t)16u));
  size_t u_rowPitch = ((size_t)context->parameters.dst_rowPitch[0])
      | ((((size_t)context->parameters.dst_rowPitch[1]) << ((size_t)16u)) << ((size_t)16u));
  size_t u_row = u_start + (((size_t)u_y) * u_rowPitch);
  if (u_inside) *((global glslcl_any_uint *)((global uchar *)context->r_dst + u_row) + u_x) =
      as_uint(u_data.x);
}

static void glslcl_shader_main(glslcl_Context *context) {
  int2 u_pixel = convert_int2(context->g_gl_GlobalInvocationID.xy);
  float4 t1 = glslcl_load_src(context, u_pixel);
  float t2 = glslcl_lift(context, t1.x);
  glslcl_store_dst(context, u_pixel, (float4)(t2));
}

__attribute__((reqd_work_group_size(16, 16, 1)))
kernel void glslcl_main(
    const glslcl_Parameters parameters,
    global const uchar *restrict r_src,
    global uchar *restrict r_dst) {
  glslcl_Context state, *context = &state;
  context->parameters = parameters;
  context->r_src = r_src;
  context->r_dst = r_dst;
  context->g_gl_GlobalInvocationID = (uint3)(0);
  context->g_gl_GlobalInvocationID =
      (uint3)((uint)get_global_id(0), (uint)get_global_id(1), (uint)get_global_id(2));
  glslcl_shader_main(context);
}
