core_sources += files(
  'card.c',
  'flavours.c',
  'model_card.c',
  'model_file.c',
  'model_reader.c',
  'model_vertices.c',
  'options.c',
  'statement.c',
  'subprocess.c',
)
