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
        uint t14 = parameters.words[10];
        uint t15 = parameters.words[22];
        bool t16 = (t13 + 0x20000000u) <= 0x40000000u;
        int t17 = as_int(as_uint((int)t13) * as_uint(-1));
        bool t18 = (bool)(((bool)(((t14 + 0x20000000u) <= 0x40000000u) & t16)) & (0 <= as_int(as_uint(as_int(as_uint((int)t14) + as_uint(t17))) + as_uint(-16))));
        bool t19 = (bool)(((bool)(((t15 + 0x20000000u) <= 0x40000000u) & t16)) & (0 <= as_int(as_uint(as_int(as_uint((int)t15) + as_uint(t17))) + as_uint(-16))));
        bool t20 = (bool)((!((bool)(((t13 + 16u) <= t9) & ((bool)(t18 & t19))))) & (t11 < t13));
        if (!t20) {
          t12 = t13;
          break;
        }
        uint t21 = t13 + 0xffffffffu;
        t13 = t21;
      }
      uint t22 = t12 + 16u;
      uint t23 = parameters.words[10];
      bool t24 = t5 < parameters.words[11];
      size_t t25 = ((size_t)parameters.words[16]) | ((((size_t)parameters.words[17]) << ((size_t)16u)) << ((size_t)16u));
      size_t t26 = (size_t)t5;
      size_t t27 = ((size_t)parameters.words[18]) | ((((size_t)parameters.words[19]) << ((size_t)16u)) << ((size_t)16u));
      size_t t28 = t25 + (t26 * t27);
      float t29 = as_float(parameters.words[8]);
      uint t30 = parameters.words[22];
      bool t31 = t5 < parameters.words[23];
      size_t t32 = ((size_t)parameters.words[28]) | ((((size_t)parameters.words[29]) << ((size_t)16u)) << ((size_t)16u));
      size_t t33 = ((size_t)parameters.words[30]) | ((((size_t)parameters.words[31]) << ((size_t)16u)) << ((size_t)16u));
      size_t t34 = t32 + (t26 * t33);
      bool t35 = (t12 + 0x20000000u) <= 0x40000000u;
      int t36 = as_int(as_uint((int)t12) * as_uint(-1));
      bool t37 = (bool)(((bool)(((t23 + 0x20000000u) <= 0x40000000u) & t35)) & (0 <= as_int(as_uint(as_int(as_uint((int)t23) + as_uint(t36))) + as_uint(-16))));
      bool t38 = (bool)(((bool)(((t30 + 0x20000000u) <= 0x40000000u) & t35)) & (0 <= as_int(as_uint(as_int(as_uint((int)t30) + as_uint(t36))) + as_uint(-16))));
      uint t39;
      uint t40;
      if ((bool)((t22 <= t9) & ((bool)(t37 & t38)))) {
        uint16 t41 = t24 ? *(global glslcl_loose_uint16 *)((global uint *)((global uchar *)r_src + t28) + t12) : (uint16)0;
        float16 t42 = as_float16(t41);
        if (t31) *(global glslcl_loose_uint16 *)((global uint *)((global uchar *)r_dst + t34) + t12) = as_uint16((t42 < ((float16)(0))) ? ((float16)(0)) : (sqrt(t42) * ((float16)(t29))));
        t39 = t22;
        t40 = t12 + 1u;
      } else {
        bool u_inside = (bool)((t10 < t23) & t24);
        uint u_word = u_inside ? *((global glslcl_any_uint *)((global uchar *)r_src + t28) + t10) : (uint)0;
        float t43 = as_float(u_word);
        bool u_inside_2 = (bool)((t10 < t30) & t31);
        if (u_inside_2) *((global glslcl_any_uint *)((global uchar *)r_dst + t34) + t10) = as_uint((t43 < 0.0f) ? 0.0f : (sqrt(t43) * t29));
        uint t44 = t10 + 1u;
        t39 = t44;
        t40 = t44;
      }
      t10 = t39;
      t11 = t40;
    }
    uint t45 = t5 + 1u;
    t5 = t45;
  }
}

__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void glslcl_main(
    const glslcl_Parameters parameters,
    global const uchar *restrict r_src,
    global uchar *restrict r_dst) {
  glslcl_work((uint)get_group_id(1), (uint)get_group_id(0), parameters, r_src, r_dst);
}
