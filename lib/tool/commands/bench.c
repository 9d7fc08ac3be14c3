/* bgme bench: how fast a process evaluates, and how sets of options compare. */
#include "lib/tool/bench/bench_samplers.h"
#include "lib/tool/bench/bench_strategies.h"
#include "lib/tool/bench/timing.h"
#include "lib/tool/formats/json.h"
#include "lib/tool/support/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_BATCH = 1 << 24 };

/* The largest relative difference of the values, over the points that both have evaluated. */
static double difference(const struct variant *variant, const struct variant *first)
{
    double largest = 0;
    for (size_t i = 0; i < variant->batch_size && i < first->batch_size; i++)
        largest = fmax(largest, fabs(variant->me2[i] / first->me2[i] - 1));
    return largest;
}

static void print_quantiles(struct json *json, const struct variant *variant,
                            const struct variant *first)
{
    static const struct {
        const char *key;
        double share;
    } quantiles[] = {{"50%", 0.5}, {"99%", 0.99}, {"99.99%", 0.9999}};
    const size_t n =
        variant->batch_size < first->batch_size ? variant->batch_size : first->batch_size;
    double *differences = resize(NULL, n, sizeof *differences);
    for (size_t i = 0; i < n; i++) differences[i] = fabs(variant->me2[i] / first->me2[i] - 1);
    sort_doubles(differences, n);
    json_open(json, "difference_quantiles", '{');
    for (size_t i = 0; i < sizeof quantiles / sizeof *quantiles; i++)
        json_number(json, quantiles[i].key, differences[(size_t)(quantiles[i].share * (double)n)]);
    json_close(json, '}');
    free(differences);
}

static void print_text(const struct variant *variants, int n_variants, const struct points *points)
{
    const struct phase_space *space = &points->space;
    printf("%s at %g GeV, pT > %g GeV, |eta| < %g, dR > %g, seed %" PRIu64 "\n\n",
           bgme_process_name(variants->handle), space->sqrt_s, space->pt_min, space->eta_max,
           space->dr_min, space->seed);
    printf("%10s %10s %10s %7s %9s %7s", "events/s", "us/event", "CPU us", "noise", "plan ms",
           "batch");
    if (n_variants > 1) printf(" %8s %10s", "speed-up", "difference");
    printf("  %-7s options\n", "backend");

    for (const struct variant *variant = variants; variant < variants + n_variants; variant++) {
        printf("%10.4g %10.4g %10.4g %6.1f%% %9.2f %7zu", 1 / variant->wall, 1e6 * variant->wall,
               1e6 * variant->cpu, 100 * (variant->wall_median / variant->wall - 1),
               1e3 * variant->planning_time, variant->batch_size);
        if (n_variants > 1)
            printf(" %8.3g %10.2g", variants->wall / variant->wall, difference(variant, variants));
        printf("  %-7s %s\n", bgme_process_backend(variant->handle),
               *variant->options ? variant->options : "(defaults)");
    }
}

static void print_json(const struct variant *variants, int n_variants, const struct points *points)
{
    struct json json = {0};
    json_open(&json, NULL, '{');
    json_string(&json, "version", bgme_version());
    json_string(&json, "process", bgme_process_name(variants->handle));
    json_number(&json, "sqrt_s", points->space.sqrt_s);
    json_number(&json, "pt_min", points->space.pt_min);
    json_number(&json, "eta_max", points->space.eta_max);
    json_number(&json, "dr_min", points->space.dr_min);
    json_integer(&json, "seed", points->space.seed);
    json_number(&json, "cut_efficiency", (double)points->n_passed / (double)points->n_tried);
    json_open(&json, "variants", '[');
    for (const struct variant *variant = variants; variant < variants + n_variants; variant++) {
        json_open(&json, NULL, '{');
        json_string(&json, "options", variant->options);
        json_string(&json, "backend", bgme_process_backend(variant->handle));
        json_number(&json, "events_per_second", 1 / variant->wall);
        json_number(&json, "us_per_event", 1e6 * variant->wall);
        json_number(&json, "median_us_per_event", 1e6 * variant->wall_median);
        json_number(&json, "cpu_us_per_event", 1e6 * variant->cpu);
        json_number(&json, "planning_ms", 1e3 * variant->planning_time);
        json_integer(&json, "batch", variant->batch_size);
        json_integer(&json, "events", variant->n_events);
        json_number(&json, "speedup", variants->wall / variant->wall);
        json_number(&json, "difference", difference(variant, variants));
        print_quantiles(&json, variant, variants);
        json_number(&json, "first_me2", variant->me2[0]);
        json_close(&json, '}');
    }
    json_close(&json, ']');
    json_close(&json, '}');
}

static bool has_masses_of(const struct variant *variant, const struct variant *first)
{
    for (int leg = 0; leg < bgme_process_legs(first->handle); leg++)
        if (bgme_process_mass(variant->handle, leg) != bgme_process_mass(first->handle, leg))
            return report_error("'%s' and '%s' give leg %d different masses, so they cannot "
                                "share points",
                                first->options, variant->options, leg + 1);
    return true;
}

static enum exit_status run(const struct arguments *arguments)
{
    if (flag_text(arguments, "sampler")) return bench_samplers(arguments);
    if (flag_text(arguments, "energy") || flag_text(arguments, "draws"))
        usage_error(arguments, "--energy and --draws need --sampler");
    const char *process = process_argument(arguments);
    const struct phase_space space = {
        .sqrt_s = flag_number(arguments, "sqrt-s", NAN),
        .pt_min = flag_number(arguments, "pt-min", NAN),
        .eta_max = flag_number(arguments, "eta-max", NAN),
        .dr_min = flag_number(arguments, "dr-min", NAN),
        .seed = flag_integer(arguments, "seed", 0, UINT64_MAX, 1),
    };
    const size_t batch_size = flag_integer(arguments, "batch", 1, MAX_BATCH, 0);
    const double seconds = flag_number(arguments, "seconds", 1);

    if (flag_text(arguments, "strategies")) {
        const char *options = flag_text(arguments, "options");
        if (batch_size || flag_text_at(arguments, "options", 1))
            usage_error(arguments, "--strategies takes one set of options, and no --batch");
        return bench_strategies(process, options ? options : "", space, seconds,
                                flag_text(arguments, "json"))
                   ? STATUS_OK
                   : STATUS_FAILED;
    }

    struct variant variants[MAX_GIVEN_FLAGS] = {{.options = ""}};
    int n_variants = 0;
    for (const char *options; (options = flag_text_at(arguments, "options", n_variants));)
        variants[n_variants++].options = options;
    if (n_variants == 0) n_variants = 1;

    struct points points = {0};
    bool ok = true;
    for (int i = 0; ok && i < n_variants; i++)
        ok = variant_plan(&variants[i], process) && has_masses_of(&variants[i], variants);
    ok = ok && points_start(&points, variants->handle, space);
    for (int i = 0; ok && i < n_variants; i++)
        ok = variant_prepare(&variants[i], &points, batch_size, seconds);
    ok = ok && time_variants(variants, n_variants, &points, seconds);
    if (ok) (flag_text(arguments, "json") ? print_json : print_text)(variants, n_variants, &points);

    for (int i = 0; i < n_variants; i++) variant_free(&variants[i]);
    points_free(&points);
    return ok ? STATUS_OK : STATUS_FAILED;
}

const struct command bench_command = {
    .name = "bench",
    .summary = "time a process, or compare sets of options",
    .synopsis = "[FLAG...] PROCESS\n       bgme bench [FLAG...] --sampler MODEL",
    .description =
        "Time a process, such as \"g g > t t~ g\", on seeded RAMBO points, and print the\n"
        "best of up to ten rounds. The cuts apply to massless outgoing legs.\n"
        "With --sampler, time and test the five sampling methods on a model instead.\n",
    .flags =
        (const struct flag[]){
            {.name = "process", .value = "P", .help = "another way to give PROCESS"},
            {.name = "options",
             .value = "O",
             .repeats = true,
             .help = "library options; repeat the flag to time several sets\n"
                     "in turns and compare them with the first"},
            {.name = "sqrt-s",
             .value = "GEV",
             .help = "the energy (default: 1000, or twice the threshold if\n"
                     "that is more; for a decay, the mass)"},
            {.name = "pt-min",
             .value = "GEV",
             .help = "the least pT (default: 2% of the energy; less near\nthreshold)"},
            {.name = "eta-max", .value = "X", .help = "the largest |eta| (default: 5)"},
            {.name = "dr-min", .value = "X", .help = "the least dR of a pair (default: 0.4)"},
            {.name = "batch", .value = "N", .help = "events in a call (default: found by trial)"},
            {.name = "seconds", .value = "S", .help = "time for each set of options (default: 1)"},
            {.name = "seed", .value = "N", .help = "the seed of the points (default: 1)"},
            {.name = "strategies",
             .help = "time every colour and helicity strategy, and find its\nvariance and its time "
                     "to 1%"},
            {.name = "sampler",
             .value = "MODEL",
             .help = "compton, moller, bhabha or seltzer-berger"},
            {.name = "energy",
             .value = "GEV",
             .help = "a sampler's energy (default: 0.0137 for the test, and\n"
                     "from 0.001 to 1 for the timing)"},
            {.name = "draws",
             .value = "N",
             .help = "draws for the test of each method (default: 10000000)"},
            {.name = "json", .help = "print JSON"},
            {0},
        },
    .run = run,
};
