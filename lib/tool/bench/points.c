#include "lib/tool/bench/points.h"

#include "lib/tool/support/text.h"

#include <bgme/generator.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Tries that are allowed in all: a second's worth, and some more for each point that passes. */
enum { BASE_TRIES = 1000000, TRIES_PER_POINT = 50 };

static void set_along_z(double *p, double mass, double pz)
{
    p[0] = hypot(mass, pz);
    p[1] = p[2] = 0;
    p[3] = pz;
}

static void draw_point(struct points *points, double (*p)[4])
{
    const double *m = points->masses, sqrt_s = points->space.sqrt_s, s = sqrt_s * sqrt_s;
    const int first = points->n_incoming, n_outgoing = points->n_legs - first;
    if (first == 1) {
        set_along_z(p[0], m[0], 0);
    } else {
        const double sum = m[0] + m[1], difference = m[0] - m[1];
        const double pz = sqrt((s - sum * sum) * (s - difference * difference)) / (2 * sqrt_s);
        set_along_z(p[0], m[0], pz);
        set_along_z(p[1], m[1], -pz);
    }
    if (n_outgoing == 1) {
        set_along_z(p[first], m[first], 0);
    } else {
        /* choose_energy() has seen to it that this cannot fail. */
        bgme_generator_rambo(points->space.seed, points->n_tried, sqrt_s, n_outgoing, m + first,
                             p[first], NULL);
    }
}

static bool passes_cuts(const struct points *points, double (*p)[4])
{
    const struct phase_space *cuts = &points->space;
    double eta[BGME_MAX_LEGS], phi[BGME_MAX_LEGS];
    int n = 0;
    for (int leg = points->n_incoming; leg < points->n_legs; leg++) {
        if (points->masses[leg] > 0) continue;
        const double pt = sqrt(p[leg][1] * p[leg][1] + p[leg][2] * p[leg][2]);
        if (!(pt > cuts->pt_min)) return false;
        eta[n] = asinh(p[leg][3] / pt);
        if (!(fabs(eta[n]) < cuts->eta_max)) return false;
        phi[n] = atan2(p[leg][2], p[leg][1]);
        for (int other = 0; other < n; other++)
            if (hypot(eta[n] - eta[other], remainder(phi[n] - phi[other], 2 * M_PI)) < cuts->dr_min)
                return false;
        n++;
    }
    return true;
}

static double sum_of_masses(const struct points *points, int first, int end)
{
    double sum = 0;
    for (int leg = first; leg < end; leg++) sum += points->masses[leg];
    return sum;
}

static bool choose_energy(struct points *points)
{
    double *sqrt_s = &points->space.sqrt_s;
    const double mass_in = sum_of_masses(points, 0, points->n_incoming);
    const double mass_out = sum_of_masses(points, points->n_incoming, points->n_legs);
    const bool is_decay = points->n_incoming == 1;
    const bool is_fusion = points->n_legs - points->n_incoming == 1;
    const double threshold = is_decay ? mass_out : is_fusion ? mass_in : fmax(mass_in, mass_out);
    if (!is_decay && !is_fusion) {
        if (isnan(*sqrt_s)) *sqrt_s = fmax(1000, 2 * threshold);
        return *sqrt_s > threshold ||
               report_error("--sqrt-s must be above the threshold of %g GeV", threshold);
    }
    const double mass = is_decay ? mass_in : mass_out;
    if (fabs(*sqrt_s - mass) > 1e-6 * mass)
        return report_error("a mass of %g GeV fixes the energy here; leave out --sqrt-s", mass);
    *sqrt_s = mass;
    return mass > threshold ||
           report_error("there is no phase space: a mass of %g GeV is not above the threshold of "
                        "%g GeV",
                        mass, threshold);
}

bool points_start(struct points *points, const bgme_process *process, struct phase_space space)
{
    *points = (struct points){
        .space = space,
        .n_legs = bgme_process_legs(process),
        .n_incoming = bgme_process_incoming(process),
    };
    if (bgme_process_subprocess_count(process) > 1)
        return report_error("%s is a group; time one of its subprocesses, such as %s",
                            bgme_process_name(process),
                            bgme_process_name(bgme_process_subprocess(process, 0)));
    for (int leg = 0; leg < points->n_legs; leg++)
        points->masses[leg] = bgme_process_mass(process, leg);
    if (!choose_energy(points)) return false;

    /* Near threshold or with many legs, 2% of the energy would be too much to ask of each. */
    const double sqrt_s = points->space.sqrt_s;
    const double kinetic = sqrt_s - sum_of_masses(points, points->n_incoming, points->n_legs);
    if (isnan(space.pt_min))
        points->space.pt_min =
            fmin(sqrt_s / 50, kinetic / (4 * (points->n_legs - points->n_incoming)));
    if (isnan(space.eta_max)) points->space.eta_max = 5;
    if (isnan(space.dr_min)) points->space.dr_min = 0.4;
    return true;
}

bool points_extend(struct points *points, size_t count)
{
    if (count <= points->count) return true;
    const size_t n_legs = points->n_legs;
    points->momenta = resize(points->momenta, count, n_legs * sizeof(double[4]));
    double(*legs)[4] = (double(*)[4])points->momenta;
    const bool repeated_before = points->n_passed < points->count;
    while (points->n_passed < count &&
           points->n_tried < BASE_TRIES + TRIES_PER_POINT * points->n_passed) {
        double(*point)[4] = legs + points->n_passed * n_legs;
        draw_point(points, point);
        points->n_tried++;
        points->n_passed += passes_cuts(points, point);
    }
    const struct phase_space *space = &points->space;
    if (points->n_passed == 0)
        return report_error("none of %zu points at %g GeV passes the cuts --pt-min %g --eta-max %g "
                            "--dr-min %g; loosen them",
                            points->n_tried, space->sqrt_s, space->pt_min, space->eta_max,
                            space->dr_min);
    if (points->n_passed < count && !repeated_before)
        report_warning("only %zu of %zu points pass the cuts, so they are used repeatedly",
                       points->n_passed, points->n_tried);
    for (size_t i = points->n_passed; i < count; i++)
        memcpy(legs + i * n_legs, legs + i % points->n_passed * n_legs, n_legs * sizeof *legs);
    points->count = count;
    return true;
}

void points_free(struct points *points)
{
    free(points->momenta);
}
