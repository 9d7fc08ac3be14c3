core_sources += files(
  'amplitudes.c',
  'helicities.c',
  'limits.c',
  'plan.c',
  'request.c',
  'sectors.c',
  'tables.c',
)
