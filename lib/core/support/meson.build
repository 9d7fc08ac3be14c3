support_sources = files(
  'alias.c',
  'budget.c',
  'error.c',
  'file.c',
  'memo.c',
  'text.c',
  'workspace.c',
)
core_sources += support_sources

# libbgme exports none of this, so the generator and the tool link it in themselves.
libbgme_support = static_library('bgme-support', support_sources,
  c_args: library_args,
  include_directories: internal_include,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
