/* The subprocesses of a run. Choices of flavours that differ only in their luminosity count as one.
 */
#ifndef BGME_GENERATOR_SUBPROCESSES_H
#define BGME_GENERATOR_SUBPROCESSES_H

#include "lib/core/support/budget.h"
#include "lib/generator/process/settings.h"

enum { BGME_MAX_PROCESSES = 32 }; /* In a list. */

typedef struct bgme_flavour_choice {
    int pdg[BGME_MAX_LEGS];
    bool mirrored; /* It also stands for the collision with the beams exchanged. */
} bgme_flavour_choice;

typedef struct bgme_subprocess_class {
    int process;                /* Its place in the list. */
    int equivalent;             /* As bgme_process_equivalent() gives it. */
    const bgme_process *handle; /* Of the first member. */
    bgme_externals externals;
    BGME_ARRAY(bgme_flavour_choice) members;
} bgme_subprocess_class;

typedef struct bgme_subprocesses {
    bgme_process *group;
    int n_processes;
    bool is_hadron[2];
    BGME_ARRAY(bgme_subprocess_class) classes;
} bgme_subprocesses;

/* Fills a zeroed list with at least one class. Free it even if this fails. */
bgme_status bgme_subprocesses_find(const char *process, const bgme_settings *settings,
                                   const char *options, bgme_subprocesses *list);

/* A further handle with the numbering of such a list's group. Destroy it even if this fails. */
bgme_status bgme_subprocesses_plan(const char *process, const bgme_settings *settings,
                                   const char *options, bgme_process **group);

void bgme_subprocesses_free(bgme_subprocesses *list);

#endif
