# C++ serves only to overload the operators of double-double numbers.
project('bgme', 'c', 'cpp',
  version: '1.0.0',
  license: 'MIT',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'buildtype=release', 'warning_level=3'],
)

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', language: 'c')
add_project_arguments(
  cc.get_supported_arguments('-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla'),
  language: 'c',
)

m_dep = cc.find_library('m', required: false)
dl_dep = cc.find_library('dl', required: false)
threads_dep = dependency('threads')
openmp_dep = dependency('openmp', required: get_option('openmp'))

public_include = include_directories('include')
internal_include = include_directories('.', 'include')

# Options for every file of the library. Contraction is off because the kernels spell out each
# multiply-add, which keeps an event's bits the same in every loop that computes it.
library_args = ['-fno-math-errno', '-ffp-contract=off']

# A wheel has no symbolic links, so a library's file is named as its soname there.
library_version = get_option('wheel') ? {} : {'version': meson.project_version()}
# Unless their folder differs from the default, meson-python takes modules for Python's own.
module_dir = get_option('wheel') ? get_option('libdir') / '.' : get_option('libdir')

subdir('include')
subdir('colour')
subdir('backends')
subdir('lib')
subdir(get_option('wheel') ? 'pkgconfig/wheel' : 'pkgconfig')
if get_option('tests')
  subdir('tests')
endif
