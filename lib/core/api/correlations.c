#include "lib/core/api/correlations.h"

#include "lib/core/support/error.h"

static bgme_status check_strategy(const bgme_options *options, const bgme_batch *batch)
{
    if (options->colour != BGME_COLOUR_SUMMED || options->helicity != BGME_HELICITY_SUMMED)
        return BGME_FAIL(BGME_ERR_ARGUMENT,
                         "correlators, amplitudes and density matrices need all colours and "
                         "helicities: use the options colour=co-summed helicity=summed");
    if (batch->helicities)
        return BGME_FAIL(
            BGME_ERR_ARGUMENT,
            "correlators, amplitudes and density matrices are for all helicities, so "
            "the batch cannot give `helicities`; polarise legs in the process instead");
    if (batch->spin_correlations && !batch->spin_vectors)
        return BGME_FAIL(BGME_ERR_ARGUMENT, "spin_correlations needs spin_vectors");
    return BGME_OK;
}

static bgme_status check_member(const bgme_member *member, const bgme_batch *batch)
{
    const bgme_structure *s = &member->family->structure;
    if (batch->amplitudes && !bgme_all_interfere(&s->combinations))
        return BGME_FAIL(BGME_ERR_ARGUMENT, "%s is a part of a square, which has no amplitudes",
                         member->subprocess.name);
    for (int leg = 0; leg < s->n_legs && (batch->spin_tensors || batch->spin_correlations); leg++) {
        const bgme_species *species = &s->rules.species.items[s->species[leg]];
        if (species->spin == BGME_VECTOR && bgme_is_massless(species) &&
            (s->chain.polarisation[leg] == BGME_LEFT || s->chain.polarisation[leg] == BGME_RIGHT))
            return BGME_FAIL(
                BGME_ERR_ARGUMENT,
                "%s has a gluon or photon of one helicity, which has no spin correlations",
                member->subprocess.name);
    }
    return BGME_OK;
}

/* The side of the density matrix, if all subprocesses agree on each leg's part in it. */
static bgme_status find_density_side(bgme_members members, uint64_t legs, size_t *side)
{
    const uint8_t *n_spins = members.items[0]->family->signature.strategy.n_spins;
    for (int i = 0; i < members.count; i++) {
        const bgme_member *member = members.items[i];
        if (!legs || legs >> member->subprocess.n_legs)
            return BGME_FAIL(BGME_ERR_ARGUMENT, "density_legs must have bits for legs of %s",
                             member->subprocess.name);
        if (member->swapped && legs & 3)
            return BGME_FAIL(BGME_ERR_ARGUMENT, "density_legs cannot have a beam that is one of a "
                                                "group such as p; name the beams");
        for (int leg = 0; leg < BGME_MAX_LEGS; leg++)
            if (legs >> leg & 1 && member->family->signature.strategy.n_spins[leg] != n_spins[leg])
                return BGME_FAIL(BGME_ERR_ARGUMENT,
                                 "density_legs has leg %d, whose spin differs between subprocesses",
                                 leg);
    }
    *side = 1;
    for (int leg = 0; leg < BGME_MAX_LEGS; leg++) *side *= legs >> leg & 1 ? n_spins[leg] : 1;
    if (*side > BGME_MAX_DENSITY_STATES)
        return BGME_FAIL(BGME_ERR_LIMIT, "density_legs has %zu spin states, and the limit is %d",
                         *side, BGME_MAX_DENSITY_STATES);
    return BGME_OK;
}

bgme_status bgme_describe_correlations(const bgme_process *process, const bgme_batch *batch,
                                       bgme_events *events)
{
    const bgme_members members = bgme_members_of(process);
    size_t side = 0;
    bgme_status status = check_strategy(&process->group->options, batch);
    for (int i = 0; i < members.count && status == BGME_OK; i++)
        status = check_member(members.items[i], batch);
    if (status == BGME_OK && batch->density_matrices)
        status = find_density_side(members, batch->density_legs, &side);

    const bgme_row_lengths rows = process->rows;
    events->colour_correlations = batch->colour_correlations;
    events->spin_tensors = batch->spin_tensors;
    events->spin_vectors = batch->spin_correlations ? batch->spin_vectors : NULL;
    events->spin_correlations = batch->spin_correlations;
    events->amplitudes = batch->amplitudes;
    events->density_matrices = batch->density_matrices;
    events->density_legs = batch->density_legs;
    events->n_helicities = rows.helicities;
    events->n_pairs = rows.legs * (rows.legs - 1) / 2;
    events->n_legs2 = rows.legs * rows.legs;
    events->n_orderings = rows.orderings;
    events->n_amplitudes = rows.helicities * rows.orderings;
    events->n_density_entries = side * side;
    return status;
}
