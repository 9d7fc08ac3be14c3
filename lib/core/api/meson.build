core_sources += files(
  'emit.c',
  'evaluate.c',
  'facts.c',
  'parameters.c',
  'process.c',
  'subprocesses.c',
  'tables.c',
)
