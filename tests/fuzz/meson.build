fuzz_library_dep = declare_dependency(
  link_with: libbgme.get_static_lib(),
  include_directories: internal_include,
)

# Blocks this short make the window slide within the small inputs of a fuzzer.
fuzz_tool_dep = declare_dependency(
  link_with: static_library('fuzz_readers', tool_reader_sources,
    c_args: ['-DHAVE_HDF5=0', '-DHAVE_ZLIB=0', '-DINPUT_BLOCK_BYTES=61'],
    include_directories: internal_include,
  ),
  dependencies: [fuzz_library_dep, m_dep],
)

# Each has NAME.c and a folder seeds/NAME.
harnesses = {
  'brems': fuzz_library_dep,
  'card': fuzz_library_dep,
  'lhe': fuzz_tool_dep,
  'model': fuzz_library_dep,
  'options': fuzz_library_dep,
  'process': fuzz_library_dep,
  'table': fuzz_tool_dep,
}

foreach name, dependencies : harnesses
  test('replay_' + name,
    executable('replay_' + name, name + '.c', 'replay.c', dependencies: dependencies),
    args: meson.current_source_dir() / 'seeds' / name,
    suite: 'fuzz',
  )
  if cc.get_id() == 'clang'
    executable('fuzz_' + name, name + '.c',
      dependencies: dependencies,
      link_args: '-fsanitize=fuzzer',
      build_by_default: false,
    )
  endif
endforeach
