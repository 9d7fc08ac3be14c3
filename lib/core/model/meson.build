core_sources += files(
  'model.c',
  'parameters.c',
  'particles.c',
  'vertices.c',
)
