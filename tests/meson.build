# Real files, which some tests read if they are beside the checkout.
test_env = environment({'BGME_SHARED_DIR': meson.project_source_root() / '..' / 'shared'})

subdir('oracle')
subdir('support')

cmocka_dep = dependency('cmocka', required: get_option('cmocka'), disabler: true)
if not cmocka_dep.found()
  warning('cmocka was not found, so most tests are left out; ./dev test installs it')
endif

subdir('core')
subdir('unit')
subdir('sampling')
subdir('cuda')
subdir('emit')
subdir('faults')
subdir('fuzz')
subdir('tool')
subdir('ufo')
subdir('benchmark')
subdir('generator')
