core_sources += files(
  'card.c',
  'options.c',
  'reaction.c',
)
