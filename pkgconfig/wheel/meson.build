# What a wheel holds beside the libraries and the tool, which meson-python takes from libdir.
packages = import('python').find_installation(pure: true).get_install_dir()
root = meson.project_source_root()

foreach package : ['lib/hosts/python/bgme', 'lib/ufo/bgme_ufo']
  install_subdir(root / package, install_dir: packages, exclude_directories: '__pycache__')
endforeach
install_subdir(root / 'include/bgme', install_dir: packages / 'bgme/include')

# A wheel has no symbolic links, so these linker scripts serve -lbgme and -lbgme-generator.
foreach name : ['libbgme.so', 'libbgme-generator.so']
  configure_file(
    input: 'link.in',
    output: name,
    configuration: {'SONAME': name + '.1'},
    install_dir: get_option('libdir'),
  )
endforeach
