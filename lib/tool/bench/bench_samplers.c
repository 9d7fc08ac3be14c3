#include "lib/tool/bench/bench_samplers.h"

#include "lib/tool/bench/histogram.h"
#include "lib/tool/bench/timing.h"
#include "lib/tool/formats/json.h"
#include "lib/tool/support/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N_METHODS = 5, N_ROUNDS = 10, MAX_BATCH = 1 << 24, TEST_BINS = 100, BIAS_BINS = 4096 };

/* The first is exact, and the others are compared with it. */
static const char *const methods[N_METHODS] = {"rejection", "alias-linear", "alias", "cdf-linear",
                                               "cdf"};

struct plan {
    const char *model;
    double test_energy, least_energy, greatest_energy, seconds;
    uint64_t n_draws, seed;
    size_t batch_size;
};

/* Times are in seconds: per draw, and from the best round. */
struct contender {
    const char *method, *options;
    bgme_sampler *sampler;
    double building, wall, cpu, energies_only;
    double trials, bias;
    struct chi_square test;
};

static bool prepare(struct contender *c, const struct plan *plan)
{
    struct text first = {0}, last = {0};
    text_printf(&first, "seed=%" PRIu64 " %s", plan->seed, c->options);
    text_printf(&last, "method=%s", c->method);
    const double start = now(CLOCK_MONOTONIC);
    const bool ok = open_sampler(plan->model, text_string(&first), text_string(&last), &c->sampler);
    c->building = now(CLOCK_MONOTONIC) - start;
    text_free(&first);
    text_free(&last);
    return ok;
}

/* The bias is the largest difference between the two cumulative distributions. */
static bool test(struct contender *c, const bgme_sampler *exact, const struct plan *plan)
{
    struct histogram coarse = {.energy = plan->test_energy, .n_bins = TEST_BINS};
    struct histogram fine = {.energy = plan->test_energy, .n_bins = BIAS_BINS};
    double want[BIAS_BINS], got[BIAS_BINS], gap = 0;
    report_progress("bgme: testing %s", c->method);
    bool ok = histogram_fill(&coarse, c->sampler, plan->n_draws) &&
              histogram_predict(&coarse, exact, want);
    if (ok) c->test = histogram_test(&coarse, want);
    ok = ok && histogram_fill(&fine, c->sampler, 0) && histogram_predict(&fine, exact, want) &&
         histogram_predict(&fine, c->sampler, got);
    for (int i = 0; ok && i < BIAS_BINS; i++) {
        gap += got[i] - want[i];
        c->bias = fmax(c->bias, fabs(gap));
    }
    histogram_free(&coarse);
    histogram_free(&fine);
    return ok;
}

/* Primaries in no order: energies even in their logarithm, directions even over the sphere. Free
 * `value` and `trials`. */
static bgme_sampler_batch make_batch(const struct plan *plan)
{
    const size_t n = plan->batch_size;
    double *value = resize(NULL, n, sizeof(double[12])), *energy = value + n, *axis = energy + n;
    unsigned short state[3] = {1, 2, 3};
    for (size_t i = 0; i < n; i++) {
        const double z = 2 * erand48(state) - 1, azimuth = 2 * M_PI * erand48(state);
        energy[i] =
            plan->least_energy * pow(plan->greatest_energy / plan->least_energy, erand48(state));
        axis[3 * i] = sqrt(1 - z * z) * cos(azimuth);
        axis[3 * i + 1] = sqrt(1 - z * z) * sin(azimuth);
        axis[3 * i + 2] = z;
    }
    return (bgme_sampler_batch){.size = sizeof(bgme_sampler_batch),
                                .n_draws = n,
                                .energy = energy,
                                .direction = axis,
                                .value = value,
                                .scattered_energy = axis + 3 * n,
                                .scattered_direction = axis + 4 * n,
                                .secondary_direction = axis + 7 * n,
                                .trials = resize(NULL, n, sizeof(int32_t))};
}

/* Lowers `wall` and `cpu` to this round's time per draw. */
static bool time_round(const bgme_sampler *sampler, const bgme_sampler_batch *batch, double seconds,
                       double *wall, double *cpu)
{
    const double cpu_start = now(CLOCK_PROCESS_CPUTIME_ID), start = now(CLOCK_MONOTONIC);
    size_t n_calls = 0;
    double elapsed;
    do {
        for (const size_t end = n_calls + n_calls / 16 + 1; n_calls < end; n_calls++)
            if (bgme_sampler_draw(sampler, batch) != BGME_OK)
                return report_error("%s; --energy picks another", bgme_last_error());
        elapsed = now(CLOCK_MONOTONIC) - start;
    } while (elapsed < seconds);
    const double n_draws = (double)n_calls * (double)batch->n_draws;
    *wall = fmin(*wall, elapsed / n_draws);
    *cpu = fmin(*cpu, (now(CLOCK_PROCESS_CPUTIME_ID) - cpu_start) / n_draws);
    return true;
}

static bool time_contenders(struct contender *all, int count, const struct plan *plan)
{
    const bgme_sampler_batch full = make_batch(plan);
    const bgme_sampler_batch bare = {
        .size = full.size, .n_draws = full.n_draws, .energy = full.energy, .value = full.value};
    const double seconds = plan->seconds / (2 * N_METHODS * N_ROUNDS);
    double unused = 0;
    bool ok = true;
    for (int round = 0; round < N_ROUNDS; round++)
        for (struct contender *c = all; ok && c < all + count; c++) {
            report_progress("bgme: round %d", round + 1);
            ok = time_round(c->sampler, &full, seconds, &c->wall, &c->cpu) &&
                 time_round(c->sampler, &bare, seconds, &unused, &c->energies_only);
            for (size_t i = 0; ok && i < full.n_draws; i++) c->trials += full.trials[i];
        }
    for (int i = 0; i < count; i++) all[i].trials /= N_ROUNDS * (double)full.n_draws;
    free(full.value);
    free(full.trials);
    return ok;
}

static void print_text(const struct contender *all, int count, const struct plan *plan)
{
    printf("%s: timed from %g to %g GeV, tested with %" PRIu64 " draws at %g GeV\n\n", plan->model,
           plan->least_energy, plan->greatest_energy, plan->n_draws, plan->test_energy);
    printf("%-12s %8s %8s %8s %9s %6s %8s %7s %8s %7s  %-7s options\n", "method", "ns/draw",
           "speed-up", "CPU ns", "no angles", "trials", "build ms", "bias", "chi2/dof", "p",
           "backend");
    for (const struct contender *c = all; c < all + count; c++)
        printf("%-12s %8.2f %8.2f %8.2f %9.2f %6.3f %8.2f %7.1e %8.3f %7.2g  %-7s %s\n", c->method,
               1e9 * c->wall, all->wall / c->wall, 1e9 * c->cpu, 1e9 * c->energies_only, c->trials,
               1e3 * c->building, c->bias, c->test.value / c->test.degrees, c->test.p,
               bgme_sampler_backend(c->sampler), *c->options ? c->options : "(defaults)");
}

static void print_json(const struct contender *all, int count, const struct plan *plan)
{
    struct json json = {0};
    json_open(&json, NULL, '{');
    json_string(&json, "version", bgme_version());
    json_string(&json, "model", plan->model);
    json_number(&json, "least_energy", plan->least_energy);
    json_number(&json, "greatest_energy", plan->greatest_energy);
    json_integer(&json, "batch", plan->batch_size);
    json_number(&json, "test_energy", plan->test_energy);
    json_integer(&json, "draws", plan->n_draws);
    json_open(&json, "variants", '[');
    for (const struct contender *c = all; c < all + count; c++) {
        json_open(&json, NULL, '{');
        json_string(&json, "method", c->method);
        json_string(&json, "options", c->options);
        json_string(&json, "backend", bgme_sampler_backend(c->sampler));
        json_number(&json, "ns_per_draw", 1e9 * c->wall);
        json_number(&json, "speedup", all->wall / c->wall);
        json_number(&json, "cpu_ns_per_draw", 1e9 * c->cpu);
        json_number(&json, "cpu_ns_without_angles", 1e9 * c->energies_only);
        json_number(&json, "trials", c->trials);
        json_number(&json, "build_ms", 1e3 * c->building);
        json_number(&json, "bias", c->bias);
        json_number(&json, "chi2", c->test.value);
        json_integer(&json, "degrees", (uint64_t)c->test.degrees);
        json_number(&json, "p", c->test.p);
        json_close(&json, '}');
    }
    json_close(&json, ']');
    json_close(&json, '}');
}

static struct plan read_plan(const struct arguments *arguments)
{
    static const char *const for_processes[] = {"process", "sqrt-s", "pt-min",
                                                "eta-max", "dr-min", "strategies"};
    for (size_t i = 0; i < sizeof for_processes / sizeof *for_processes; i++)
        if (flag_text(arguments, for_processes[i]))
            usage_error(arguments, "--%s does not go with --sampler", for_processes[i]);
    if (arguments->operand)
        usage_error(arguments, "unexpected argument '%s' beside --sampler", arguments->operand);
    return (struct plan){
        .model = flag_text(arguments, "sampler"),
        .test_energy = flag_number(arguments, "energy", 0.0137),
        .least_energy = flag_number(arguments, "energy", 0.001),
        .greatest_energy = flag_number(arguments, "energy", 1),
        .seconds = flag_number(arguments, "seconds", 1),
        .n_draws = flag_integer(arguments, "draws", 100, MAX_DRAWS, 10000000),
        .seed = flag_integer(arguments, "seed", 0, UINT64_MAX, 1),
        .batch_size = flag_integer(arguments, "batch", 1, MAX_BATCH, 1 << 14),
    };
}

enum exit_status bench_samplers(const struct arguments *arguments)
{
    const struct plan plan = read_plan(arguments);
    int n_sets = 1;
    while (flag_text_at(arguments, "options", n_sets)) n_sets++;
    const int count = n_sets * N_METHODS;
    struct contender *all = resize(NULL, count, sizeof *all);
    bool ok = true;
    for (int i = 0; i < count; i++) {
        const char *options = flag_text_at(arguments, "options", i / N_METHODS);
        all[i] = (struct contender){methods[i % N_METHODS], options ? options : "",
                                    .wall = INFINITY, .cpu = INFINITY, .energies_only = INFINITY};
        ok = ok && prepare(&all[i], &plan) && test(&all[i], all[i - i % N_METHODS].sampler, &plan);
    }
    ok = ok && time_contenders(all, count, &plan);
    clear_progress();
    if (ok) (flag_text(arguments, "json") ? print_json : print_text)(all, count, &plan);
    for (int i = 0; i < count; i++) bgme_sampler_destroy(all[i].sampler);
    free(all);
    return ok ? STATUS_OK : STATUS_FAILED;
}
