# test_models.py needs NumPy, so .ci/hosts runs it, on the installed commands.
if not tool_python.found()
  subdir_done()
endif

ufo_env = tool_env
ufo_env.set('BGME_UFO', tool_python.full_path() + ' -B "' + meson.project_build_root() / 'lib/ufo/bgme-ufo"')

foreach name : ['converter', 'references', 'files']
  test('ufo_' + name, tool_python,
    args: ['-B', '-m', 'unittest', 'test_' + name],
    workdir: meson.current_source_dir(),
    env: ufo_env,
    depends: bgme_tool,
    suite: 'tool',
    timeout: 300,
  )
endforeach
