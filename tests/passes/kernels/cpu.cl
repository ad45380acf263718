// OpenCL C 1.2, made by glslcl.
#pragma OPENCL FP_CONTRACT ON

typedef uint16 __attribute__((may_alias, aligned(4))) glslcl_loose_uint16;
typedef uint __attribute__((may_alias)) glslcl_any_uint;
typedef struct { uint words[34]; } glslcl_Parameters;

static __attribute__((noinline)) void glslcl_work(
    uint u_group_id,
    uint u_group_id_2,
    const glslcl_Parameters parameters,
    global const uchar *restrict r_src,
    global uchar *restrict r_dst) {
  uint t1 = u_group_id * 4u;
  uint t2 = t1 + 4u;
  uint t3 = parameters.words[1];
  uint t4 = t2 < t3 ? t2 : t3;
  uint t5 = t1;
  for (;;) {
    if (!(t5 < t4)) break;
    uint t6 = u_group_id_2 * 4096u;
    uint t7 = t6 + 4096u;
    uint t8 = parameters.words[0];
    uint t9 = t7 < t8 ? t7 : t8;
    uint t10 = t6;
    uint t11 = t6;
    for (;;) {
      if (!(t10 < t9)) break;
      uint t12;
      uint t13 = t10;
      for (;;) {
        long t14 = as_long(as_ulong((long)((int)t13)) * as_ulong(-1l));
        long t15 = as_long(as_ulong(as_long(as_ulong((long)((int)parameters.words[10])) + as_ulong(t14))) + as_ulong(-16l));
        long t16 = as_long(as_ulong(as_long(as_ulong((long)((int)parameters.words[22])) + as_ulong(t14))) + as_ulong(-16l));
        bool t17 = (bool)((!((bool)(((t13 + 16u) <= t9) & ((bool)((0l <= t15) & (0l <= t16)))))) & (t11 < t13));
        if (!t17) {
          t12 = t13;
          break;
        }
        uint t18 = t13 + 0xffffffffu;
        t13 = t18;
      }
      uint t19 = t12 + 16u;
      uint t20 = parameters.words[10];
      bool t21 = t5 < parameters.words[11];
      ulong t22 = (ulong)t5;
      ulong t23 = t22 * (((ulong)parameters.words[18]) | (((ulong)parameters.words[19]) << 32ul));
      ulong t24 = (((ulong)parameters.words[16]) | (((ulong)parameters.words[17]) << 32ul)) + t23;
      float t25 = as_float(parameters.words[8]);
      uint t26 = parameters.words[22];
      bool t27 = t5 < parameters.words[23];
      ulong t28 = t22 * (((ulong)parameters.words[30]) | (((ulong)parameters.words[31]) << 32ul));
      ulong t29 = (((ulong)parameters.words[28]) | (((ulong)parameters.words[29]) << 32ul)) + t28;
      long t30 = as_long(as_ulong((long)((int)t12)) * as_ulong(-1l));
      bool t31 = 0l <= as_long(as_ulong(as_long(as_ulong((long)((int)t20)) + as_ulong(t30))) + as_ulong(-16l));
      bool t32 = 0l <= as_long(as_ulong(as_long(as_ulong((long)((int)t26)) + as_ulong(t30))) + as_ulong(-16l));
      uint t33;
      uint t34;
      if ((bool)((t19 <= t9) & ((bool)(t31 & t32)))) {
        uint16 t35 = t21 ? *(global glslcl_loose_uint16 *)((global uint *)((global uchar *)r_src + t24) + t12) : (uint16)0;
        float16 t36 = as_float16(t35);
        if (t27) *(global glslcl_loose_uint16 *)((global uint *)((global uchar *)r_dst + t29) + t12) = as_uint16((t36 < ((float16)(0))) ? ((float16)(0)) : (sqrt(t36) * ((float16)(t25))));
        t33 = t19;
        t34 = t12 + 1u;
      } else {
        bool u_inside = (bool)((t10 < t20) & t21);
        uint u_word = u_inside ? *((global glslcl_any_uint *)((global uchar *)r_src + t24) + t10) : (uint)0;
        float t37 = as_float(u_word);
        bool u_inside_2 = (bool)((t10 < t26) & t27);
        if (u_inside_2) *((global glslcl_any_uint *)((global uchar *)r_dst + t29) + t10) = as_uint((t37 < 0.0f) ? 0.0f : (sqrt(t37) * t25));
        uint t38 = t10 + 1u;
        t33 = t38;
        t34 = t38;
      }
      t10 = t33;
      t11 = t34;
    }
    uint t39 = t5 + 1u;
    t5 = t39;
  }
}

__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void glslcl_main(
    const glslcl_Parameters parameters,
    global const uchar *restrict r_src,
    global uchar *restrict r_dst) {
  glslcl_work((uint)get_group_id(1), (uint)get_group_id(0), parameters, r_src, r_dst);
}
