// OpenCL C 1.2, made by glslcl.
#pragma OPENCL FP_CONTRACT ON

typedef uint4 __attribute__((may_alias)) glslcl_any_uint4;
static float glslcl_sqrt(float x) {
#if defined(__NV_CL_C_VERSION) || defined(cl_nv_pragma_unroll)
  asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
#else
  return sqrt(x);
#endif
}
typedef uint __attribute__((may_alias)) glslcl_any_uint;
typedef struct { uint words[34]; } glslcl_Parameters;

__attribute__((reqd_work_group_size(32, 4, 1)))
kernel void glslcl_main(
    const glslcl_Parameters parameters,
    global const uchar *restrict r_src,
    global uchar *restrict r_dst) {
  uint t1 = (uint)get_global_id(1);
  if (t1 < parameters.words[1]) {
    uint t2 = parameters.words[0];
    uint t3 = (uint)get_global_id(0);
    if (t3 < ((t2 + 3u) / 4u)) {
      uint t4 = t3 * 4u;
      uint t5 = parameters.words[10];
      uint t6 = parameters.words[11];
      uint t7 = parameters.words[16];
      ulong t8 = ((ulong)parameters.words[17]) << 32ul;
      ulong t9 = (ulong)t1;
      uint t10 = parameters.words[18];
      ulong t11 = ((ulong)parameters.words[19]) << 32ul;
      ulong t12 = (((ulong)t7) | t8) + (t9 * (((ulong)t10) | t11));
      float t13 = as_float(parameters.words[8]);
      uint t14 = parameters.words[22];
      uint t15 = parameters.words[23];
      uint t16 = parameters.words[28];
      ulong t17 = ((ulong)parameters.words[29]) << 32ul;
      uint t18 = parameters.words[30];
      ulong t19 = ((ulong)parameters.words[31]) << 32ul;
      ulong t20 = (((ulong)t16) | t17) + (t9 * (((ulong)t18) | t19));
      bool t21 = (bool)(((bool)(((bool)(((t7 & 15u) == 0u) & ((t10 & 15u) == 0u))) & ((t16 & 15u) == 0u))) & ((t18 & 15u) == 0u));
      long t22 = as_long(as_ulong((long)((int)t4)) * as_ulong(-1l));
      bool t23 = 0l <= as_long(as_ulong(as_long(as_ulong((long)((int)t5)) + as_ulong(t22))) + as_ulong(-4l));
      long t24 = as_long(as_ulong((long)((int)t1)) * as_ulong(-1l));
      bool t25 = 0l <= as_long(as_ulong(as_long(as_ulong((long)((int)t6)) + as_ulong(t24))) + as_ulong(-1l));
      bool t26 = 0l <= as_long(as_ulong(as_long(as_ulong((long)((int)t14)) + as_ulong(t22))) + as_ulong(-4l));
      bool t27 = 0l <= as_long(as_ulong(as_long(as_ulong((long)((int)t15)) + as_ulong(t24))) + as_ulong(-1l));
      uint t28 = t4 + 4u;
      bool t29 = (bool)(((bool)(((bool)(((bool)(((bool)(t21 & t23)) & t25)) & t26)) & t27)) & (t28 <= t2));
      if (t29) {
        ulong t30 = (((ulong)(t7 & 0xfffffff0u)) | t8) + (t9 * (((ulong)(t10 & 0xfffffff0u)) | t11));
        uint4 t31 = *(global glslcl_any_uint4 *)((global uint *)((global uchar *)r_src + t30) + t4);
        float t32 = as_float(t31.x);
        float t33 = as_float(t31.y);
        float t34 = as_float(t31.z);
        float t35 = as_float(t31.w);
        ulong t36 = (((ulong)(t16 & 0xfffffff0u)) | t17) + (t9 * (((ulong)(t18 & 0xfffffff0u)) | t19));
        uint4 t37 = (uint4)(as_uint((t32 < 0.0f) ? 0.0f : (glslcl_sqrt(t32) * t13)), as_uint((t33 < 0.0f) ? 0.0f : (glslcl_sqrt(t33) * t13)), as_uint((t34 < 0.0f) ? 0.0f : (glslcl_sqrt(t34) * t13)), as_uint((t35 < 0.0f) ? 0.0f : (glslcl_sqrt(t35) * t13)));
        *(global glslcl_any_uint4 *)((global uint *)((global uchar *)r_dst + t36) + t4) = t37;
      } else {
        uint t38 = min(t28, t2);
        uint t39 = t4;
        for (;;) {
          if (!(t39 < t38)) break;
          bool u_inside = (bool)((t39 < t5) & (t1 < t6));
          uint u_word = u_inside ? *((global glslcl_any_uint *)((global uchar *)r_src + t12) + t39) : (uint)0;
          float t40 = as_float(u_word);
          bool u_inside_2 = (bool)((t39 < t14) & (t1 < t15));
          if (u_inside_2) *((global glslcl_any_uint *)((global uchar *)r_dst + t20) + t39) = as_uint((t40 < 0.0f) ? 0.0f : (glslcl_sqrt(t40) * t13));
          uint t41 = t39 + 1u;
          t39 = t41;
        }
      }
    }
  }
}
