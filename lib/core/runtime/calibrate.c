#include "lib/core/runtime/calibrate.h"

#include "backends/cpu/cpu.h"
#include "lib/core/support/workspace.h"

#include <math.h>
#include <stdlib.h>

#define BGME_KERNEL static inline
#include "lib/core/kernels/codes.h"
#include "lib/core/kernels/philox.h"

enum { MOST_EVENTS = 64, FEWEST_EVENTS = 4, TERM_BUDGET = 4000000 };

/* The part of all draws that is spread evenly, for phase space that the trial did not see. */
static const double even_share = 0.15;

/* Configurations that differ by exchanging identical outgoing legs are equally large on average, so
 * only one of each class is tried. */
typedef struct trial {
    bgme_plan *plan;
    bgme_memo class_by_code;
    size_t n_classes;
    int8_t *helicities; /* [class][leg] */
    double *members, *values, *squared_shares;
} trial;

static uint32_t sorted_code(const bgme_legs *legs, uint32_t code)
{
    for (int i = legs->n_incoming; i < legs->count; i++)
        for (int j = i + 1; j < legs->count; j++) {
            const uint32_t low = (uint32_t)state_in_code(code, i),
                           high = (uint32_t)state_in_code(code, j);
            if (legs->species[i] == legs->species[j] && low > high)
                code ^= (low ^ high) << 2 * i | (low ^ high) << 2 * j;
        }
    return code;
}

static uint32_t class_of(trial *t, uint32_t code)
{
    const bgme_signature *signature = &t->plan->signature;
    const bgme_key key = {{sorted_code(&t->plan->legs, code)}};
    uint32_t class = 0;
    if (bgme_memo_find(&t->class_by_code, key, &class)) return class;
    class = (uint32_t)t->n_classes++;
    bgme_memo_add(&t->class_by_code, &t->plan->budget, key, class);
    for (int leg = 0; leg < signature->n_legs; leg++)
        t->helicities[(size_t) class * signature->n_legs + leg] =
            (int8_t)helicity_of_state(signature, leg, state_in_code(code, leg));
    return class;
}

static double mass_of(const bgme_plan *plan, int leg)
{
    const bgme_species *species = &plan->rules.species.items[plan->legs.species[leg]];
    return creal(bgme_value(plan->request->values, species->mass[BGME_ON_SHELL_MASS]));
}

/* Random directions that conserve momentum, well above threshold; momenta=repair adds the masses.
 */
static void make_event(const bgme_plan *plan, uint64_t id, double (*p)[4])
{
    const bgme_signature *signature = &plan->signature;
    const int n = signature->n_legs, n_in = signature->n_incoming;
    double masses = 0, energy = 0, sum[4] = {0};
    for (int leg = 0; leg < n; leg++) {
        const philox_block random = philox(0, id, BGME_STREAM_MATRIX_ELEMENT, (uint32_t)leg);
        masses += mass_of(plan, leg);
        for (int i = 1; i < 4 && leg >= n_in; i++) sum[i] += p[leg][i] = random.word[i] * 0x1p-32;
    }
    for (int leg = n_in; leg < n; leg++) {
        for (int i = 1; i < 4; i++) p[leg][i] -= sum[i] / (n - n_in);
        energy += p[leg][0] =
            n - n_in == 1
                ? 1
                : sqrt(p[leg][1] * p[leg][1] + p[leg][2] * p[leg][2] + p[leg][3] * p[leg][3]);
    }
    const int model = plan->request->options->model;
    const bool collider = (model != BGME_MODEL_QED && model != BGME_MODEL_ABC) || masses == 0;
    const double total = n_in == 1 ? mass_of(plan, 0) : fmax(2 * masses, collider ? 500 : 0);
    for (int i = 4 * n_in; i < 4 * n; i++) p[i / 4][i % 4] *= total / energy;
    for (int leg = 0; leg < n_in; leg++) {
        p[leg][0] = total / n_in;
        p[leg][1] = p[leg][2] = 0;
        p[leg][3] = n_in == 1 ? 0 : leg ? -total / 2 : total / 2;
    }
}

/* Each event counts the same, by the classes' shares of its value. All classes see one ordering. */
static bgme_status try_event(trial *t, bgme_engine *engine, uint64_t id)
{
    double momenta[BGME_MAX_LEGS][4] = {{0}}, total = 0;
    make_event(t->plan, id, momenta);
    /* With no stride, as here, every class gets the same momenta and random numbers. */
    double random[BGME_FIRST_COLOUR_RANDOM + BGME_MAX_LEGS];
    for (uint32_t i = 0; i < sizeof random / sizeof *random; i++)
        random[i] = philox(1, id, BGME_STREAM_MATRIX_ELEMENT, i).word[0] * 0x1p-32;
    const bgme_events events = {.count = t->n_classes,
                                .momenta = momenta[0],
                                .leg_stride = 4,
                                .component_stride = 1,
                                .default_alpha_s = 0.118,
                                .me2 = t->values,
                                .helicities = t->helicities,
                                .n_legs = (size_t)t->plan->signature.n_legs,
                                .random = random};
    const bgme_status status = engine->evaluate(engine, &events, &(bgme_faults){0});
    for (size_t c = 0; c < t->n_classes; c++) total += t->members[c] * fabs(t->values[c]);
    for (size_t c = 0; c < t->n_classes && total > 0; c++)
        t->squared_shares[c] += pow(t->values[c] / total, 2);
    return status;
}

/* The variance is least if each configuration is drawn in proportion to its root mean square. */
static bgme_status run_trial(trial *t, bgme_helicity_table *table)
{
    bgme_helicity_row *rows = table->rows.items;
    const size_t n_rows = table->rows.count;
    for (size_t i = 0; i < n_rows && t->plan->budget.status == BGME_OK; i++)
        t->members[class_of(t, rows[i].code)]++;
    const double affordable =
        TERM_BUDGET / ((double)t->n_classes * (double)t->plan->graph.terms.count);
    if (t->plan->budget.status != BGME_OK || affordable < FEWEST_EVENTS)
        return t->plan->budget.status;

    bgme_engine *engine = NULL;
    bgme_status status = bgme_cpu_engine_create(t->plan, 1, &engine);
    for (int id = 0; status == BGME_OK && id < MOST_EVENTS && id < affordable; id++)
        status = try_event(t, engine, (uint64_t)id);
    if (engine) engine->destroy(engine);
    double total = 0;
    for (size_t c = 0; c < t->n_classes; c++) total += t->members[c] * sqrt(t->squared_shares[c]);
    for (size_t i = 0; i < n_rows && total > 0; i++)
        rows[i].importance =
            even_share / (double)n_rows +
            (1 - even_share) * sqrt(t->squared_shares[class_of(t, rows[i].code)]) / total;
    return status;
}

/* Every back end gets the same table, so the trial is on the CPU's baseline. Its arenas are its
 * own. */
static bgme_status try_configurations(bgme_helicity_table *table, bgme_request request)
{
    bgme_options portable = *request.options;
    portable.isa = BGME_ISA_BASELINE;
    portable.compile = BGME_COMPILE_OFF;
    bgme_pool arenas = {{NULL}};
    request.method = bgme_method_resolve(&portable, BGME_FOR_TRIAL, request.structure);
    request.options = &portable;
    request.arenas = &arenas;
    trial t = {0};
    bgme_status status = bgme_plan_create(&request, &t.plan);
    if (status == BGME_OK) {
        const size_t most = table->rows.count;
        t.helicities = bgme_budget_calloc(&t.plan->budget, most, (size_t)t.plan->legs.count);
        t.members = bgme_budget_calloc(&t.plan->budget, 3 * most, sizeof(double));
        status = t.plan->budget.status;
        if (t.helicities && t.members) {
            t.values = t.members + most;
            t.squared_shares = t.values + most;
            status = run_trial(&t, table);
        }
    }
    free(t.helicities);
    free(t.members);
    bgme_memo_release(&t.class_by_code);
    bgme_plan_destroy(t.plan);
    bgme_workspaces_free(&arenas);
    return status;
}

bgme_status bgme_calibrate_helicities(bgme_helicity_table *table, const bgme_request *request)
{
    bgme_request listing = *request;
    listing.method = bgme_method_resolve(request->options, BGME_FOR_LISTING, request->structure);
    bgme_plan *plan = NULL;
    *table = (bgme_helicity_table){0};
    bgme_status status = bgme_plan_create(&listing, &plan);
    if (status == BGME_OK) status = bgme_helicity_table_init(table, plan);
    bgme_plan_destroy(plan);
    return status == BGME_OK ? try_configurations(table, *request) : status;
}
