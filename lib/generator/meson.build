generator_sources = files(
  'densities.c',
  'generator.c',
  'files/header.c',
  'files/lhe.c',
  'files/number.cpp',
  'files/record.c',
  'files/state.c',
  'integrand/events.c',
  'integrand/flavours.c',
  'integrand/integrand.c',
  'integrand/pace.c',
  'integrand/screen.c',
  'integrand/variations.c',
  'integrand/workers.c',
  'process/channels.c',
  'process/core.c',
  'process/divergences.c',
  'process/externals.c',
  'process/pdf_table.c',
  'process/peaks.c',
  'process/settings.c',
  'process/subprocesses.c',
  'process/tree.c',
  'run/costs.c',
  'run/generate.c',
  'run/identity.c',
  'run/integrate.c',
  'run/ranks.c',
  'run/schedule.c',
  'run/tally.c',
  'sampler/training.c',
  'sampler/vegas.c',
) + threads_source

generator_kernels = []
foreach isa, flags : isa_flags
  generator_kernels += static_library('generator_' + isa, 'integrand/draw.c', 'sampler/gradient.c',
    c_args: library_args + flags + ['-DBGME_ISA=' + isa],
    include_directories: internal_include,
    gnu_symbol_visibility: 'hidden',
    pic: true,
  )
endforeach

lhapdf_dep = dependency('lhapdf', version: '>=6.2', include_type: 'system', method: 'pkg-config',
  required: get_option('lhapdf'),
)
have_lhapdf = lhapdf_dep.found()

hdf5_dep = dependency('hdf5', language: 'c', version: '>=1.10.2', include_type: 'system',
  required: get_option('hdf5'),
)
if hdf5_dep.found()
  generator_sources += files('files/lheh5.c')
endif

if have_cuda
  points_kernel = custom_target('points_kernel',
    input: 'integrand/points.cu',
    output: ['points.fatbin', 'points.resources'],
    depfile: 'points.d',
    command: cuda_compile,
  )
  points_fatbin = custom_target('points_fatbin',
    input: points_kernel[0],
    output: 'points_fatbin.c',
    command: [bin2c, '--const', '--type', 'longlong', '--name', 'bgme_points_fatbin', '@INPUT@'],
    capture: true,
  )
  generator_sources += [files('integrand/device_cuda.c'), cuda_driver_source, points_fatbin]
else
  generator_sources += files('integrand/device_none.c')
endif

# All but the PDF, so that the tests can bring their own.
generator_parts = static_library('generator_parts', generator_sources,
  c_args: [
    library_args,
    have_cuda ? cuda_args : [],
    '-DHAVE_HDF5=@0@'.format(hdf5_dep.found().to_int()),
  ],
  include_directories: internal_include,
  dependencies: [hdf5_dep, openmp_dep],
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
generator_parts_dep = declare_dependency(
  link_whole: generator_parts,
  link_with: [libbgme_support, generator_kernels],
  include_directories: internal_include,
  dependencies: [bgme_dep, dl_dep, m_dep, threads_dep, hdf5_dep, openmp_dep],
)

generator_exports = '-Wl,--version-script=' + meson.current_source_dir() / 'generator.map'
# The system's C++ runtime, once loaded, would keep out the newer one that conda's LHAPDF needs.
own_runtime = meson.get_compiler('cpp').get_supported_link_arguments(
  get_option('wheel') and not have_lhapdf ? '-static-libstdc++' : [],
)
libbgme_generator = shared_library('bgme-generator',
  'process/pdf_lhapdf.cpp',
  have_lhapdf ? 'process/lhapdf_linked.cpp' : 'process/lhapdf_opened.cpp',
  cpp_args: '-fno-sanitize=vptr', # lhapdf_opened.cpp calls LHAPDF's classes under names of its own.
  dependencies: [generator_parts_dep, have_lhapdf ? lhapdf_dep : []],
  link_args: [generator_exports, own_runtime],
  link_depends: 'generator.map',
  gnu_symbol_visibility: 'hidden',
  kwargs: library_version,
  soversion: 1,
  install: true,
  install_rpath: have_lhapdf ? '$ORIGIN:' + lhapdf_dep.get_variable('libdir') : '$ORIGIN',
)

bgme_generator_dep = declare_dependency(link_with: libbgme_generator, dependencies: bgme_dep)
meson.override_dependency('bgme-generator', bgme_generator_dep)
