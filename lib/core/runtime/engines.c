#include "lib/core/runtime/engines.h"

#include "backends/cuda/cuda.h"
#include "lib/core/plan/limits.h"
#include "lib/core/runtime/calibrate.h"
#include "lib/core/support/error.h"

#include <stdlib.h>
#include <string.h>

static const bgme_member *member_of(const bgme_group *group, const bgme_family *family,
                                    size_t table)
{
    return group->catalogue.members.items[family->members.items[table]];
}

bgme_request bgme_member_request(bgme_group *group, const bgme_member *member, bgme_purpose purpose)
{
    const bgme_structure *structure = &member->family->structure;
    return (bgme_request){
        .structure = structure,
        .method = bgme_method_resolve(&group->options, purpose, structure),
        .options = &group->options,
        .arenas = &group->arenas,
        .bytes_taken = purpose < BGME_N_KEPT_PURPOSES ? group->catalogue.kept_bytes[purpose] : 0,
        .model = group->model,
        .subprocess = &member->subprocess,
        .values = bgme_member_values(member)};
}

bgme_status bgme_family_forecast(bgme_group *group, const bgme_family *family, size_t bytes_taken,
                                 double *bytes)
{
    bgme_request request = bgme_member_request(group, member_of(group, family, 0), BGME_FOR_VALUES);
    request.bytes_taken = bytes_taken + (size_t)*bytes;
    double more = 0;
    bgme_status status = bgme_plan_forecast(&request, &more);
    bgme_budget budget = {group->options.max_memory, request.bytes_taken, status};
    if (bgme_budget_allows(&budget, more)) *bytes += more;
    if (budget.status == BGME_ERR_LIMIT) bgme_suggest_strategy(&request);
    return budget.status;
}

static bgme_status reserve_tables(const bgme_family *family, bgme_kept_engine *kept)
{
    bgme_budget unlimited = {.limit = SIZE_MAX};
    const size_t size = family->members.count * bgme_layout_length(&kept->layout);
    return BGME_RESERVE(&unlimited, kept->tables, size) ? BGME_OK : unlimited.status;
}

static bgme_status bind(const bgme_group *group, const bgme_family *family, bgme_kept_engine *kept)
{
    const size_t length = bgme_layout_length(&kept->layout), count = family->members.count;
    const bgme_status status = reserve_tables(family, kept);
    if (status != BGME_OK) return status;
    for (size_t i = 0; i < count; i++)
        bgme_layout_fill(&kept->layout, bgme_member_values(member_of(group, family, i)),
                         kept->tables.items + i * length);
    return kept->engine->bind(kept->engine, count, kept->tables.items);
}

bgme_status bgme_family_bind(const bgme_group *group, const bgme_family *family)
{
    bgme_status status = BGME_OK;
    for (int i = 0; i < BGME_N_KEPT_ENGINES && status == BGME_OK; i++)
        if (family->engines[i]) status = bind(group, family, family->engines[i]);
    return status;
}

static void destroy(bgme_kept_engine *kept)
{
    if (!kept) return;
    if (kept->engine) kept->engine->destroy(kept->engine);
    bgme_layout_release(&kept->layout);
    free(kept->tables.items);
    free(kept);
}

void bgme_family_release_engines(bgme_family *family)
{
    for (int i = 0; i < BGME_N_KEPT_ENGINES; i++)
        destroy(atomic_exchange(&family->engines[i], NULL));
    free(family->helicities.rows.items);
    family->helicities = (bgme_helicity_table){0};
    bgme_basis_release(&family->basis);
}

/* The steps from a request to an engine, and what they leave to be freed. */
typedef struct attempt {
    bgme_request request;
    bgme_options options;
    bgme_plan *plan;
    bgme_kept_engine *kept;
} attempt;

/* Later tries are rare, so they are not worth compiling. A GPU samples colours in double precision
 * at most. */
static bgme_options options_of_try(const bgme_options *first, int try_number)
{
    bgme_options options = *first;
    if (try_number == 0) return options;
    options.precision = bgme_precision_of_try(first, try_number);
    options.compile = BGME_COMPILE_OFF;
    if (options.precision == BGME_PRECISION_DOUBLE_DOUBLE && options.colour == BGME_COLOUR_SAMPLED)
        options.backend = BGME_BACKEND_CPU;
    return options;
}

static bgme_status make_engine(bgme_group *group, bgme_family *family, bgme_purpose purpose,
                               int try_number, attempt *a)
{
    *a = (attempt){.request = bgme_member_request(group, member_of(group, family, 0), purpose),
                   .options = options_of_try(&group->options, try_number),
                   .kept = calloc(1, sizeof *a->kept)};
    if (!a->kept) return BGME_FAIL(BGME_ERR_MEMORY, "out of memory while planning");
    /* These have no plain colour sum, and keep too much to compile. */
    if (purpose >= BGME_FOR_CORRELATORS) {
        a->options.colour_sum = BGME_COLOUR_SUM_FUSED;
        a->options.compile = BGME_COMPILE_OFF;
    }
    a->request.options = &a->options;
    a->request.method = bgme_method_resolve(&a->options, purpose, a->request.structure);
    a->request.bytes_taken =
        group->catalogue.kept_bytes[try_number * BGME_N_KEPT_PURPOSES + purpose];
    a->request.helicities = &family->helicities;
    bgme_status status =
        a->request.method.draws_helicities && purpose == BGME_FOR_VALUES && try_number == 0
            ? bgme_calibrate_helicities(&family->helicities, &a->request)
            : BGME_OK;
    bgme_plan *plan = NULL;
    if (status == BGME_OK) status = bgme_plan_create(&a->request, &plan);
    a->plan = plan;
    if (status == BGME_OK) status = bgme_engine_create(a->plan, &a->kept->engine);
    if (status == BGME_ERR_LIMIT) bgme_error_prepend("%s: ", a->request.subprocess->name);
    return status;
}

/* Comes after all other uses of the plan, since it takes the plan's layout away. An engine starts
 * with the table of the first member. */
static bgme_status bind_first(const bgme_group *group, const bgme_family *family, attempt *a)
{
    a->kept->layout = a->plan->layout;
    a->plan->layout = (bgme_table_layout){0};
    return family->members.count > 1 ? bind(group, family, a->kept)
                                     : reserve_tables(family, a->kept);
}

static void end_attempt(attempt *a)
{
    destroy(a->kept);
    bgme_plan_destroy(a->plan);
}

/* Each plan has counted its own arenas, but the group keeps the largest beside all programs. */
static bgme_status count_memory(bgme_group *group, const bgme_plan *plan)
{
    bgme_catalogue *c = &group->catalogue;
    const size_t arena_bytes =
        plan->arena_bytes > c->arena_bytes ? plan->arena_bytes : c->arena_bytes;
    bgme_budget budget = {group->options.max_memory,
                          c->kept_bytes[BGME_FOR_VALUES] + plan->program_bytes, BGME_OK};
    if (!bgme_budget_allows(&budget, (double)arena_bytes)) return budget.status;
    c->kept_bytes[BGME_FOR_VALUES] = budget.used;
    c->arena_bytes = arena_bytes;
    return BGME_OK;
}

/* Later plans go where the first one went, which is where the caller keeps its arrays. */
static void settle_backend(bgme_options *options, const bgme_engine *engine)
{
    if (options->backend == BGME_BACKEND_AUTO)
        options->backend = engine->enqueue ? BGME_BACKEND_CUDA : BGME_BACKEND_CPU;
    if (engine->enqueue) options->device = engine->device;
}

/* With the option `target`, a handle on the CPU also says what that GPU would run. */
static bgme_status describe(bgme_plan *plan, const bgme_engine *engine, bgme_facts *facts)
{
    bgme_plan_describe(plan, facts);
    engine->describe(engine, facts);
    const bool wants_target = plan->request->options->block.target && !strcmp(engine->name, "cpu");
    return wants_target ? bgme_cuda_describe_target(plan, facts) : BGME_OK;
}

/* A call on device memory enqueues every try, and must not have to wait for a plan's upload. */
static bgme_status plan_later_tries(bgme_group *group, bgme_family *family)
{
    bgme_status status = BGME_OK;
    bgme_engine *engine;
    for (int i = 1; status == BGME_OK && bgme_precision_of_try(&group->options, i) >= 0; i++)
        status = bgme_family_plan_later(group, family, BGME_FOR_VALUES, i, &engine);
    return status == BGME_ERR_LIMIT ? BGME_OK : status;
}

bgme_status bgme_family_plan(bgme_group *group, bgme_family *family)
{
    attempt a;
    bgme_status status = make_engine(group, family, BGME_FOR_VALUES, 0, &a);
    if (status == BGME_OK) status = count_memory(group, a.plan);
    if (status == BGME_ERR_LIMIT) bgme_suggest_strategy(&a.request);
    if (status == BGME_OK) status = describe(a.plan, a.kept->engine, &family->facts);
    if (status == BGME_OK) status = bind_first(group, family, &a);
    if (status == BGME_OK) {
        family->signature = a.plan->signature;
        if (a.plan->method.colour == BGME_COLOUR_SUMMED) {
            family->basis = a.plan->basis;
            a.plan->basis = (bgme_basis){0};
        }
        settle_backend(&group->options, a.kept->engine);
        family->engines[BGME_FOR_VALUES] = a.kept;
        a.kept = NULL;
    }
    end_attempt(&a);
    return status == BGME_OK && family->engines[BGME_FOR_VALUES]->engine->enqueue
               ? plan_later_tries(group, family)
               : status;
}

/* Threads that find an engine missing all plan it, and the first to finish wins. That wastes a
 * little once, but needs no lock that a fork could leave held. */
bgme_status bgme_family_plan_later(bgme_group *group, bgme_family *family, bgme_purpose purpose,
                                   int try_number, bgme_engine **out)
{
    const int slot = try_number * BGME_N_KEPT_PURPOSES + purpose;
    if (family->too_large >> slot & 1) return BGME_ERR_LIMIT;
    attempt a;
    bgme_status status = make_engine(group, family, purpose, try_number, &a);
    if (status == BGME_ERR_LIMIT && try_number) family->too_large |= 1U << slot;
    if (status == BGME_OK) status = bind_first(group, family, &a);
    if (status == BGME_ERR_LIMIT && purpose < BGME_FOR_CORRELATORS)
        bgme_error_append(
            purpose == BGME_FOR_ALL_HELICITIES
                ? "; choosing helicities needs less with helicity=sampled"
                : "; definite helicities and flows need the least with colour=lc-sampled");
    bgme_kept_engine *none = NULL;
    if (status == BGME_OK &&
        atomic_compare_exchange_strong(&family->engines[slot], &none, a.kept)) {
        group->catalogue.kept_bytes[slot] += a.plan->program_bytes;
        a.kept = NULL;
    }
    if (status == BGME_OK) *out = family->engines[slot]->engine;
    end_attempt(&a);
    return status;
}
