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

picture_deps = []
has_pictures = true
foreach name, version : {'vips-cpp': '8.14', 'exiv2': '0.27.6', 'OpenEXR': '3', 'libjpeg': '2',
                         'zlib': '1.2'}
  picture_deps += dependency(name, version: '>= ' + version, required: get_option('pictures'),
    include_type: 'system')
  has_pictures = has_pictures and picture_deps[-1].found()
endforeach

if has_pictures
  media_modules += shared_library('glslcl-pictures', 'pictures/exr.cpp', 'pictures/gif.cpp',
    'pictures/jpeg.cpp', 'pictures/module.cpp', 'pictures/notes.cpp', 'pictures/vips.cpp',
    dependencies: picture_deps, kwargs: module_options)
endif

ffmpeg_deps = []
has_video = true
foreach name, version : {'libavformat': '59.27', 'libavcodec': '59.37', 'libavutil': '57.28',
                         'libavfilter': '8.44'} # FFmpeg 5.1
  ffmpeg_deps += dependency(name, version: '>= ' + version, required: get_option('video'),
    include_type: 'system')
  has_video = has_video and ffmpeg_deps[-1].found()
endforeach

if has_video
  media_modules += shared_library('glslcl-video', 'video/av.cpp', 'video/demuxer.cpp',
    'video/encoder.cpp', 'video/filters.cpp', 'video/frames.cpp', 'video/journal.cpp',
    'video/mixer.cpp', 'video/module.cpp', 'video/muxer.cpp', 'video/reader.cpp',
    'video/sound.cpp', 'video/tracks.cpp', 'video/writer.cpp',
    dependencies: ffmpeg_deps, kwargs: module_options)
endif

# It uses the runtime's Format. Whoever links it chooses the static or the shared runtime.
media_dep = declare_dependency(link_with: [media_lib, media_modules], include_directories: includes,
  dependencies: os_dep)
