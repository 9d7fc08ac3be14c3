/* Correlators, amplitudes and density matrices, against the reference files and each other. */
#include "tests/core/correlators.h"
#include "tests/support/table.h"

#include <glob.h>

static double casimir(const bgme_process *process, int leg)
{
    const int pdg = abs(bgme_process_pdg(process, leg));
    return pdg == ORACLE_GLUON ? 3 : pdg <= ORACLE_TOP ? 4.0 / 3 : 0;
}

enum { MOST_NUMBERS = 96 };

/* Reads the next line of numbers, and notes the process on the way. */
static bool read_row(FILE *file, char process[64], double *numbers)
{
    char line[4096], *at = line;
    do
        if (!fgets(line, sizeof line, file)) return false;
    while (sscanf(line, "# process: %63[^\n]", process) == 1 || *line == '#');
    for (int i = 0; i < MOST_NUMBERS; i++) numbers[i] = strtod(at, &at);
    return true;
}

static void check_spin_row(const bgme_process *process, const correlated_batch *c,
                           const double *row)
{
    const int i = (int)row[1] - 1;
    double complex e[2][4];
    for (int k = 0; k < 8; k++) e[k / 4][k % 4] = row[2 + k];
    const double *want = row + 10, allowed = 1e-9 * *c->batch.me2;
    for (int k = -1; k < (int)c->n_legs; k++) {
        if (k == i || (k >= 0 && !casimir(process, k))) continue;
        const int j = k < 0 ? i : k;
        assert_within("S11", creal(contract(c, i, j, e[0], e[0])), *want++, allowed);
        assert_within("S22", creal(contract(c, i, j, e[1], e[1])), *want++, allowed);
        assert_within("Re S12", creal(contract(c, i, j, e[0], e[1])), *want++, allowed);
        assert_within("Im S12", cimag(contract(c, i, j, e[0], e[1])), *want++, allowed);
    }
}

/* Returns the number of rows of spin correlations. */
static int check_file(const char *path, const char *isa)
{
    char name[64] = "", spin_path[512];
    snprintf(spin_path, sizeof spin_path, "%.*s_spin.txt", (int)strlen(path) - 4, path);
    FILE *file = fopen(path, "r"), *spins = fopen(spin_path, "r");
    double row[MOST_NUMBERS], spin_row[MOST_NUMBERS] = {0};
    int n_spin_rows = 0;
    bool more = spins && read_row(spins, name, spin_row);
    for (int event = 1; read_row(file, name, row); event++) {
        bgme_process *process = create(name, isa);
        const correlated_batch c = evaluate_all(process, row, 1);
        const double *want = row + 4 * c.n_legs, born = *want++;
        assert_close(name, *c.batch.me2, born, 1e-10);
        for (int i = 0; i < (int)c.n_legs; i++)
            for (int j = i + 1; j < (int)c.n_legs; j++)
                assert_within(name, c.batch.colour_correlations[pair_index(i, j)],
                              casimir(process, i) && casimir(process, j) ? *want++ : 0,
                              1e-9 * born);
        for (; more && spin_row[0] == event; more = read_row(spins, name, spin_row), n_spin_rows++)
            check_spin_row(process, &c, spin_row);
        correlated_batch_free(&c);
        bgme_process_destroy(process);
    }
    fclose(file);
    if (spins) fclose(spins);
    return n_spin_rows;
}

TEST(reference_files_agree)
{
    glob_t found;
    char pattern[512];
    snprintf(pattern, sizeof pattern, "%s/correlated/*.txt", reference_folder());
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; available_isa(i); i++) {
        int n_spin_rows = 0;
        for (size_t k = 0; k < found.gl_pathc; k++)
            if (!strstr(found.gl_pathv[k], "_spin.txt"))
                n_spin_rows += check_file(found.gl_pathv[k], available_isa(i));
        assert_int_equal(n_spin_rows, 8 * 14);
    }
    globfree(&found);
}

static void check_colour_conservation(const bgme_process *process, const correlated_batch *c)
{
    const int n = (int)c->n_legs;
    const double born = *c->batch.me2, *spins = c->batch.spin_correlations;
    for (int i = 0; i < n; i++) {
        double sum = casimir(process, i) * born, with_spin = casimir(process, i) * spins[i * n + i];
        for (int j = 0; j < n; j++) {
            sum += j == i ? 0 : c->batch.colour_correlations[pair_index(i, j)];
            with_spin += j == i ? 0 : spins[i * n + j];
        }
        assert_within(bgme_process_name(process), sum, 0, 1e-11 * fabs(born));
        assert_within(bgme_process_name(process), with_spin, 0, 1e-11 * fabs(born));
    }
    double trace = 0;
    for (size_t k = 0; k < c->side; k++) trace += c->batch.density_matrices[2 * k * (c->side + 1)];
    assert_close("the density matrix's trace", trace, born, 1e-11);
}

static void check_amplitudes(const bgme_process *process, const correlated_batch *c)
{
    const size_t n = bgme_process_ordering_count(process),
                 count = bgme_process_helicity_count(process);
    double *matrix = calloc(n * n + count, sizeof *matrix), *parts = matrix + n * n, me2;
    assert_ok(bgme_process_colour_matrix(process, matrix));
    assert_ok(bgme_evaluate_batch(process, &(bgme_batch){sizeof(bgme_batch), 1, c->batch.momenta,
                                                         &me2, .helicity_values = parts}));
    assert_true(me2 == *c->batch.me2);
    for (size_t h = 0; h < count; h++) {
        const double *a = c->batch.amplitudes + 2 * h * n;
        double sum = 0;
        for (size_t k = 0; k < 2 * n * n; k++)
            sum += a[k / n] * matrix[k / n / 2 * n + k % n] * a[2 * (k % n) + k / n % 2];
        assert_within(bgme_process_name(process), sum, parts[h], 1e-11 * me2);
    }
    free(matrix);
}

TEST(colour_is_conserved_and_amplitudes_square_to_the_value)
{
    static const char *const cases[][2] = {
        {"g g > t t~ g g", ""},
        {"g g > 4g", "precision=double-double"},
        {"u u~ > u u~ d d~", ""},
        {"u d > u d g QED=2", ""},
        {"u u~ > z g g, z > d d~ g", ""},
        {"g g > t{L} t~ g, (t > b w+, w+ > u d~)", "widths=decays"},
        {"g g > g > g g g", ""},
        {"e+ e- > w+{0} w- a", "me_frame=3+4"},
        {"a a > b b", "model=abc"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        bgme_process *process = create(cases[i][0], cases[i][1]);
        double *momenta = draw_events(process, i, 1);
        const correlated_batch c = evaluate_all(process, momenta, 0xD);
        check_colour_conservation(process, &c);
        check_amplitudes(process, &c);
        correlated_batch_free(&c);
        free(momenta);
        bgme_process_destroy(process);
    }
}

TEST(orders_of_the_square_add_up)
{
    static const char *const parts[] = {"u u~ > u u~ g QED=2", "u u~ > u u~ g QED^2==0",
                                        "u u~ > u u~ g QED^2==2", "u u~ > u u~ g QED^2==4"};
    double *momenta = NULL, rest[10] = {0}, me2[COUNT(parts)];
    for (size_t i = 0; i < COUNT(parts); i++) {
        bgme_process *process = create(parts[i], NULL);
        double pairs[COUNT(rest)];
        if (!momenta) momenta = draw_events(process, 1, 1);
        assert_ok(
            bgme_evaluate_batch(process, &(bgme_batch){sizeof(bgme_batch), 1, momenta, &me2[i],
                                                       .colour_correlations = pairs}));
        for (size_t k = 0; k < COUNT(rest); k++) rest[k] += i ? -pairs[k] : pairs[k];
        bgme_process_destroy(process);
    }
    for (size_t k = 0; k < COUNT(rest); k++) assert_within("T_i.T_j", rest[k], 0, 1e-12 * me2[0]);
    free(momenta);
}

static double invariant(const double *momenta, int a, int b)
{
    const double *p = momenta + 4 * a, *q = momenta + 4 * b;
    return 2 * (p[0] * q[0] - p[1] * q[1] - p[2] * q[2] - p[3] * q[3]);
}

/* Parke and Taylor: with two gluons of one helicity, |A|^2 goes as 1 / (s_12 s_23 ... s_n1). */
TEST(amplitudes_belong_to_the_listed_orderings)
{
    bgme_process *process = create("g g > g g g", NULL);
    double *momenta = draw_events(process, 1, 1), first = 0;
    const correlated_batch c = evaluate_all(process, momenta, 1);
    assert_int_equal(bgme_process_ordering_count(process), 6);
    for (size_t v = 0; v < 6; v++) {
        int legs[5];
        assert_ok(bgme_process_ordering(process, v, legs));
        double product = pow(hypot(c.batch.amplitudes[2 * v], c.batch.amplitudes[2 * v + 1]), 2);
        for (int k = 0; k < 5; k++) product *= invariant(momenta, legs[k], legs[(k + 1) % 5]);
        if (v == 0) first = product;
        assert_true(first > 0);
        assert_close("an ordering", product, first, 1e-11);
    }
    correlated_batch_free(&c);
    free(momenta);
    bgme_process_destroy(process);
}

/* Each event of a mixed batch, with a bad one among them, against a handle of its own. */
TEST(groups_give_what_single_handles_do)
{
    enum { LEGS = 5, N = 40, BAD = 7 };
    bgme_process *group = create("p p > t t~ j", "precision=float threads=2");
    double *momenta = draw_events(bgme_process_subprocess(group, 0), 1, N);
    int32_t subprocess[N];
    for (int e = 0; e < N; e++) subprocess[e] = 7 * e % bgme_process_subprocess_count(group);
    momenta[4 * LEGS * BAD] *= 2;
    correlated_batch all = correlated_batch_for(group, N, momenta, 0xC);
    all.batch.subprocess = subprocess;
    assert_int_equal(bgme_evaluate_batch(group, &all.batch), BGME_ERR_EVENT);
    const size_t n_amplitudes =
        2 * bgme_process_ordering_count(group) * bgme_process_helicity_count(group);
    assert_true(isnan(all.batch.colour_correlations[10 * BAD]) &&
                isnan(all.batch.amplitudes[n_amplitudes * BAD]));
    for (size_t e = 0; e < N; e++) {
        if (e == BAD) continue;
        const bgme_process *member = bgme_process_subprocess(group, subprocess[e]);
        bgme_process *alone = create(bgme_process_name(member), NULL);
        const correlated_batch own = evaluate_all(alone, momenta + 4 * e * LEGS, 0xC),
                               lent = evaluate_all(member, momenta + 4 * e * LEGS, 0xC);
        const double *const got[] = {all.batch.colour_correlations, all.batch.spin_tensors,
                                     all.batch.spin_correlations, all.batch.density_matrices},
                            *const want[] = {own.batch.colour_correlations, own.batch.spin_tensors,
                                             own.batch.spin_correlations,
                                             own.batch.density_matrices};
        const size_t lengths[] = {10, 400, 25, 32},
                     own_row = 2 * bgme_process_ordering_count(member);
        for (size_t i = 0; i < COUNT(lengths); i++)
            for (size_t k = 0; k < lengths[i]; k++)
                assert_within(bgme_process_name(member), got[i][e * lengths[i] + k], want[i][k],
                              1e-11 * *own.batch.me2);
        for (size_t h = 0; h < 32; h++)
            assert_memory_equal(all.batch.amplitudes + e * n_amplitudes + h * n_amplitudes / 32,
                                lent.batch.amplitudes + h * own_row, own_row * sizeof(double));
        correlated_batch_free(&own);
        correlated_batch_free(&lent);
        bgme_process_destroy(alone);
    }
    correlated_batch_free(&all);
    free(momenta);
    bgme_process_destroy(group);
}

TEST(what_cannot_be_given_is_refused)
{
    static const struct {
        const char *process, *options;
        uint64_t density_legs;
        bgme_status status;
        const char *words;
    } cases[] = {
        {"g g > t t~", "colour=lc", 1, BGME_ERR_ARGUMENT, "colour=co-summed"},
        {"g g > t t~", "helicity=sampled", 1, BGME_ERR_ARGUMENT, "helicity=summed"},
        {"g{L} g > t t~", "", 1, BGME_ERR_ARGUMENT, "of one helicity"},
        {"u u~ > u u~ QED^2==2", "", 1, BGME_ERR_ARGUMENT, "has no amplitudes"},
        {"g g > t t~", "", 0, BGME_ERR_ARGUMENT, "density_legs must"},
        {"g g > t t~", "", 16, BGME_ERR_ARGUMENT, "density_legs must"},
        {"p p > t t~", "", 1, BGME_ERR_ARGUMENT, "name the beams"},
        {"e+ e- > z h; e+ e- > z z", "", 8, BGME_ERR_ARGUMENT, "spin differs"},
        {"w+ w- > w+ w-", "", 15, BGME_ERR_LIMIT, "81 spin states"},
        {"g g > 6g", "max_memory=100M", 1, BGME_ERR_LIMIT, "max_memory"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        bgme_process *process = create(cases[i].process, cases[i].options);
        double *momenta = draw_events(bgme_process_subprocess(process, 0), 1, 1);
        correlated_batch c = correlated_batch_for(process, 1, momenta, cases[i].density_legs);
        c.batch.subprocess = &(int32_t){0};
        assert_error(bgme_evaluate_batch(process, &c.batch), cases[i].status, cases[i].words);
        correlated_batch_free(&c);
        free(momenta);
        bgme_process_destroy(process);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reference_files_agree),
        cmocka_unit_test(colour_is_conserved_and_amplitudes_square_to_the_value),
        cmocka_unit_test(orders_of_the_square_add_up),
        cmocka_unit_test(amplitudes_belong_to_the_listed_orderings),
        cmocka_unit_test(groups_give_what_single_handles_do),
        cmocka_unit_test(what_cannot_be_given_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
