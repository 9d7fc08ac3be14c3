#include "lib/core/input/flavours.h"

#include "lib/core/model/traits.h"
#include "lib/core/support/error.h"
#include "lib/core/support/memo.h"

#include <stdlib.h>

/* A particle that a leg may be. */
typedef struct option {
    int pdg;
    bool is_fermion;
    /* Its conserved numbers, as the digits of one large number. If those of a process add up to
     * zero, so do these. The converse may fail, which only leaves the diagram count some work. */
    uint64_t charges;
} option;

typedef struct lister {
    const bgme_pattern *pattern;
    bgme_flavour_list *list;
    bgme_budget budget;
    BGME_ARRAY(option) options[BGME_MAX_LEGS];
    int previous[BGME_MAX_LEGS]; /* The last leg before it with its label, side and role, or -1. */
    size_t chosen[BGME_MAX_LEGS];
    uint64_t resonance_charges[BGME_MAX_STEPS];
    uint64_t charges_before[BGME_MAX_LEGS + 1]; /* Of the chosen legs before each one. */
    bgme_memo seen;                             /* The choices' fingerprints. */
} lister;

static void add_option(lister *l, const bgme_theory *theory, int leg, int pdg)
{
    const bgme_species *species = &theory->rules.species.items[bgme_theory_species(theory, pdg)];
    const bgme_label *label = l->pattern->label[leg];
    if (label && label->jet && !bgme_is_massless(species)) return;
    BGME_PUSH(&l->budget, l->options[leg], (option){pdg, species->spin == BGME_SPINOR, 0});
}

static void add_charges(lister *l, const bgme_model *model, const bgme_quantum_number *number)
{
    for (int leg = 0; leg < l->pattern->legs.n_legs; leg++)
        for (size_t i = 0; i < l->options[leg].count; i++) {
            option *o = &l->options[leg].items[i];
            const int value = bgme_quantum_number_of(model, number, o->pdg);
            o->charges =
                257 * o->charges + (uint64_t)(leg < l->pattern->legs.n_incoming ? -value : value);
        }
    for (int step = 1; step < l->pattern->legs.chain.n_steps; step++)
        l->resonance_charges[step] =
            257 * l->resonance_charges[step] +
            (uint64_t)bgme_quantum_number_of(model, number, l->pattern->legs.resonance[step]);
}

static void list_options(lister *l, const bgme_theory *theory)
{
    const bgme_pattern *p = l->pattern;
    for (int leg = 0; leg < p->legs.n_legs; leg++) {
        l->previous[leg] = -1;
        if (!p->label[leg]) {
            add_option(l, theory, leg, p->legs.pdg[leg]);
            continue;
        }
        for (const int *pdg = p->label[leg]->pdg; *pdg; pdg++) add_option(l, theory, leg, *pdg);
        for (int other = leg < p->legs.n_incoming ? 0 : p->legs.n_incoming; other < leg; other++)
            if (p->label[other] && p->label[other]->pdg == p->label[leg]->pdg &&
                bgme_same_role(&p->legs.chain, p->legs.n_incoming, other, leg))
                l->previous[leg] = other;
    }
    const bgme_model *model = theory->model;
    for (int i = 0; i < model->n_quantum_numbers; i++)
        if (bgme_conserves(theory, &model->quantum_numbers[i]))
            add_charges(l, model, &model->quantum_numbers[i]);
}

/* Jets stand with the beams' flavours first and gluons last, and a quark before its antiquark.
 * Subprocesses that differ only by the names of their quarks then have their legs in the same
 * order. */
static int place_of_jet(const int *pdg, int n_incoming, int leg)
{
    int flavour = 2 + abs(pdg[leg]);
    for (int beam = n_incoming - 1; beam >= 0 && pdg[leg] != BGME_PDG_GLUON; beam--)
        if (abs(pdg[leg]) == abs(pdg[beam])) flavour = beam;
    return 2 * flavour + (pdg[leg] < 0);
}

static void sort_jets(const lister *l, int *pdg)
{
    const bgme_pattern *p = l->pattern;
    for (int leg = p->legs.n_incoming; leg < p->legs.n_legs; leg++)
        for (int at = leg, before; (before = l->previous[at]) >= 0 && p->label[at]->jet;
             at = before)
            if (place_of_jet(pdg, p->legs.n_incoming, before) >
                place_of_jet(pdg, p->legs.n_incoming, at)) {
                const int later = pdg[before];
                pdg[before] = pdg[at];
                pdg[at] = later;
            }
}

/* Equal resonances may choose the same decays in another order. */
static bool is_new(lister *l, const int *pdg)
{
    const bgme_subprocess *legs = &l->pattern->legs;
    if (legs->chain.n_steps < 3) return true;
    const bgme_key key = {{bgme_fingerprint(legs, pdg, legs->chain.steps[BGME_PRODUCTION].legs)}};
    if (bgme_memo_find(&l->seen, key, &(uint32_t){0})) return false;
    bgme_memo_add(&l->seen, &l->budget, key, 0);
    return true;
}

static void add_choice(lister *l)
{
    bgme_flavours choice = {.serial = (int)l->list->choices.count};
    for (int leg = 0; leg < l->pattern->legs.n_legs; leg++) {
        const option *o = &l->options[leg].items[l->chosen[leg]];
        choice.pdg[leg] = o->pdg;
        choice.n_fermions += o->is_fermion;
    }
    choice.both_beam_orders = l->previous[1] == 0 && choice.pdg[0] != choice.pdg[1];
    sort_jets(l, choice.pdg);
    if (!is_new(l, choice.pdg)) return;
    if (choice.serial == BGME_MAX_FLAVOUR_CHOICES)
        l->budget.status =
            BGME_FAIL(BGME_ERR_LIMIT,
                      "there are more than %d choices of flavours; use fewer legs or flavours",
                      BGME_MAX_FLAVOUR_CHOICES);
    else
        BGME_PUSH(&l->budget, l->list->choices, choice);
}

/* Whether each step that ends with this leg conserves the numbers. A step's legs are consecutive.
 */
static bool conserves(const lister *l, int leg)
{
    const bgme_chain *chain = &l->pattern->legs.chain;
    for (int step = 0; step < chain->n_steps; step++) {
        const uint32_t legs = chain->steps[step].legs;
        if (legs >> leg == 1 &&
            l->charges_before[leg + 1] - l->charges_before[__builtin_ctz(legs)] !=
                l->resonance_charges[step])
            return false;
    }
    return true;
}

/* Legs with the same label choose in rising order, so that each set comes up once. */
static void choose_from(lister *l, int leg)
{
    for (size_t i = l->previous[leg] < 0 ? 0 : l->chosen[l->previous[leg]];
         i < l->options[leg].count && l->budget.status == BGME_OK; i++) {
        l->chosen[leg] = i;
        l->charges_before[leg + 1] = l->charges_before[leg] + l->options[leg].items[i].charges;
        if (!conserves(l, leg)) continue;
        if (leg + 1 < l->pattern->legs.n_legs)
            choose_from(l, leg + 1);
        else
            add_choice(l);
    }
}

static int compare_choices(const void *left, const void *right)
{
    const bgme_flavours *a = left, *b = right;
    return a->n_fermions != b->n_fermions ? a->n_fermions - b->n_fermions : a->serial - b->serial;
}

bgme_status bgme_list_flavours(const bgme_pattern *pattern, const bgme_theory *theory,
                               bgme_flavour_list *list)
{
    lister l = {pattern, list, .budget = {.limit = SIZE_MAX}};
    *list = (bgme_flavour_list){0};
    list_options(&l, theory);
    choose_from(&l, 0);
    bgme_memo_release(&l.seen);
    for (int leg = 0; leg < BGME_MAX_LEGS; leg++) free(l.options[leg].items);
    if (list->choices.count)
        qsort(list->choices.items, list->choices.count, sizeof(bgme_flavours), compare_choices);
    return l.budget.status;
}
