core_sources += files(
  'closings.c',
  'cost.c',
  'lower.c',
  'lower_sum.c',
  'schedule.c',
)
