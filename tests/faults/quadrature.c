#include "tests/faults/quadrature.h"

#include "tests/support/check.h"

static void add_axis(quadrature *q, quadrature_axis axis)
{
    q->axes[q->n_axes++] = axis;
    q->n_points *= axis.n_points;
}

/* n colour lines can be coloured in sum (n! / n_0! n_1! n_2!)^2 ways. */
static int colour_assignments(int n)
{
    double sum = 0;
    for (int i = 0; i <= n; i++)
        for (int j = 0; i + j <= n; j++)
            sum += pow(tgamma(n + 1) / (tgamma(i + 1) * tgamma(j + 1) * tgamma(n - i - j + 1)), 2);
    return (int)lround(sum);
}

static void add_colours(quadrature *q, const bgme_process *process, bgme_colour_strategy colour,
                        bool all_alike)
{
    static const int common_multiples[] = {1, 1, 2, 6, 12, 60, 60};
    int n_gluons = 0, n_quarks = 0;
    for (int leg = 0; leg < bgme_process_legs(process); leg++)
        n_quarks += abs(bgme_process_pdg(process, leg)) <= ORACLE_TOP;
    for (int leg = 0; leg < bgme_process_legs(process); leg++) {
        const int pdg = abs(bgme_process_pdg(process, leg));
        const int first = BGME_FIRST_COLOUR_RANDOM + BGME_COLOUR_RANDOMS(colour, leg);
        const int n_indices = pdg == ORACLE_GLUON ? 2 : pdg <= ORACLE_TOP;
        n_gluons += pdg == ORACLE_GLUON;
        for (int k = 0; colour == BGME_COLOUR_DRESSED && k < n_indices; k++)
            add_axis(q, (quadrature_axis){UNIT_VECTORS, first + 2 * k, 3});
        /* A gluon takes its place among those before it. In a ring, the first stays put.
         * If some gluons are unlike it, it may have any smaller number of places. */
        if (colour == BGME_COLOUR_LEADING_SAMPLED && pdg == ORACLE_GLUON && n_gluons > !n_quarks)
            add_axis(q, (quadrature_axis){MIDPOINTS, first,
                                          all_alike ? n_gluons - !n_quarks
                                                    : common_multiples[n_gluons - !n_quarks]});
    }
    if (colour == BGME_COLOUR_SAMPLED)
        add_axis(q, (quadrature_axis){MIDPOINTS, BGME_FIRST_COLOUR_RANDOM,
                                      colour_assignments(n_gluons + n_quarks / 2)});
}

/* The value is a quadratic form in each random vector, so one orthogonal frame gives its mean. */
quadrature quadrature_for(const bgme_process *process, bgme_colour_strategy colour,
                          bgme_helicity_strategy helicity, const int *polarisations)
{
    quadrature q = {.n_points = 1};
    const int n_legs = bgme_process_legs(process);
    add_colours(&q, process, colour, !polarisations);
    for (int leg = 0; helicity == BGME_HELICITY_CONTINUOUS && leg < n_legs; leg++) {
        const int pdg = abs(bgme_process_pdg(process, leg));
        const int first = BGME_FIRST_COLOUR_RANDOM + BGME_COLOUR_RANDOMS(colour, n_legs) +
                          BGME_RANDOMS_PER_SPIN * leg;
        if (pdg < ORACLE_GLUON)
            add_axis(&q, (quadrature_axis){HALF_TURNS, first, 2});
        else if (pdg <= ORACLE_PHOTON || (polarisations && polarisations[leg] == ORACLE_TRANSVERSE))
            add_axis(&q, (quadrature_axis){QUARTER_TURNS, first, 2});
        else if (pdg <= ORACLE_W)
            add_axis(&q, (quadrature_axis){UNIT_VECTORS, first, 3});
    }
    return q;
}

static void set_point(const quadrature *q, size_t point, double *random)
{
    for (const quadrature_axis *axis = q->axes; axis < q->axes + q->n_axes; axis++) {
        const int k = (int)(point % (size_t)axis->n_points);
        double *u = random + axis->first_random;
        point /= (size_t)axis->n_points;
        u[0] = axis->kind == MIDPOINTS    ? (k + 0.5) / axis->n_points
               : axis->kind == HALF_TURNS ? 0.1 + 0.5 * k
                                          : 0.1 + 0.25 * k;
        if (axis->kind == UNIT_VECTORS) u[1] = k < 2 ? 0.5 : 0; /* The equator, then a pole. */
    }
}

double quadrature_mean(const quadrature *q, const bgme_process *process, const double *event,
                       const int8_t *helicities)
{
    const size_t n = (size_t)q->n_points, n_legs = (size_t)bgme_process_legs(process);
    const size_t n_randoms = (size_t)bgme_process_randoms(process);
    double *momenta = calloc(n * (4 * n_legs + n_randoms + 1), sizeof(double));
    double *random = momenta + n * 4 * n_legs, *values = random + n * n_randoms;
    int8_t *fixed = calloc(n, n_legs);
    for (size_t i = 0; i < n; i++) {
        memcpy(momenta + i * 4 * n_legs, event, 4 * n_legs * sizeof *event);
        if (helicities) memcpy(fixed + i * n_legs, helicities, n_legs);
        set_point(q, i, random + i * n_randoms);
    }
    assert_ok(bgme_evaluate_batch(process, &(bgme_batch){.size = sizeof(bgme_batch),
                                                         .n_events = n,
                                                         .momenta = momenta,
                                                         .me2 = values,
                                                         .random = random,
                                                         .helicities = helicities ? fixed : NULL}));
    double sum = 0;
    for (size_t i = 0; i < n; i++) sum += values[i];
    free(momenta);
    free(fixed);
    return sum / q->n_points;
}
