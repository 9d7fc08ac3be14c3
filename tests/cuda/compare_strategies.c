/* Sampled strategies, choices and single precision, against the CPU. */
#include "tests/cuda/compare.h"

enum { N_DRAWN = 300 };

typedef struct outputs {
    double me2[N_DRAWN], by_helicity[N_DRAWN * 64];
    int8_t helicities[N_DRAWN * BGME_MAX_LEGS];
    int32_t tags[N_DRAWN * BGME_MAX_LEGS * 2];
} outputs;

static outputs *draw_outputs(const char *process, const char *options, const char *backend,
                             size_t n_events)
{
    bgme_process *handle = create(process, options, backend);
    outputs *o = zeroed(1, sizeof *o);
    double *momenta = draw_events(handle, 2, N_DRAWN);
    const bgme_batch batch = {.size = sizeof batch,
                              .n_events = n_events,
                              .momenta = momenta,
                              .me2 = o->me2,
                              .chosen_helicities = o->helicities,
                              .colour_tags = o->tags,
                              .helicity_values = o->by_helicity};
    require(bgme_evaluate_batch(handle, &batch) == BGME_OK, "drawing");
    bgme_process_destroy(handle);
    free(momenta);
    return o;
}

/* Single precision gives the same bits in any batch, and nearly those of the CPU. */
static void check_precision(const char *process, const char *options, size_t n_events)
{
    bgme_process *cpu = create(process, options, ""),
                 *gpu = create(process, options, "backend=cuda");
    const sample s = draw_sample(cpu, n_events);
    double *on_cpu = evaluate(cpu, &s), *on_gpu = evaluate(gpu, &s);
    compare("against the CPU", on_gpu, on_cpu, s.n_events, 1e-4);
    if (!strstr(options, "sampled")) check_small_batches(gpu, &s, on_gpu);
    bgme_process_destroy(cpu);
    bgme_process_destroy(gpu);
    free(on_cpu);
    free(on_gpu);
    free_sample(&s);
}

/* The same seed must give the same draws as on the CPU. */
void check_strategies(size_t most_events)
{
    const size_t n = most_events < N_DRAWN ? most_events : N_DRAWN;
    static const char *const processes[] = {"g g > g g g", "u g > t t~ u g", "u d~ > w+ g g"};
    static const char *const strategies[] = {"",
                                             "helicity=sampled",
                                             "helicity=continuous colour_sum=cublas",
                                             "colour=co-sampled",
                                             "colour=co-sampled helicity=sampled",
                                             "colour=cd helicity=continuous",
                                             "colour=lc",
                                             "colour=lc-sampled",
                                             "colour=lc-sampled helicity=continuous"};
    for (size_t i = 0; i < COUNT(processes) * COUNT(strategies); i++) {
        const char *process = processes[i / COUNT(strategies)],
                   *options = strategies[i % COUNT(strategies)];
        outputs *cpu = draw_outputs(process, options, "", n),
                *gpu = draw_outputs(process, options, "backend=cuda", n);
        compare_parts("the values", gpu->me2, cpu->me2, n, TOLERANCE);
        compare_parts("the helicities' values", gpu->by_helicity, cpu->by_helicity, 64 * n,
                      TOLERANCE);
        require(memcmp(gpu->helicities, cpu->helicities, sizeof cpu->helicities) == 0,
                "the helicities");
        require(memcmp(gpu->tags, cpu->tags, sizeof cpu->tags) == 0, "the colour tags");
        free(cpu);
        free(gpu);
    }
    check_precision("g g > t t~ g g", "precision=float gpu_scheme=block", n);
    check_precision("g g > t t~ g g", "precision=float gpu_scheme=thread", n);
    check_precision("u d~ > e+ ve g g", "precision=mixed gpu_scheme=block", n);
    check_precision("u d~ > e+ ve g g", "precision=mixed gpu_scheme=thread", n);
    check_precision("g g > t t~ g", "precision=float colour_sum=cublas", n);
    check_precision("g g > t t~ g", "precision=float colour=co-sampled", n);
    printf("%zu strategies", COUNT(strategies));
}
