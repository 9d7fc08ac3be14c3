#include "lib/generator/files/record.h"

#include "lib/generator/phase_space/host.h"

#include "lib/generator/phase_space/cuts.h"
#include "lib/generator/process/core.h"
#include "lib/generator/process/externals.h"

enum { INCOMING = -1, OUTGOING = 1, RESONANCE = 2, NO_SPIN = 9, PROTON = 2212 };

/* A mass this many widths from a pole still counts as that particle. */
#define RESONANCE_WIDTHS 15

bgme_beams bgme_beams_of(const bgme_generator *g)
{
    const bgme_integrand *f = &g->integrand;
    const bgme_space *space = &f->job.space;
    bgme_beams beams = {0};
    for (int i = 0; i < space->n_incoming; i++) {
        const bool is_antiproton = f->settings.antiproton && i == space->is_hadron[1];
        beams.pdg[i] = !space->is_hadron[i] ? space->externals->pdg[i]
                       : is_antiproton      ? -PROTON
                                            : PROTON;
        beams.pdf_id[i] = space->is_hadron[i] ? bgme_pdf_facts_of(f->pdf)->id : 0;
        beams.energy[i] = space->beams[i][0];
    }
    return beams;
}

bgme_process_line bgme_process_line_of(const bgme_generator *g, int process)
{
    const bgme_subprocess_class *sub = g->integrand.subprocesses.classes.items;
    while (sub->process != process) sub++;
    const bgme_sums sums = g->tally.by_process[process];
    bgme_process_line line = {sums.sum / g->tally.n_points, bgme_error_of(sums, g->tally.n_points),
                              sub->externals.n_legs, 0};
    for (int leg = g->integrand.job.space.n_incoming; leg < line.n_legs; leg++)
        line.n_jets += bgme_is_parton(&sub->externals, leg) && sub->externals.pdg[leg] != 22 &&
                       !has_leg(bgme_decay_products(&sub->externals), leg);
    return line;
}

/* The tags that leave a set of legs. False unless they are those of the line's particle. */
static bool inherit_colours(const bgme_process *handle, const bgme_event *event, uint32_t legs,
                            bgme_line *line)
{
    const int colour = bgme_core_colour(handle, line->pdg);
    bool fits = true;
    for (int side = 0; side < 2; side++) {
        int n_open = 0;
        for (int leg = 0; legs >> leg; leg++) {
            int tag = legs >> leg & 1 ? event->colour_tags[leg][side] : 0;
            for (int other = 0; legs >> other; other++)
                if (legs >> other & 1 && event->colour_tags[other][1 - side] == tag) tag = 0;
            if (tag) line->colours[side] = tag;
            n_open += tag != 0;
        }
        fits &= n_open == (colour == 8 || colour == (side ? -3 : 3));
    }
    return fits;
}

/* Sets of legs that are listed as resonances, with their particles. They are nested or apart. */
typedef struct resonances {
    int count;
    uint32_t legs[BGME_MAX_NODES];
    bgme_line lines[BGME_MAX_NODES];
} resonances;

static bgme_line line_of_set(double (*p)[4], uint32_t legs, int pdg)
{
    bgme_line line = {.pdg = pdg, .status = RESONANCE, .spin = NO_SPIN};
    add_up(p, legs, line.p);
    line.mass = sqrt(mass2_of(line.p));
    return line;
}

static void add_if_on_peak(const bgme_process *handle, const bgme_event *event, double (*p)[4],
                           const bgme_peak *peak, resonances *list)
{
    for (int i = 0; i < list->count; i++) {
        const uint32_t other = list->legs[i];
        if (other == peak->legs ||
            (other & peak->legs && other & ~peak->legs && peak->legs & ~other))
            return;
    }
    bgme_line line = line_of_set(p, peak->legs, 0);
    double nearest = RESONANCE_WIDTHS;
    for (int i = 0; i < peak->n_poles; i++) {
        const double distance = fabs(line.mass - peak->poles[i].mass) / peak->poles[i].width;
        if (distance < nearest) nearest = distance, line.pdg = peak->poles[i].pdg;
    }
    if (!line.pdg || !inherit_colours(handle, event, peak->legs, &line)) return;
    list->legs[list->count] = peak->legs;
    list->lines[list->count++] = line;
}

/* Those of a chain, and those of the channel that are near their peaks. */
static void find_resonances(const bgme_integrand *f, const bgme_event *event, double (*p)[4],
                            resonances *list)
{
    const bgme_space *space = &f->job.space;
    const bgme_channel *c = &space->channels[event->point.channel];
    const bgme_externals *o = &space->externals[c->subprocess];
    const bgme_process *handle = bgme_class_of_channel(f, event->point.channel)->handle;
    int pdg;
    uint32_t legs;
    for (int i = 0; bgme_process_resonance(handle, i, &pdg, &legs); i++) {
        list->legs[list->count] = legs;
        list->lines[list->count] = line_of_set(p, legs, pdg);
        list->count += inherit_colours(handle, event, legs, &list->lines[list->count]);
    }
    for (int index = c->n_nodes - 1; index >= o->n_legs; index--)
        if (c->nodes[index].peak != BGME_NO_PEAK)
            add_if_on_peak(handle, event, p, &space->peaks[o->first_peak + c->nodes[index].peak],
                           list);
}

static bgme_line line_of_leg(const bgme_integrand *f, const bgme_event *event, double (*p)[4],
                             int place)
{
    const bgme_subprocess_class *sub = bgme_class_of_channel(f, event->point.channel);
    const int leg = place < 2 ? place ^ event->flavours.partons.mirrored : place;
    return (bgme_line){.pdg = sub->members.items[event->flavours.partons.member].pdg[leg],
                       .status = leg < f->job.space.n_incoming ? INCOMING : OUTGOING,
                       .colours = {event->colour_tags[leg][0], event->colour_tags[leg][1]},
                       .p = {p[place][0], p[place][1], p[place][2], p[place][3]},
                       .mass = sub->externals.mass[leg],
                       .spin = event->helicities[leg]};
}

/* `parents` holds the line, counted from 1, of each leg's innermost resonance so far. */
static void append(bgme_record *record, int n_incoming, bgme_line line, uint32_t legs, int *parents)
{
    const int parent = parents[__builtin_ctz(legs)];
    line.mothers[0] = parent ? parent : 1;
    line.mothers[1] = parent ? parent : n_incoming;
    record->lines[record->n_lines++] = line;
    for (int leg = 0; legs >> leg; leg++)
        if (has_leg(legs, leg)) parents[leg] = record->n_lines;
}

void bgme_record_fill(const bgme_generator *g, const bgme_event *event, bool with_resonances,
                      bgme_record *record)
{
    const bgme_integrand *f = &g->integrand;
    const bgme_subprocess_class *sub = bgme_class_of_channel(f, event->point.channel);
    const int n_legs = sub->externals.n_legs, n_incoming = f->job.space.n_incoming;
    double p[BGME_MAX_LEGS][4];
    bgme_flavours_orient(event->flavours.partons, n_legs, (double(*)[4])event->point.momenta, p);

    record->process = sub->process + 1;
    record->weight = event->point.weight * g->estimate.unit_weight;
    record->alpha = f->alpha;
    record->alpha_s = f->pdf ? event->flavours.alpha_s : f->alpha_s;
    for (record->n_lines = 0; record->n_lines < n_incoming; record->n_lines++)
        record->lines[record->n_lines] = line_of_leg(f, event, p, record->n_lines);

    int parents[BGME_MAX_LEGS] = {0};
    resonances list;
    list.count = 0;
    if (with_resonances) find_resonances(f, event, p, &list);
    for (int size = n_legs; size > 1; size--)
        for (int i = 0; i < list.count; i++)
            if (__builtin_popcount(list.legs[i]) == size)
                append(record, n_incoming, list.lines[i], list.legs[i], parents);
    for (int leg = n_incoming; leg < n_legs; leg++)
        append(record, n_incoming, line_of_leg(f, event, p, leg), 1U << leg, parents);
}
