core_sources += files(
  'diagrams.c',
  'externals.c',
  'feynman.c',
  'combine.c',
  'graph.c',
  'legs.c',
  'merge.c',
  'branches.c',
  'recursion.c',
  'wanted.c',
)
