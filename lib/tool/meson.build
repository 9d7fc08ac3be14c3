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
    install_dir: module_dir,
  )
endif

# The readers of files and the plumbing under them, which the fuzzers use too.
tool_reader_sources = files(
  'formats/lhe.c',
  'formats/lhe_event.c',
  'formats/madgraph.c',
  'formats/markup.c',
  'formats/new_weights.c',
  'formats/origin.c',
  'formats/process_line.c',
  'formats/row.c',
  'formats/table.c',
  'support/input.c',
  'support/number.c',
  'support/report.c',
  'support/settings.c',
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
  'commands/event_file.c',
  'commands/generate.c',
  'commands/info.c',
  'commands/integrate.c',
  'commands/reweight.c',
  'commands/sample.c',
  'commands/state.c',
  'events/chain.c',
  'events/decay_tree.c',
  'events/helicities.c',
  'events/mass_shift.c',
  'events/mixture.c',
  'events/orders.c',
  'events/reweighting.c',
  'events/tally.c',
  'events/variables.c',
  'formats/json.c',
  'support/interruption.c',
  'support/output.c',
  'support/ranks.c',
)
if hdf5_dep.found()
  tool_sources += files('formats/lheh5.c', 'formats/lheh5_copy.c', 'formats/lheh5_table.c')
else
  tool_sources += files('formats/lheh5_none.c')
endif

# The tool links to the public API alone. It compiles in the kernel of momenta=repair.
bgme_tool = executable('bgme', tool_sources,
  include_directories: internal_include,
  c_args: [
    library_args,
    '-DHAVE_HDF5=@0@'.format(hdf5_dep.found().to_int()),
    '-DHAVE_MPI=@0@'.format(mpi_dep.found().to_int()),
    '-DLIBDIR="@0@"'.format(get_option('libdir')),
    '-DHAVE_ZLIB=@0@'.format(zlib_dep.found().to_int()),
  ],
  dependencies: [bgme_generator_dep, dl_dep, hdf5_dep, m_dep, zlib_dep],
  link_with: libbgme_support,
  # Linking as C++ would bring this compiler's runtime, which may be older than LHAPDF needs.
  link_language: 'c',
  install: true,
  install_dir: get_option('wheel') ? get_option('libdir') : get_option('bindir'),
  install_rpath: get_option('wheel') ? '$ORIGIN' : '$ORIGIN' / '..' / get_option('libdir'),
)
install_man('bgme.1')
