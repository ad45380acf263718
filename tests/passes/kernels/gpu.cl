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
      size_t t8 = (((size_t)parameters.words[17]) << ((size_t)16u)) << ((size_t)16u);
      size_t t9 = (size_t)t1;
      uint t10 = parameters.words[18];
      size_t t11 = (((size_t)parameters.words[19]) << ((size_t)16u)) << ((size_t)16u);
      size_t t12 = (((size_t)t7) | t8) + (t9 * (((size_t)t10) | t11));
      float t13 = as_float(parameters.words[8]);
      uint t14 = parameters.words[22];
      uint t15 = parameters.words[23];
      uint t16 = parameters.words[28];
      size_t t17 = (((size_t)parameters.words[29]) << ((size_t)16u)) << ((size_t)16u);
      uint t18 = parameters.words[30];
      size_t t19 = (((size_t)parameters.words[31]) << ((size_t)16u)) << ((size_t)16u);
      size_t t20 = (((size_t)t16) | t17) + (t9 * (((size_t)t18) | t19));
      bool t21 = (bool)(((bool)(((bool)(((t7 & 15u) == 0u) & ((t10 & 15u) == 0u))) & ((t16 & 15u) == 0u))) & ((t18 & 15u) == 0u));
      bool t22 = (t4 + 0x20000000u) <= 0x40000000u;
      int t23 = as_int(as_uint((int)t4) * as_uint(-1));
      bool t24 = (bool)(((bool)(((t5 + 0x20000000u) <= 0x40000000u) & t22)) & (0 <= as_int(as_uint(as_int(as_uint((int)t5) + as_uint(t23))) + as_uint(-4))));
      bool t25 = (t1 + 0x20000000u) <= 0x40000000u;
      int t26 = as_int(as_uint((int)t1) * as_uint(-1));
      bool t27 = (bool)(((bool)(((t6 + 0x20000000u) <= 0x40000000u) & t25)) & (0 <= as_int(as_uint(as_int(as_uint((int)t6) + as_uint(t26))) + as_uint(-1))));
      bool t28 = (bool)(((bool)(((t14 + 0x20000000u) <= 0x40000000u) & t22)) & (0 <= as_int(as_uint(as_int(as_uint((int)t14) + as_uint(t23))) + as_uint(-4))));
      bool t29 = (bool)(((bool)(((t15 + 0x20000000u) <= 0x40000000u) & t25)) & (0 <= as_int(as_uint(as_int(as_uint((int)t15) + as_uint(t26))) + as_uint(-1))));
      uint t30 = t4 + 4u;
      bool t31 = (bool)(((bool)(((bool)(((bool)(((bool)(t21 & t24)) & t27)) & t28)) & t29)) & (t30 <= t2));
      if (t31) {
        size_t t32 = (((size_t)(t7 & 0xfffffff0u)) | t8) + (t9 * (((size_t)(t10 & 0xfffffff0u)) | t11));
        uint4 t33 = *(global glslcl_any_uint4 *)((global uint *)((global uchar *)r_src + t32) + t4);
        float t34 = as_float(t33.x);
        float t35 = as_float(t33.y);
        float t36 = as_float(t33.z);
        float t37 = as_float(t33.w);
        size_t t38 = (((size_t)(t16 & 0xfffffff0u)) | t17) + (t9 * (((size_t)(t18 & 0xfffffff0u)) | t19));
        uint4 t39 = (uint4)(as_uint((t34 < 0.0f) ? 0.0f : (glslcl_sqrt(t34) * t13)), as_uint((t35 < 0.0f) ? 0.0f : (glslcl_sqrt(t35) * t13)), as_uint((t36 < 0.0f) ? 0.0f : (glslcl_sqrt(t36) * t13)), as_uint((t37 < 0.0f) ? 0.0f : (glslcl_sqrt(t37) * t13)));
        *(global glslcl_any_uint4 *)((global uint *)((global uchar *)r_dst + t38) + t4) = t39;
      } else {
        uint t40 = min(t30, t2);
        uint t41 = t4;
        for (;;) {
          if (!(t41 < t40)) break;
          bool u_inside = (bool)((t41 < t5) & (t1 < t6));
          uint u_word = u_inside ? *((global glslcl_any_uint *)((global uchar *)r_src + t12) + t41) : (uint)0;
          float t42 = as_float(u_word);
          bool u_inside_2 = (bool)((t41 < t14) & (t1 < t15));
          if (u_inside_2) *((global glslcl_any_uint *)((global uchar *)r_dst + t20) + t41) = as_uint((t42 < 0.0f) ? 0.0f : (glslcl_sqrt(t42) * t13));
          uint t43 = t41 + 1u;
          t41 = t43;
        }
      }
    }
  }
}
