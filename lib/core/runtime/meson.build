core_sources += files(
  'calibrate.c',
  'catalogue.c',
  'engines.c',
  'group.c',
  'passes.c',
  'rescue.c',
  'routing.c',
)
