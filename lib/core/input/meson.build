core_sources += files(
  'card.c',
  'flavours.c',
  'options.c',
  'statement.c',
  'subprocess.c',
)
