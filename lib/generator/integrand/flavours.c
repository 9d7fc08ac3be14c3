#include "lib/generator/integrand/flavours.h"

#include "lib/generator/phase_space/host.h"

#include "lib/generator/integrand/rows.h"
#include "lib/generator/process/core.h"

/* With a callback for the scales, partons that the first scale rules out keep this much chance. */
#define LEAST_SHARE 1e-4

void bgme_flavours_orient(bgme_partons partons, int n_legs, double (*p)[4], double (*seen)[4])
{
    for (int leg = 0; leg < n_legs; leg++) {
        const double *q = p[leg < 2 ? leg ^ partons.mirrored : leg];
        set_momentum(seen[leg], q[0], q[1], partons.mirrored ? 0 - q[2] : q[2],
                     partons.mirrored ? 0 - q[3] : q[3]);
    }
}

/* In proportion to |luminosity|, which a PDF can make negative. Returns the probability. */
static double draw_partons(const bgme_partons *all, int count, const densities *d, bool takes_any,
                           double u, bgme_partons *chosen)
{
    double total = 0, share = 0;
    for (int i = 0; i < count; i++) total += fabs(luminosity_of(d, all[i]));
    const double floor = total == 0 ? 1 : takes_any ? LEAST_SHARE * total : 0;
    total += count * floor;
    double left = u * total;
    for (int i = 0; i < count && left >= 0; i++) {
        const double size = fabs(luminosity_of(d, all[i])) + floor;
        if (size == 0) continue;
        *chosen = all[i];
        share = size / total;
        left -= size;
    }
    return share;
}

static bgme_status ask(const bgme_integrand *f, int channel, double (*p)[4], bgme_flavours *chosen,
                       bool *passes)
{
    const bgme_callbacks *c = &f->callbacks;
    const bgme_subprocess_class *sub = bgme_class_of_channel(f, channel);
    const int n = sub->externals.n_legs;
    int pdg[BGME_MAX_LEGS];
    double seen[BGME_MAX_LEGS][4], *scales = chosen->scales;
    for (int leg = 0; leg < n; leg++)
        pdg[leg] = sub->members.items[chosen->partons.member]
                       .pdg[leg < 2 ? leg ^ chosen->partons.mirrored : leg];
    bgme_flavours_orient(chosen->partons, n, p, seen);
    *passes = !c->cut || c->cut(c->cut_context, n, pdg, seen[0]) != 0;
    if (!*passes || !c->scales) return BGME_OK;
    c->scales(c->scales_context, n, pdg, seen[0], &scales[BGME_MUR], &scales[BGME_MUF]);
    if (scales[0] > 0 && scales[1] > 0 && isfinite(scales[0] + scales[1])) return BGME_OK;
    return BGME_FAIL(BGME_ERR_ARGUMENT,
                     "the callback gave the scales %g and %g GeV; they must be positive", scales[0],
                     scales[1]);
}

bgme_status bgme_flavours_choose(const bgme_integrand *f, int channel, uint64_t id, double (*p)[4],
                                 bgme_flavours *chosen)
{
    const bgme_luminosity *l = &f->job.luminosity;
    const bgme_externals *o = externals_of_channel(&f->job.space, channel);
    const bgme_partons *all = l->partons + o->first_partons;
    *chosen = (bgme_flavours){.partons = *all};
    densities d;
    scales_of(l, o, p, chosen->scales);
    look_up(&l->pdf, &f->job.space, p, chosen->scales[BGME_MUF], &d);
    const philox_block random =
        philox(f->job.proposal.seed, id, BGME_STREAM_GENERATOR, BGME_UNWEIGHTING_BLOCK);
    double divisor = draw_partons(all, o->n_partons, &d, f->callbacks.scales,
                                  random.word[2] * 0x1p-32, &chosen->partons);
    bool passes = true;
    if (l->is_left_out) {
        const bgme_status status = ask(f, channel, p, chosen, &passes);
        if (status != BGME_OK || !passes) return status;
        look_up(&l->pdf, &f->job.space, p, chosen->scales[BGME_MUF], &d);
    } else {
        double sum = 0;
        for (int i = 0; i < o->n_partons; i++) sum += luminosity_of(&d, all[i]);
        divisor *= sum;
    }
    chosen->luminosity = luminosity_of(&d, chosen->partons) / divisor;
    chosen->is_extrapolated = d.is_extrapolated;
    chosen->alpha_s = l->pdf.knots ? alpha_s_at(&l->pdf, chosen->scales[BGME_MUR]) : 0;
    return BGME_OK;
}
