executable('gradient', 'gradient.c', dependencies: [bgme_dep, support_dep])
executable('groups', 'groups.c', dependencies: [bgme_dep, support_dep])
executable('ratios', 'ratios.c', dependencies: [bgme_dep, support_dep])
executable('rounding', 'rounding.c', dependencies: [bgme_dep, support_dep])

if tool_python.found()
  test('benchmark_smoke', tool_python,
    args: ['-B', '-m', 'unittest', 'test_benchmark'],
    workdir: meson.current_source_dir(),
    env: tool_env,
    depends: bgme_tool,
    suite: 'tool',
    timeout: 300,
  )
endif
