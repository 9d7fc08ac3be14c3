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
  mpi_module = shared_module('bgme-mpi', 'support/mpi_module.c',
    include_directories: internal_include,
    dependencies: mpi_dep,
    install: true,
  )
endif

# The readers of files and the plumbing under them, which the fuzzers use too.
tool_reader_sources = files(
  'formats/lhe.c',
  'formats/lhe_event.c',
  'formats/markup.c',
  'formats/new_weight.c',
  'formats/row.c',
  'formats/table.c',
  'support/input.c',
  'support/number.c',
  'support/report.c',
  'support/text.c',
)
tool_sources = tool_reader_sources + files(
  'main.c',
  'bench/bench_samplers.c',
  'bench/bench_strategies.c',
  'bench/histogram.c',
  'bench/points.c',
  'bench/timing.c',
  'commands/bench.c',
  'commands/collision.c',
  'commands/command.c',
  'commands/emit.c',
  'commands/eval.c',
  'commands/generate.c',
  'commands/info.c',
  'commands/integrate.c',
  'commands/reweight.c',
  'commands/sample.c',
  'formats/json.c',
  'formats/lhe_origin.c',
  'support/interruption.c',
  'support/mixture.c',
  'support/output.c',
  'support/ranks.c',
  'support/settings.c',
  'support/tally.c',
)

# Of libbgme, the tool uses the public API alone.
bgme_tool = executable('bgme', tool_sources,
  include_directories: internal_include,
  c_args: [
    '-DHAVE_MPI=@0@'.format(mpi_dep.found().to_int()),
    '-DLIBDIR="@0@"'.format(get_option('libdir')),
    '-DHAVE_ZLIB=@0@'.format(zlib_dep.found().to_int()),
  ],
  dependencies: [bgme_generator_dep, dl_dep, m_dep, zlib_dep],
  link_with: libbgme_support,
  # Linking as C++ would bring this compiler's runtime, which may be older than LHAPDF needs.
  link_language: 'c',
  install: true,
  install_rpath: '$ORIGIN' / '..' / get_option('libdir'),
)
install_man('bgme.1')
