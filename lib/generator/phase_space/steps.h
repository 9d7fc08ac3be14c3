/* Runs the steps of a channel: begin_draft(), then ask() and answer() for each, then
 * finish_draft().
 */
#ifndef BGME_GENERATOR_STEPS_H
#define BGME_GENERATOR_STEPS_H

#include "lib/generator/phase_space/jets.h"
#include "lib/generator/phase_space/shares.h"

#include <string.h>

BGME_KERNEL void begin_draft(draft *d, const bgme_space *space, int channel, random_stream random)
{
    memset(d, 0, sizeof *d);
    const bgme_channel *c = d->channel = &space->channels[channel];
    d->space = space;
    d->externals = &space->externals[c->subprocess];
    d->random = random;
    d->weight = 1;
    for (int jet = 0; jet < c->n_jets; jet++) d->legs_left |= 1U << c->jets[jet];
    for (int node = 0; node < c->n_nodes; node++) d->mass[node] = c->nodes[node].min_mass;
    if (!space->is_hadron[0] && !space->is_hadron[1]) settle_mass(d, c->root, space->sqrt_s);
}

BGME_KERNEL bool has_step(const draft *d, int step)
{
    return d->weight > 0 && step < d->channel->n_steps;
}

BGME_KERNEL question ask(const draft *d, bgme_channel_step step)
{
    const int for_azimuth = d->n_azimuths ? BGME_ANY_NUMBER : BGME_NO_QUESTION;
    int legs[BGME_MAX_LEGS];
    question q = {BGME_ANY_NUMBER, 0};
    switch (step.kind) {
    case BGME_MASS_SHAPE: q.n_choices = count_shapes(d, step.subject); break;
    case BGME_MASS: q.variant = d->choice < count_poles(d, step.subject); break;
    case BGME_AZIMUTH: q.n_choices = for_azimuth; break;
    case BGME_JET_FLAVOUR: q.n_choices = list_flavours(d, legs); break;
    case BGME_JET_SECTOR: q.n_choices = count_emitters(d, step.subject) + 1; break;
    case BGME_JET_DISTANCE: q.variant = d->choice > 0; break;
    case BGME_JET_AZIMUTH: q.n_choices = for_azimuth, q.variant = d->choice > 0; break;
    case BGME_RECOIL:
    case BGME_RAMBO: q.n_choices = BGME_NO_QUESTION; break;
    default: break;
    }
    return q;
}

/* Without a question, x is 1/2. */
BGME_KERNEL void answer(draft *d, bgme_channel_step step, double x)
{
    d->n_clues = 0;
    switch (step.kind) {
    case BGME_MASS_SHAPE: take_choice(d, x, count_shapes(d, step.subject)); break;
    case BGME_MASS: take_mass(d, step.subject, x); break;
    case BGME_POLAR_ANGLE: take_polar_angle(d, step.subject, x); break;
    case BGME_AZIMUTH: take_node_azimuth(d, step.subject, x); break;
    case BGME_JET_FLAVOUR: take_flavour(d, step.subject, x); break;
    case BGME_JET_PT: take_pt(d, step.subject, x); break;
    case BGME_JET_SECTOR: take_sector(d, step.subject, x); break;
    case BGME_JET_DISTANCE: take_distance(d, step.subject, x); break;
    case BGME_JET_AZIMUTH: take_jet_azimuth(d, step.subject, x); break;
    case BGME_RAPIDITY: take_rapidity(d, x); break;
    case BGME_RECOIL: recoil(d); break;
    case BGME_RAMBO_MASS: take_rambo_mass(d, x); break;
    default: fill_by_rambo(d);
    }
    veto_unless(d, d->weight > 0);
}

/* Leaves the event in the draft's first momenta, unless the cuts veto it. */
BGME_KERNEL void finish_draft(draft *d)
{
    const int first = d->space->n_incoming, n_legs = d->externals->n_legs;
    direction to[BGME_MAX_LEGS] = {{0, 0}};
    veto_unless(d, passes_cuts(d->externals, first, d->p, to, deal_jets(d, to)));
    if (d->weight == 0) return;
    d->weight *= share_of(d->space, d->channel, d->p);
    const double phi = 4 * M_PI * uniform(&d->random), side = phi < 2 * M_PI ? 1 : -1;
    const double cosine = cos(phi), sine = sin(phi);
    for (int leg = first; leg < n_legs; leg++) {
        double *p = d->p[leg];
        set_momentum(p, p[0], cosine * p[1] - sine * p[2], side * (sine * p[1] + cosine * p[2]),
                     p[3]);
    }
}

#endif
