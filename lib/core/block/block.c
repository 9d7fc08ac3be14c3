#include "lib/core/block/block.h"

#include "lib/core/block/choose.h"
#include "lib/core/block/timing.h"
#include "lib/core/program/schedule.h"

#include <stdlib.h>

void bgme_block_program_destroy(bgme_block_program *program)
{
    if (!program) return;
    bgme_program_destroy(program->prologue);
    free(program->steps);
    free(program->factors);
    free(program->rows);
    free(program->matrices);
    free(program);
}

/* A block gives one number for each event, from one run of its steps. */
static const char *what_rules_blocks_out(const bgme_plan *plan)
{
    const bgme_options *options = plan->request->options;
    if (options->scheme == BGME_SCHEME_THREAD) return "gpu_scheme=thread";
    if (plan->method.double_double) return "precision=double-double";
    if (options->colour_sum == BGME_COLOUR_SUM_CUBLAS) return "colour_sum=cublas";
    if (plan->signature.strategy.colour == BGME_COLOUR_SAMPLED) return "colour=co-sampled";
    if (plan->method.keeps_squares) return "each helicity or flow has a value of its own";
    if (plan->method.differentiates) return "a gradient needs a reverse sweep";
    for (size_t i = 0; i < plan->graph.terms.count; i++)
        if (plan->graph.terms.items[i].kernel == BGME_OP_EPSILON)
            return "a vertex has the tensor epsilon";
    return NULL;
}

bgme_status bgme_gpu_scheme_choose(bgme_plan *plan, const bgme_program *for_threads, bgme_chip chip,
                                   bgme_gpu_scheme *scheme)
{
    const bgme_options *options = plan->request->options;
    const bool single = plan->method.single_currents;
    *scheme =
        (bgme_gpu_scheme){.chip = chip,
                          .why_not_block = what_rules_blocks_out(plan),
                          .thread_cycles = bgme_thread_cycles(&chip, single, for_threads->cost) *
                                           (1 << for_threads->spread)};
    if (scheme->why_not_block) return BGME_OK;

    const bgme_budget before = plan->budget;
    scheme->block = bgme_block_choose(plan, &chip, &scheme->counts);
    const bgme_status status = plan->budget.status;
    plan->budget = before;
    if (!scheme->block) {
        scheme->counts = (bgme_block_counts){0};
        scheme->why_not_block = status == BGME_OK ? "it does not fit in shared memory"
                                                  : "its layout does not fit in max_memory";
    } else if (options->scheme == BGME_SCHEME_AUTO &&
               scheme->thread_cycles < scheme->counts.cycles) {
        bgme_block_program_destroy(scheme->block);
        scheme->block = NULL;
        scheme->why_not_block = "threads take fewer cycles";
    }
    return status == BGME_ERR_LIMIT ? BGME_OK : status;
}
