#include "glsl/preprocess/refused.h"

namespace glslcl::glsl {

const RefusedExtension *findRefusedExtension(llvm::StringRef name) {
  static constexpr llvm::StringLiteral kReferenceWords = "buffer_reference buffer_reference_align";
  static constexpr RefusedExtension kRefused[] = {
      {"GL_EXT_buffer_reference", "buffer references", kReferenceWords, true},
      {"GL_EXT_buffer_reference2", "buffer references", kReferenceWords, true},
      {"GL_EXT_buffer_reference_uvec2", "buffer references", kReferenceWords, true},
      {"GL_EXT_ray_query", "ray tracing", "accelerationStructureEXT rayQueryEXT"},
      {"GL_EXT_ray_tracing", "ray tracing",
       "accelerationStructureEXT rayPayloadEXT rayPayloadInEXT hitAttributeEXT callableDataEXT "
       "callableDataInEXT shaderRecordEXT traceRayEXT gl_LaunchIDEXT gl_LaunchSizeEXT"},
      {"GL_NV_ray_tracing", "ray tracing",
       "accelerationStructureNV rayPayloadNV rayPayloadInNV hitAttributeNV traceNV"},
      {"GL_EXT_mesh_shader", "mesh shading",
       "perprimitiveEXT taskPayloadSharedEXT max_primitives SetMeshOutputsEXT EmitMeshTasksEXT"},
      {"GL_NV_mesh_shader", "mesh shading", "perprimitiveNV perviewNV taskNV max_primitives"},
      {"GL_KHR_cooperative_matrix", "cooperative matrices", "coopmat"},
      {"GL_NV_cooperative_matrix", "cooperative matrices", "fcoopmatNV icoopmatNV ucoopmatNV"},
      {"GL_NV_cooperative_matrix2", "cooperative matrices", "coopmat tensorLayoutNV tensorViewNV"},
      {"GL_NV_cooperative_vector", "cooperative vectors", "coopvecNV"},
      {"GL_EXT_spirv_intrinsics", "SPIR-V intrinsics",
       "spirv_instruction spirv_literal spirv_execution_mode spirv_execution_mode_id "
       "spirv_decorate "
       "spirv_decorate_id spirv_decorate_string spirv_type spirv_storage_class spirv_by_reference",
       true},
      {"GL_EXT_descriptor_heap", "descriptor heaps", "descriptor_heap"},
      {"GL_EXT_bfloat16", "bfloat16 numbers", "bfloat16_t bf16vec2 bf16vec3 bf16vec4"},
  };
  for (const RefusedExtension &row : kRefused)
    if (row.name == name)
      return &row;
  return nullptr;
}

} // namespace glslcl::glsl
