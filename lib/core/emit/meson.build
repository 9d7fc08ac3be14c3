# In the order in which a generated file has them.
emit_texts = custom_target('emit_texts',
  input: [
    'parts/prelude.h', '../kernels/run.h', 'parts/operations.h', 'parts/events.h',
    'parts/c_entry.h', 'parts/cuda_entry.h',
  ],
  output: 'texts.c',
  depfile: 'texts.d',
  command: [find_program('embed.py'), meson.project_source_root(), '@OUTPUT@', '@DEPFILE@', '@INPUT@'],
)
core_sources += [files('card.c', 'graphviz.c', 'names.c', 'operations.c', 'page.c', 'source.c'), emit_texts]
