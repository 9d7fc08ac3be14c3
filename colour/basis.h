/* The minimal colour basis: (n-2)! orderings for gluons (Del Duca, Dixon and Maltoni,
 * hep-ph/9910563) and (n-2)!/k! for each way to pair the quarks into k lines (Melia,
 * arXiv:1304.7809).
 *
 * Relabelling gluons maps the basis onto itself, so it is stored as a product: every topology (an
 * ordering with its free gluons in ascending order) times every permutation of the free gluons. */
#ifndef BGME_COLOUR_BASIS_H
#define BGME_COLOUR_BASIS_H

#include "colour/ordering.h"

typedef struct bgme_basis_term {
    bgme_legmap flow; /* See flow.h. */
    double coefficient;
} bgme_basis_term;

typedef struct bgme_basis {
    bgme_partons partons;
    int n_free; /* All but the fixed ones, and those that close a ring. */
    uint8_t free_gluon[BGME_ORDERING_CAPACITY]; /* Ascending. */
    size_t n_permutations;                      /* n_free! */
    bool has_fixed_gluons;
    size_t n_topologies;
    bgme_ordering *topologies;
    /* For other vertices than QCD's, else NULL: no gluon is free, and topology t stands for the sum
     * of the terms from first_term[t] up to first_term[t + 1]. */
    bgme_basis_term *terms;
    size_t *first_term;
} bgme_basis;

typedef struct bgme_basis_rules {
    bgme_legset
        line_ends[BGME_ORDERING_CAPACITY]; /* By quark: the antiquarks that its line may reach. */
    bgme_legset strangers[BGME_ORDERING_CAPACITY]; /* By quark: legs that its colour never meets. */
    bgme_legset
        fixed_gluons; /* They are unlike the others, so each topology has its place for them. */
    uint32_t cluster_counts; /* Bit c is set if orderings of c clusters are wanted. */
    size_t max_topologies;
    /* Instead of the minimal basis, list the colour flows: strings from a quark to an antiquark,
     * one after the other, or without quarks a ring that starts with the lowest gluon. */
    bool flows;
} bgme_basis_rules;

typedef enum bgme_basis_outcome {
    BGME_BASIS_OK,
    BGME_BASIS_TOO_LARGE,
    BGME_BASIS_NO_MEMORY
} bgme_basis_outcome;

/* Whatever the outcome, free the basis with bgme_basis_release(). */
bgme_basis_outcome bgme_basis_init(bgme_basis *basis, bgme_partons partons,
                                   const bgme_basis_rules *rules);
void bgme_basis_release(bgme_basis *basis);

static inline size_t bgme_basis_size(const bgme_basis *basis)
{
    return basis->n_topologies * basis->n_permutations;
}

/* The ordering whose i-th free gluon is free_gluon[p(i)], with p the permutation of that index. */
bgme_ordering bgme_basis_ordering(const bgme_basis *basis, size_t topology, size_t permutation);

/* Writes where each cluster starts, then the ordering's length; returns the number of clusters. */
int bgme_ordering_clusters(const bgme_ordering *ordering, bgme_partons partons, int *starts);

#endif
