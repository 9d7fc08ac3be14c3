#define STACK_CELLS 256

size_t BGME_ENTRY(size_t n_events, const double *momenta, const double *alpha_s, double *me2);

size_t BGME_ENTRY(size_t n_events, const double *momenta, const double *alpha_s, double *me2)
{
    const bool small = ARENA_CELLS <= STACK_CELLS;
    cell on_stack[ARENA_CELLS <= STACK_CELLS ? ARENA_CELLS : 1];
    cell *arena =
        small ? on_stack : (cell *)aligned_alloc(sizeof(cell), ARENA_CELLS * sizeof(cell));
    if (!arena) {
        for (size_t event = 0; event < n_events; event++) me2[event] = NAN;
        return n_events;
    }
    const bgme_events events = packed_events(n_events, momenta, alpha_s, me2);
    size_t n_bad = 0;
    for (size_t first = 0; first < n_events; first += BGME_LANES)
        n_bad += evaluate_lanes(&events, first, frozen_couplings, arena);
    if (!small) free(arena);
    return n_bad;
}
