image_library_deps = [dependency('libtiff-4', version: '>= 4.5', include_type: 'system')]
foreach name : ['libpng', 'libjpeg', 'OpenEXR', 'libwebp', 'libwebpmux', 'libexif']
  image_library_deps += dependency(name, include_type: 'system')
endforeach

# Pictures use the runtime's Format. Whoever links them chooses the static or the shared runtime.
media_lib = static_library('media', 'cube.cpp', 'exr.cpp', 'jpeg.cpp', 'names.cpp',
  'orientation.cpp', 'picture.cpp', 'png.cpp', 'raw.cpp', 'tiff.cpp', 'webp.cpp',
  dependencies: image_library_deps, include_directories: includes,
  implicit_include_directories: false)
media_dep = declare_dependency(link_with: media_lib, include_directories: includes)

subdir('video')
