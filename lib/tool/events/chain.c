/* Each particle of the line takes legs of the event. They come in the line's order if that fits, as
 * MadGraph and our generator write them. Else names and the listed resonances decide. */
#include "lib/tool/events/chain.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* What a particle of the line stands for. */
struct match {
    uint32_t legs;
    int pdg;   /* 0 for a label, until it has legs. */
    int decay; /* A step, or -1. */
};

struct matcher {
    const struct process_line *line;
    const struct hard_process *process;
};

static struct span name_in(const struct text *particle)
{
    return (struct span){text_string(particle), strcspn(text_string(particle), "{")};
}

static bool same_name(const struct text *a, const struct text *b)
{
    return name_in(a).length == name_in(b).length &&
           strncasecmp(text_string(a), text_string(b), name_in(a).length) == 0;
}

/* The step that decays a product, or -1. One serves all such particles, and several one each. */
static int find_decay(const struct process_line *line, int parent, int product)
{
    const struct line_step *step = &line->steps[parent];
    int decays[BGME_MAX_LEGS], count = 0, earlier = 0;
    for (int i = step->n_incoming; i < product; i++)
        earlier += same_name(&step->particles[i], &step->particles[product]);
    for (int i = parent + 1; i < line->n_steps; i++)
        if (line->steps[i].parent == parent &&
            same_name(line->steps[i].particles, &step->particles[product]))
            decays[count++] = i;
    return count ? decays[earlier % count] : -1;
}

/* It stops counting beyond the most that a process can have. */
static int count_legs(const struct process_line *line, int decay)
{
    if (decay < 0) return 1;
    const struct line_step *step = &line->steps[decay];
    int count = step->n_particles > BGME_MAX_LEGS ? step->n_particles : 0;
    for (int i = step->n_incoming; i < step->n_particles && count <= BGME_MAX_LEGS; i++)
        count += count_legs(line, find_decay(line, decay, i));
    return count;
}

static uint32_t first_legs(uint32_t legs, int count)
{
    uint32_t later = legs;
    while (count-- > 0 && later) later &= later - 1;
    return legs ^ later;
}

static bool match_step(const struct matcher *m, int index, uint32_t legs, struct match *matches);

static bool can_decay(const struct matcher *m, int decay, uint32_t legs)
{
    struct match products[BGME_MAX_LEGS];
    return __builtin_popcount(legs) == count_legs(m->line, decay) &&
           match_step(m, decay, legs, products);
}

/* Of the resonances that fit, the one with the first leg. */
static void take_listed(const struct matcher *m, struct match *particle, uint32_t left)
{
    const int wanted = particle->pdg;
    for (int i = 0; i < m->process->n_resonances; i++) {
        const struct listed_resonance *r = &m->process->resonances[i];
        if (r->legs & ~left || (wanted && wanted != r->pdg) ||
            (particle->legs && __builtin_ctz(particle->legs) < __builtin_ctz(r->legs)) ||
            !can_decay(m, particle->decay, r->legs))
            continue;
        particle->legs = r->legs;
        particle->pdg = r->pdg;
    }
}

/* A leg, or the products of a resonance that is too far from its peak to be listed. */
static void take_next(const struct matcher *m, struct match *particle, uint32_t left)
{
    if (particle->decay < 0) {
        while (left && particle->pdg && m->process->pdg[__builtin_ctz(left)] != particle->pdg)
            left &= left - 1;
        particle->legs = left & -left;
        if (left) particle->pdg = m->process->pdg[__builtin_ctz(left)];
        return;
    }
    const uint32_t legs = first_legs(left, count_legs(m->line, particle->decay));
    if (particle->pdg && can_decay(m, particle->decay, legs)) particle->legs = legs;
}

/* Whether a resonance with these products agrees with those that the event lists. */
static bool fits_listed(const struct matcher *m, struct match *particle)
{
    for (int i = 0; i < m->process->n_resonances; i++) {
        const struct listed_resonance *r = &m->process->resonances[i];
        const uint32_t shared = r->legs & particle->legs;
        if (r->legs == particle->legs && !particle->pdg) particle->pdg = r->pdg;
        if (r->legs == particle->legs ? r->pdg != particle->pdg
                                      : shared && shared != r->legs && shared != particle->legs)
            return false;
    }
    return particle->pdg && can_decay(m, particle->decay, particle->legs);
}

static bool match_in_order(const struct matcher *m, int index, uint32_t legs, struct match *matches)
{
    const struct line_step *step = &m->line->steps[index];
    for (int i = step->n_incoming; i < step->n_particles; i++) {
        struct match *own = &matches[i];
        *own = (struct match){0, step->pdg[i], find_decay(m->line, index, i)};
        own->legs = first_legs(legs, count_legs(m->line, own->decay));
        if (!own->legs) return false;
        const int first = m->process->pdg[__builtin_ctz(own->legs)];
        if (own->decay < 0 && !own->pdg) own->pdg = first;
        if (own->decay < 0 ? own->pdg != first : !fits_listed(m, own)) return false;
        legs ^= own->legs;
    }
    return !legs;
}

/* Shares out `legs` among a step's outgoing particles. */
static bool match_step(const struct matcher *m, int index, uint32_t legs, struct match *matches)
{
    const struct line_step *step = &m->line->steps[index];
    if (step->n_particles > BGME_MAX_LEGS) return false;
    if (match_in_order(m, index, legs, matches)) return true;
    bool all_listed = true;
    for (int i = step->n_incoming; i < step->n_particles; i++) {
        matches[i] = (struct match){0, step->pdg[i], find_decay(m->line, index, i)};
        if (matches[i].decay >= 0) take_listed(m, &matches[i], legs);
        all_listed &= matches[i].decay < 0 || matches[i].legs;
        legs ^= matches[i].legs;
    }
    /* A label must not take the leg that a name needs. */
    for (int names_only = all_listed; names_only >= 0; names_only--)
        for (int i = step->n_incoming; i < step->n_particles; i++) {
            if (matches[i].legs || (names_only && !matches[i].pdg)) continue;
            take_next(m, &matches[i], legs);
            if (!matches[i].legs) return false;
            legs ^= matches[i].legs;
        }
    return !legs;
}

static const char *polarisation_of(const struct text *particle)
{
    return text_string(particle) + name_in(particle).length;
}

/* Spells all that follows the incoming particles of a step, and appends its legs to *order. */
static bool spell_step(const struct matcher *m, int index, uint32_t legs, const char *orders,
                       struct text *spelt, int **order)
{
    const struct line_step *step = &m->line->steps[index];
    struct match matches[BGME_MAX_LEGS];
    if (!match_step(m, index, legs, matches)) return false;
    struct text decays = {0};
    text_printf(spelt, " > %s%s", text_string(&step->required), step->required.length ? " >" : "");
    for (int i = step->n_incoming; i < step->n_particles; i++) {
        text_printf(spelt, " %d%s", matches[i].pdg, polarisation_of(&step->particles[i]));
        if (matches[i].decay < 0) {
            *(*order)++ = __builtin_ctz(matches[i].legs);
            continue;
        }
        text_printf(&decays, ", (%d", matches[i].pdg);
        spell_step(m, matches[i].decay, matches[i].legs, NULL, &decays, order);
        text_printf(&decays, ")");
    }
    text_printf(spelt, " %s %s%s", text_string(&step->forbidden),
                orders ? orders : text_string(&step->orders), text_string(&decays));
    text_free(&decays);
    return true;
}

static struct hard_process in_order_of_file(const struct hard_process *sorted)
{
    struct hard_process process = *sorted;
    for (int leg = 0; leg < sorted->n_legs; leg++)
        process.pdg[sorted->place[leg]] = sorted->pdg[leg];
    for (int i = 0; i < sorted->n_resonances; i++)
        process.resonances[i].legs = renumber_legs(sorted->resonances[i].legs, sorted->place);
    return process;
}

bool spell_chain(const struct process_line *line, const struct hard_process *process,
                 const char *orders, struct text *spelt, int order[BGME_MAX_LEGS])
{
    if (line->steps->n_incoming != process->n_incoming) return false;
    for (int leg = 0; leg < process->n_incoming; leg++) {
        text_printf(spelt, " %d%s", process->pdg[leg],
                    polarisation_of(&line->steps->particles[leg]));
        order[leg] = leg;
    }
    const struct hard_process unsorted = in_order_of_file(process);
    int places[BGME_MAX_LEGS] = {0}, *next = places + process->n_incoming;
    const bool fits =
        spell_step(&(struct matcher){line, &unsorted}, 0,
                   outgoing_legs(process->n_legs, process->n_incoming), orders, spelt, &next);
    for (int leg = process->n_incoming; leg < process->n_legs; leg++)
        for (int own = process->n_incoming; own < process->n_legs; own++)
            if (process->place[own] == places[leg]) order[leg] = own;
    return fits;
}
