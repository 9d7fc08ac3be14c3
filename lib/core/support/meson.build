core_sources += files(
  'alias.c',
  'budget.c',
  'error.c',
  'file.c',
  'memo.c',
  'text.c',
)
