#include "tests/support/singular.h"

#include "tests/oracle/random.h"

#include <math.h>
#include <stdlib.h>

typedef long double momentum[4];

static long double length_of(const momentum p)
{
    return sqrtl(p[1] * p[1] + p[2] * p[2] + p[3] * p[3]);
}

static void draw_leg(momentum *p, int first, int leg, double decades, oracle_random *random)
{
    const int kind = oracle_random_below(random, 6);
    const long double small = powl(10, -decades * oracle_random_uniform(random));
    for (int i = 1; i < 4; i++) p[leg][i] = 2 * oracle_random_uniform(random) - 1;
    if (kind > 2 || decades == 0) return;
    for (int i = 1; i < 4; i++) p[leg][i] *= small;
    const long double share = 0.1 + oracle_random_uniform(random);
    if (kind == 1) p[leg][3] += oracle_random_below(random, 2) ? share : -share;
    if (kind != 2 || leg == first) return;
    const int other = first + oracle_random_below(random, leg - first);
    for (int i = 1; i < 4; i++) p[leg][i] = share * p[other][i] + p[leg][i] * length_of(p[other]);
}

/* Scales the three-momenta of the legs first ... end - 1 until their energies add up. */
static void fit_energy(momentum *p, const double *mass, int first, int end, double energy)
{
    long double factor = energy * 1e3L;
    for (int step = 0; step < 100; step++) {
        long double excess = -energy, slope = 0;
        for (int leg = first; leg < end; leg++) {
            const long double size = factor * length_of(p[leg]);
            p[leg][0] = hypotl(mass[leg], size);
            excess += p[leg][0];
            slope += size * size / p[leg][0];
        }
        if (fabsl(excess) < 1e-18L * energy) break;
        factor *= 1 - excess / slope;
    }
    for (int i = 4 * first; i < 4 * end; i++)
        if (i % 4) p[i / 4][i % 4] *= factor;
}

double *draw_singular_events(const bgme_process *process, double sqrt_s, double decades,
                             uint64_t seed, size_t n_events)
{
    const int n = bgme_process_legs(process);
    double mass[BGME_MAX_LEGS], *events = malloc(n_events * (size_t)n * sizeof(double[4]));
    if (!events || n < 4 || bgme_process_incoming(process) != 2) abort();
    for (int leg = 0; leg < n; leg++) mass[leg] = bgme_process_mass(process, leg);
    oracle_random random = {seed};
    for (double *out = events; out < events + 4 * n * n_events;) {
        momentum drawn[BGME_MAX_LEGS] = {{0, 0, 0, 1}, {0, 0, 0, -1}}, p[BGME_MAX_LEGS];
        for (int leg = 2; leg < n - 1; leg++) {
            draw_leg(drawn, 2, leg, decades, &random);
            for (int i = 1; i < 4; i++) drawn[n - 1][i] -= drawn[leg][i];
        }
        /* The leg that takes the recoil is any of the outgoing ones. */
        const int turn = oracle_random_below(&random, n - 2);
        for (int leg = 0; leg < n; leg++)
            for (int i = 0; i < 4; i++)
                p[leg < 2 ? leg : 2 + (leg + turn) % (n - 2)][i] = drawn[leg][i];
        fit_energy(p, mass, 0, 2, sqrt_s);
        fit_energy(p, mass, 2, n, sqrt_s);
        const long double y =
            (oracle_random_below(&random, 3) - 1) * 2 * oracle_random_uniform(&random);
        for (int leg = 0; leg < n; leg++) {
            *out++ = (double)(coshl(y) * p[leg][0] + sinhl(y) * p[leg][3]);
            *out++ = (double)p[leg][1];
            *out++ = (double)p[leg][2];
            *out++ = (double)(sinhl(y) * p[leg][0] + coshl(y) * p[leg][3]);
        }
    }
    return events;
}
