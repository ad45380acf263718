media_options = {'include_directories': includes, 'implicit_include_directories': false}
media_lib = static_library('media', 'cube.cpp', 'frame.cpp', 'modules.cpp', 'picture.cpp',
  link_with: os_lib, kwargs: media_options)
hides_archives = is_elf ? ['-Wl,--exclude-libs,ALL'] : []

# libvips and FFmpeg are each behind a module, which is loaded on first use. Whatever has the
# modules in its link_with finds them in a build folder, and --as-needed keeps it from needing them.
module_options = media_options + {'link_with': [media_lib, declarations_lib], 'name_prefix': '',
  'name_suffix': is_windows ? 'dll' : 'so', 'link_args': hides_archives + exports_args,
  'install': not is_wheel, 'install_dir': module_folder}
finds_libraries = origin + ':' + origin / 'glslcl'
media_modules = []

module_rows = {
  'pictures': {
    'needs': {'vips-cpp': '8.14', 'exiv2': '0.27.6', 'OpenEXR': '3', 'libjpeg': '2', 'zlib': '1.2',
              'libbrotlidec': '1'},
    'sources': files('pictures/exr.cpp', 'pictures/gif.cpp', 'pictures/jpeg.cpp',
      'pictures/module.cpp', 'pictures/notes.cpp', 'pictures/vips.cpp')},
  'video': { # FFmpeg 5.1
    'needs': {'libavformat': '59.27', 'libavcodec': '59.37', 'libavutil': '57.28',
              'libavfilter': '8.44'},
    'sources': files('video/av.cpp', 'video/demuxer.cpp', 'video/encoder.cpp', 'video/filters.cpp',
      'video/frames.cpp', 'video/journal.cpp', 'video/mixer.cpp', 'video/module.cpp',
      'video/muxer.cpp', 'video/reader.cpp', 'video/sound.cpp', 'video/tracks.cpp',
      'video/writer.cpp')},
}
foreach module, row : module_rows
  libraries = []
  has_all = true
  foreach name, version : row['needs']
    libraries += dependency(name, version: '>= ' + version, required: get_option(module),
      include_type: 'system')
    has_all = has_all and libraries[-1].found()
  endforeach
  set_variable('has_' + module, has_all)
  if has_all
    media_modules += shared_library('glslcl-' + module, row['sources'], dependencies: libraries,
      kwargs: module_options)
  endif
endforeach

# It uses the runtime's Format. Whoever links it chooses the static or the shared runtime.
media_dep = declare_dependency(link_with: [media_lib, media_modules], include_directories: includes,
  dependencies: os_dep)
