/* Each topology is projected on the flows of the expansion, and the orderings then follow linearly.
 */
#include "colour/matrix.h"

#include "colour/expansion.h"

#include <math.h>
#include <stdlib.h>

/* One term of a topology's colour factor, written in flows of U(N). */
typedef struct unitary_term {
    bgme_flow flow;
    size_t topology;
    double coefficient;
} unitary_term;

typedef struct projection {
    const bgme_basis *basis;
    bgme_expansion expansion;
    double power_of_n[BGME_ORDERING_CAPACITY + 1];
    double *on_flow; /* [topology][flow] */
    unitary_term *terms;
    size_t n_terms;
    int correlated[2]; /* The legs of T_a . T_b, unless they are equal. */
} projection;

/* T^a_ij T^a_kl = delta_il delta_kj - delta_ij delta_kl / N, for each of `gluons`. */
static void list_terms(projection *p, unitary_term term, bgme_legset gluons)
{
    if (!gluons) {
        p->terms[p->n_terms++] = term;
        return;
    }
    const bgme_legset others = gluons & (gluons - 1);
    /* The trace of one generator is zero. */
    if (bgme_legmap_get(term.flow, bgme_lowest_leg(gluons)) == bgme_lowest_leg(gluons)) return;
    list_terms(p, term, others);
    term.flow = bgme_flow_detach(term.flow, p->basis->partons, bgme_lowest_leg(gluons));
    term.coefficient /= -BGME_COLOURS;
    list_terms(p, term, others);
}

static int compare_terms(const void *left, const void *right)
{
    const unitary_term *a = left, *b = right;
    if (a->flow != b->flow) return a->flow < b->flow ? -1 : 1;
    return (a->coefficient > b->coefficient) - (a->coefficient < b->coefficient);
}

/* Adds up the terms from `first` on that have equal flows. Most of the 1/N terms then cancel. */
static void merge_terms(projection *p, size_t first)
{
    const double least = 1 / p->power_of_n[BGME_ORDERING_CAPACITY]; /* Anything less is rounding. */
    const size_t end = p->n_terms;
    qsort(p->terms + first, end - first, sizeof *p->terms, compare_terms);
    p->n_terms = first;
    for (size_t i = first; i < end;) {
        unitary_term sum = p->terms[i++];
        while (i < end && p->terms[i].flow == sum.flow)
            sum.coefficient += p->terms[i++].coefficient;
        if (fabs(sum.coefficient) > least) p->terms[p->n_terms++] = sum;
    }
}

static bool list_topology(projection *p, size_t topology)
{
    const bgme_expansion *e = &p->expansion;
    const size_t ordering = topology * p->basis->n_permutations, first = p->n_terms;
    /* Commutators are traceless, so without quarks all the 1/N terms cancel. */
    const bgme_legset with_singlet =
        p->basis->partons.quarks || p->basis->terms ? p->basis->partons.gluons : 0;
    const size_t most = (e->first[ordering + 1] - e->first[ordering])
                        << bgme_count_legs(with_singlet);
    unitary_term *grown = realloc(p->terms, (first + most + 1) * sizeof *grown);
    if (!grown) return false;
    p->terms = grown;
    for (size_t t = e->first[ordering]; t < e->first[ordering + 1]; t++)
        list_terms(p, (unitary_term){e->flows[e->terms[t].flow], topology, e->terms[t].coefficient},
                   with_singlet);
    merge_terms(p, first);
    return true;
}

/* Applies T_a . T_b to the terms from `first` on. */
static bool correlate_terms(projection *p, size_t first)
{
    const size_t end = p->n_terms;
    unitary_term *grown =
        realloc(p->terms, (first + (end - first) * BGME_MAX_CORRELATED_FLOWS + 1) * sizeof *grown);
    if (!grown) return false;
    p->terms = grown;
    for (size_t i = first; i < end; i++) {
        const unitary_term term = p->terms[i];
        bgme_flow flows[BGME_MAX_CORRELATED_FLOWS];
        double factors[BGME_MAX_CORRELATED_FLOWS];
        const int count = bgme_flow_correlate(term.flow, p->basis->partons, p->correlated[0],
                                              p->correlated[1], flows, factors);
        for (int k = 0; k < count; k++)
            p->terms[k ? p->n_terms++ : i] =
                (unitary_term){flows[k], term.topology, factors[k] * term.coefficient};
    }
    merge_terms(p, first);
    return true;
}

/* In U(N), two flows contribute N for each closed index loop: forward along one, back along the
 * other. */
static void find_unitary_entries(const projection *p, bgme_flow flow, double *with_flow)
{
    const bgme_legset sources = p->basis->partons.quarks | p->basis->partons.gluons;
    uint8_t previous[BGME_ORDERING_CAPACITY + 1] = {0};
    for (bgme_legset set = sources; set; set &= set - 1)
        previous[bgme_legmap_get(flow, bgme_lowest_leg(set))] = (uint8_t)bgme_lowest_leg(set);
    for (size_t f = 0; f < p->expansion.n_flows; f++) {
        const bgme_flow other = p->expansion.flows[f];
        int loops = 0;
        for (bgme_legset unseen = sources; unseen; loops++)
            for (int leg = bgme_lowest_leg(unseen); bgme_has_leg(unseen, leg);
                 leg = previous[bgme_legmap_get(other, leg)])
                unseen ^= 1U << leg;
        with_flow[f] = p->power_of_n[loops];
    }
}

/* Counting loops is what takes time, so it is done once for all topologies that have a flow. */
static bool project_exactly(projection *p)
{
    const size_t n_flows = p->expansion.n_flows;
    for (size_t s = 0, first = 0; s < p->basis->n_topologies; s++, first = p->n_terms)
        if (!list_topology(p, s) ||
            (p->correlated[0] != p->correlated[1] && !correlate_terms(p, first)))
            return false;
    double *with_flow = calloc(n_flows + 1, sizeof *with_flow);
    if (!with_flow) return false;
    if (p->n_terms) qsort(p->terms, p->n_terms, sizeof *p->terms, compare_terms);
    for (size_t i = 0; i < p->n_terms; i++) {
        const unitary_term term = p->terms[i];
        if (i == 0 || term.flow != p->terms[i - 1].flow)
            find_unitary_entries(p, term.flow, with_flow);
        double *sum = p->on_flow + term.topology * n_flows;
        for (size_t f = 0; f < n_flows; f++) sum[f] += term.coefficient * with_flow[f];
    }
    free(with_flow);
    return true;
}

static bool project_leading(projection *p)
{
    const bgme_expansion *e = &p->expansion;
    const double norm =
        p->power_of_n[bgme_count_legs(p->basis->partons.gluons) - 2] * (p->power_of_n[2] - 1);
    for (size_t s = 0; s < p->basis->n_topologies; s++) {
        const size_t *first = e->first + s * p->basis->n_permutations;
        for (size_t t = first[0]; t < first[1]; t++)
            p->on_flow[s * e->n_flows + e->terms[t].flow] = norm * e->terms[t].coefficient;
    }
    return true;
}

static double *entries_by(bool (*project)(projection *), const bgme_basis *basis, int a, int b)
{
    const size_t n_orderings = basis->n_topologies * basis->n_permutations;
    projection p = {.basis = basis, .power_of_n = {1}, .correlated = {a, b}};
    const bgme_expansion *e = &p.expansion;
    for (int i = 0; i < BGME_ORDERING_CAPACITY; i++)
        p.power_of_n[i + 1] = BGME_COLOURS * p.power_of_n[i];
    if (bgme_expansion_init(&p.expansion, basis))
        p.on_flow = calloc(basis->n_topologies * e->n_flows + 1, sizeof *p.on_flow);
    double *entries = p.on_flow && project(&p)
                          ? calloc(basis->n_topologies * n_orderings + 1, sizeof *entries)
                          : NULL;

    for (size_t s = 0; entries && s < basis->n_topologies; s++)
        for (size_t w = 0; w < n_orderings; w++) {
            const double *on_flow = p.on_flow + s * e->n_flows;
            double sum = 0;
            for (size_t t = e->first[w]; t < e->first[w + 1]; t++)
                sum += e->terms[t].coefficient * on_flow[e->terms[t].flow];
            entries[s * n_orderings + w] = sum;
        }
    free(p.on_flow);
    free(p.terms);
    bgme_expansion_release(&p.expansion);
    return entries;
}

double *bgme_matrix_entries_create(const bgme_basis *basis)
{
    return entries_by(project_exactly, basis, 0, 0);
}

double *bgme_correlator_entries_create(const bgme_basis *basis, int a, int b)
{
    return entries_by(project_exactly, basis, a, b);
}

double *bgme_leading_entries_create(const bgme_basis *basis)
{
    return entries_by(project_leading, basis, 0, 0);
}
