# The samplers' functions are in libbgme too.
sampling_sources = files(
  'api/sampler.c',
  'brems_file.c',
  'models.c',
  'settings.c',
  'table.c',
)
