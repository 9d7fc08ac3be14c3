faults_args = '-DHAVE_CUDA=@0@'.format(have_cuda.to_int())
# Meson's default has malloc fill each block, also the 64 MiB that a model's file may need.
faults_env = environment({'MALLOC_PERTURB_': '0'})
faults_depends = []

wrapped = []
foreach name : ['malloc', 'calloc', 'realloc', 'aligned_alloc', 'strndup', 'free']
  wrapped += '-Wl,--wrap=' + name
endforeach

if have_cuda
  # A copy of the module that allocates through the test program, for the static library to open.
  wrapped_module = shared_module('bgme-cuda',
    objects: cuda_module.extract_all_objects(recursive: true),
    dependencies: [dl_dep, m_dep, threads_dep],
    link_args: wrapped,
  )
  faults_env.prepend('LD_LIBRARY_PATH', meson.current_build_dir(), double_dir)
  faults_depends = [cuda_module, wrapped_module, driver_double, cublas_double, nvrtc_double]
endif
faults_test = {'env': faults_env, 'depends': faults_depends, 'timeout': 300}

foreach name : ['allocation', 'limits']
  test(name,
    executable('test_' + name, 'test_' + name + '.c', 'allocator.c',
      c_args: faults_args,
      dependencies: [support_dep, cmocka_dep],
      link_with: libbgme.get_static_lib(),
      link_args: wrapped,
      export_dynamic: true,
    ),
    workdir: meson.current_source_dir() / '..' / 'fuzz' / 'seeds' / 'card',
    suite: 'faults',
    kwargs: faults_test,
  )
endforeach

test('random',
  executable('test_random', 'test_random.c', 'quadrature.c',
    c_args: faults_args,
    dependencies: [bgme_dep, support_dep, cmocka_dep],
  ),
  suite: ['faults', 'slow'],
  kwargs: faults_test,
)

test('infrared',
  executable('test_infrared', 'test_infrared.c', dependencies: [bgme_dep, support_dep, cmocka_dep]),
  suite: 'faults',
  timeout: 300,
)
