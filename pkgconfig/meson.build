import('pkgconfig').generate(libbgme,
  name: 'bgme',
  description: 'Tree-level squared matrix elements for particle physics',
  variables: {
    'fortran_module': '${includedir}/bgme/bgme.f90',
    'blha_library': '${libdir}/libbgme_blha.so',
    'umami_adapter': '${libdir}/libbgme_umami.so',
  },
)
# There is no static form, so what the library itself links to is nobody else's business.
import('pkgconfig').generate(
  name: 'bgme-generator',
  description: 'Cross sections and parton-level events from bgme',
  libraries: ['-L${libdir}', '-lbgme-generator'],
  requires: 'bgme',
)

cmake_values = {
  'version': meson.project_version(),
  'major': meson.project_version().split('.')[0],
  'pointer_size': cc.sizeof('void *'),
  'libdir': get_option('prefix') / get_option('libdir'),
  'includedir': get_option('prefix') / get_option('includedir'),
  'openmp_flag': openmp_dep.found() ? '-fopenmp' : '',
}
foreach name : ['bgme-config.cmake', 'bgme-config-version.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    configuration: cmake_values,
    format: 'cmake@',
    install_dir: get_option('libdir') / 'cmake' / 'bgme',
  )
endforeach
