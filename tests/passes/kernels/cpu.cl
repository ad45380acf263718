// OpenCL C 1.2, made by glslcl.
#pragma OPENCL FP_CONTRACT ON

typedef uint16 __attribute__((may_alias, aligned(4))) glslcl_loose_uint16;
typedef uint __attribute__((may_alias)) glslcl_any_uint;
typedef struct { uint words[34]; } glslcl_Parameters;

__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void glslcl_main(
    const glslcl_Parameters parameters,
    global const uchar *restrict r_src,
    global uchar *restrict r_dst) {
  uint t1 = ((uint)get_group_id(1)) * 4u;
  uint t2 = t1 + 4u;
  uint t3 = parameters.words[1];
  uint t4 = t2 < t3 ? t2 : t3;
  uint t5 = t1;
  for (;;) {
    if (!(t5 < t4)) break;
    uint t6 = parameters.words[0];
    uint t7 = ((uint)get_group_id(0)) * 256u;
    uint t8 = t7 + 256u;
    uint t9 = (t6 + 15u) / 16u;
    uint t10 = t8 < t9 ? t8 : t9;
    uint t11 = t7;
    for (;;) {
      if (!(t11 < t10)) break;
      uint t12 = t11 * 16u;
      uint t13 = parameters.words[10];
      uint t14 = parameters.words[11];
      ulong t15 = (ulong)t5;
      ulong t16 = t15 * (((ulong)parameters.words[18]) | (((ulong)parameters.words[19]) << 32ul));
      ulong t17 = (((ulong)parameters.words[16]) | (((ulong)parameters.words[17]) << 32ul)) + t16;
      float t18 = as_float(parameters.words[8]);
      uint t19 = parameters.words[22];
      uint t20 = parameters.words[23];
      ulong t21 = t15 * (((ulong)parameters.words[30]) | (((ulong)parameters.words[31]) << 32ul));
      ulong t22 = (((ulong)parameters.words[28]) | (((ulong)parameters.words[29]) << 32ul)) + t21;
      long t23 = as_long(as_ulong((long)((int)t12)) * as_ulong(-1l));
      bool t24 = 0l <= as_long(as_ulong(as_long(as_ulong((long)((int)t13)) + as_ulong(t23))) + as_ulong(-16l));
      long t25 = as_long(as_ulong((long)((int)t5)) * as_ulong(-1l));
      bool t26 = 0l <= as_long(as_ulong(as_long(as_ulong((long)((int)t14)) + as_ulong(t25))) + as_ulong(-1l));
      bool t27 = 0l <= as_long(as_ulong(as_long(as_ulong((long)((int)t19)) + as_ulong(t23))) + as_ulong(-16l));
      bool t28 = 0l <= as_long(as_ulong(as_long(as_ulong((long)((int)t20)) + as_ulong(t25))) + as_ulong(-1l));
      uint t29 = t12 + 16u;
      if ((bool)(((bool)(((bool)(((bool)(t24 & t26)) & t27)) & t28)) & (t29 <= t6))) {
        uint16 t30 = *(global glslcl_loose_uint16 *)((global uint *)((global uchar *)r_src + t17) + t12);
        float16 t31 = as_float16(t30);
        *(global glslcl_loose_uint16 *)((global uint *)((global uchar *)r_dst + t22) + t12) = as_uint16((t31 < ((float16)(0))) ? ((float16)(0)) : (sqrt(t31) * ((float16)(t18))));
      } else {
        uint t32 = t29 < t6 ? t29 : t6;
        uint t33 = t12;
        for (;;) {
          if (!(t33 < t32)) break;
          bool u_inside = (bool)((t33 < t13) & (t5 < t14));
          uint u_word = u_inside ? *((global glslcl_any_uint *)((global uchar *)r_src + t17) + t33) : (uint)0;
          float t34 = as_float(u_word);
          bool u_inside_2 = (bool)((t33 < t19) & (t5 < t20));
          if (u_inside_2) *((global glslcl_any_uint *)((global uchar *)r_dst + t22) + t33) = as_uint((t34 < 0.0f) ? 0.0f : (sqrt(t34) * t18));
          uint t35 = t33 + 1u;
          t33 = t35;
        }
      }
      uint t36 = t11 + 1u;
      t11 = t36;
    }
    uint t37 = t5 + 1u;
    t5 = t37;
  }
}
