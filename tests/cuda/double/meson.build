# Under the real libraries' names, so that the module opens these instead. Never installed.
double_args = host_kernel_args + cuda_args

driver_double = shared_library('cuda',
  files('blocks.c', 'devices.c', 'draws.c', 'kernels.c', 'memory.c', 'points.c', 'routes.c', 'single.c', 'streams.c'),
  'double_double.cpp',
  c_args: double_args,
  cpp_args: host_kernel_args,
  link_language: 'c',
  include_directories: internal_include,
  link_with: host_blocks,
  dependencies: [m_dep, threads_dep],
  soversion: 1,
)
cublas_double = shared_library('cublas', 'cublas.c',
  c_args: double_args,
  include_directories: internal_include,
  link_with: driver_double,
  soversion: cc.get_define('CUBLAS_VER_MAJOR', prefix: '#include <cublas_v2.h>', args: cuda_args),
)
cuda_major = cc.get_define('CUDA_VERSION', prefix: '#include <cuda.h>', args: cuda_args).to_int() / 1000
nvrtc_double = shared_library('nvrtc', 'nvrtc.c',
  '../../../backends/cpu/compiler.c', '../../../lib/core/support/error.c',
  c_args: double_args,
  include_directories: internal_include,
  dependencies: [dl_dep, threads_dep],
  link_with: driver_double,
  link_args: '-Wl,-Bsymbolic',
  soversion: cuda_major < 12 ? '11.2' : cuda_major.to_string(),
)

double_dir = meson.current_build_dir()
double_env = environment()
double_env.prepend('LD_LIBRARY_PATH', double_dir)
