/* Phase space alone: its volume, and the momenta that it gives. */
#include "lib/generator/phase_space/host.h"

#include "lib/generator/integrand/rows.h"
#include "lib/generator/run/run.h"
#include "tests/generator/runs.h"

/* These take less than 1e-4 of a volume away. */
#define TINY_CUTS "sqrt_s=1000 pt_min=0.5 dr_min=0.005 mll_min=0.5 lepton_pt_min=0.1 "

static void assert_physical(const bgme_externals *o, int n_incoming, double (*p)[4])
{
    double in[4], out[4];
    add_up(p, (1U << n_incoming) - 1, in);
    add_up(p, (1U << o->n_legs) - (1U << n_incoming), out);
    for (int mu = 0; mu < 4; mu++) assert_within("balance", out[mu], in[mu], 1e-9 * in[0]);
    for (int leg = 0; leg < o->n_legs; leg++)
        assert_within("shell", mass2_of(p[leg]), square(o->mass[leg]), 1e-9 * in[0] * p[leg][0]);
}

/* Leaves a block with the weights of phase space alone. */
static void draw_block(bgme_integrand *f)
{
    bgme_job *job = &f->job;
    job->points.first_id += job->points.count;
    job->luminosity.is_left_out = true;
    f->counts = (bgme_counts){0};
    f->workers.draw(job, 0, job->points.count);
    for (size_t row = 0; row < f->counts.n_rows; row++) {
        const size_t point = job->ids[row] - job->points.first_id;
        double(*p)[4] = (double(*)[4])momenta_of_row(job, row);
        assert_physical(externals_of_channel(&job->space, job->points.channel[point]),
                        job->space.n_incoming, p);
        job->points.weight[point] *= flux_of(&job->space, p) / job->luminosity.unit;
    }
}

/* Integrates 1 over the phase space that is laid out for a process, on adapted grids. */
static measured volume(const char *process, const char *settings, const char *kind)
{
    enum { ITERATIONS = 8, BLOCKS = 4, LAST_BLOCKS = 24 };
    char all[256];
    snprintf(all, sizeof all, "%s phase_space=%s", settings, kind);
    bgme_generator *g = generator(process, all, NULL);
    bgme_integrand *f = &g->integrand;
    assert_ran(bgme_integrand_keep_answers(f));
    for (int iteration = 0; iteration <= ITERATIONS; iteration++) {
        if (iteration)
            assert_ran(bgme_vegas_adapt(&g->vegas, &f->job.space, &f->job.proposal,
                                        g->tally.all.sum / g->tally.n_passed));
        g->tally = (bgme_point_tally){0};
        for (int b = 0; b < (iteration < ITERATIONS ? BLOCKS : LAST_BLOCKS); b++) {
            bgme_point_tally block;
            draw_block(f);
            bgme_tally_take(&block, f);
            bgme_tally_add(&g->tally, &block);
            bgme_vegas_add(&g->vegas, &f->job.space, &f->job.proposal, &f->job.points);
        }
    }
    const bgme_estimate e = bgme_tally_estimate(&g->tally, 0.001);
    assert_within(process, e.error / e.mean, 0, 0.02);
    bgme_generator_destroy(g);
    return (measured){e.mean, e.error};
}

static void assert_volume(const char *process, const char *settings, double want)
{
    const measured exact = {want, 1e-4 * want};
    assert_agree(process, volume(process, settings, "recursive"), exact);
    assert_agree(process, volume(process, settings, "rambo"), exact);
}

static double massless_volume(int n, double s)
{
    return pow(s, n - 2) / (2 * pow(4 * M_PI, 2 * n - 3) * tgamma(n) * tgamma(n - 1));
}

static double two_body_volume(double s, double s1, double s2)
{
    return sqrt(fmax(0, square(s - s1 - s2) - 4 * s1 * s2)) / (8 * M_PI * s);
}

/* The first two form a pair, whose mass is integrated over by the midpoint rule. */
static double three_body_volume(double sqrt_s, double m1, double m2, double m3)
{
    enum { STEPS = 10000 };
    const double low = square(m1 + m2), step = (square(sqrt_s - m3) - low) / STEPS;
    double sum = 0;
    for (int i = 0; i < STEPS; i++) {
        const double s = low + (i + 0.5) * step;
        sum += two_body_volume(square(sqrt_s), s, m3 * m3) * two_body_volume(s, m1 * m1, m2 * m2);
    }
    return sum * step / (2 * M_PI);
}

TEST(test_jets)
{
    assert_volume("g g > g g", TINY_CUTS, massless_volume(2, 1e6));
    assert_volume("g g > g g g", TINY_CUTS, massless_volume(3, 1e6));
    assert_volume("g g > u u~ g g", TINY_CUTS, massless_volume(4, 1e6));
}

TEST(test_cuts_on_two_bodies)
{
    assert_volume("g g > g g", "sqrt_s=1000 eta_max=1", tanh(1) / (8 * M_PI));
    assert_volume("g g > g g", "sqrt_s=1000 pt_min=300", 0.8 / (8 * M_PI));
    assert_volume("u u~ > e+ e-", "sqrt_s=1000 pt_min=499 lepton_pt_min=400", 0.6 / (8 * M_PI));
    assert_volume("u u~ > e+ e-", "sqrt_s=1000 eta_max=2 lepton_eta_max=0.5",
                  tanh(0.5) / (8 * M_PI));
}

/* Of three massless bodies, a pair's s has the density 2 (1 - s / S) / S. */
TEST(test_cut_on_the_mass_of_leptons)
{
    const double share = square(1 - 0.09) - square(1 - 0.25);
    assert_volume("d d~ > e+ e- g", TINY_CUTS "mll_min=300 mll_max=500",
                  share * massless_volume(3, 1e6));
}

TEST(test_masses)
{
    assert_volume("g g > t t~", "sqrt_s=400", two_body_volume(400 * 400, 173 * 173, 173 * 173));
    assert_volume("g g > t t~ g", TINY_CUTS, three_body_volume(1000, 173, 173, 0));
    assert_volume("g g > t t~ h", "sqrt_s=500", three_body_volume(500, 173, 173, 125));
}

TEST(test_resonances_in_several_channels)
{
    assert_volume("u u~ > mu+ mu- vm vm~", TINY_CUTS, massless_volume(4, 1e6));
    assert_volume("d d~ > e+ e- g g", TINY_CUTS, massless_volume(4, 1e6));
}

/* The volume goes as (x1 x2)^(n - 2). */
TEST(test_hadrons)
{
    assert_volume("g g > g g g", TINY_CUTS "pdf=toy", massless_volume(3, 1e6) / 4);
    assert_volume("d d~ > e+ e- g g", TINY_CUTS "pdf=toy", massless_volume(4, 1e6) / 9);
}

TEST(test_both_generators_agree_under_tight_cuts)
{
    const char *process = "g g > u u~ g g", *cuts = "sqrt_s=1000 pt_min=90 eta_max=1.5 dr_min=1.2";
    assert_agree(process, volume(process, cuts, "recursive"), volume(process, cuts, "rambo"));
}

TEST(test_public_rambo)
{
    enum { POINTS = 20000 };
    const double masses[] = {300, 0, 500};
    double p[3][4], weight, sum = 0, squares = 0;
    for (int id = 0; id < POINTS; id++) {
        assert_ran(bgme_generator_rambo(7, id, 1000, 3, masses, p[0], &weight));
        assert_close("energy", p[0][0] + p[1][0] + p[2][0], 1000, 1e-12);
        sum += weight / POINTS;
        squares += weight * weight / POINTS;
    }
    assert_agree("volume", (measured){sum, sqrt((squares - sum * sum) / POINTS)},
                 (measured){three_body_volume(1000, 300, 0, 500), 0});
    assert_refused(bgme_generator_rambo(7, 0, 800, 3, masses, p[0], NULL), BGME_ERR_ARGUMENT,
                   "less than sqrt_s");
    assert_refused(bgme_generator_rambo(7, 0, 800, 1, masses, p[0], NULL), BGME_ERR_ARGUMENT,
                   "2 to");
}

/* Chains of t-channels, light pairs, and jets within resonances. */
TEST(test_channels_that_follow_light_propagators)
{
    assert_volume("e+ e- > e+ e- mu+ mu-", TINY_CUTS "lepton_dr_min=0.005",
                  massless_volume(4, 1e6));
    assert_volume("e+ e- > e- ve~ u d~", TINY_CUTS, massless_volume(4, 1e6));
    assert_volume("e+ e- > mu+ mu- a a", TINY_CUTS "lepton_dr_min=0.005", massless_volume(4, 1e6));
    const char *process = "u d~ > c s~ g g", *cuts = "sqrt_s=300 pt_min=10 dr_min=0.3 pdf=toy";
    assert_agree(process, volume(process, cuts, "recursive"), volume(process, cuts, "rambo"));
}

TEST(test_one_hadron_and_unequal_beams)
{
    assert_volume("e- u > e- u g", TINY_CUTS "pdf=toy", massless_volume(3, 1e6) / 2);
    assert_volume("u e- > e- u g", TINY_CUTS "pdf=toy lepton_pt_min=1",
                  massless_volume(3, 1e6) / 2);
    const char *unequal = "energy_1=100 energy_2=2500 pt_min=0.5 dr_min=0.005";
    assert_volume("g g > g g g", unequal, massless_volume(3, 1e6));
}

TEST(test_decays)
{
    assert_volume("t > b e+ ve", "", three_body_volume(173, 4.7, 0, 0));
    assert_volume("h > e+ ve mu- vm~", "", massless_volume(4, 125 * 125));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_jets),
        cmocka_unit_test(test_cuts_on_two_bodies),
        cmocka_unit_test(test_cut_on_the_mass_of_leptons),
        cmocka_unit_test(test_masses),
        cmocka_unit_test(test_resonances_in_several_channels),
        cmocka_unit_test(test_hadrons),
        cmocka_unit_test(test_channels_that_follow_light_propagators),
        cmocka_unit_test(test_one_hadron_and_unequal_beams),
        cmocka_unit_test(test_decays),
        cmocka_unit_test(test_both_generators_agree_under_tight_cuts),
        cmocka_unit_test(test_public_rambo),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
