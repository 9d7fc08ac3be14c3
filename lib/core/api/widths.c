/* Gamma = integral of |M|^2 dPhi / (2 M), over all decays into two particles, and over those into
 * three that are neither two such decays in a row nor radiation. */
#include "lib/core/api/widths.h"

#include "lib/core/model/particles.h"
#include "lib/core/runtime/catalogue.h"
#include "lib/core/support/error.h"

#include <bgme/inspect.h>
#include <math.h>
#include <stdio.h>

enum { NODES = 48 }; /* On each axis of the Dalitz plot. */

typedef struct decay {
    int n_legs, pdg[4];
    double mass[4];
    int charge;    /* That the products so far lack. */
    bool radiates; /* One of them is a massless vector. */
} decay;

/* Of either daughter, in the rest frame of the mass m. */
static double momentum_in(double m, double m1, double m2)
{
    return sqrt((m * m - (m1 + m2) * (m1 + m2)) * (m * m - (m1 - m2) * (m1 - m2))) / (2 * m);
}

static bgme_status add_two_bodies(const bgme_process *process, const double *m, double *width)
{
    const double p = momentum_in(m[0], m[1], m[2]);
    const double momenta[3][4] = {{m[0]}, {hypot(m[1], p), p}, {hypot(m[2], p), -p}};
    double me2 = 0;
    const bgme_status status = bgme_evaluate(process, 1, momenta[0], &me2);
    *width += me2 * p / (8 * M_PI * m[0] * m[0]);
    return status;
}

/* Fejer's first rule, for an integral over cos(theta) with nodes at equal steps of theta. */
static double weight_at(double theta)
{
    double sum = 1;
    for (int k = 1; k <= NODES / 2; k++) sum -= 2 * cos(2 * k * theta) / (4 * k * k - 1);
    return 2 * sum / NODES;
}

/* dGamma = |M|^2 P q dm dcos(theta) / (64 pi^3 M^2) for a pair of mass m, in whose rest frame its
 * members have the momentum q. The last leg has P in the parent's frame. The mass goes as the
 * cosine of an angle, in which the roots at its thresholds are smooth. */
static bgme_status add_three_bodies(const bgme_process *process, const double *m, double *width)
{
    const double least = m[1] + m[2], range = m[0] - m[3] - least, step = M_PI / NODES;
    double weights[NODES];
    for (int j = 0; j < NODES; j++) weights[j] = weight_at((j + 0.5) * step);
    bgme_status status = BGME_OK;
    for (int i = 0; i < NODES && status == BGME_OK; i++) {
        const double angle = (i + 0.5) * step, pair = least + range * (1 - cos(angle)) / 2;
        const double last = momentum_in(m[0], pair, m[3]), q = momentum_in(pair, m[1], m[2]);
        const double k = last * m[0] / pair;
        double momenta[NODES][4][4], me2[NODES];
        for (int j = 0; j < NODES; j++) {
            const double x = q * cos((j + 0.5) * step), y = q * sin((j + 0.5) * step);
            const double point[4][4] = {{hypot(m[0], k), k},
                                        {hypot(m[1], q), x, y},
                                        {hypot(m[2], q), -x, -y},
                                        {hypot(m[3], k), k}};
            for (int c = 0; c < 16; c++) momenta[j][c / 4][c % 4] = point[c / 4][c % 4];
        }
        status = bgme_evaluate(process, NODES, momenta[0][0], me2);
        const double measure =
            last * q * range / 2 * sin(angle) * step / (64 * pow(M_PI, 3) * m[0] * m[0]);
        for (int j = 0; j < NODES && status == BGME_OK; j++)
            *width += me2[j] * weights[j] * measure;
    }
    return status;
}

/* Whether the parent could also decay into some propagator's particle and the other leg. */
static bool is_counted_already(const bgme_process *process, const decay *d)
{
    uint32_t legs;
    double mass;
    for (int i = 0; bgme_process_propagator(process, i, NULL, &legs, &mass, NULL); i++) {
        const int other = __builtin_ctz(14 & ~legs);
        const double least = d->mass[1] + d->mass[2] + d->mass[3] - d->mass[other];
        if (mass == 0 || (mass >= least && mass + d->mass[other] < d->mass[0])) return true;
    }
    return false;
}

/* Most sets of products have no diagram. One group finds that out for all of them. */
static bgme_status add_decay(bgme_group *checker, const decay *d, double *width)
{
    char text[160];
    int used = snprintf(text, sizeof text, "%d ->", d->pdg[0]);
    for (int leg = 1; leg < d->n_legs; leg++)
        used += snprintf(text + used, sizeof text - used, " %d", d->pdg[leg]);
    /* Any bound lets all orders in. With three bodies, that would bring propagators of photons. */
    const bgme_order *order = checker->model->orders;
    if (d->n_legs == 3 && checker->model->n_orders && !bgme_is_built_in(checker->model))
        snprintf(text + used, sizeof text - used, " %s=%d", order->name,
                 order->is_bounded ? order->most : 99);
    bgme_group *group = NULL;
    bgme_status status = bgme_catalogue_check(checker, text);
    if (status == BGME_OK) status = bgme_group_create_like(&checker->options, &group);
    if (status == BGME_OK) status = bgme_group_add(group, text);
    if (status == BGME_OK && d->n_legs == 3)
        status = add_two_bodies(&group->handle, d->mass, width);
    else if (status == BGME_OK && !is_counted_already(&group->handle, d))
        status = add_three_bodies(&group->handle, d->mass, width);
    bgme_group_destroy(group);
    return status == BGME_ERR_NO_DIAGRAM ? BGME_OK : status;
}

/* Adds each further product, from number `first` on; odd numbers are the antiparticles. */
static bgme_status add_products(bgme_group *checker, decay d, size_t first, double left,
                                double *width)
{
    const bgme_particles all = checker->model->particles;
    bgme_status status = d.n_legs > 2 && !d.charge ? add_decay(checker, &d, width) : BGME_OK;
    const int leg = d.n_legs++;
    for (size_t i = first; leg < 4 && i < 2 * (size_t)all.count && status == BGME_OK; i++) {
        const bgme_particle *particle = &all.items[i / 2];
        decay more = d;
        more.pdg[leg] = i % 2 ? -particle->pdg : particle->pdg;
        more.mass[leg] = fabs(checker->options.parameters.value[particle->mass]);
        more.charge -= i % 2 ? -particle->charge : particle->charge;
        more.radiates |= particle->spin == BGME_VECTOR && more.mass[leg] == 0;
        if (more.mass[leg] < left && !(more.radiates && leg == 3) &&
            (i % 2 == 0 || particle->anti_name))
            status = add_products(checker, more, i, left - more.mass[leg], width);
    }
    return status;
}

static bgme_status compute(bgme_parameters *parameters, const bgme_particle *particle)
{
    const decay parent = {
        1, {particle->pdg}, {fabs(parameters->value[particle->mass])}, particle->charge, false};
    bgme_group *checker = NULL;
    double width = 0;
    bgme_options options = bgme_default_options();
    options.compile = BGME_COMPILE_OFF;
    options.parameters = *parameters;
    bgme_status status = bgme_group_create_like(&options, &checker);
    if (status == BGME_OK) status = add_products(checker, parent, 0, parent.mass[0], &width);
    bgme_group_destroy(checker);
    parameters->value[particle->width] = width;
    if (status == BGME_OK) return bgme_parameters_derive(parameters);
    bgme_error_prepend("%s=auto: ", bgme_parameter_name(parameters->model, particle->width));
    return status;
}

static bool comes_before(const double *value, const bgme_particle *a, const bgme_particle *b)
{
    const double mass_a = fabs(value[a->mass]), mass_b = fabs(value[b->mass]);
    return mass_a != mass_b ? mass_a < mass_b : a < b;
}

/* The lightest comes first, since it may propagate in the decays of the others. */
bgme_status bgme_widths_compute(bgme_parameters *parameters)
{
    const bgme_particles all = parameters->model->particles;
    for (const bgme_particle *last = NULL, *next = NULL;; last = next, next = NULL) {
        for (const bgme_particle *p = all.items; p < all.items + all.count; p++)
            if (parameters->automatic[p->width] &&
                (!last || comes_before(parameters->value, last, p)) &&
                (!next || comes_before(parameters->value, p, next)))
                next = p;
        const bgme_status status = next ? compute(parameters, next) : BGME_OK;
        if (!next || status != BGME_OK) return status;
    }
}
