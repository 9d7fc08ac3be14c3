/* The propagators of a subprocess that phase space should follow. */
#ifndef BGME_GENERATOR_PEAKS_H
#define BGME_GENERATOR_PEAKS_H

#include "lib/generator/phase_space/space.h"

/* A set of peaks, with a bit for each. */
__extension__ typedef unsigned __int128 bgme_peak_set;

typedef struct bgme_peaks {
    int count;
    bgme_peak items[BGME_MAX_PEAKS]; /* The most important first. */
    double importance[BGME_MAX_PEAKS];
    bgme_peak_set compatible[BGME_MAX_PEAKS]; /* The others that one tree can follow too. */
} bgme_peaks;

static inline bgme_peak_set bgme_peak_bit(int index)
{
    return (bgme_peak_set)1 << index;
}

/* Of the space, it needs the beams. */
bgme_status bgme_peaks_find(const bgme_process *handle, const bgme_externals *externals,
                            const bgme_space *space, bgme_peaks *peaks);

/* The least pT of a leg. At a fixed energy, a cut on its angle gives one too. */
double bgme_pt_cut(const bgme_externals *o, const bgme_space *space, int leg);

#endif
