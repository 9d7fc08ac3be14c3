/* colour/ on its own: bases, the colour matrix, and its transform into blocks. */
#include "colour/matrix.h"
#include "colour/sum.h"
#include "tests/support/check.h"

/* Quark k is leg 2k, with its antiquark behind it, and the gluons come last. */
static bgme_basis basis_of(int lines, int gluons, uint32_t cluster_counts, bool one_flavour)
{
    bgme_partons partons = {.gluons = ((1U << gluons) - 1) << 2 * lines};
    bgme_basis_rules rules = {.cluster_counts = cluster_counts, .max_topologies = 1000};
    for (int k = 0; k < lines; k++) {
        partons.quarks |= 1U << 2 * k;
        partons.antiquarks |= 2U << 2 * k;
        rules.line_ends[2 * k] = one_flavour ? UINT32_MAX : 2U << 2 * k;
    }
    bgme_basis basis;
    assert_int_equal(bgme_basis_init(&basis, partons, &rules), BGME_BASIS_OK);
    return basis;
}

enum { ONE_CLUSTER = 1 << 1, TWO_CLUSTERS = 1 << 2 };

TEST(n_partons_on_k_lines_have_melias_count_of_orderings)
{
    for (int lines = 0; lines <= 4; lines++)
        for (int gluons = lines ? 0 : 3; 2 * lines + gluons <= 8; gluons++) {
            bgme_basis basis = basis_of(lines, gluons, ONE_CLUSTER, false);
            assert_int_equal(basis.n_topologies * basis.n_permutations,
                             bgme_factorial(2 * lines + gluons - 2) / bgme_factorial(lines));
            bgme_basis_release(&basis);
        }
}

TEST(permutations_are_numbered_in_lexicographic_order)
{
    bgme_permutation before = {{0}};
    for (size_t index = 0; index < 120; index++) {
        const bgme_permutation p = bgme_permutation_of_index(index, 5);
        assert_int_equal(bgme_permutation_index(&p, 5), index);
        assert_true(memcmp(before.image, p.image, 5) < 0);
        before = p;
    }
}

TEST(entries_are_those_of_su3)
{
    static const struct {
        const char *name;
        int lines, gluons;
        uint32_t clusters;
        size_t count;
        double want[6];
    } cases[] = {
        {"Tr 1 = N", 1, 0, ONE_CLUSTER, 1, {3}},
        {"Tr T^a T^a = CF N", 1, 1, ONE_CLUSTER, 1, {4}},
        {"CF^2 N, -CF / 2", 1, 2, ONE_CLUSTER, 2, {16.0 / 3, -2.0 / 3}},
        {"three gluons on a line",
         1,
         3,
         ONE_CLUSTER,
         6,
         {64.0 / 9, -8.0 / 9, -8.0 / 9, 1.0 / 9, 1.0 / 9, 10.0 / 9}},
        {"f^abc f^abc = N (N^2 - 1)", 0, 3, ONE_CLUSTER, 1, {24}},
        {"N^2 (N^2 - 1), and half of it", 0, 4, ONE_CLUSTER, 2, {72, 36}},
        {"a gluon and a photon between two lines",
         2,
         0,
         ONE_CLUSTER | TWO_CLUSTERS,
         4,
         {9, 0, 0, 2}},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        bgme_basis basis = basis_of(cases[i].lines, cases[i].gluons, cases[i].clusters, false);
        double *entries = bgme_matrix_entries_create(&basis);
        assert_int_equal(basis.n_topologies * basis.n_topologies * basis.n_permutations,
                         cases[i].count);
        for (size_t k = 0; k < cases[i].count; k++)
            assert_within(cases[i].name, entries[k], cases[i].want[k], 1e-13);
        free(entries);
        bgme_basis_release(&basis);
    }
}

TEST(leading_colour_is_exact_for_four_and_five_gluons_only)
{
    for (int gluons = 4; gluons <= 6; gluons++) {
        bgme_basis basis = basis_of(0, gluons, ONE_CLUSTER, false);
        double *exact = bgme_matrix_entries_create(&basis),
               *leading = bgme_leading_entries_create(&basis), miss = 0;
        for (size_t k = 0; k < basis.n_permutations; k++) miss += fabs(exact[k] - leading[k]);
        assert_true(gluons < 6 ? miss < 1e-11 : miss > 1);
        free(exact);
        free(leading);
        bgme_basis_release(&basis);
    }
}

TEST(the_fourier_transform_is_orthogonal)
{
    static const int groups[][3] = {
        {0, 1, 3}, {1, 0, 5}, {0, 2, 9}, {1, 1, 15}}; /* Runs of 4, of 3; irreps. */
    static double images[144][144];
    for (size_t g = 0; g < COUNT(groups); g++) {
        bgme_fourier f;
        assert_true(bgme_fourier_init(&f, groups[g][0], groups[g][1]));
        assert_int_equal(f.n_irreps, groups[g][2]);
        int squares = 0;
        for (int r = 0; r < f.n_irreps; r++) squares += f.dimension[r] * f.dimension[r];
        assert_int_equal(squares, f.order);
        for (int i = 0; i < f.order; i++) {
            for (int k = 0; k < f.order; k++) images[i][k] = k == i;
            bgme_fourier_transform(&f, images[i]);
            for (int j = 0; j <= i; j++) {
                double product = 0;
                for (int k = 0; k < f.order; k++) product += images[i][k] * images[j][k];
                assert_within("product", product, i == j, 1e-14);
            }
        }
        bgme_fourier_release(&f);
    }
}

/* The example of fourier.c: the identity has the unit matrix in each representation. */
TEST(the_identity_of_s3_becomes_three_unit_matrices)
{
    bgme_fourier f;
    assert_true(bgme_fourier_init(&f, 0, 1));
    double values[6] = {0};
    for (int element = 0; element < 6; element++)
        values[f.slot[element]] =
            bgme_fourier_image(&f, element, 0) == 0 && bgme_fourier_image(&f, element, 1) == 1;
    bgme_fourier_transform(&f, values);
    const double one = sqrt(1.0 / 6), two = sqrt(2.0 / 6), want[6] = {one, two, 0, 0, two, one};
    for (int i = 0; i < 6; i++) assert_within("entry", values[i], want[i], 1e-15);
    bgme_fourier_release(&f);
}

/* A^T C A, where C(sigma, tau) is the entry of sigma^-1 tau. The amplitudes are [run][permutation].
 */
static double dense_sum(const bgme_colour_matrix *m, const double *amplitudes)
{
    const bgme_basis *basis = m->basis;
    const size_t n = basis->n_permutations;
    double sum = 0;
    for (size_t k = 0; k < n * n; k++) {
        const bgme_permutation sigma = bgme_permutation_of_index(k / n, basis->n_free);
        bgme_permutation relative = bgme_permutation_of_index(k % n, basis->n_free),
                         inverse = {{0}};
        for (int i = 0; i < basis->n_free; i++) inverse.image[sigma.image[i]] = (uint8_t)i;
        for (int i = 0; i < basis->n_free; i++)
            relative.image[i] = inverse.image[relative.image[i]];
        const double *entries = m->entries + bgme_permutation_index(&relative, basis->n_free);
        for (size_t r = 0; r < m->n_runs; r++)
            for (size_t s = 0; s < m->n_runs; s++)
                if (m->partners[m->runs[r].combination] >> m->runs[s].combination & 1)
                    sum +=
                        amplitudes[r * n + k / n] * amplitudes[s * n + k % n] *
                        entries[(m->runs[r].topology * basis->n_topologies + m->runs[s].topology) *
                                n];
    }
    return sum;
}

/* Rows are [signs][slot][run][orbit]. */
static void transform_rows(const bgme_symmetry *symmetry, const bgme_colour_sum *sum, double *rows)
{
    const size_t n_slots = (size_t)symmetry->fourier.order;
    for (size_t half = n_slots * sum->slice; half < sum->n_rows; half *= 2)
        for (size_t i = 0; i < sum->n_rows; i++) {
            if (i / half % 2) continue;
            const double low = rows[i], high = rows[i + half];
            rows[i] = low + high;
            rows[i + half] = low - high;
        }
    for (size_t i = 0; i < sum->n_rows / n_slots; i++) {
        double values[144], *first = rows + i / sum->slice * n_slots * sum->slice + i % sum->slice;
        for (size_t k = 0; k < n_slots; k++) values[k] = first[k * sum->slice];
        bgme_fourier_transform(&symmetry->fourier, values);
        for (size_t k = 0; k < n_slots; k++) first[k * sum->slice] = values[k];
    }
}

static double sum_by_blocks(const bgme_colour_matrix *m, const bgme_colour_sum *sum,
                            const double *amplitudes)
{
    const size_t n = m->basis->n_permutations, n_orbits = m->symmetry->n_orbits;
    double *rows = calloc(sum->n_rows, sizeof *rows), total = 0;
    for (size_t i = 0; i < m->n_runs * n; i++) {
        const size_t place = m->symmetry->place[i % n];
        rows[(place / n_orbits * m->n_runs + i / n) * n_orbits + place % n_orbits] = amplitudes[i];
    }
    transform_rows(m->symmetry, sum, rows);
    for (const bgme_colour_block *b = sum->blocks; b < sum->blocks + sum->n_blocks; b++)
        for (size_t k = 0; k < b->n_copies * b->rank; k++) {
            const double *x = rows + b->first_row + k / b->rank * b->side;
            const size_t r = k % b->rank;
            double y = 0;
            for (size_t j = r; j < b->side; j++) y += b->matrix[r * b->side + j] * x[b->column[j]];
            total += y * (sum->indefinite ? x[b->column[r]] : y);
        }
    free(rows);
    return total;
}

/* Returns whether the transform has more than signs. */
static bool assert_blocks_give_the_sum(bgme_basis basis, const uint32_t partners[2])
{
    bgme_symmetry symmetry;
    assert_true(bgme_symmetry_init(&symmetry, &basis));
    const bool with_fourier = symmetry.fourier.order > 1;
    /* Each topology comes at one of two combinations, and the first at both. */
    bgme_colour_run runs[64] = {{0, 1}};
    assert_in_range(basis.n_topologies, 1, COUNT(runs) - 1);
    for (uint32_t t = 0; t < basis.n_topologies; t++) runs[t + 1] = (bgme_colour_run){t, t % 2};
    double *entries = bgme_matrix_entries_create(&basis);
    const bgme_colour_matrix matrix = {&basis, &symmetry, entries, basis.n_topologies + 1,
                                       runs,   partners};
    bgme_colour_sum sum;
    assert_true(bgme_colour_sum_init(&sum, &matrix));
    double *amplitudes = calloc(matrix.n_runs * basis.n_permutations, sizeof *amplitudes);
    for (size_t i = 0; i < matrix.n_runs * basis.n_permutations; i++)
        amplitudes[i] = sin((double)(i * i + 1));
    assert_close("colour sum", sum_by_blocks(&matrix, &sum, amplitudes),
                 dense_sum(&matrix, amplitudes), 1e-10);
    free(amplitudes);
    free(entries);
    bgme_colour_sum_release(&sum);
    bgme_symmetry_release(&symmetry);
    bgme_basis_release(&basis);
    return with_fourier;
}

TEST(the_blocks_give_the_sum_of_the_whole_matrix)
{
    static const uint32_t partners[][2] = {{3, 3},
                                           {2, 1}}; /* The square, and the interference alone. */
    for (size_t i = 0; i < COUNT(partners); i++) {
        assert_blocks_give_the_sum(basis_of(0, 6, ONE_CLUSTER, false), partners[i]);
        assert_blocks_give_the_sum(basis_of(1, 5, ONE_CLUSTER, false), partners[i]);
        assert_blocks_give_the_sum(basis_of(0, 8, ONE_CLUSTER, false), partners[i]);
        assert_blocks_give_the_sum(basis_of(2, 2, ONE_CLUSTER | TWO_CLUSTERS, true), partners[i]);
        assert_true(assert_blocks_give_the_sum(basis_of(2, 5, ONE_CLUSTER, false), partners[i]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(n_partons_on_k_lines_have_melias_count_of_orderings),
        cmocka_unit_test(permutations_are_numbered_in_lexicographic_order),
        cmocka_unit_test(entries_are_those_of_su3),
        cmocka_unit_test(leading_colour_is_exact_for_four_and_five_gluons_only),
        cmocka_unit_test(the_fourier_transform_is_orthogonal),
        cmocka_unit_test(the_identity_of_s3_becomes_three_unit_matrices),
        cmocka_unit_test(the_blocks_give_the_sum_of_the_whole_matrix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
