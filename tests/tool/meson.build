tool_python = find_program('python3', required: false)
if not tool_python.found()
  subdir_done()
endif

tool_env = test_env
tool_env.set('BGME_TOOL', bgme_tool.full_path())
tool_env.set('BGME_TOOL_HAS_ZLIB', zlib_dep.found().to_int().to_string())

foreach name : ['command_line', 'table', 'lhe', 'origin', 'correlations', 'reweight', 'bench',
  'sample', 'emit', 'real_files']
  test('tool_' + name, tool_python,
    args: ['-B', '-m', 'unittest', 'test_' + name],
    workdir: meson.current_source_dir(),
    env: tool_env,
    depends: bgme_tool,
    suite: 'tool',
    timeout: 300,
  )
endforeach
