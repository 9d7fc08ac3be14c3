oracle_library = static_library('oracle',
  'colour_tensors.c',
  'diagrams.c',
  'feynman_rules.c',
  'leading_colour.c',
  'oracle.c',
  'phase_space.c',
  'random_process.c',
  'waves.c',
  dependencies: m_dep,
  override_options: ['optimization=2'], # At 3, GCC 12 sees overruns in recursions that have none.
)
