# Modules that other programs load. They use the public API alone and find libbgme beside them.

shared_module('bgme_umami', 'umami/card.c', 'umami/slice.c', 'umami/tables.c', 'umami/umami.c',
  dependencies: [bgme_dep, threads_dep],
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: module_dir,
  install_rpath: '$ORIGIN',
)

shared_library('bgme_blha', 'blha/blha.c', 'blha/contract.c', 'blha/parameters.c',
  dependencies: [bgme_dep, m_dep],
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_rpath: '$ORIGIN',
)

sherpa_option = get_option('sherpa')
sherpa_config = find_program('Sherpa-config', version: '>=3', required: sherpa_option)
if not sherpa_config.found() or not add_languages('cpp', native: false, required: sherpa_option)
  subdir_done()
endif

# A Sherpa that has been moved, as the one from PyPI has, reports the folder where it was built.
fs = import('fs')
sherpa_headers = run_command(sherpa_config, '--incdir', check: true).stdout().strip()
if not fs.is_dir(sherpa_headers)
  sherpa_headers = fs.parent(fs.parent(sherpa_config.full_path())) / 'include' / 'SHERPA-MC'
endif
sherpa_args = ['-isystem', sherpa_headers]

# Sherpa's own symbols stay undefined: the program that loads the plug-in has them all.
if meson.get_compiler('cpp').has_header('PHASIC++/Process/Tree_ME2_Base.H',
  args: sherpa_args,
  required: sherpa_option,
)
  shared_module('bgme_sherpa',
    'sherpa/amplitude.cpp', 'sherpa/channel.cpp', 'sherpa/model.cpp', 'sherpa/plugin.cpp',
    cpp_args: sherpa_args,
    dependencies: bgme_dep,
    override_options: 'cpp_std=c++17',
    install: true,
    install_dir: module_dir,
    install_rpath: '$ORIGIN',
  )
endif
