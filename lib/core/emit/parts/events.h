#include "lib/core/kernels/event.h"

/* Evaluates the events from `first` on, one in each lane, and returns how many are bad. Lanes
 * beyond the end repeat the last event. The spread legs' states are taken one after another, and
 * added in the tree that add_squares() begins. */
BGME_KERNEL size_t evaluate_lanes(const bgme_events *events, size_t first, const double *couplings,
                                  cell *arena)
{
    const bgme_signature *signature = &frozen.program.signature;
    const size_t last = events->count - 1;
    BGME_UNROLL
    for (int i = 0; i < BGME_LANES; i++) {
        const size_t event = first + i < last ? first + i : last;
        const double *p = events->momenta + (ptrdiff_t)event * events->event_stride;
        for (int leg = 0; leg < signature->n_legs; leg++)
            for (int mu = 0; mu < 4; mu++)
                *lane_in(arena + BGME_MOMENTUM_CELL(leg) + mu, i) =
                    p[leg * events->leg_stride + mu * events->component_stride];
        *lane_in(arena + BGME_STRONG_CELL(signature->n_legs), i) =
            events->alpha_s ? events->alpha_s[event] : events->default_alpha_s;
    }
    const lane checked = begin_events(signature, couplings, arena);

    cell shares[1 << SPREAD];
#ifdef __CUDACC__
#pragma unroll 1
#endif
    for (int choice = 0; choice < 1 << SPREAD; choice++) {
        for (int bit = 0; bit < frozen.program.spread; bit++)
            store(arena + BGME_CHOICE_CELL(signature->n_legs, bit), splat(choice >> bit & 1));
        run_operations(couplings, arena);
        store(shares + choice, add_squares(&frozen.program, arena));
    }
    const lane sum = add_pairwise(shares, 1 << SPREAD, 1);
    const judgement v = judge_rounding(signature, load_rounding(signature, arena), sum, checked);
    cell value, status, error2;
    store(&value, sum * event_weight(signature, arena));
    store(&status, v.status);
    store(&error2, v.error2);

    size_t n_bad = 0;
    for (int i = 0; i < BGME_LANES && first + i <= last; i++)
        n_bad += finish_event(signature, events, first + i, *lane_in(&value, i),
                              (int)*lane_in(&status, i), *lane_in(&error2, i)) != BGME_EVENT_OK;
    return n_bad;
}

BGME_KERNEL bgme_events packed_events(size_t n_events, const double *momenta, const double *alpha_s,
                                      double *me2)
{
#ifdef __cplusplus
    bgme_events events = {};
#else
    bgme_events events = {0};
#endif
    events.count = n_events;
    events.momenta = momenta;
    events.component_stride = 1;
    events.leg_stride = 4;
    events.event_stride = 4 * frozen.program.signature.n_legs;
    events.alpha_s = alpha_s;
    events.default_alpha_s = DEFAULT_ALPHA_S;
    events.me2 = me2;
    return events;
}
