# The converter is plain Python, so building and installing it need no interpreter.

ufo_packages = get_option('datadir') / 'bgme'
install_subdir('bgme_ufo', install_dir: ufo_packages, exclude_directories: '__pycache__')

# Within the prefix the launcher takes a relative path to the package, so the tree can be moved.
ufo_to_prefix = get_option('prefix')
if not get_option('bindir').startswith('/')
  ufo_to_prefix = '.'
  foreach folder : get_option('bindir').split('/')
    if folder not in ['', '.']
      ufo_to_prefix = ufo_to_prefix / '..'
    endif
  endforeach
endif

install_data(
  configure_file(
    input: 'launcher.py.in',
    output: 'bgme-ufo.installed',
    configuration: {'PACKAGES': ufo_to_prefix / ufo_packages},
  ),
  rename: 'bgme-ufo',
  install_dir: get_option('bindir'),
  install_mode: 'rwxr-xr-x',
)

bgme_ufo = configure_file(
  input: 'launcher.py.in',
  output: 'bgme-ufo',
  configuration: {'PACKAGES': meson.current_source_dir()},
)
