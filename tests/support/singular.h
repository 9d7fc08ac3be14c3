/* Seeded events that are rich in soft and collinear legs. It needs no test framework. */
#ifndef TESTS_SUPPORT_SINGULAR_H
#define TESTS_SUPPORT_SINGULAR_H

#include <bgme/bgme.h>

/* [n_events][n_legs][4] at this energy, for the caller to free. Each outgoing leg may be soft, or
 * collinear with a beam or another leg, by up to `decades` powers of ten in its energy or angle.
 * With none, the events are ordinary ones. Two in three events are also boosted along the beams. */
double *draw_singular_events(const bgme_process *process, double sqrt_s, double decades,
                             uint64_t seed, size_t n_events);

#endif
