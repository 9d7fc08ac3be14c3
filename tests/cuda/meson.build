loading_args = [bgme_tool, libbgme.get_shared_lib()]

host_kernel_args = library_args
if meson.can_run_host_binaries() and host_machine.cpu_family() == 'x86_64'
  # Without the instruction, every multiply-add of the kernels would be a call to libm.
  if cc.run('int main(void) { return !__builtin_cpu_supports("fma"); }').returncode() == 0
    host_kernel_args += '-mfma'
  endif
endif

host_blocks = []
foreach precision, flags : {'double': [], 'single': ['-DBGME_SINGLE']}
  host_blocks += static_library('host_block_' + precision, 'host_block.c',
    c_args: host_kernel_args + flags,
    include_directories: internal_include,
    pic: true,
  )
endforeach

test('blocks',
  executable('test_blocks', 'test_blocks.c',
    dependencies: [bgme_dep, support_dep, cmocka_dep],
    link_with: host_blocks,
  ),
  suite: 'cuda',
  timeout: 120,
)

if have_cuda
  subdir('double')
  on_double = {
    'env': double_env,
    'depends': [cuda_module, driver_double, cublas_double, nvrtc_double],
    'suite': 'cuda',
    'timeout': 300,
  }
  caller_dep = declare_dependency(
    link_with: static_library('caller', 'caller.c', cuda_driver_source,
      c_args: cuda_args,
      include_directories: internal_include,
      gnu_symbol_visibility: 'hidden',
    ),
    dependencies: [bgme_dep, support_dep, dl_dep, threads_dep],
  )

  # gpu-check runs these same programs on the real driver.
  cuda_speed = executable('speed', 'speed.c', 'comparing.c', dependencies: caller_dep)
  cuda_compare_draws = executable('compare_draws', 'compare_draws.c',
    c_args: '-DBREMS_FILE="tests/sampling/brems.txt"', # Relative, so that the program can move.
    dependencies: caller_dep,
  )
  cuda_compare = executable('compare',
    'compare.c', 'compare_batches.c', 'compare_correlators.c', 'compare_gradients.c',
    'compare_groups.c', 'compare_layouts.c', 'compare_rounding.c', 'compare_strategies.c',
    'comparing.c',
    dependencies: caller_dep,
  )
  test('cuda_blocks', cuda_compare, args: 'blocks', kwargs: on_double)
  test('cuda_groups', cuda_compare, args: ['groups', '300'], kwargs: on_double)
  test('cuda_rounding', cuda_compare, args: ['rounding', '300'], kwargs: on_double)
  test('cuda_correlators', cuda_compare, args: ['correlators', '50'], kwargs: on_double)
  test('cuda_gradients', cuda_compare, args: ['gradients', '50'], kwargs: on_double)
  test('cuda_layouts', cuda_compare, args: 'layouts', kwargs: on_double)
  test('cuda_tables', cuda_compare, args: 'tables', kwargs: on_double)
  test('cuda_strategies', cuda_compare, args: 'strategies', kwargs: on_double)
  test('cuda_batches', cuda_compare, args: ['batches', '600'], kwargs: on_double)
  test('cuda_compiled', cuda_compare, args: ['compiled', '1'], kwargs: on_double)
  test('cuda_driver',
    executable('test_driver', 'test_driver.c',
      dependencies: [caller_dep, cmocka_dep],
      link_with: driver_double,
    ),
    kwargs: on_double,
  )
  test('cuda_draws', cuda_compare_draws,
    args: ['values', '1001'],
    workdir: meson.project_source_root(),
    kwargs: on_double,
  )
  foreach kind : ['sound', 'spoilt']
    test('cuda_rehearsal_' + kind, find_program('python3'),
      args: ['-B', files('test_gpu_check.py'), meson.project_build_root(), kind],
      depends: [on_double['depends'], bgme_tool, cuda_compare, cuda_compare_draws, cuda_speed],
      suite: ['cuda', 'slow'],
      timeout: 600,
    )
  endforeach
  test('cuda_draws_driver',
    executable('test_draws', 'test_draws.c',
      dependencies: [caller_dep, sampling_support_dep, cmocka_dep],
      link_with: driver_double,
    ),
    kwargs: on_double,
  )
  foreach name, kernel : {
    'kernels': ['bgme_run_lane', 'may-spill'],
    'blocks': ['bgme_run_blocks', 'no-spills'],
    'single_blocks': ['bgme_run_single_blocks', 'no-spills'],
  }
    test('cuda_resources_' + name, find_program('resources.sh'),
      args: [cuda_resources[name], kernel, cuda_architectures],
      suite: 'cuda',
    )
  endforeach
  toolkit = import('fs').parent(import('fs').parent(nvcc.full_path()))
  test('cuda_nvrtc',
    executable('nvrtc_resources', 'nvrtc_resources.c', cuda_nvrtc_source,
      c_args: cuda_args,
      include_directories: internal_include,
      link_with: libbgme.get_static_lib(),
      dependencies: [dl_dep, m_dep, threads_dep, openmp_dep],
    ),
    args: ['90', 'u u~ > t t~'],
    env: {'LD_LIBRARY_PATH': '@0@/lib64:@0@/lib'.format(toolkit)},
    suite: 'cuda',
    timeout: 300,
  )

  loading_args += cuda_module
  foreach name, flags : {
    'old': ['-DBGME_RELEASE="0.0.0"', '-DLAYOUT_CHANGE=0'],
    'altered': [release_arg, '-DLAYOUT_CHANGE=1'],
  }
    loading_args += shared_module(name + '_module', 'stale_module.c',
      c_args: flags,
      include_directories: internal_include,
    )
  endforeach
  loading_args += [driver_double, cublas_double, nvrtc_double]
else
  test('cuda_double', find_program('sh'), args: ['-c', 'echo No CUDA Toolkit; exit 77'], suite: 'cuda')
endif

test('cuda_loading', find_program('test_loading.sh'), args: loading_args, suite: 'cuda')
