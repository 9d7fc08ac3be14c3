zlib_dep = dependency('zlib', version: '>=1.2.9', required: get_option('zlib'))
# Older releases of Meson do not find MPICH under the name 'mpi'.
mpi_dep = dependency('', required: false)
if get_option('mpi').allowed()
  mpi_dep = dependency('mpi', language: 'c', include_type: 'system', required: false)
endif
if not mpi_dep.found()
  mpi_dep = dependency('mpich', include_type: 'system', required: get_option('mpi'))
endif
mpi_module = []
if mpi_dep.found()
  mpi_module = shared_module('bgme-mpi', 'mpi_module.c',
    include_directories: public_include,
    dependencies: mpi_dep,
    install: true,
  )
endif

# File formats, and the plumbing under them
tool_reader_sources = files('lhe.c', 'lhe_event.c', 'markup.c', 'new_weight.c', 'row.c', 'table.c')
tool_reader_sources += files('input.c', 'number.c', 'report.c', 'text.c')

bgme_tool = executable('bgme',
  # The commands
  files('main.c', 'bench.c', 'emit.c', 'eval.c', 'info.c', 'reweight.c', 'sample.c'),
  files('bench_strategies.c'),
  # The generator's commands
  files('collision.c', 'generate.c', 'integrate.c', 'ranks.c'),
  # Evaluating and timing
  files('lhe_origin.c', 'mixture.c', 'points.c', 'settings.c', 'tally.c', 'timing.c'),
  # Sampling
  files('bench_samplers.c', 'histogram.c'),
  # Arguments and output
  files('command.c', 'json.c', 'output.c'),
  tool_reader_sources,
  c_args: [
    '-DHAVE_MPI=@0@'.format(mpi_dep.found().to_int()),
    '-DLIBDIR="@0@"'.format(get_option('libdir')),
    '-DHAVE_ZLIB=@0@'.format(zlib_dep.found().to_int()),
  ],
  dependencies: [bgme_generator_dep, dl_dep, m_dep, zlib_dep],
  # Linking as C++ would bring this compiler's runtime, which may be older than LHAPDF needs.
  link_language: 'c',
  install: true,
  install_rpath: '$ORIGIN' / '..' / get_option('libdir'),
)
install_man('bgme.1')
