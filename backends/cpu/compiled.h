/* compile=on: machine code in place of the interpreter. */
#ifndef BGME_BACKENDS_CPU_COMPILED_H
#define BGME_BACKENDS_CPU_COMPILED_H

#include "backends/cpu/isa.h"
#include "lib/core/input/options.h"

/* Sets program->compiled, if the options ask for it and the program is not too large. */
bgme_status bgme_cpu_compile(bgme_program *program, const bgme_isa *isa,
                             const bgme_options *options);

/* Unloads that code, if any, and destroys the program, which may be NULL. */
void bgme_cpu_program_destroy(bgme_program *program);

#endif
