core_sources += files(
  'census.c',
  'externals.c',
  'feynman.c',
  'fusion.c',
  'graph.c',
  'legs.c',
  'merge.c',
  'ordering.c',
  'recursion.c',
)
