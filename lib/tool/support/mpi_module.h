/* The tool's calls of MPI lie in a module that it opens only under a launcher. An MPI library may
 * take over signals, such as SIGHUP, as soon as it is loaded. */
#ifndef TOOL_MPI_MODULE_H
#define TOOL_MPI_MODULE_H

#include "lib/tool/support/ranks.h"

struct mpi_module {
    void (*start)(struct ranks *ranks);
    void (*end)(void);
    int (*minimum)(int mine);
    bgme_generator_gather *gather;
};

extern const struct mpi_module bgme_mpi_module;

#endif
