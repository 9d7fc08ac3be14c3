/* The functions of bgme/sampling.h. */
#include "backends/sampler.h"
#include "lib/core/support/fpenv.h"
#include "lib/core/support/sized.h"
#include "lib/sampling/models.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

struct bgme_sampler {
    bgme_tabulation table;
    bgme_sampler_engine *engine;
    _Atomic(uint64_t) next_id; /* The one thing that a draw changes. */
};

/* The arguments of any of the three constructors. */
typedef struct recipe {
    const char *model, *options;
    size_t n_points, n_energies;
    const double *grid;
    bgme_rows rows;
} recipe;

static bgme_status build_table(const recipe *r, bgme_sampler_settings *settings,
                               bgme_tabulation *table)
{
    if (r->model) return bgme_secondaries_build(r->model, r->options, settings, table);
    table->source.model = BGME_PLAIN_TABLE;
    bgme_status status = bgme_sampler_settings_parse(
        r->options, r->rows.values ? BGME_FROM_VALUES : BGME_FROM_FUNCTION, settings);
    if (status == BGME_OK) status = bgme_tabulation_set_axis(table, settings, r->n_energies);
    if (status == BGME_OK)
        status = bgme_tabulation_fill(table, settings, r->n_points, r->grid, r->rows);
    return status;
}

/* `missing` names an argument that is NULL, if there is one. */
static bgme_status create(const recipe *r, const char *missing, bgme_sampler **out)
{
    if (out) *out = NULL;
    if (missing || !out)
        return BGME_FAIL(BGME_ERR_ARGUMENT, "%s is NULL", missing ? missing : "out");
    bgme_sampler *sampler = calloc(1, sizeof *sampler);
    if (!sampler) return BGME_FAIL(BGME_ERR_MEMORY, "out of memory");

    bgme_sampler_settings settings;
    const bgme_fpenv host = bgme_fpenv_enter();
    bgme_status status = build_table(r, &settings, &sampler->table);
    if (status == BGME_OK)
        status = bgme_sampler_engine_create(&sampler->table.source, &settings, &sampler->engine);
    bgme_fpenv_leave(host);
    if (status == BGME_OK)
        *out = sampler;
    else
        bgme_sampler_destroy(sampler);
    return status;
}

bgme_status bgme_sampler_create(const char *model, const char *options, bgme_sampler **out)
{
    return create(&(recipe){.model = model, .options = options}, model ? NULL : "model", out);
}

bgme_status bgme_sampler_from_values(size_t n_points, const double *grid, size_t n_energies,
                                     const double *values, const char *options, bgme_sampler **out)
{
    const recipe r = {NULL, options, n_points, n_energies, grid, {.values = values}};
    return create(&r, !grid ? "grid" : !values ? "values" : NULL, out);
}

bgme_status bgme_sampler_from_function(size_t n_points, const double *grid, size_t n_energies,
                                       bgme_sampler_density *density, void *context,
                                       const char *options, bgme_sampler **out)
{
    const recipe r = {NULL, options, n_points, n_energies, grid, {NULL, density, context}};
    return create(&r, !grid ? "grid" : !density ? "density" : NULL, out);
}

void bgme_sampler_destroy(bgme_sampler *sampler)
{
    if (!sampler) return;
    if (sampler->engine) sampler->engine->destroy(sampler->engine);
    bgme_tabulation_release(&sampler->table);
    free(sampler);
}

const char *bgme_sampler_backend(const bgme_sampler *sampler)
{
    return sampler ? sampler->engine->name : "";
}

static bgme_status check_batch(const bgme_sampler *sampler, const bgme_sampler_batch *b)
{
    if (!sampler) return BGME_FAIL(BGME_ERR_ARGUMENT, "the sampler is NULL");
    const bgme_source *source = &sampler->table.source;
    if (b->memory != BGME_MEMORY_HOST && b->memory != BGME_MEMORY_DEVICE)
        return BGME_FAIL(BGME_ERR_ARGUMENT,
                         "the batch's memory is neither BGME_MEMORY_HOST nor BGME_MEMORY_DEVICE");
    if (b->memory == BGME_MEMORY_DEVICE && !sampler->engine->enqueue)
        return BGME_FAIL(BGME_ERR_ARGUMENT,
                         "device memory needs backend=cuda, but this sampler runs on %s",
                         sampler->engine->name);
    if (source->model == BGME_PLAIN_TABLE &&
        (b->direction || b->scattered_energy || b->scattered_direction || b->secondary_direction))
        return BGME_FAIL(BGME_ERR_ARGUMENT, "only a model has directions and a scattered energy");
    if (b->n_draws > 0 && (!b->value || (source->has_energy && !b->energy)))
        return BGME_FAIL(BGME_ERR_ARGUMENT, "%s is NULL", b->value ? "energy" : "value");
    if (b->n_draws > PTRDIFF_MAX / sizeof(double[3]))
        return BGME_FAIL(BGME_ERR_ARGUMENT, "n_draws is %zu, more than any memory holds",
                         b->n_draws);
    return BGME_OK;
}

static bgme_status report(const bgme_source *source, const bgme_draws *draws, bgme_faults faults)
{
    bgme_error_set("%zu of %zu draws are bad; draw %zu ", faults.count, draws->count, faults.first);
    switch (faults.first_status) {
    case BGME_EVENT_BAD_INPUT:
        bgme_error_append("has an energy outside the table's %.9g to %.9g%s", source->energy_min,
                          source->energy_max, draws->direction ? ", or a direction of zero" : "");
        break;
    case BGME_EVENT_NOT_FINITE: bgme_error_append("has a direction that is not finite"); break;
    default: bgme_error_append("had every trial rejected: the data all but vanish above the cut");
    }
    return BGME_ERR_EVENT;
}

bgme_status bgme_sampler_draw(const bgme_sampler *sampler, const bgme_sampler_batch *batch)
{
    bgme_sampler_batch b;
    bgme_status status = bgme_copy_batch("bgme_sampler_batch", batch,
                                         offsetof(bgme_sampler_batch, event_ids), &b, sizeof b);
    if (status == BGME_OK) status = check_batch(sampler, &b);
    if (status != BGME_OK || b.n_draws == 0) return status;

    const bgme_source *source = &sampler->table.source;
    const bgme_draws draws = {
        .count = b.n_draws,
        .first_id =
            b.event_ids ? 0 : atomic_fetch_add(&((bgme_sampler *)sampler)->next_id, b.n_draws),
        .ids = b.event_ids,
        .energy = source->has_energy ? b.energy : NULL,
        .direction = b.direction,
        .value = b.value,
        .scattered_energy = b.scattered_energy,
        .scattered_direction = b.scattered_direction,
        .secondary_direction = b.secondary_direction,
        .status = b.status,
        .trials = b.trials,
    };
    bgme_sampler_engine *engine = sampler->engine;
    bgme_faults faults = {0};
    const bgme_fpenv host = bgme_fpenv_enter();
    status = b.memory == BGME_MEMORY_DEVICE ? engine->enqueue(engine, &draws, b.stream)
                                            : engine->draw(engine, &draws, &faults);
    if (status == BGME_OK && faults.count) status = report(source, &draws, faults);
    bgme_fpenv_leave(host);
    return status;
}

static bgme_status check_energy(const bgme_source *source, double energy)
{
    if (!source->has_energy || (energy >= source->energy_min && energy <= source->energy_max))
        return BGME_OK;
    return BGME_FAIL(BGME_ERR_ARGUMENT, "the energy %.9g is outside the table's %.9g to %.9g",
                     energy, source->energy_min, source->energy_max);
}

bgme_status bgme_sampler_range(const bgme_sampler *sampler, double energy, double *lowest,
                               double *highest)
{
    if (!sampler || !lowest || !highest)
        return BGME_FAIL(BGME_ERR_ARGUMENT, "bgme_sampler_range: an argument is NULL");
    const bgme_source *source = &sampler->table.source;
    const bgme_fpenv host = bgme_fpenv_enter();
    const bgme_status status = check_energy(source, energy);
    if (status != BGME_OK) {
        *lowest = *highest = NAN;
    } else if (source->model == BGME_PLAIN_TABLE) {
        *lowest = source->grid[0];
        *highest = source->grid[source->n_bins];
    } else {
        bgme_secondaries_range(source, energy, lowest, highest);
    }
    bgme_fpenv_leave(host);
    return status;
}

static bgme_status find_cdf(const bgme_tabulation *table, double energy, size_t n_values,
                            const double *values, double *probability)
{
    for (size_t i = 0; i < n_values; i++)
        if (isnan(values[i])) return BGME_FAIL(BGME_ERR_ARGUMENT, "values[%zu] is NaN", i);
    if (table->source.model != BGME_PLAIN_TABLE)
        return bgme_secondaries_cdf(table, energy, n_values, values, probability);
    for (size_t i = 0; i < n_values; i++)
        probability[i] = bgme_tabulation_cdf(table, energy, values[i]);
    return BGME_OK;
}

bgme_status bgme_sampler_cdf(const bgme_sampler *sampler, double energy, size_t n_values,
                             const double *values, double *probability)
{
    if (!sampler || (n_values && (!values || !probability)))
        return BGME_FAIL(BGME_ERR_ARGUMENT, "bgme_sampler_cdf: an argument is NULL");
    const bgme_fpenv host = bgme_fpenv_enter();
    bgme_status status = check_energy(&sampler->table.source, energy);
    if (status == BGME_OK)
        status = find_cdf(&sampler->table, energy, n_values, values, probability);
    bgme_fpenv_leave(host);
    return status;
}
