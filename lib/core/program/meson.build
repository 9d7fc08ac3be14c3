core_sources += files(
  'cells.c',
  'contractions.c',
  'cost.c',
  'lower.c',
  'lower_sum.c',
  'reversal.c',
  'schedule.c',
)
