/* Groups of flavours in device memory, and parameters that change, against the CPU. */
#include "tests/cuda/compare.h"

#include "tests/oracle/random.h"

typedef struct mixture {
    size_t n_events, n_legs;
    double *momenta;
    int32_t *subprocess;
    uint64_t *ids;
} mixture;

/* The last event has no subprocess. */
static mixture draw_mixture(const bgme_process *group, size_t n_events)
{
    mixture m = {n_events, .n_legs = (size_t)bgme_process_legs(group)};
    oracle_random random = {n_events};
    m.momenta = zeroed(n_events * m.n_legs, sizeof(double[4]));
    m.subprocess = zeroed(n_events, sizeof *m.subprocess);
    m.ids = zeroed(n_events, sizeof *m.ids);
    for (size_t e = 0; e < n_events; e++) {
        m.subprocess[e] = oracle_random_below(&random, bgme_process_subprocess_count(group));
        const bgme_process *one = bgme_process_subprocess(group, m.subprocess[e]);
        double *event = draw_events(one, m.ids[e] = e + 1, 1);
        memcpy(m.momenta + 4 * m.n_legs * e, event, bgme_process_legs(one) * sizeof(double[4]));
        free(event);
    }
    m.subprocess[n_events - 1] = -1;
    return m;
}

/* The call goes into a graph, which shows that nothing in it waits. */
static void check_mixture(const bgme_process *cpu, const bgme_process *gpu, const mixture *m)
{
    const size_t n = m->n_events, n_spins = n * m->n_legs;
    double *me2 = zeroed(2 * n, sizeof *me2);
    int8_t *helicities = zeroed(2, n_spins);
    const bgme_batch here = {sizeof here,
                             n,
                             m->momenta,
                             me2,
                             .event_ids = m->ids,
                             .chosen_helicities = helicities,
                             .subprocess = m->subprocess};
    require(bgme_evaluate_batch(cpu, &here) == BGME_ERR_EVENT, "the CPU");

    caller *user = caller_open((int)fact_of(bgme_process_subprocess(gpu, 0), "device"));
    bgme_batch there = caller_batch(user, gpu, n, m->momenta);
    there.subprocess = caller_array(user, m->subprocess, n * sizeof *m->subprocess);
    there.event_ids = caller_array(user, m->ids, n * sizeof *m->ids);
    there.chosen_helicities = caller_array(user, NULL, n_spins);
    caller_begin_capture(user);
    require(bgme_evaluate_batch(gpu, &there) == BGME_OK, "device memory");
    caller_end_capture(user);
    for (int i = 0; i < 2; i++) caller_launch_graph(user);
    caller_fetch(user, me2 + n, there.me2, n * sizeof *me2);
    caller_fetch(user, helicities + n_spins, there.chosen_helicities, n_spins);
    compare("a mixture", me2 + n, me2, n, TOLERANCE);
    require(memcmp(helicities, helicities + n_spins, n_spins) == 0, "the helicities");

    there.me2 = NULL;
    there.chosen_helicities = caller_array(user, NULL, n_spins);
    require(bgme_evaluate_batch(gpu, &there) == BGME_OK, "device memory without values");
    caller_fetch(user, helicities + n_spins, there.chosen_helicities, n_spins);
    caller_close(user);
    require(memcmp(helicities, helicities + n_spins, n_spins) == 0, "the helicities alone");
    free(me2);
    free(helicities);
}

void check_groups(size_t most_events)
{
    static const char *const cases[][2] = {{"p p > e+ e- j; u u~ > z; g g > t t~", IN_BLOCKS},
                                           {"p p > e+ e- j; u u~ > z; g g > t t~", IN_THREADS},
                                           {"p p > w+ j j", IN_BLOCKS " block_parts=2"},
                                           {"p p > t t~", "backend=cuda colour=co-sampled"},
                                           {"p p > t t~", WITH_CUBLAS}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        bgme_process *cpu = create(cases[i][0], cases[i][1], "MW=80 backend=cpu");
        bgme_process *gpu = create(cases[i][0], cases[i][1], "MW=80");
        const mixture m = draw_mixture(cpu, most_events < 2000 ? most_events : 2000);
        check_mixture(cpu, gpu, &m);
        require(bgme_process_set_parameter(cpu, "aEWM1", 128) == BGME_OK &&
                    bgme_process_set_parameter(gpu, "aEWM1", 128) == BGME_OK,
                "a parameter");
        check_mixture(cpu, gpu, &m);
        bgme_process_destroy(cpu);
        bgme_process_destroy(gpu);
        free(m.momenta);
        free(m.subprocess);
        free(m.ids);
    }
    printf("%zu groups", COUNT(cases));
}
