core_sources += files(
  'correlations.c',
  'derivatives.c',
  'emit.c',
  'evaluate.c',
  'facts.c',
  'models.c',
  'parameters.c',
  'process.c',
  'subprocesses.c',
  'tables.c',
  'widths.c',
)
