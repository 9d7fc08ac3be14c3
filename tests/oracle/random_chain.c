#include "random_chain.h"

#include <stdio.h>
#include <string.h>

#include "feynman_rules.h"
#include "phase_space.h"

/* Of particles. The order is the lowest, or -1 to ask for all. */
static const struct channel {
    int pdg, qed_order, products[4];
} channels[] = {
    {6, 1, {5, 24}},          {6, 1, {21, 24, 5}},    {6, 2, {-11, 5, 12}},
    {6, 1, {24, 5}},          {23, 1, {11, -11}},     {23, 1, {1, 21, -1}},
    {23, 1, {2, -2, 21, 21}}, {23, 2, {15, -15, 22}}, {23, -1, {2, -2, 1, -1}},
    {24, 1, {-13, 14}},       {24, 1, {2, -1}},       {24, 1, {21, 4, -3}},
    {25, 1, {5, -5}},         {25, 1, {24, -24}},     {25, 2, {23, 11, -11}},
    {25, 1, {21, -5, 5}},
};

typedef struct drawer {
    oracle_random *random;
    const oracle_parameters *parameters;
    oracle_decorated_process *out;
    bool fits;
} drawer;

static bool one_in(const drawer *d, int n)
{
    return oracle_random_below(d->random, n) == 0;
}

static void append(char *text, const char *before, int number, const char *after)
{
    const size_t used = strlen(text);
    snprintf(text + used, ORACLE_CHAIN_STRING_SIZE - used, "%s%.0d%s", before, number, after);
}

static int draw_helicity(const drawer *d, int pdg, int rarity, char *text)
{
    static const int helicities[] = {-1, 1, ORACLE_TRANSVERSE, 0};
    static const char *const names[] = {"{L}", "{R}", "{T}", "{0}"};
    const int count = oracle_is_fermion(pdg)                ? 2
                      : !oracle_is_vector(pdg)              ? 0
                      : oracle_mass(d->parameters, pdg) > 0 ? 4
                                                            : 3;
    const int choice = count && one_in(d, rarity) ? oracle_random_below(d->random, count) : -1;
    append(text, " ", pdg, choice < 0 ? "" : names[choice]);
    return choice < 0 ? ORACLE_SUMMED : helicities[choice];
}

static int draw_filter(const drawer *d, int rarity)
{
    static const int codes[] = {21, 21, 22, 23, 23, 24, -24, 25, 6, -6, 5, 2, -1};
    return one_in(d, rarity) ? codes[oracle_random_below(d->random, sizeof codes / sizeof *codes)]
                             : 0;
}

static void add_step(drawer *d, oracle_step step, const int *pdg, int n_incoming, int count,
                     char *text);

static void add_decay(drawer *d, int pdg, int helicity, char *text)
{
    const struct channel *c;
    do c = &channels[oracle_random_below(d->random, sizeof channels / sizeof *channels)];
    while (c->pdg != abs(pdg));
    int products[4], count = 0;
    for (; count < 4 && c->products[count]; count++)
        products[count] = pdg > 0 ? c->products[count] : oracle_antiparticle(c->products[count]);
    append(text, ", (", pdg, "");
    add_step(d,
             (oracle_step){.pdg = pdg,
                           .helicity = helicity,
                           .qed_order = c->qed_order,
                           .width = d->parameters->width[abs(pdg)]},
             products, 0, count, text);
    append(text, ")", 0, "");
}

/* All particles of one kind in a step decay, or none does. */
static void add_step(drawer *d, oracle_step step, const int *pdg, int n_incoming, int count,
                     char *text)
{
    oracle_process *legs = &d->out->legs;
    if (!(d->fits &= d->out->chain.n_steps < ORACLE_MAX_STEPS)) return;
    const int index = d->out->chain.n_steps++, first = legs->n_legs, rarity = index ? 12 : 3;
    uint64_t decaying = oracle_random_bits(d->random);
    decaying |= oracle_random_bits(d->random); /* Three in four. */
    step.required = draw_filter(d, rarity);
    step.forbidden = draw_filter(d, rarity);
    step.forbidden_s_channel = draw_filter(d, rarity);
    char decays[ORACLE_CHAIN_STRING_SIZE] = "";
    for (int i = 0; i < count && d->fits; i++) {
        if (i == n_incoming) append(text, " > ", step.required, step.required ? " >" : "");
        const int kind = abs(pdg[i]);
        const bool decay = i >= n_incoming && (kind == ORACLE_TOP || kind >= ORACLE_Z) &&
                           decaying >> (32 + pdg[i]) & 1;
        const int helicity = draw_helicity(d, pdg[i], decay ? 2 : 8, text);
        if (decay) {
            add_decay(d, pdg[i], helicity, decays);
        } else if ((d->fits &= legs->n_legs < ORACLE_MAX_LEGS)) {
            d->out->helicities[legs->n_legs] = helicity;
            legs->pdg[legs->n_legs++] = pdg[i];
        }
    }
    append(text, step.forbidden ? " / " : "", step.forbidden, "");
    append(text, step.forbidden_s_channel ? " $$ " : "", step.forbidden_s_channel, "");
    append(text, index == 0 || step.qed_order < 0 ? " QED=99" : "", 0, decays);
    step.legs = (1u << legs->n_legs) - (1u << first);
    d->out->chain.steps[index] = step;
}

void oracle_random_chain(oracle_random *random, const oracle_parameters *parameters, int most_legs,
                         oracle_decorated_process *process)
{
    const bool with_decays = oracle_random_below(random, 4) > 0;
    for (;;) {
        drawer d = {random, parameters, process, true};
        const int n_incoming = one_in(&d, 8) ? 1 : 2,
                  n_legs = 3 + oracle_random_below(random, 3) + !with_decays;
        const bool strong = n_incoming == 2 && n_legs > 3 && one_in(&d, 3);
        oracle_process core;
        if (!oracle_random_process(random, parameters, strong ? ORACLE_KIND_QCD : ORACLE_KIND_SM,
                                   n_incoming, n_legs, &core))
            continue;
        *process = (oracle_decorated_process){.legs.n_incoming = n_incoming};
        add_step(&d, (oracle_step){0}, core.pdg, n_incoming, n_legs, process->text);
        if (!d.fits || process->legs.n_legs > most_legs ||
            (process->chain.n_steps > 1) != with_decays ||
            (!with_decays && !strpbrk(process->text, "{/$") && !process->chain.steps[0].required))
            continue;
        oracle_parameters with_chain = *parameters;
        with_chain.chain = process->chain;
        double momenta[4 * ORACLE_MAX_LEGS];
        if (oracle_random_event(random, parameters, &process->legs, 1e4, momenta) &&
            oracle_has_diagram(&with_chain, &process->legs))
            return;
    }
}
