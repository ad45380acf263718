ffmpeg_deps = []
has_video = true
foreach name, version : {'libavformat': '59.27', 'libavcodec': '59.37', 'libavutil': '57.28',
                         'libswscale': '6.7', 'libswresample': '4.7'} # FFmpeg 5.1
  ffmpeg_deps += dependency(name, version: '>= ' + version, required: get_option('video'),
    include_type: 'system')
  has_video = has_video and ffmpeg_deps[-1].found()
endforeach

if has_video
  video_lib = static_library('video', 'av.cpp', 'encoder.cpp', 'muxer.cpp', 'pixels.cpp',
    'reader.cpp', 'sound.cpp', 'tracks.cpp', 'writer.cpp',
    dependencies: ffmpeg_deps, include_directories: includes, implicit_include_directories: false)
endif
