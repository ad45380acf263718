image_library_deps = []
foreach name : ['libpng', 'libjpeg', 'OpenEXR']
  image_library_deps += dependency(name, include_type: 'system')
endforeach

# Pictures use the runtime's Format. Whoever links them chooses the static or the shared runtime.
media_lib = static_library('media', 'exr.cpp', 'jpeg.cpp', 'names.cpp', 'picture.cpp', 'png.cpp',
  'raw.cpp', dependencies: image_library_deps, include_directories: includes,
  implicit_include_directories: false)
media_dep = declare_dependency(link_with: media_lib, include_directories: includes)
