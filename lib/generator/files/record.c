#include "lib/generator/files/record.h"

#include "lib/generator/phase_space/host.h"

#include "lib/generator/phase_space/momentum.h"
#include "lib/generator/process/core.h"

#include <stdlib.h>

enum { INCOMING = -1, OUTGOING = 1, RESONANCE = 2, NO_SPIN = 9, PROTON = 2212, TOP = 6 };

/* A mass this many widths from a pole still counts as that particle. */
#define RESONANCE_WIDTHS 15

bgme_beams bgme_beams_of(const bgme_generator *g)
{
    const bgme_integrand *f = &g->integrand;
    const double half = f->space.sqrt_s / 2;
    if (f->pdf) return (bgme_beams){{PROTON, PROTON}, bgme_pdf_id(f->pdf), {half, half}};
    const bgme_externals *o = f->space.externals;
    const double shift = (square(o->mass[0]) - square(o->mass[1])) / (4 * half);
    return (bgme_beams){{o->pdg[0], o->pdg[1]}, 0, {half + shift, half - shift}};
}

/* The tags that leave a set of legs. False unless they are those of the line's particle. */
static bool inherit_colours(const bgme_event *event, uint32_t legs, bgme_line *line)
{
    for (int side = 0; side < 2; side++) {
        int n_open = 0;
        for (int leg = 0; legs >> leg; leg++) {
            int tag = legs >> leg & 1 ? event->colour_tags[leg][side] : 0;
            for (int other = 0; legs >> other; other++)
                if (legs >> other & 1 && event->colour_tags[other][1 - side] == tag) tag = 0;
            if (tag) line->colours[side] = tag;
            n_open += tag != 0;
        }
        if (n_open != (line->pdg == (side ? -TOP : TOP))) return false;
    }
    return true;
}

static bool find_resonance(bgme_event *event, const bgme_splitting *node, bgme_line *line)
{
    *line = (bgme_line){.status = RESONANCE, .spin = NO_SPIN};
    add_up(event->momenta, node->legs, line->p);
    line->mass = sqrt(mass2_of(line->p));
    double nearest = RESONANCE_WIDTHS;
    for (int i = 0; i < node->n_poles; i++) {
        const double distance = fabs(line->mass - node->poles[i].mass) / node->poles[i].width;
        if (!(distance < nearest)) continue;
        nearest = distance;
        line->pdg = node->poles[i].pdg;
    }
    return line->pdg && inherit_colours(event, node->legs, line);
}

static bgme_line line_of_leg(const bgme_generator *g, const bgme_event *event, int leg)
{
    const int subprocess = g->integrand.space.channels[event->channel].subprocess;
    const bgme_subprocess_class *sub = &g->integrand.subprocesses.classes.items[subprocess];
    const double *p = event->momenta[leg];
    return (bgme_line){.pdg = sub->members.items[event->member].pdg[leg],
                       .status = leg < 2 ? INCOMING : OUTGOING,
                       .colours = {event->colour_tags[leg][0], event->colour_tags[leg][1]},
                       .p = {p[0], p[1], p[2], p[3]},
                       .mass = sub->externals.mass[leg],
                       .spin = event->helicities[leg]};
}

/* `parents` holds the line, counted from 1, of each leg's innermost resonance so far. */
static void append(bgme_record *record, bgme_line line, uint32_t legs, int *parents)
{
    const int parent = parents[__builtin_ctz(legs)];
    line.mothers[0] = parent ? parent : 1;
    line.mothers[1] = parent ? parent : 2;
    record->lines[record->n_lines++] = line;
    for (int leg = 0; legs >> leg; leg++)
        if (legs >> leg & 1) parents[leg] = record->n_lines;
}

void bgme_record_fill(const bgme_generator *g, const bgme_event *event, bool with_resonances,
                      bgme_record *record)
{
    const bgme_integrand *f = &g->integrand;
    const bgme_channel *channel = &f->space.channels[event->channel];
    const int n_legs = f->space.n_legs;
    /* The mirror image is half a turn about x, which leaves helicities as they are. */
    bgme_event turned = *event;
    for (int leg = 0; leg < n_legs && event->mirrored; leg++)
        for (int mu = 2; mu < 4; mu++) turned.momenta[leg][mu] = 0 - event->momenta[leg][mu];

    record->weight = event->weight * g->estimate.unit_weight;
    record->alpha = fmax(0, 1 / bgme_core_parameter(f->subprocesses.group, "aEWM1"));
    for (record->n_lines = 0; record->n_lines < 2; record->n_lines++)
        record->lines[record->n_lines] = line_of_leg(g, &turned, record->n_lines ^ event->mirrored);

    int parents[BGME_MAX_LEGS] = {0};
    bgme_line line;
    for (int index = channel->n_nodes - 1; with_resonances && index >= n_legs; index--)
        if (find_resonance(&turned, &channel->nodes[index], &line))
            append(record, line, channel->nodes[index].legs, parents);
    for (int leg = 2; leg < n_legs; leg++)
        append(record, line_of_leg(g, &turned, leg), 1U << leg, parents);
}
