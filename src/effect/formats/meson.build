formats_lib = static_library('formats',
  'collection.cpp', 'commented_defaults.cpp', 'load.cpp', 'locate.cpp', 'mpv_colour.cpp', 'mpv_data.cpp',
  'mpv_hooks.cpp', 'mpv_parse.cpp', 'mpv_pipeline.cpp', 'pictures.cpp', 'plain.cpp', 'quad.cpp',
  'retro.cpp', 'retro_preset.cpp', 'retro_shader.cpp', 'shader_text.cpp', 'text.cpp',
  'transition.cpp', 'isf.cpp', 'isf_size.cpp', 'json.cpp', 'toy.cpp', 'toy_media.cpp',
  'toy_tabs.cpp', kwargs: effect_options + {'dependencies': [llvm_dep, json_dep]})
