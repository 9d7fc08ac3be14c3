/* A seeded sequence of phase-space points in the centre-of-mass frame, with beams along z. */
#ifndef TOOL_POINTS_H
#define TOOL_POINTS_H

#include <bgme/bgme.h>

#include <stdbool.h>

/* The cuts apply to massless outgoing legs. NaN asks for a default. */
struct phase_space {
    double sqrt_s, pt_min, eta_max, dr_min;
    uint64_t seed;
};

struct points {
    struct phase_space space; /* With the defaults filled in */
    int n_legs, n_incoming;
    double masses[BGME_MAX_LEGS];
    double *momenta; /* [count][n_legs][4] */
    size_t count;

    size_t n_tried;
    size_t n_passed; /* Less than `count` if the cuts are so tight that points repeat. */
};

/* These report their own failures. */
bool points_start(struct points *points, const bgme_process *process, struct phase_space space);
bool points_extend(struct points *points, size_t count);

void points_free(struct points *points);

#endif
