#include "lib/tool/events/helicities.h"

bool has_polarised_beams(const struct origin *origin)
{
    return origin->beams[0].polarisation != 0 || origin->beams[1].polarisation != 0;
}

int leg_of_beam(const struct event *event, int beam)
{
    return event->momenta[0][3] >= event->momenta[1][3] ? beam : 1 - beam;
}

void move_to_helicity_frame(const struct origin *origin, const struct decay_tree *tree,
                            double *momenta)
{
    if (origin->program != MADGRAPH || origin->frame.length) return;
    const single_event e = decay_tree_event(tree, momenta);
    const four_vector total = incoming_momentum(&e);
    boost_to_rest(&e, total, invariant_mass(total));
}

double weigh_helicities(const struct origin *origin, bool as_given, const bgme_process *handle,
                        const int *order, const struct event *event, const double *parts)
{
    /* A polarised proton does not pass its polarisation on to a parton. */
    double polarisation[BGME_MAX_LEGS] = {0};
    for (int beam = 0; beam < 2 && event->process.n_incoming == 2; beam++)
        if (event->process.pdg[leg_of_beam(event, beam)] == origin->beams[beam].pdg)
            polarisation[leg_of_beam(event, beam)] = origin->beams[beam].polarisation;

    double sum = 0;
    bool is_possible = false;
    for (size_t row = 0; row < bgme_process_helicity_count(handle); row++) {
        int8_t helicities[BGME_MAX_LEGS];
        bgme_process_helicities(handle, row, helicities);
        double weight = 1;
        bool fits = true;
        for (int leg = 0; fits && leg < event->process.n_legs; leg++) {
            if (as_given && event->helicities[order[leg]] != UNKNOWN_HELICITY)
                fits = helicities[leg] == event->helicities[order[leg]];
            else
                weight *= 1 + polarisation[leg] * helicities[leg];
        }
        if (fits) sum += weight * parts[row];
        is_possible |= fits;
    }
    return is_possible ? sum : NAN;
}
