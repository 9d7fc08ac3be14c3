#include "tests/support/tangents.h"

#include <math.h>

enum { MOST_COMPONENTS = 4 * BGME_MAX_LEGS };

double plain_product(int n_legs, const double *a, const double *b)
{
    double sum = 0;
    for (int k = 0; k < 4 * n_legs; k++) sum += a[k] * b[k];
    return sum;
}

/* An orthonormal basis of the changes that are ruled out. */
typedef struct normals {
    int n_legs, count;
    double row[MOST_COMPONENTS][MOST_COMPONENTS];
} normals;

/* Gram and Schmidt, twice over for the sake of rounding. */
static void remove_normals(const normals *n, double *v)
{
    for (int i = 0; i < 2 * n->count; i++) {
        const double *row = n->row[i % n->count], along = plain_product(n->n_legs, row, v);
        for (int k = 0; k < 4 * n->n_legs; k++) v[k] -= along * row[k];
    }
}

static void add_normal(normals *n, double *v)
{
    const double before = sqrt(plain_product(n->n_legs, v, v));
    remove_normals(n, v);
    const double length = sqrt(plain_product(n->n_legs, v, v));
    if (length < 1e-10 * before) return;
    for (int k = 0; k < 4 * n->n_legs; k++) n->row[n->count][k] = v[k] / length;
    n->count++;
}

void make_tangent(const bgme_process *process, const double *momenta, unsigned held, double *v)
{
    normals n = {.n_legs = bgme_process_legs(process)};
    for (int k = 0; k < 4 * n.n_legs; k++) {
        double unit[MOST_COMPONENTS] = {0};
        unit[k] = 1;
        if (held >> k / 4 & 1) add_normal(&n, unit);
    }
    for (int leg = 0; leg < n.n_legs; leg++) {
        double shell[MOST_COMPONENTS] = {0};
        for (int k = 4 * leg; k < 4 * leg + 4; k++) shell[k] = k % 4 ? -momenta[k] : momenta[k];
        add_normal(&n, shell);
    }
    for (int mu = 0; mu < 4; mu++) {
        double balance[MOST_COMPONENTS] = {0};
        for (int leg = 0; leg < n.n_legs; leg++)
            balance[4 * leg + mu] = leg < bgme_process_incoming(process) ? -1 : 1;
        add_normal(&n, balance);
    }
    remove_normals(&n, v);
}

void draw_tangent(oracle_random *random, const bgme_process *process, const double *momenta,
                  unsigned held, double *tangent)
{
    const int n_legs = bgme_process_legs(process);
    for (int k = 0; k < 4 * n_legs; k++) tangent[k] = 2 * oracle_random_uniform(random) - 1;
    make_tangent(process, momenta, held, tangent);
    const double length = sqrt(plain_product(n_legs, tangent, tangent));
    for (int k = 0; k < 4 * n_legs; k++) tangent[k] /= length;
}

double difference_along(const bgme_process *process, const bgme_batch *batch, const double *tangent,
                        double step)
{
    static const double weights[] = {4.0 / 5, -1.0 / 5, 4.0 / 105, -1.0 / 280};
    double moved[MOST_COMPONENTS], me2 = NAN, sum = 0;
    const bgme_batch one = {sizeof one,
                            1,
                            moved,
                            &me2,
                            .alpha_s = batch->alpha_s,
                            .event_ids = batch->event_ids,
                            .helicities = batch->helicities};
    for (int i = 0; i < 8; i++) {
        const int sign = i % 2 ? -1 : 1, distance = i / 2 + 1;
        for (int k = 0; k < 4 * bgme_process_legs(process); k++)
            moved[k] = batch->momenta[k] + sign * distance * step * tangent[k];
        if (bgme_evaluate_batch(process, &one) != BGME_OK) return NAN;
        sum += sign * weights[distance - 1] * me2;
    }
    return sum / step;
}
