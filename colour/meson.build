colour_sources = files(
  'basis.c',
  'expansion.c',
  'flow.c',
  'fourier.c',
  'matrix.c',
  'operators.c',
  'sum.c',
  'symmetry.c',
)
