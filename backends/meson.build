threads_source = files('cpu/threads.c') # The generator has a copy of its own.
backend_sources = threads_source + files(
  'sampler.c',
  'select.c',
  'cpu/compiled.c',
  'cpu/compiler.c',
  'cpu/cpu.c',
  'cpu/sampler.c',
  'cpu/isa.c',
  'cpu/queue.c',
  'cuda/cuda.c',
  'hybrid/hybrid.c',
)
subdir('cuda')

# The same kernels once per instruction set. Only these files get the flags, so nothing runs an
# instruction before the processor has been asked for it.
isa_flags = {'baseline': ['-DBGME_LANES=2']}
if host_machine.cpu_family() == 'x86_64'
  isa_flags += {
    'avx2': ['-DBGME_LANES=4', '-mavx2', '-mfma'],
    'avx512': ['-DBGME_LANES=8', '-mavx512f', '-mavx512dq', '-mfma'],
  }
endif
# An interpreter clears the registers' upper halves once, not after each of its steps. Its rows of
# zeros are too short to be worth the call of memset() that GCC would make of them.
interpreter_args = cc.get_supported_arguments('-mno-vzeroupper', '-fno-tree-loop-distribute-patterns')
isa_libraries = []
foreach isa, flags : isa_flags
  interpret = '-DBGME_INTERPRET=bgme_interpret_'
  interpret_gradient = '-DBGME_INTERPRET_GRADIENT=bgme_interpret_gradient_' + isa
  foreach name, part : {
    'lanes': [files('cpu/lanes.c', 'cpu/draws.c'), [
      interpret + isa,
      '-DBGME_INTERPRET_SINGLE=bgme_interpret_single_' + isa,
      '-DBGME_INTERPRET_DOUBLE_DOUBLE=bgme_interpret_double_double_' + isa,
      interpret_gradient,
      '-DBGME_INTERPRET_DOUBLE_DOUBLE_GRADIENT=bgme_interpret_double_double_gradient_' + isa,
      '-DBGME_RUN_EVENTS=bgme_run_' + isa,
      '-DBGME_DRAW_RANGE=bgme_draw_' + isa,
    ]],
    'double': ['cpu/interpreter.c', interpreter_args + [interpret + isa]],
    'single': ['cpu/interpreter.c', interpreter_args + [interpret + 'single_' + isa, '-DBGME_SINGLE']],
    'reverse': ['cpu/reverse.c', interpreter_args + [interpret + isa, interpret_gradient]],
    'double_double': ['cpu/double_double.cpp', [interpret + 'double_double_' + isa]],
    'double_double_gradient': ['cpu/double_double.cpp',
      [interpret + 'double_double_gradient_' + isa, '-DBGME_WITH_ADJOINTS']],
  }
    isa_libraries += static_library('bgme_@0@_@1@'.format(name, isa), part[0],
      c_args: library_args + flags + part[1],
      cpp_args: library_args + flags + part[1] + ['-fno-exceptions', '-fno-rtti', '-Wno-psabi'],
      include_directories: internal_include,
      gnu_symbol_visibility: 'hidden',
      pic: true,
    )
  endforeach
endforeach
