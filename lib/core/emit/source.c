/* Puts whole source files together. */
#include "lib/core/emit/emit.h"
#include "lib/core/emit/names.h"
#include "lib/core/emit/operations.h"
#include "lib/core/emit/page.h"
#include "lib/core/emit/texts.h"
#include "lib/core/program/schedule.h"
#include "lib/core/support/error.h"

#include <stdlib.h>
#include <string.h>

typedef struct size {
    size_t operations;
    double multiply_adds;
} size;

/* Up to these, a program becomes straight-line code. On a CPU, longer code no longer comes from the
 * instruction cache; for CUDA, they keep the compiler under a minute. */
static const size cpu_limit = {250, 4000}, gpu_limit = {400, 13000};

/* The sums over the orderings of sampled colours have to outlast a run. */
static bool is_straight(const bgme_program *program, size limit)
{
    return program->n_ops <= limit.operations &&
           program->cost.multiply_adds <= limit.multiply_adds &&
           program->signature.strategy.colour != BGME_COLOUR_SAMPLED;
}

/* Spreads legs until the amplitudes of eight lanes fit in a second-level cache. */
static bgme_status lay_out_for_c(bgme_plan *plan, bgme_program **program)
{
    enum { AMPLITUDE_CELLS = 12000 };
    int spread = 0;
    while (spread < plan->max_spread && bgme_plan_amplitude_cells(plan, spread) > AMPLITUDE_CELLS)
        spread++;
    return bgme_program_create(plan, spread, program);
}

/* Each spread leg about halves the code, but repeats some work, and spills no less. */
static bgme_status lay_out_for_cuda(bgme_plan *plan, bgme_program **program)
{
    for (int spread = 0;; spread++) {
        const bgme_status status = bgme_program_create(plan, spread, program);
        if (status != BGME_OK || is_straight(*program, gpu_limit)) return status;
        if (spread == plan->max_spread || (*program)->n_ops > gpu_limit.operations) break;
        bgme_program_destroy(*program);
    }
    return BGME_FAIL(BGME_ERR_LIMIT,
                     "the plan is too large for one CUDA kernel: it has %zu operations and %.0f "
                     "multiply-adds a pass, and the limits are %zu and %.0f; backend=cuda runs it",
                     (*program)->n_ops, (*program)->cost.multiply_adds, gpu_limit.operations,
                     gpu_limit.multiply_adds);
}

typedef struct language {
    bgme_status (*lay_out)(bgme_plan *plan, bgme_program **program);
    const size *limit;
    const char *before_name, *after_name; /* In the comment at the top. */
    const char *definitions, *entry;
} language;

#define ARGUMENTS                                                                                  \
    " *   momenta  [n_events][legs][E, px, py, pz] in GeV, incoming legs first and physical\n"     \
    " *   alpha_s  [n_events], or NULL for the value below\n"                                      \
    " *   me2      [n_events], |M|^2 as bgme_evaluate() gives it; NaN for a bad event\n *\n"

static const language c = {
    .lay_out = lay_out_for_c,
    .limit = &cpu_limit,
    .before_name = "size_t",
    .after_name =
        "(size_t n_events, const double *momenta, const double *alpha_s,\n"
        " *       double *me2);\n *\n" ARGUMENTS
        " * It returns the number of bad events, and any number of threads may call it at once.\n"
        " * Compile it as C11 with GCC or Clang, and link with -lm:\n *\n"
        " *   cc -O3 -march=native -ffp-contract=off -fno-math-errno -c FILE.c\n",
    .definitions = "",
    .entry = bgme_text_c_entry,
};

static const language cuda = {
    .lay_out = lay_out_for_cuda,
    .limit = &gpu_limit,
    .before_name = "extern \"C\" __global__ void",
    .after_name = "(size_t n_events, const double *momenta,\n"
                  " *       const double *alpha_s, double *me2);\n *\n" ARGUMENTS
                  " * The arrays are in device memory. Launch at least n_events threads, along x, "
                  "in blocks of\n"
                  " * up to 256. Compile it with nvcc or NVRTC:\n *\n"
                  " *   nvcc -std=c++17 -fmad=false -arch=native -c FILE.cu\n",
    .definitions = "#define BGME_LANES 1\n",
    .entry = bgme_text_cuda_entry,
};

static bgme_status write_program(FILE *file, const bgme_program *program, const language *l)
{
    fprintf(file, "%s%s", bgme_text_prelude, bgme_text_run);
    return bgme_write_operations(file, program, is_straight(program, *l->limit));
}

bgme_status bgme_emit_operations(const bgme_program *program, char **text)
{
    bgme_page page;
    bgme_status status = bgme_page_open(&page);
    if (status != BGME_OK) return status;
    status = write_program(page.file, program, &c);
    fputs("__attribute__((visibility(\"default\"))) void " BGME_COMPILED_NAME
          "(void *arena, const double *couplings)\n"
          "{\n    run_operations(couplings, arena);\n}\n",
          page.file);
    return bgme_page_close(&page, status, text);
}

/* A process's name is made of particles' names and orders, so it cannot end the comment. */
static void write_heading(FILE *file, const bgme_plan *plan, const bgme_program *program,
                          const language *l, const char *name)
{
    const bgme_subprocess *subprocess = plan->request->subprocess;
    fprintf(file, "/* |M|^2 of %s, written by bgme %s.\n * SPDX-License-Identifier: MIT\n *\n",
            subprocess->name, BGME_RELEASE);
    fprintf(file, " *   %s %s%s *\n", l->before_name, name, l->after_name);
    fputs(" * Options and parameters are fixed. The legs have these codes and masses:\n *\n", file);
    for (int leg = 0; leg < subprocess->n_legs; leg++)
        fprintf(file, " *   %8d  %.15g\n", subprocess->pdg[leg], program->couplings[leg]);
    fprintf(file, " */\n#define DEFAULT_ALPHA_S %.17g\n#define BGME_ENTRY %s\n",
            plan->request->options->parameters.value[BGME_AS], name);
    fputs(l->definitions, file);
}

static bgme_status check_strategy(const bgme_plan *plan)
{
    if (plan->method.single_colour_sum || plan->method.double_double)
        return BGME_FAIL(BGME_ERR_OPTION, "generated source needs precision=double");
    if (!plan->method.one_state && !plan->method.draws_colours) return BGME_OK;
    return BGME_FAIL(BGME_ERR_OPTION, "generated source draws no random numbers, so it needs "
                                      "helicity=summed, and colour=co-summed or lc");
}

/* Outside its comments and strings. */
static bool has_word(const char *text, const char *word)
{
    while (*text) {
        const size_t length = strspn(text, BGME_LETTERS "0123456789_");
        if (length == strlen(word) && strncmp(text, word, length) == 0) return true;
        const char *end = strncmp(text, "/*", 2) == 0 ? strstr(text, "*/")
                          : *text == '"'              ? strchr(text + 1, '"')
                                                      : NULL;
        text = end ? end + 1 : text + (length ? length : 1);
    }
    return false;
}

static bgme_status check_name(const language *l, const char *name)
{
    const char *const texts[] = {bgme_text_prelude, bgme_text_run, bgme_text_operations,
                                 bgme_text_events, l->entry};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        if (has_word(texts[i], name))
            return BGME_FAIL(BGME_ERR_OPTION, "name cannot be '%s'; the file itself uses that name",
                             name);
    if (bgme_name_is_reserved(name))
        return BGME_FAIL(BGME_ERR_OPTION,
                         "name cannot be '%s'; the language or its library uses that name", name);
    return BGME_OK;
}

static bgme_status emit_file(bgme_plan *plan, const language *l, const char *name,
                             const char *definitions, char **text)
{
    bgme_program *program = NULL;
    bgme_page page;
    bgme_status status = check_strategy(plan);
    if (status == BGME_OK) status = check_name(l, name);
    if (status == BGME_OK) status = l->lay_out(plan, &program);
    if (status == BGME_OK) status = bgme_page_open(&page);
    if (status == BGME_OK) {
        write_heading(page.file, plan, program, l, name);
        fputs(definitions, page.file);
        status = write_program(page.file, program, l);
        fprintf(page.file, "%s%s", bgme_text_events, l->entry);
        status = bgme_page_close(&page, status, text);
    }
    bgme_program_destroy(program);
    return status;
}

bgme_status bgme_emit_c(bgme_plan *plan, const char *name, char **text)
{
    return emit_file(plan, &c, name, "", text);
}

bgme_status bgme_emit_cuda(bgme_plan *plan, const char *name, char **text)
{
    return emit_file(plan, &cuda, name, "", text);
}

bgme_status bgme_emit_kernel(bgme_plan *plan, char **text)
{
    return emit_file(plan, &cuda, BGME_COMPILED_NAME, "#define BGME_FOR_LIBRARY\n", text);
}
