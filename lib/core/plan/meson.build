core_sources += files(
  'amplitudes.c',
  'helicities.c',
  'limits.c',
  'plan.c',
  'problem.c',
  'sectors.c',
  'tables.c',
)
