core_sources += files(
  'card.c',
  'options.c',
  'subprocess.c',
)
