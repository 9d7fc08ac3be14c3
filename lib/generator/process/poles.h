/* The poles of a subprocess: those that phase space should follow, and those that cuts must
 * keep it from. */
#ifndef BGME_GENERATOR_POLES_H
#define BGME_GENERATOR_POLES_H

#include "lib/generator/process/subprocesses.h"

enum { BGME_MAX_PEAKS = 64 };

/* Sets of outgoing legs whose mass has a peak; of each node, only the legs and poles are set. */
typedef struct bgme_peaks {
    int count;
    bgme_splitting items[BGME_MAX_PEAKS];
} bgme_peaks;

/* A lower bound that the cuts put on the mass of two outgoing legs. */
double bgme_least_pair_mass(const bgme_cuts *cuts, const bgme_externals *o, int a, int b);

/* Fails, and says what to set, if the cross section is infinite. */
bgme_status bgme_poles_find(const bgme_subprocess_class *subprocess, const bgme_settings *settings,
                            bgme_peaks *peaks);

#endif
