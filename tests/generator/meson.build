# Under the real library's name, so that the tool can run with it instead. Never installed.
toy_generator = shared_library('bgme-generator', 'toy_pdf.c',
  dependencies: generator_parts_dep,
  link_args: generator_exports,
  gnu_symbol_visibility: 'hidden',
  soversion: 1,
)

foreach name : ['volumes', 'cross_sections', 'runs', 'ranks', 'screen', 'state'] + (hdf5_dep.found() ? ['lheh5'] : [])
  test('generator_' + name,
    executable('test_' + name, 'test_' + name + '.c', 'toy_pdf.c',
      c_args: '-DSTATES="@0@"'.format(meson.current_source_dir() / 'states'),
      dependencies: [generator_parts_dep, cmocka_dep],
    ),
    suite: name in ['volumes', 'cross_sections', 'state'] ? ['generator', 'slow'] : 'generator',
    timeout: 300,
  )
endforeach

if have_cuda
  test('generator_device',
    executable('test_device', 'test_device.c', 'toy_pdf.c',
      dependencies: [generator_parts_dep, cmocka_dep],
      link_with: driver_double,
    ),
    kwargs: on_double,
  )
endif

if not tool_python.found()
  subdir_done()
endif

mpiexec = find_program('mpiexec', required: false)
# MPI libraries do not free all their memory.
can_run_mpi = mpi_dep.found() and mpiexec.found() and get_option('b_sanitize') == 'none'
generator_env = {
  'BGME_TOOL': bgme_tool.full_path(),
  'BGME_TOOL_HAS_ZLIB': zlib_dep.found().to_int().to_string(),
  'BGME_HAS_HDF5': hdf5_dep.found().to_int().to_string(),
  'BGME_MPIEXEC': can_run_mpi ? mpiexec.full_path() : '',
  'BGME_DRIVER_DOUBLE': have_cuda ? import('fs').parent(driver_double.full_path()) : '',
  'BGME_SANITIZER': get_option('b_sanitize'),
  'PYTHONPATH': meson.current_source_dir() / '..' / 'tool',
  # For Open MPI in a container.
  'OMPI_ALLOW_RUN_AS_ROOT': '1',
  'OMPI_ALLOW_RUN_AS_ROOT_CONFIRM': '1',
  'OMPI_MCA_rmaps_base_oversubscribe': '1',
  # The transport under MPICH would warn on standard output, among the results.
  'UCX_LOG_FILE': 'stderr',
}
# Each is a name, a module, more environment and more targets.
generator_runs = [
  ['integrate', 'test_integrate', {}, []],
  ['generate', 'test_generate', {}, have_cuda ? on_double['depends'] : []],
  ['protons', 'test_protons', {'BGME_TOY_GENERATOR': meson.current_build_dir()}, toy_generator],
  ['production', 'test_production', {'BGME_TOY_GENERATOR': meson.current_build_dir()}, toy_generator],
  ['reweighted', 'test_reweighted', {'BGME_TOY_GENERATOR': meson.current_build_dir()}, toy_generator],
]
if have_lhapdf
  generator_runs += [['lhapdf', 'test_protons', {}, []], ['lhapdf_production', 'test_production', {}, []]]
endif
foreach run : generator_runs
  test('generator_' + run[0], tool_python,
    args: ['-B', '-m', 'unittest', run[1]],
    workdir: meson.current_source_dir(),
    env: generator_env + run[2],
    depends: [bgme_tool, mpi_module, run[3]],
    suite: run[1] == 'test_production' ? ['generator', 'slow'] : 'generator',
    timeout: 300,
  )
endforeach
