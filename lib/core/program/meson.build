core_sources += files(
  'contractions.c',
  'cost.c',
  'lower.c',
  'lower_sum.c',
  'schedule.c',
)
