core_sources += files(
  'amplitudes.c',
  'couplings.c',
  'helicities.c',
  'limits.c',
  'method.c',
  'plan.c',
  'resonances.c',
  'rounding.c',
  'sectors.c',
  'structure.c',
  'survey.c',
  'tables.c',
)
