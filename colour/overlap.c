#include "colour/overlap.h"

#include "colour/expansion.h"

#include <math.h>
#include <stdlib.h>

typedef struct weighted_flow {
    bgme_flow flow;
    double coefficient;
} weighted_flow;

/* The overlaps of one colour factor with every flow of the expansion. */
typedef struct projection {
    bgme_partons partons;
    const bgme_expansion *expansion;
    double power_of_n[BGME_WORD_CAPACITY + 1];
    double *on_flow;
    weighted_flow *unitary; /* The colour factor as flows of U(N). */
    size_t n_unitary;
} projection;

/* In U(N), two flows overlap by N for each closed index loop: forward along one, back along the
 * other. */
static void add_unitary_overlaps(projection *p, bgme_flow flow, double coefficient)
{
    const bgme_legset sources = p->partons.quarks | p->partons.gluons;
    uint8_t previous[BGME_WORD_CAPACITY + 1] = {0};
    for (bgme_legset set = sources; set; set &= set - 1)
        previous[bgme_legmap_get(flow, bgme_lowest_leg(set))] = (uint8_t)bgme_lowest_leg(set);
    for (size_t f = 0; f < p->expansion->n_flows; f++) {
        const bgme_flow other = p->expansion->flows[f];
        int loops = 0;
        for (bgme_legset unseen = sources; unseen; loops++)
            for (int leg = bgme_lowest_leg(unseen); bgme_has_leg(unseen, leg);
                 leg = previous[bgme_legmap_get(other, leg)])
                unseen ^= 1U << leg;
        p->on_flow[f] += coefficient * p->power_of_n[loops];
    }
}

/* T^a_ij T^a_kl = delta_il delta_kj - delta_ij delta_kl / N, for each of `gluons`. */
static void list_unitary(projection *p, bgme_flow flow, double coefficient, bgme_legset gluons)
{
    if (!gluons) {
        p->unitary[p->n_unitary++] = (weighted_flow){flow, coefficient};
        return;
    }
    const bgme_legset others = gluons & (gluons - 1);
    list_unitary(p, flow, coefficient, others);
    list_unitary(p, bgme_flow_detach(flow, p->partons, bgme_lowest_leg(gluons)),
                 -coefficient / BGME_COLOURS, others);
}

static int compare_flows(const void *left, const void *right)
{
    const weighted_flow *a = left, *b = right;
    if (a->flow != b->flow) return a->flow < b->flow ? -1 : 1;
    return (a->coefficient > b->coefficient) - (a->coefficient < b->coefficient);
}

/* Commutators are traceless, so without quarks the 1/N terms cancel. */
static bgme_legset gluons_with_singlet(bgme_partons partons)
{
    return partons.quarks ? partons.gluons : 0;
}

/* With quarks most of them cancel too, so equal flows are added up before they are projected. */
static void project_word(projection *p, size_t word)
{
    const bgme_expansion *e = p->expansion;
    p->n_unitary = 0;
    for (size_t t = e->first[word]; t < e->first[word + 1]; t++)
        list_unitary(p, e->flows[e->terms[t].flow], e->terms[t].coefficient,
                     gluons_with_singlet(p->partons));
    qsort(p->unitary, p->n_unitary, sizeof *p->unitary, compare_flows);

    const double least = 1 / p->power_of_n[BGME_WORD_CAPACITY]; /* Anything smaller is rounding. */
    for (size_t f = 0; f < e->n_flows; f++) p->on_flow[f] = 0;
    for (size_t i = 0; i < p->n_unitary;) {
        const bgme_flow flow = p->unitary[i].flow;
        double sum = 0;
        while (i < p->n_unitary && p->unitary[i].flow == flow) sum += p->unitary[i++].coefficient;
        if (fabs(sum) > least) add_unitary_overlaps(p, flow, sum);
    }
}

static void project_leading(projection *p, size_t word)
{
    const bgme_expansion *e = p->expansion;
    const double norm =
        p->power_of_n[bgme_count_legs(p->partons.gluons) - 2] * (p->power_of_n[2] - 1);
    for (size_t f = 0; f < e->n_flows; f++) p->on_flow[f] = 0;
    for (size_t t = e->first[word]; t < e->first[word + 1]; t++)
        p->on_flow[e->terms[t].flow] = norm * e->terms[t].coefficient;
}

static bool allocate(projection *p, size_t n_words)
{
    const bgme_expansion *e = p->expansion;
    size_t most_terms = 1;
    for (size_t w = 0; w < n_words; w++)
        if (e->first[w + 1] - e->first[w] > most_terms) most_terms = e->first[w + 1] - e->first[w];
    p->unitary =
        calloc(most_terms << bgme_count_legs(gluons_with_singlet(p->partons)), sizeof *p->unitary);
    p->on_flow = calloc(e->n_flows + 1, sizeof *p->on_flow);
    return p->unitary && p->on_flow;
}

static double *overlaps_by(void (*project)(projection *, size_t), const bgme_basis *basis)
{
    const size_t n_words = basis->n_skeletons * basis->n_permutations;
    bgme_expansion e;
    projection p = {.partons = basis->partons, .expansion = &e, .power_of_n = {1}};
    for (int i = 0; i < BGME_WORD_CAPACITY; i++)
        p.power_of_n[i + 1] = BGME_COLOURS * p.power_of_n[i];
    double *overlaps = NULL;
    if (bgme_expansion_init(&e, basis) && allocate(&p, n_words))
        overlaps = calloc(basis->n_skeletons * n_words + 1, sizeof *overlaps);

    for (size_t s = 0; overlaps && s < basis->n_skeletons; s++) {
        project(&p, s * basis->n_permutations);
        for (size_t w = 0; w < n_words; w++) {
            double sum = 0;
            for (size_t t = e.first[w]; t < e.first[w + 1]; t++)
                sum += e.terms[t].coefficient * p.on_flow[e.terms[t].flow];
            overlaps[s * n_words + w] = sum;
        }
    }
    free(p.on_flow);
    free(p.unitary);
    bgme_expansion_release(&e);
    return overlaps;
}

double *bgme_overlaps_create(const bgme_basis *basis)
{
    return overlaps_by(project_word, basis);
}

double *bgme_leading_overlaps_create(const bgme_basis *basis)
{
    return overlaps_by(project_leading, basis);
}
