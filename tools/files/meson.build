image_library_deps = []
foreach name : ['libpng', 'libjpeg', 'OpenEXR']
  image_library_deps += dependency(name, include_type: 'system')
endforeach

files_lib = static_library('files', 'exr.cpp', 'jpeg.cpp', 'names.cpp', 'picture.cpp', 'png.cpp',
  'raw.cpp', dependencies: [image_library_deps, runtime_dep, tools_common_dep])
files_dep = declare_dependency(link_with: files_lib, dependencies: [runtime_dep, tools_common_dep])
