opencl_sources = files()
subdir('lower')
