/* How a plan runs on a GPU, and the counts behind that. The CUDA module uses this too. */
#ifndef BGME_BLOCK_SCHEME_H
#define BGME_BLOCK_SCHEME_H

#include "lib/core/format/block.h"
#include "lib/core/support/facts.h"

/* All is counted, and so the same on every machine and in every run. Cycles are those of one
 * multiprocessor for one whole event. */
typedef struct bgme_block_counts {
    int n_segments, n_parts, resident_blocks;
    double cycles; /* An estimate of the time, by which choices are made. */
    double memory_cycles, arithmetic_cycles; /* For which either pipe is busy. */
    /* The share of a phase for which a warp has work, and of that work for which a thread has. */
    double warps_busy, threads_busy;
} bgme_block_counts;

typedef struct bgme_gpu_scheme {
    bgme_chip chip;
    bgme_block_program *block; /* NULL if each lane is a thread's. */
    const char *why_not_block;
    bgme_block_counts counts; /* Of the best layout in blocks, if there is one. */
    double thread_cycles;     /* The estimate for the other scheme. */
} bgme_gpu_scheme;

static inline void bgme_gpu_scheme_describe(const bgme_gpu_scheme *scheme, bgme_facts *facts)
{
    const bgme_block_program *block = scheme->block;
    const bgme_block_counts *counts = &scheme->counts;
    char target[16];
    snprintf(target, sizeof target, "sm_%d", scheme->chip.capability);
    bgme_facts_add_word(facts, "target", target);
    bgme_facts_add_word(facts, "gpu_scheme", block ? "block" : "thread");
    bgme_facts_add_count(facts, "thread_scheme_cycles", scheme->thread_cycles);
    if (counts->cycles > 0) bgme_facts_add_count(facts, "block_scheme_cycles", counts->cycles);
    if (!block) {
        bgme_facts_add_word(facts, "why_not_block", scheme->why_not_block);
        return;
    }
    bgme_facts_add_count(facts, "block_events", 1 << block->shape.event_bits);
    bgme_facts_add_count(facts, "block_warps", block->shape.n_warps);
    bgme_facts_add_count(facts, "block_segments", counts->n_segments);
    bgme_facts_add_count(facts, "block_parts", counts->n_parts);
    bgme_facts_add_count(facts, "block_phases", block->shape.n_phases);
    bgme_facts_add_count(facts, "block_shared_bytes", (double)bgme_block_shared_bytes(block));
    bgme_facts_add_count(facts, "block_step_bytes", (double)(block->n_steps * sizeof(bgme_step)));
    bgme_facts_add_count(facts, "resident_blocks", counts->resident_blocks);
    bgme_facts_add_count(facts, "shared_memory_cycles", counts->memory_cycles);
    bgme_facts_add_count(facts, "arithmetic_cycles", counts->arithmetic_cycles);
    bgme_facts_add_count(facts, "warps_busy_percent", 100 * counts->warps_busy);
    bgme_facts_add_count(facts, "threads_busy_percent", 100 * counts->threads_busy);
}

#endif
