#include "colour/basis.h"

#include "colour/permutation.h"

#include <stdlib.h>

/* The beginning of a topology, with the legs that are still to be placed. */
typedef struct prefix {
    bgme_ordering ordering;
    bgme_partons left;
    uint8_t open_quark[BGME_ORDERING_CAPACITY];
    int depth, clusters;
    bool is_ring;
    bgme_legset ring_end; /* The gluon that has to come last, if any. */
} prefix;

static prefix followed_by(prefix p, int leg)
{
    p.ordering.leg[p.ordering.length++] = (uint8_t)leg;
    if (bgme_has_leg(p.left.quarks, leg)) {
        p.clusters += p.depth == 0;
        p.open_quark[p.depth++] = (uint8_t)leg;
    }
    if (bgme_has_leg(p.left.antiquarks, leg)) p.depth--;
    const bgme_legset others = ~(1U << leg);
    p.left =
        (bgme_partons){p.left.quarks & others, p.left.antiquarks & others, p.left.gluons & others};
    return p;
}

/* A cluster starts with its lowest quark, which makes each cyclic order appear once. */
static bgme_legset legs_that_may_follow(const prefix *p, const bgme_basis_rules *rules)
{
    const bgme_legset gluons = p->left.gluons & ~p->ring_end,
                      unfixed = gluons & ~rules->fixed_gluons;
    const bgme_legset next_gluons = (gluons & rules->fixed_gluons) | (unfixed & -unfixed);
    if (p->is_ring) return gluons ? next_gluons : p->ring_end;
    if (p->depth == 0)
        return rules->cluster_counts >> (p->clusters + 1) ? p->left.quarks & -p->left.quarks : 0;
    const int quark = p->open_quark[p->depth - 1];
    return ((rules->flows ? 0 : p->left.quarks) | next_gluons |
            (p->left.antiquarks & rules->line_ends[quark])) &
           ~rules->strangers[quark];
}

/* Counts the topologies that start with p, and stores them once there is room. */
static void complete(bgme_basis *basis, const bgme_basis_rules *rules, const prefix *p)
{
    if (!bgme_coloured_legs(p->left)) {
        if (!(rules->cluster_counts >> p->clusters & 1)) return;
        if (basis->topologies) basis->topologies[basis->n_topologies] = p->ordering;
        basis->n_topologies++;
        return;
    }
    for (bgme_legset next = legs_that_may_follow(p, rules);
         next && basis->n_topologies <= rules->max_topologies; next &= next - 1) {
        const prefix longer = followed_by(*p, bgme_lowest_leg(next));
        complete(basis, rules, &longer);
    }
}

bgme_basis_outcome bgme_basis_init(bgme_basis *basis, bgme_partons partons,
                                   const bgme_basis_rules *rules)
{
    *basis = (bgme_basis){.partons = partons, .has_fixed_gluons = rules->fixed_gluons != 0};
    prefix start = {.left = partons, .is_ring = partons.gluons && !partons.quarks};
    if (start.is_ring) {
        start = followed_by(start, bgme_lowest_leg(partons.gluons));
        start.clusters = 1;
        if (!rules->flows) start.ring_end = 1U << (31 - __builtin_clz(partons.gluons));
    }
    bgme_legset free_gluons = start.left.gluons & ~start.ring_end & ~rules->fixed_gluons;
    for (; free_gluons; free_gluons &= free_gluons - 1)
        basis->free_gluon[basis->n_free++] = (uint8_t)bgme_lowest_leg(free_gluons);
    basis->n_permutations = bgme_factorial(basis->n_free);

    complete(basis, rules, &start);
    if (basis->n_topologies > rules->max_topologies) return BGME_BASIS_TOO_LARGE;
    basis->topologies = calloc(basis->n_topologies + 1, sizeof *basis->topologies);
    if (!basis->topologies) return BGME_BASIS_NO_MEMORY;
    basis->n_topologies = 0;
    complete(basis, rules, &start);
    return BGME_BASIS_OK;
}

void bgme_basis_release(bgme_basis *basis)
{
    free(basis->topologies);
    free(basis->terms);
    free(basis->first_term);
    basis->topologies = NULL;
    basis->terms = NULL;
    basis->first_term = NULL;
}

bgme_ordering bgme_basis_ordering(const bgme_basis *basis, size_t topology, size_t permutation)
{
    const bgme_permutation p = bgme_permutation_of_index(permutation, basis->n_free);
    bgme_ordering ordering = basis->topologies[topology];
    for (int i = 0, slot = 0; i < ordering.length && slot < basis->n_free; i++)
        if (ordering.leg[i] == basis->free_gluon[slot])
            ordering.leg[i] = basis->free_gluon[p.image[slot++]];
    return ordering;
}

int bgme_ordering_clusters(const bgme_ordering *ordering, bgme_partons partons, int *starts)
{
    int count = 0, depth = partons.quarks ? 0 : 1;
    for (int i = 0; i < ordering->length; i++) {
        if (i == 0 || depth == 0) starts[count++] = i;
        depth += bgme_has_leg(partons.quarks, ordering->leg[i]);
        depth -= bgme_has_leg(partons.antiquarks, ordering->leg[i]);
    }
    starts[count] = ordering->length;
    return count;
}
