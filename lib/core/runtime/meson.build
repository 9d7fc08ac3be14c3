core_sources += files(
  'calibrate.c',
  'engines.c',
)
