# nvcc only turns the kernels into a fatbin. The rest of the module is C, and links to no CUDA
# library: it opens the driver, cuBLAS and NVRTC when it needs them.
have_cuda = false
nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: get_option('cuda'))
if not nvcc.found()
  subdir_done()
endif

# Shows that this nvcc knows Hopper and accepts the host compiler, and where its headers are.
probe = run_command(nvcc, '--verbose', '-arch=sm_90', '-E', '-x', 'cu', '/dev/null', check: false)
cuda_args = []
foreach line : probe.stderr().split('\n')
  if line.startswith('#$ INCLUDES="-I')
    cuda_args += ['-isystem', line.split('"')[1].substring(2)]
  endif
endforeach
bin2c = find_program(import('fs').parent(nvcc.full_path()) / 'bin2c', 'bin2c', required: false)
have_cuda = get_option('cuda').require(
  probe.returncode() == 0 and bin2c.found() and cc.has_header('cublas_v2.h', args: cuda_args)
    and cc.has_header('nvrtc.h', args: cuda_args),
  error_message: 'it needs a working CUDA Toolkit 11.8 or later, with cuBLAS and NVRTC headers',
).allowed()
if not have_cuda
  warning('nvcc was found, but no working CUDA Toolkit 11.8 or later with cuBLAS and NVRTC headers')
  subdir_done()
endif

# Machine code also runs on the later chips of its major version, as that for sm_80 does on sm_89.
# For other chips the driver compiles the PTX. All come from one PTX, so the front end runs once.
cuda_architectures = ['sm_75', 'sm_80', 'sm_90']
known_architectures = run_command(nvcc, '--list-gpu-code', check: true).stdout().split()
foreach blackwell : ['sm_100', 'sm_120']
  if blackwell in known_architectures
    cuda_architectures += blackwell
  endif
endforeach
# -fmad=false is -ffp-contract=off.
cuda_compile = [
  find_program('device/compile'), '@OUTPUT1@', nvcc, '-fatbin', '-std=c++17', '-fmad=false',
  '-arch=compute_75', '-code=compute_75,' + ','.join(cuda_architectures),
  get_option('werror') ? ['-Werror', 'all-warnings'] : [],
  get_option('debug') ? ['-lineinfo'] : [],
  '-I', meson.project_source_root(), '-I', meson.project_source_root() / 'include',
  '-MD', '-MF', '@DEPFILE@', '-o', '@OUTPUT0@', '@INPUT@',
]
cuda_fatbins = []
cuda_resources = {}
foreach name, source : {
  'kernels': ['kernels.cu', []],
  'single': ['single.cu', []],
  'draws': ['draws.cu', []],
  'double_double': ['double_double.cu', []],
  'gradient': ['gradient.cu', []],
  'routes': ['routes.cu', []],
  'blocks': ['blocks.cu', []],
  'single_blocks': ['blocks.cu', '-DBGME_SINGLE'],
}
  compiled = custom_target('cuda_' + name,
    input: 'device' / source[0],
    output: [name + '.fatbin', name + '.resources'],
    depfile: name + '.d',
    command: [cuda_compile, source[1]],
  )
  cuda_fatbins += custom_target('cuda_' + name + '_fatbin',
    input: compiled[0],
    output: name + '_fatbin.c',
    command: [bin2c, '--const', '--type', 'longlong', '--name', 'bgme_cuda_' + name, '@INPUT@'],
    capture: true,
  )
  cuda_resources += {name: compiled[1]}
endforeach

cuda_driver_source = files('module/driver.c')
cuda_nvrtc_source = files('module/nvrtc.c')
cuda_module_sources = [
  files('module/blas.c', 'module/engine.c', 'module/gpu.c', 'module/module.c', 'module/run.c', 'module/staging.c'),
  files('module/blocks.c', 'module/compiled.c', 'module/route.c', 'module/sampler.c'),
  cuda_nvrtc_source,
  cuda_driver_source,
  cuda_fatbins,
]
