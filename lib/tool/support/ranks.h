/* The tool as one of several MPI ranks. Outside a launcher, MPI is never started. */
#ifndef TOOL_RANKS_H
#define TOOL_RANKS_H

#include <bgme/generator.h>

#include <stdbool.h>

struct ranks {
    const struct mpi_module *mpi; /* NULL outside a launcher. */
    int rank, count;
    int rank_on_machine;
};

/* Reports its own failure. With `alone`, any launcher is ignored. */
bool ranks_start(struct ranks *ranks, bool alone);
void ranks_end(const struct ranks *ranks);

/* The lowest rank for which `claim` holds, or -1. Every rank must ask. */
int ranks_first(const struct ranks *ranks, bool claim);

bgme_status ranks_join(const struct ranks *ranks, bgme_generator *generator);

#endif
