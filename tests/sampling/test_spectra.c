/* The models' spectra: exact ones against model=qed and a closed form, and draws against those. */
#include "tests/sampling/support.h"

#include <unistd.h>

/* None of these is a node of a table. */
static const double energies[] = {2.15e-6, 1.7e-4, 1.234e-3, 0.047, 7.7};

static const char *describe(int model, int method, double energy)
{
    static char text[80];
    snprintf(text, sizeof text, "%s by %s at %g", model_names[model], method_names[method], energy);
    return text;
}

static binning bins_of(const bgme_sampler *sampler, double energy)
{
    binning bins;
    double lowest, highest;
    assert_ok(bgme_sampler_range(sampler, energy, &lowest, &highest));
    for (int i = 0; i < TEST_BINS; i++) {
        const double share = (double)i / TEST_BINS;
        bins.edge[i] = lowest > 0 ? lowest * pow(highest / lowest, share) : share * highest;
    }
    bins.edge[TEST_BINS] = highest;
    assert_ok(bgme_sampler_cdf(sampler, energy, TEST_BINS + 1, bins.edge, bins.below));
    return bins;
}

/* On a target at rest, dsigma/dW is |M|^2 times a factor that the recoil energy W is not in. */
static double qed_density(const bgme_process *process, double energy, double recoil)
{
    const double m = ELECTRON_MASS, beam_mass = bgme_process_mass(process, 0);
    const double e = energy + beam_mass, p = sqrt(energy * (energy + 2 * beam_mass));
    const double z = recoil * (e + m) / p, x = sqrt(recoil * (recoil + 2 * m) - z * z);
    const double momenta[4][4] = {
        {e, 0, 0, p}, {m, 0, 0, 0}, {e - recoil, -x, 0, p - z}, {m + recoil, x, 0, z}};
    return value_at(process, &momenta[0][0]);
}

/* Gauss-Legendre with three points on each panel. */
static double qed_integral(const bgme_process *process, double energy, double from, double to)
{
    enum { PANELS = 40 };
    const double half = (to - from) / (2 * PANELS);
    double sum = 0;
    for (int i = 0; i < PANELS; i++)
        for (int k = -1; k <= 1; k++)
            sum += (k ? 5 : 8) *
                   qed_density(process, energy, from + half * (2 * i + 1 + k * sqrt(0.6)));
    return sum * half / 9;
}

TEST(exact_spectra_are_those_of_the_matrix_elements)
{
    static const char *const processes[] = {"a e- > a e-", "e- e- > e- e-", "e+ e- > e+ e-"};
    static const double at[] = {2.9e-5, 1.7e-4, 1.234e-3, 0.047};
    for (int model = COMPTON; model <= BHABHA; model++) {
        bgme_process *process = create(processes[model], "model=qed Me=0.00051099895");
        bgme_sampler *sampler = model_sampler(model, REJECTION, model == COMPTON ? "" : "cut=1e-5");
        for (size_t e = 0; e < COUNT(at); e++) {
            const binning bins = bins_of(sampler, at[e]);
            double want[TEST_BINS], total = 0;
            for (int i = 0; i < TEST_BINS; i++)
                total += want[i] = qed_integral(process, at[e], bins.edge[i], bins.edge[i + 1]);
            for (int i = 0; i < TEST_BINS; i++)
                assert_close(describe(model, REJECTION, at[e]), bins.below[i + 1] - bins.below[i],
                             want[i] / total, 1e-7);
        }
        bgme_sampler_destroy(sampler);
        bgme_process_destroy(process);
    }
}

/* The integral of chi / x, for the formula in brems.txt. */
static double brems_integral(double energy, double photon)
{
    const double x = photon / energy, tenth = log(1e3 * energy) / 10;
    const double kink = log(2 * x) + 1 - 2 * x;
    return (1 + tenth) * (x < 0.5 ? kink : -kink) + (2 - tenth) * x + log(x) / 10;
}

TEST(the_exact_photon_spectrum_is_that_of_the_data)
{
    bgme_sampler *sampler = model_sampler(BREMS, REJECTION, "");
    for (size_t e = 0; e < COUNT(energies); e++) {
        const double energy = energies[e], start = brems_integral(energy, DEFAULT_CUT);
        const binning bins = bins_of(sampler, energy);
        for (int i = 0; i <= TEST_BINS; i++)
            assert_within(describe(BREMS, REJECTION, energy), bins.below[i],
                          (brems_integral(energy, bins.edge[i]) - start) /
                              (brems_integral(energy, energy) - start),
                          1e-7);
    }
    bgme_sampler_destroy(sampler);
}

static void assert_draws_are_exact(int model, const char *options)
{
    enum { N_DRAWS = 200000 };
    bgme_sampler *exact = model_sampler(model, REJECTION, options);
    for (int method = 0; method < N_METHODS; method++) {
        bgme_sampler *sampler = model_sampler(model, method, options);
        for (size_t e = 0; e < COUNT(energies); e++) {
            const binning bins = bins_of(exact, energies[e]);
            double *values = draw_values(sampler, energies[e], N_DRAWS);
            assert_fits(describe(model, method, energies[e]), &bins, values, N_DRAWS);
            free(values);
        }
        bgme_sampler_destroy(sampler);
    }
    bgme_sampler_destroy(exact);
}

TEST(every_method_draws_every_model)
{
    for (int model = 0; model < N_MODELS; model++) assert_draws_are_exact(model, "");
}

/* Of the size of Geant4's tables, with nodes that crowd towards the tip and a spectrum that falls
 * steeply there. The numbers are made up. */
static void write_large_table(FILE *file)
{
    enum { N_FRACTIONS = 32, N_ENERGIES = 57 };
    double x[N_FRACTIONS];
    fprintf(file, "4 %d %d\n", N_FRACTIONS, N_ENERGIES);
    for (int i = 0; i < N_FRACTIONS; i++) {
        x[i] = i ? 1 - pow(1 - i / (N_FRACTIONS - 1.0), 3) : 1e-12;
        fprintf(file, "%.12g ", x[i]);
    }
    for (int e = 0; e < N_ENERGIES; e++) fprintf(file, "%g ", -7 + 0.29 * e);
    for (int e = 0; e < N_ENERGIES; e++)
        for (int i = 0; i < N_FRACTIONS; i++)
            fprintf(file, "%g\n",
                    0.2 + (1 + e) * (1 - x[i] + 0.75 * x[i] * x[i]) * pow(1 - x[i], 4.0 / (4 + e)));
}

TEST(every_method_draws_from_a_table_of_real_size)
{
    FILE *file = tmpfile();
    assert_non_null(file);
    write_large_table(file);
    assert_int_equal(fflush(file), 0);
    char options[2048];
    snprintf(options, sizeof options, "data=/proc/self/fd/%d", fileno(file));
    assert_draws_are_exact(BREMS, options);
    fclose(file);

    /* Geant4's own table for copper is not ours to ship. */
    const char *shared = getenv("BGME_SHARED_DIR");
    if (!shared || access(shared, F_OK) != 0) return;
    snprintf(options, sizeof options, "data=\"%s/samples/br29\"", shared);
    assert_draws_are_exact(BREMS, options);
}

/* The largest gap between a table's cumulative distribution and the exact one. */
static double bias_of(int model, int method, const char *options)
{
    bgme_sampler *exact = model_sampler(model, REJECTION, "");
    bgme_sampler *sampler = model_sampler(model, method, options);
    double bias = 0;
    for (size_t e = 0; e < COUNT(energies); e++) {
        binning bins = bins_of(exact, energies[e]);
        double want[TEST_BINS], got[TEST_BINS];
        /* The middles of the table's bins, where a flat one is furthest off. */
        for (int i = 0; i < TEST_BINS; i++) bins.edge[i] += (bins.edge[i + 1] - bins.edge[i]) / 8;
        assert_ok(bgme_sampler_cdf(exact, energies[e], TEST_BINS, bins.edge, want));
        assert_ok(bgme_sampler_cdf(sampler, energies[e], TEST_BINS, bins.edge, got));
        for (int i = 0; i < TEST_BINS; i++) bias = fmax(bias, fabs(got[i] - want[i]));
    }
    bgme_sampler_destroy(sampler);
    bgme_sampler_destroy(exact);
    return bias;
}

TEST(the_bias_is_small_and_falls_with_the_size_of_the_table)
{
    for (int model = 0; model < N_MODELS; model++)
        for (int method = 0; method < REJECTION; method++) {
            const double bias = bias_of(model, method, "");
            assert_within(describe(model, method, 0), bias, 0,
                          method == ALIAS || method == CDF ? 7e-4 : 3e-4);
            assert_true(bias_of(model, method, "bins=64 energies=30") > 4 * bias);
        }
}

/* The proposal is 1 / W^2 under a bound of 9/4 - 5 g / 4, and a cut far below the energy leaves
 * nearly all of them where the shape is 1. */
TEST(trials_are_counted)
{
    enum { N_DRAWS = 100000 };
    const bgme_sampler_batch batch = primaries_at(10, N_DRAWS);
    for (int method = CDF; method <= REJECTION; method++) {
        bgme_sampler *sampler = model_sampler(MOLLER, method, "");
        assert_ok(bgme_sampler_draw(sampler, &batch));
        double sum = 0;
        for (int i = 0; i < N_DRAWS; i++) sum += batch.trials[i];
        assert_close("trials", sum / N_DRAWS, method == CDF ? 1 : 2.25, method == CDF ? 0 : 0.01);
        bgme_sampler_destroy(sampler);
    }
    free_primaries(&batch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_spectra_are_those_of_the_matrix_elements),
        cmocka_unit_test(the_exact_photon_spectrum_is_that_of_the_data),
        cmocka_unit_test(every_method_draws_every_model),
        cmocka_unit_test(every_method_draws_from_a_table_of_real_size),
        cmocka_unit_test(the_bias_is_small_and_falls_with_the_size_of_the_table),
        cmocka_unit_test(trials_are_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
