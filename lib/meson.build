subdir('emit')

lib_sources = emit_sources + files(
  'api/calibrate.c',
  'api/emit.c',
  'api/engines.c',
  'api/evaluate.c',
  'api/facts.c',
  'api/parameters.c',
  'api/process.c',
  'api/sampler.c',
  'api/tables.c',
  'graph/census.c',
  'graph/externals.c',
  'graph/feynman.c',
  'graph/fusion.c',
  'graph/graph.c',
  'graph/legs.c',
  'graph/merge.c',
  'graph/ordering.c',
  'graph/recursion.c',
  'input/card.c',
  'input/options.c',
  'input/reaction.c',
  'model/model.c',
  'model/parameters.c',
  'model/particles.c',
  'model/vertices.c',
  'plan/amplitudes.c',
  'plan/closings.c',
  'plan/cost.c',
  'plan/helicities.c',
  'plan/limits.c',
  'plan/lower.c',
  'plan/lower_sum.c',
  'plan/plan.c',
  'plan/problem.c',
  'plan/schedule.c',
  'plan/sectors.c',
  'plan/tables.c',
  'sampling/alias.c',
  'sampling/brems_file.c',
  'sampling/models.c',
  'sampling/settings.c',
  'sampling/table.c',
  'support/budget.c',
  'support/error.c',
  'support/file.c',
  'support/memo.c',
  'support/text.c',
)

release_arg = '-DBGME_RELEASE="@0@"'.format(meson.project_version())

# nodelete: OpenMP's idle threads and the fork handler outlive a dlclose().
version_script = meson.current_source_dir() / 'bgme.map'
libbgme = both_libraries('bgme', lib_sources, colour_sources, backend_sources,
  c_args: library_args + release_arg,
  include_directories: internal_include,
  dependencies: [dl_dep, m_dep, threads_dep, openmp_dep],
  link_whole: isa_libraries,
  link_args: ['-Wl,--version-script=' + version_script, '-Wl,-z,nodelete'],
  link_depends: 'bgme.map',
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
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
  )
endif

bgme_dep = declare_dependency(
  link_with: libbgme.get_shared_lib(),
  include_directories: public_include,
)
meson.override_dependency('bgme', bgme_dep)
