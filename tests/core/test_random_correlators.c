/* Correlators and density matrices of seeded random processes, against the oracle. */
#include "tests/core/correlators.h"
#include "tests/oracle/random_process.h"
#include "tests/support/settings.h"

/* The wave function that a leg has in the amplitude, as docs/conventions.md gives it. */
static void polarisation(const double *p, bool incoming, int helicity, double complex *e)
{
    const double pt = hypot(p[1], p[2]), theta = atan2(pt, p[3]),
                 phi = pt > 0 ? atan2(p[2], p[1]) : 0;
    const double e_theta[] = {0, cos(theta) * cos(phi), cos(theta) * sin(phi), -sin(theta)},
                 e_phi[] = {0, -sin(phi), cos(phi), 0};
    for (int mu = 0; mu < 4; mu++)
        e[mu] = (-helicity * e_theta[mu] + (incoming ? -I : I) * e_phi[mu]) / sqrt(2);
}

typedef struct random_case {
    oracle_parameters parameters;
    oracle_process legs;
    bgme_process *handle;
    double momenta[4 * 6];
    correlated_batch c;
} random_case;

static void check_emitter(const random_case *r, int i, int j)
{
    const char *name = bgme_process_name(r->handle);
    const double allowed = 1e-9 * *r->c.batch.me2;
    double complex rho[4], e[2][4], k[4];
    oracle_correlate(&r->parameters, &r->legs, r->momenta, i, j, 1U << i, rho);
    for (int h = 0; h < 2; h++)
        polarisation(r->momenta + 4 * i, i < r->legs.n_incoming, 2 * h - 1, e[h]);
    for (int entry = 0; entry < 4; entry++)
        assert_within(name, cabs(contract(&r->c, i, j, e[entry % 2], e[entry / 2]) - rho[entry]), 0,
                      allowed);
    for (int mu = 0; mu < 4; mu++) k[mu] = r->c.batch.spin_vectors[4 * i + mu];
    assert_within(name, r->c.batch.spin_correlations[i * r->c.n_legs + j],
                  creal(contract(&r->c, i, j, k, k)), allowed);
}

static void check_against_oracle(const random_case *r, int i, int j)
{
    const char *name = bgme_process_name(r->handle);
    const double allowed = 1e-9 * *r->c.batch.me2;
    static double complex rho[32 * 32];
    oracle_correlate(&r->parameters, &r->legs, r->momenta, i, j, 0, rho);
    assert_within(name, r->c.batch.colour_correlations[pair_index(i, j)], creal(*rho), allowed);
    if (r->legs.pdg[i] == ORACLE_GLUON || r->legs.pdg[i] == ORACLE_PHOTON) {
        check_emitter(r, i, i);
        check_emitter(r, i, j);
    }
    oracle_correlate(&r->parameters, &r->legs, r->momenta, 0, 0, (unsigned)r->c.batch.density_legs,
                     rho);
    const double *got = r->c.batch.density_matrices;
    for (size_t k = 0; k < r->c.side * r->c.side; k++)
        assert_within(name, cabs(got[2 * k] + I * got[2 * k + 1] - rho[k]), 0, allowed);
}

TEST(random_processes_agree_with_the_oracle)
{
    for (int number = 0; number < 48; number++) {
        oracle_random random = {(uint64_t)number};
        const setting s = number % 3 ? plain_setting(ORACLE_MODEL_SM) : elaborate_setting();
        random_case r = {.parameters = s.parameters};
        const int n = 4 + (number % 4 != 0), kind = number % 2 ? ORACLE_KIND_QCD : ORACLE_KIND_SM;
        assert_true(oracle_random_process(&random, &r.parameters, kind, 2, n, &r.legs));
        char text[ORACLE_PROCESS_STRING_SIZE];
        r.handle = create(oracle_process_string(&r.legs, text), s.options);
        assert_true(oracle_random_event(&random, &r.parameters, &r.legs,
                                        1.5 * oracle_threshold(&r.parameters, &r.legs) + 150,
                                        r.momenta));
        if (number % 3) oracle_boost(n, r.momenta, (const double[]){1, -2, 1}, 0.4);
        const int i = oracle_random_below(&random, n),
                  j = (i + 1 + oracle_random_below(&random, n - 1)) % n;
        r.c = evaluate_all(r.handle, r.momenta, 1U << i | 1U << j | 1U << number % n);
        check_against_oracle(&r, i, j);
        correlated_batch_free(&r.c);
        bgme_process_destroy(r.handle);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_processes_agree_with_the_oracle)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
