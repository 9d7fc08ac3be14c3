/* Checks a batch and hands it to the engine. */
#include "lib/core/runtime/handle.h"
#include "lib/core/support/fpenv.h"
#include "lib/core/support/sized.h"

#include <math.h>

/* Field by field: zeroing the whole struct first would take as long as a small event's checks. */
static void describe_events(const bgme_process *process, const bgme_batch *batch, bgme_events *e)
{
    e->count = batch->n_events;
    e->momenta = batch->momenta;
    e->component_stride = batch->component_stride ? batch->component_stride : 1;
    e->leg_stride = batch->leg_stride ? batch->leg_stride : 4 * e->component_stride;
    e->event_stride =
        batch->event_stride ? batch->event_stride : process->subprocess.n_legs * e->leg_stride;
    e->alpha_s = batch->alpha_s;
    e->default_alpha_s = process->options.parameters.value[BGME_AS];
    e->me2 = batch->me2;
    e->status = batch->status;
    e->ids = batch->event_ids;
    e->first_id = 0;
    e->table = 0;
    e->random = batch->random;
    e->helicities = batch->helicities;
    e->chosen_helicities = NULL;
    e->colour_tags = NULL;
    e->helicity_values = NULL;
    e->n_legs = (size_t)process->subprocess.n_legs;
    e->n_randoms = (size_t)bgme_process_randoms(process);
    e->n_helicities = batch->helicity_values ? bgme_process_helicity_count(process) : 0;
}

/* Names the leg that is furthest from its shell. */
static void explain_off_shell(const bgme_process *process, const bgme_events *events, size_t event)
{
    const bgme_subprocess *r = &process->subprocess;
    int worst = 0;
    double worst_miss = -1, worst_energy = 0, worst_mass2 = 0;
    for (int leg = 0; leg < r->n_legs; leg++) {
        const double *p =
            events->momenta + (ptrdiff_t)event * events->event_stride + leg * events->leg_stride;
        double mass2 = p[0] * p[0];
        for (int i = 1; i < 4; i++)
            mass2 -= p[i * events->component_stride] * p[i * events->component_stride];
        const double mass = bgme_process_mass(process, leg);
        const double miss = p[0] < 0 ? INFINITY : fabs(mass2 - mass * mass) / (p[0] * p[0]);
        if (!(miss > worst_miss)) continue;
        worst = leg;
        worst_miss = miss;
        worst_energy = p[0];
        worst_mass2 = mass2;
    }
    bgme_error_append("is off shell: leg %d (%s) has ", worst,
                      bgme_particle_name(r->particle[worst], r->pdg[worst]));
    if (worst_energy < 0) {
        bgme_error_append("a negative energy; incoming momenta are physical too");
        return;
    }
    bgme_error_append("a mass of %.7g GeV, not %.7g; ",
                      copysign(sqrt(fabs(worst_mass2)), worst_mass2),
                      bgme_process_mass(process, worst));
    bgme_error_append(process->options.momenta == BGME_MOMENTA_REPAIR
                          ? "there is too little energy to repair it"
                          : "set that mass, or use momenta=repair");
}

static bgme_status report(const bgme_process *process, const bgme_events *events,
                          bgme_faults faults)
{
    bgme_error_set("%zu of %zu events are bad; event %zu ", faults.count, events->count,
                   faults.first);
    switch (faults.first_status) {
    case BGME_EVENT_NOT_FINITE: bgme_error_append("has a momentum that is not finite"); break;
    case BGME_EVENT_OFF_SHELL: explain_off_shell(process, events, faults.first); break;
    case BGME_EVENT_NOT_CONSERVED:
        bgme_error_append("does not conserve momentum; momenta=repair mends up to 1%%");
        break;
    case BGME_EVENT_POLE:
        bgme_error_append("is on a pole of the matrix element, or beyond the range of %s precision",
                          process->options.precision == BGME_PRECISION_DOUBLE ? "double"
                                                                              : "single");
        break;
    default:
        bgme_error_append("has an alpha_s that is negative or not finite");
        if (events->helicities) bgme_error_append(", or a helicity that its particle cannot have");
        if (events->random) bgme_error_append(", or a random number outside [0, 1)");
    }
    return BGME_ERR_EVENT;
}

static bgme_status run(bgme_engine *engine, const bgme_batch *batch, const bgme_events *events,
                       bgme_faults *faults)
{
    return batch->memory == BGME_MEMORY_DEVICE ? engine->enqueue(engine, events, batch->stream)
                                               : engine->evaluate(engine, events, faults);
}

/* The engines of one call; the last two may be NULL. */
typedef struct passes {
    bgme_engine *values, *all_helicities, *flows;
    bool has_helicities; /* Whether the values are for definite helicities. */
} passes;

static bgme_status find_passes(const bgme_process *process, const bgme_batch *batch, passes *p)
{
    const bool has_helicities =
        batch->helicities || process->options.helicity == BGME_HELICITY_SAMPLED;
    *p = (passes){.has_helicities = has_helicities};
    bgme_status status = bgme_process_engine(
        process, batch->helicities ? BGME_FOR_FIXED_HELICITIES : BGME_FOR_VALUES, &p->values);
    if (status == BGME_OK &&
        (batch->helicity_values || (batch->chosen_helicities && !has_helicities)))
        status = bgme_process_engine(process, BGME_FOR_ALL_HELICITIES, &p->all_helicities);
    if (status == BGME_OK && batch->colour_tags)
        status = bgme_process_engine(process, BGME_FOR_FLOWS, &p->flows);
    return status;
}

/* Choosing among all helicities, and then among the flows, with the value's random numbers. */
static bgme_status run_choices(const passes *p, const bgme_batch *batch, bgme_events events)
{
    bgme_faults known = {0};
    bgme_status status = BGME_OK;
    events.me2 = NULL;
    events.status = NULL;
    events.chosen_helicities = p->has_helicities ? NULL : batch->chosen_helicities;
    events.helicity_values = batch->helicity_values;
    if (p->all_helicities) status = run(p->all_helicities, batch, &events, &known);
    if (status != BGME_OK || !p->flows) return status;

    if (batch->chosen_helicities) events.helicities = batch->chosen_helicities;
    events.chosen_helicities = NULL;
    events.helicity_values = NULL;
    events.colour_tags = batch->colour_tags;
    return run(p->flows, batch, &events, &known);
}

/* The value comes first, from an engine that is the same whatever else is asked for. */
static bgme_status run_passes(const bgme_process *process, const bgme_batch *batch)
{
    passes p;
    bgme_status status = find_passes(process, batch, &p);
    if (status != BGME_OK) return status;

    const bgme_options *options = &process->options;
    const bool draws = BGME_SAMPLES_COLOURS(options->colour) ||
                       options->helicity != BGME_HELICITY_SUMMED || batch->chosen_helicities ||
                       batch->colour_tags;
    bgme_events events;
    describe_events(process, batch, &events);
    if (draws && !events.ids && !events.random)
        events.first_id = bgme_process_take_ids(process, events.count);
    if (p.has_helicities) events.chosen_helicities = batch->chosen_helicities;

    bgme_faults faults = {0};
    status = run(p.values, batch, &events, &faults);
    if (status == BGME_OK && (p.all_helicities || p.flows)) status = run_choices(&p, batch, events);
    return status == BGME_OK && faults.count ? report(process, &events, faults) : status;
}

static bgme_status evaluate(const bgme_process *process, const bgme_batch *batch)
{
    if (!process) return BGME_FAIL(BGME_ERR_ARGUMENT, "the process handle is NULL");
    const bgme_engine *engine = bgme_process_main_engine(process);
    const bool on_device = batch->memory == BGME_MEMORY_DEVICE;
    if (!on_device && batch->memory != BGME_MEMORY_HOST)
        return BGME_FAIL(BGME_ERR_ARGUMENT,
                         "the batch's memory is neither BGME_MEMORY_HOST nor BGME_MEMORY_DEVICE");
    if (on_device && !engine->enqueue)
        return BGME_FAIL(BGME_ERR_ARGUMENT,
                         "device memory needs backend=cuda, but this handle runs on %s",
                         engine->name);
    if (batch->n_events == 0) return BGME_OK;
    if (!batch->momenta || !batch->me2)
        return BGME_FAIL(BGME_ERR_ARGUMENT, "%s is NULL", batch->momenta ? "me2" : "momenta");
    if (batch->n_events > PTRDIFF_MAX >> (BGME_MAX_SPREAD + 1))
        return BGME_FAIL(BGME_ERR_ARGUMENT, "n_events is %zu, more than any memory holds",
                         batch->n_events);

    if (batch->colour_tags && !batch->helicities && !batch->chosen_helicities)
        return BGME_FAIL(BGME_ERR_ARGUMENT,
                         "a colour flow is drawn for definite helicities, so colour_tags needs "
                         "helicities or chosen_helicities");

    const bgme_fpenv host = bgme_fpenv_enter();
    const bgme_status status = run_passes(process, batch);
    bgme_fpenv_leave(host);
    return status;
}

bgme_status bgme_evaluate_batch(const bgme_process *process, const bgme_batch *batch)
{
    bgme_batch ours;
    const bgme_status status = bgme_copy_batch(
        "bgme_batch", batch, offsetof(bgme_batch, event_stride), &ours, sizeof ours);
    return status == BGME_OK ? evaluate(process, &ours) : status;
}

bgme_status bgme_evaluate(const bgme_process *process, size_t n_events, const double *momenta,
                          double *me2)
{
    static const bgme_batch defaults; /* Copying them is faster than zeroing. */
    bgme_batch batch = defaults;
    batch.n_events = n_events;
    batch.momenta = momenta;
    batch.me2 = me2;
    return evaluate(process, &batch);
}
