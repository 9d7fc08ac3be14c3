/* The subprocesses of a collision. Choices of flavours with equal matrix elements share one. */
#ifndef BGME_GENERATOR_SUBPROCESSES_H
#define BGME_GENERATOR_SUBPROCESSES_H

#include "lib/core/support/budget.h"
#include "lib/generator/process/settings.h"

enum { BGME_FINGERPRINT_POINTS = 4 };

typedef struct bgme_flavours {
    int pdg[BGME_MAX_LEGS];
    bool mirrored; /* It also stands for the collision with the beams exchanged. */
} bgme_flavours;

typedef struct bgme_subprocess {
    bgme_process *handle; /* That of the first member. */
    bgme_externals externals;
    BGME_ARRAY(bgme_flavours) members;
    int lowest_alpha_s_power, highest_alpha_s_power;
    double fingerprint[BGME_FINGERPRINT_POINTS];
} bgme_subprocess;

typedef BGME_ARRAY(bgme_subprocess) bgme_subprocesses;

/* Fills a zeroed list with at least one subprocess. Free it even if this fails. */
bgme_status bgme_subprocesses_find(const char *process, const bgme_settings *settings,
                                   const char *options, bgme_subprocesses *list);

void bgme_subprocesses_free(bgme_subprocesses *list);

#endif
