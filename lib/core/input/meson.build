core_sources += files(
  'card.c',
  'flavours.c',
  'options.c',
  'subprocess.c',
)
