#include "lib/tool/events/mass_shift.h"

#include "lib/tool/events/helicities.h"

#include <stdlib.h>
#include <string.h>

enum { PROTON = 2212 };

/* What is needed of a decay, in the rest frame of its parent. */
struct decay {
    int n_products;
    double energy, energies; /* Their sum, and their product. */
    double sizes, slope;     /* The sums of k and of k^2 / E, for three-momenta of size k. */
};

static struct decay decay_of(const single_event *e, uint64_t family, uint32_t parent)
{
    const four_vector total = momentum_of_legs(e, parent);
    const four_vector u = scaled_by(1 / invariant_mass(total), total);
    struct decay d = {.energies = 1};
    for (uint32_t left = parent; left; d.n_products++) {
        const decay_product c = next_product(e, family, parent, left, u);
        const double energy = sqrt(c.mass * c.mass + c.size2);
        d.energy += energy;
        d.energies *= energy;
        d.sizes += sqrt(c.size2);
        d.slope += c.size2 / energy;
        left &= ~c.legs;
    }
    return d;
}

/* Phase space is prod(d^3k / 2E) delta^3(sum k) delta(M - sum E). Among events that differ by one
 * factor on all three-momenta, its density at a fixed M is this. */
static double density_at_fixed_mass(struct decay d)
{
    return pow(d.sizes, 3 * (d.n_products - 1)) / (d.energies * d.slope);
}

/* With hadrons, dx1 dx2 = dy d(M^2) / s, and the integral over M takes the last delta function. */
static double density_at_any_mass(struct decay d)
{
    return d.energy / d.energies;
}

static double flux_of(const single_event *e)
{
    if (e->n_incoming == 1) return 2 * e->couplings[0];
    const double product = minkowski(leg_momentum(e, 0), leg_momentum(e, 1));
    const double masses = e->couplings[0] * e->couplings[1];
    return 4 * sqrt((product - masses) * (product + masses));
}

static double half_ht(const single_event *e)
{
    double ht = 0;
    for (int leg = e->n_incoming; leg < e->n_legs; leg++) {
        const four_vector p = leg_momentum(e, leg);
        ht += sqrt(e->couplings[leg] * e->couplings[leg] + p.x * p.x + p.y * p.y);
    }
    return ht / 2;
}

static bool is_hadron(const struct beam *beam)
{
    return abs(beam->pdg) > 100 && abs(beam->pdg) / 1000000 != 9; /* Not model=abc's */
}

static bool load_pdf(struct collider *c)
{
    const struct beam *beams = c->origin->beams;
    const int id = beams[is_hadron(&beams[0]) ? 0 : 1].pdf_id;
    struct text name = {0};
    text_add_words(&name, c->pdf_name ? c->pdf_name : text_string(&c->origin->pdf));
    const bool has_two = is_hadron(&beams[0]) && is_hadron(&beams[1]) && beams[1].pdf_id != id;
    if (!name.length && id > 0 && !has_two) text_printf(&name, "%d", id);
    const char *why = !name.length ? "it names no single set" : NULL;
    for (int i = 0; i < 2; i++)
        if (is_hadron(&beams[i]) && abs(beams[i].pdg) != PROTON)
            why = "a beam is neither a proton nor an antiproton";
    if (!why && bgme_generator_pdf_create(name.chars, &c->pdf) != BGME_OK)
        why = bgme_generator_last_error();
    text_free(&name);
    return !why || report_error("a new mass changes the partons' energies, so it needs the PDF of "
                                "%s, which --pdf can name: %s",
                                c->file, why);
}

/* The product of the beams' densities f(x) and alpha_s, with the collision's mass `stretch` times
 * the event's. One hadron alone takes all of that change. */
static bool look_up(const struct collider *c, const struct event *event, double stretch,
                    double scale, double *densities, double *alpha_s)
{
    const struct beam *beams = c->origin->beams;
    const double(*p)[4] = event->momenta;
    const bool both = is_hadron(&beams[0]) && is_hadron(&beams[1]);
    *densities = *alpha_s = 1;
    for (int i = 0; i < 2; i++) {
        if (!is_hadron(&beams[i])) continue;
        const double light_cone = p[0][0] + p[1][0] + (i ? -1 : 1) * (p[0][3] + p[1][3]);
        const double x = light_cone / (2 * beams[i].energy) * (both ? stretch : stretch * stretch);
        const int pdg = event->process.pdg[leg_of_beam(event, i)];
        const bool is_quark = abs(pdg) <= 6;
        double xf = 0;
        if (x < 1 && bgme_generator_pdf_evaluate(c->pdf, is_quark && beams[i].pdg < 0 ? -pdg : pdg,
                                                 x, scale, &xf, alpha_s) != BGME_OK)
            return report_error("%s: event %zu: %s", c->file, event->number,
                                bgme_generator_last_error());
        *densities *= xf / x;
    }
    return true;
}

/* A scale of HT/2 follows the masses. Of any other, the file does not say how it would. */
static bool follow_with_pdf(struct collider *c, const struct event *old, const single_event *from,
                            const single_event *to, struct event *event, double *factor)
{
    if (fabs(old->scale / half_ht(from) - 1) < 1e-5) event->scale *= half_ht(to) / half_ht(from);
    const double stretch =
        invariant_mass(incoming_momentum(to)) / invariant_mass(incoming_momentum(from));
    double densities[2], alpha_s[2];
    if ((!c->pdf && !load_pdf(c)) || !look_up(c, old, 1, old->scale, &densities[0], &alpha_s[0]) ||
        !look_up(c, old, stretch, event->scale, &densities[1], &alpha_s[1]))
        return false;
    *factor *= densities[1] / densities[0];
    event->alpha_s *= alpha_s[1] / alpha_s[0];
    return true;
}

/* Whether a leg that comes from no resonance has a new mass. */
static bool changes_threshold(const struct hard_process *process, const single_event *from,
                              const single_event *to, uint64_t family)
{
    uint32_t direct = outgoing_legs(process->n_legs, process->n_incoming);
    for (int i = 0; i < process->n_resonances; i++) direct &= ~process->resonances[i].legs;
    for (int i = 0; i < from->n_resonances; i++)
        if (family >> i & 1) direct &= ~(uint32_t)from->resonances[i].legs;
    for (int leg = 0; leg < process->n_legs; leg++)
        if (direct >> leg & 1 && from->couplings[leg] != to->couplings[leg]) return true;
    return false;
}

static void warn_of_spectrum(struct collider *c, const single_event *e)
{
    const double beams = c->origin->beams[0].energy + c->origin->beams[1].energy;
    if (c->has_warned || e->n_incoming < 2 || incoming_momentum(e).t > 0.999 * beams) return;
    report_warning("the beams of %s have a spectrum that bgme lacks, so collisions between a new, "
                   "lower threshold and the old one are missing",
                   c->file);
    c->has_warned = true;
}

bool shift_masses(struct collider *collider, const struct decay_tree *before,
                  const struct decay_tree *after, struct event *event, double *factor)
{
    struct event old = *event;
    struct decay_tree moved = *before; /* The old resonances, and the new masses. */
    memcpy(moved.numbers, after->numbers, BGME_MAX_LEGS * sizeof *moved.numbers);
    const single_event from = decay_tree_event(before, old.momenta[0]);
    const single_event to = decay_tree_event(&moved, event->momenta[0]);
    const uint64_t family = choose_family(&from, before->listed);
    const uint32_t outgoing = outgoing_legs(from.n_legs, from.n_incoming);

    const struct beam *beams = collider->origin->beams;
    const bool moves = from.n_incoming == 2 && changes_threshold(&old.process, &from, &to, family);
    if (moves && !beams[0].pdg)
        return report_error("a new mass needs the beams of %s, but its <init> cannot be read",
                            collider->file);
    const bool frees_mass = moves && (is_hadron(&beams[0]) || is_hadron(&beams[1]));
    if (moves && !frees_mass) warn_of_spectrum(collider, &from);

    const double mass = frees_mass ? decay_of(&to, family, outgoing).energy : mass_to_keep(&to);
    double threshold = 0;
    for (int leg = to.n_incoming; leg < to.n_legs; leg++) threshold += to.couplings[leg];
    *factor = 0;
    if ((!frees_mass && threshold >= mass) || repair_event(&to, family, mass) != family)
        return true;

    double (*const density)(struct decay) =
        frees_mass ? density_at_any_mass : density_at_fixed_mass;
    *factor = density(decay_of(&to, family, outgoing)) /
              density(decay_of(&from, family, outgoing)) * flux_of(&from) / flux_of(&to);
    for (int i = 0; i < from.n_resonances; i++)
        if (family >> i & 1)
            *factor *= density_at_fixed_mass(decay_of(&to, family, from.resonances[i].legs)) /
                       density_at_fixed_mass(decay_of(&from, family, from.resonances[i].legs));
    return !frees_mass || follow_with_pdf(collider, &old, &from, &to, event, factor);
}

void collider_free(struct collider *collider)
{
    bgme_generator_pdf_destroy(collider->pdf);
}
