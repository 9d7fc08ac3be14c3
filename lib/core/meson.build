# From the bottom layer up; format/ and kernels/ hold only headers.
core_sources = []
subdir('support')
subdir('model')
subdir('input')
subdir('graph')
subdir('plan')
subdir('program')
subdir('block')
subdir('emit')
subdir('runtime')
subdir('api')
