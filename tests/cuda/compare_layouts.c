/* Blocks against the CPU, for every strategy that they serve, in seeded random layouts. */
#include "tests/cuda/compare.h"

#include "tests/oracle/random.h"

enum { N_EVENTS = 7 }; /* They fill no block evenly, and the last two are bad. */

static const char *const processes[][2] = {
    {"g g > t t~ g", ""},
    {"g g > g g g", ""},                          /* Real amplitudes. */
    {"u d~ > e+ ve g g", "width_scheme=complex"}, /* Sectors; complex couplings. */
    {"u u~ > u u~ d d~", ""},                     /* Three quark lines. */
    {"u u~ > u u~ g QED^2==2", ""},               /* An indefinite colour sum. */
    {"e+ e- > w+ w- z", ""},                      /* Three states a leg. */
    {"g g > t t~ h", ""},                         /* Scalar currents. */
    {"u s~ > w+ b b~", "lamWS=0.2 AWS=0.8 etaWS=0.4"},
    {"u u > u u g g g", ""}, /* A Fourier transform. */
    {"e- a > e- a a a", "model=qed Me=0.5"},
    {"b b~ > z h g QED<=4", ""},
    {"a b > a b c c", "model=abc"},
    {"t > b e+ ve g", ""},
};

static const struct {
    const char *options;
    bool gives_helicities;
} strategies[] = {{"", false},
                  {"helicity=continuous", false},
                  {"colour=cd helicity=continuous", false},
                  {"", true},
                  {"precision=float", false},
                  {"colour=lc", false},
                  {"helicity=sampled", false},
                  {"colour=cd", false},
                  {"colour=cd", true},
                  {"colour=lc-sampled helicity=sampled", false}};

static bgme_batch batch_of(const sample *s, double *me2)
{
    return (bgme_batch){.size = sizeof(bgme_batch),
                        .n_events = N_EVENTS,
                        .momenta = s->momenta,
                        .me2 = me2,
                        .event_stride = 1,
                        .component_stride = N_EVENTS,
                        .alpha_s = s->alpha_s};
}

/* Helicities at random would mostly vanish, so the sum over them chooses. */
static void choose_helicities(const char *const process[2], const sample *s, int8_t *helicities)
{
    double me2[N_EVENTS];
    bgme_batch batch = batch_of(s, me2);
    bgme_process *cpu = create(process[0], process[1], "");
    batch.chosen_helicities = helicities;
    require(bgme_evaluate_batch(cpu, &batch) == BGME_ERR_EVENT, "choosing helicities");
    bgme_process_destroy(cpu);
}

/* Each choice is left to the planner half of the time. If what is asked for does not fit, all are.
 */
static bgme_process *create_in_blocks(const char *process, const char *options,
                                      oracle_random *random)
{
    static const char *const names[] = {"events", "warps", "segments", "parts"};
    const int values[] = {1 << oracle_random_below(random, 6), 1 + oracle_random_below(random, 16),
                          1 + oracle_random_below(random, 9), 1 << oracle_random_below(random, 4)};
    char layout[256] = IN_BLOCKS;
    for (size_t i = 0; i < COUNT(names); i++)
        if (oracle_random_below(random, 2))
            snprintf(layout + strlen(layout), sizeof layout - strlen(layout), " block_%s=%d",
                     names[i], values[i]);
    bgme_process *gpu = create(process, options, layout);
    if (runs_in_blocks(gpu)) return gpu;
    bgme_process_destroy(gpu);
    gpu = create(process, options, IN_BLOCKS);
    require(runs_in_blocks(gpu), "fitting in a block");
    return gpu;
}

static void check_layout(const char *const process[2], size_t strategy, oracle_random *random)
{
    char options[128];
    snprintf(options, sizeof options, "%s %s", process[1], strategies[strategy].options);
    bgme_process *cpu = create(process[0], options, "");
    const sample s = draw_sample(cpu, N_EVENTS);
    double on_cpu[N_EVENTS], on_gpu[N_EVENTS];
    int8_t helicities[N_EVENTS * BGME_MAX_LEGS];
    bgme_batch batch = batch_of(&s, on_cpu);
    if (strategies[strategy].gives_helicities) {
        choose_helicities(process, &s, helicities);
        batch.helicities = helicities;
    }
    require(bgme_evaluate_batch(cpu, &batch) == BGME_ERR_EVENT, "the CPU");

    bgme_process *gpu = create_in_blocks(process[0], options, random);
    batch.me2 = on_gpu;
    require(bgme_evaluate_batch(gpu, &batch) == BGME_ERR_EVENT, "the GPU");
    compare_parts("against the CPU", on_gpu, on_cpu, N_EVENTS,
                  strstr(options, "float") ? 1e-4 : TOLERANCE);
    bgme_process_destroy(cpu);
    bgme_process_destroy(gpu);
    free_sample(&s);
}

void check_layouts(size_t most_cases)
{
    _Static_assert(COUNT(processes) == 13 && COUNT(strategies) < 13, "so that all pairs come");
    oracle_random random = {1};
    size_t i = 0;
    for (; i < COUNT(processes) * COUNT(strategies) && i < most_cases; i++)
        check_layout(processes[i % COUNT(processes)], i % COUNT(strategies), &random);
    printf("%zu layouts", i);
}
