support_library = static_library('support', 'correlations.c', 'events.c', 'settings.c', 'singular.c', 'table.c',
  'tangents.c',
  c_args: '-DREFERENCE_DIR="@0@"'.format(meson.project_source_root() / 'tests' / 'reference'),
  include_directories: internal_include,
)

# The oracle and the helpers, without libbgme itself and without cmocka.
support_dep = declare_dependency(
  link_with: [support_library, oracle_library],
  include_directories: internal_include,
  dependencies: m_dep,
)
