core_sources += files(
  'abc.c',
  'parameters.c',
  'particles.c',
  'restriction.c',
  'rules.c',
  'standard.c',
  'theory.c',
  'traits.c',
)
