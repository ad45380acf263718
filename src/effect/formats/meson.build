formats_lib = static_library('formats',
  'commented_defaults.cpp', 'isf.cpp', 'isf_size.cpp', 'json.cpp', 'load.cpp', 'mpv_data.cpp',
  'mpv_hooks.cpp', 'mpv_parse.cpp', 'mpv_pipeline.cpp', 'pictures.cpp', 'plain.cpp', 'quad.cpp',
  'retro.cpp', 'retro_preset.cpp', 'retro_shader.cpp', 'shader_text.cpp', 'text.cpp', 'toy.cpp',
  'toy_media.cpp', 'toy_tabs.cpp', 'transition.cpp', kwargs: effect_options)
