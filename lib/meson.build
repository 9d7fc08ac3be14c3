subdir('core')
subdir('sampling')

release_arg = '-DBGME_RELEASE="@0@"'.format(meson.project_version())

# nodelete: OpenMP's idle threads and the fork handler outlive a dlclose().
version_script = meson.current_source_dir() / 'bgme.map'
libbgme = both_libraries('bgme', core_sources, sampling_sources, colour_sources, backend_sources,
  c_args: library_args + release_arg,
  include_directories: internal_include,
  dependencies: [dl_dep, m_dep, threads_dep, openmp_dep],
  link_whole: isa_libraries,
  link_language: 'c',
  link_args: ['-Wl,--version-script=' + version_script, '-Wl,-z,nodelete'],
  link_depends: 'bgme.map',
  gnu_symbol_visibility: 'hidden',
  kwargs: library_version,
  soversion: 1,
  install: true,
)

# Defined here because the library looks for it in its own folder, in the build tree too.
if have_cuda
  cuda_module = shared_module('bgme-cuda', cuda_module_sources,
    c_args: library_args + cuda_args + release_arg,
    include_directories: internal_include,
    dependencies: [dl_dep, m_dep, threads_dep],
    gnu_symbol_visibility: 'hidden',
    install: true,
    install_dir: module_dir,
  )
endif

bgme_dep = declare_dependency(
  link_with: libbgme.get_shared_lib(),
  include_directories: public_include,
)
meson.override_dependency('bgme', bgme_dep)

subdir('generator')
subdir('hosts')
subdir('tool')
subdir('ufo')
