/* Checks a batch, hands it on, and explains its first bad event. */
#include "lib/core/api/correlations.h"
#include "lib/core/api/derivatives.h"
#include "lib/core/runtime/routing.h"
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
        batch->event_stride ? batch->event_stride : (ptrdiff_t)process->rows.legs * e->leg_stride;
    e->alpha_s = batch->alpha_s;
    e->default_alpha_s = process->group->options.parameters.value[BGME_AS];
    e->me2 = batch->me2;
    e->wants_no_values = !batch->me2;
    e->status = batch->status;
    e->ids = batch->event_ids;
    e->first_id = 0;
    e->subprocess = batch->subprocess;
    e->live_count = NULL;
    e->n_before = 0;
    e->random = batch->random;
    e->helicities = batch->helicities;
    e->chosen_helicities = batch->chosen_helicities;
    e->colour_tags = batch->colour_tags;
    e->helicity_values = batch->helicity_values;
    e->rounding_errors = batch->rounding_errors;
    e->momentum_gradient = batch->momentum_gradient;
    e->parameter_gradient = batch->parameter_gradient;
    e->polynomial = batch->polynomial;
    e->n_variables = (size_t)process->group->options.parameters.n_variables;
    e->n_coefficients = BGME_PRODUCT_INDEX(0, e->n_variables + 1);
    e->first_opinion = NULL;
    e->n_legs = process->rows.legs;
    e->n_randoms = process->rows.randoms;
    e->n_helicities = batch->helicity_values ? process->rows.helicities : 0;
    e->spin_vectors = e->known_values = NULL;
    e->colour_correlations = e->spin_tensors = e->spin_correlations = NULL;
    e->amplitudes = e->density_matrices = NULL;
    e->density_legs = 0;
    e->n_pairs = e->n_legs2 = e->n_orderings = e->n_amplitudes = e->n_density_entries = 0;
}

/* Names the leg that is furthest from its shell. */
static void explain_off_shell(const bgme_process *process, const bgme_events *events, size_t event)
{
    const bgme_subprocess *r = &process->only->subprocess;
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
                      bgme_particles_name(process->group->model->particles, r->pdg[worst]));
    if (worst_energy < 0) {
        bgme_error_append("a negative energy; incoming momenta are physical too");
        return;
    }
    bgme_error_append("a mass of %.7g GeV, not %.7g; ",
                      copysign(sqrt(fabs(worst_mass2)), worst_mass2),
                      bgme_process_mass(process, worst));
    bgme_error_append(process->group->options.momenta == BGME_MOMENTA_REPAIR
                          ? "there is too little energy to repair it"
                          : "set that mass, or use momenta=repair");
}

static bgme_status report(const bgme_process *process, const bgme_events *events,
                          bgme_faults faults)
{
    const bgme_options *options = &process->group->options;
    const bool is_single =
        options->precision == BGME_PRECISION_FLOAT || options->precision == BGME_PRECISION_MIXED;
    bgme_error_set("%zu of %zu events are bad; event %zu ", faults.count, events->count,
                   faults.first);
    switch (faults.first_status) {
    case BGME_EVENT_NOT_FINITE: bgme_error_append("has a momentum that is not finite"); break;
    case BGME_EVENT_OFF_SHELL:
        explain_off_shell(bgme_process_subprocess(
                              process, events->subprocess ? events->subprocess[faults.first] : 0),
                          events, faults.first);
        break;
    case BGME_EVENT_NOT_CONSERVED:
        bgme_error_append("does not conserve momentum; momenta=repair mends up to 1%%");
        break;
    case BGME_EVENT_POLE:
        bgme_error_append("is on a pole of the matrix element, or beyond the range of %s precision",
                          is_single && options->rescue == BGME_OFF ? "single" : "double");
        break;
    case BGME_EVENT_IMPRECISE:
        bgme_error_append("loses too many digits to rounding; %s",
                          process->only && process->only->family->too_large
                              ? "a larger max_memory would allow a higher precision"
                              : "with rescue=off its value is given all the same");
        break;
    default:
        if (events->subprocess &&
            !bgme_process_subprocess(process, events->subprocess[faults.first])) {
            bgme_error_append("has subprocess %d, but the handle's are numbered from 0 to %d",
                              (int)events->subprocess[faults.first],
                              bgme_process_subprocess_count(process) - 1);
            break;
        }
        bgme_error_append("has an alpha_s that is negative or not finite");
        if (events->helicities) bgme_error_append(", or a helicity that its particle cannot have");
        if (events->random) bgme_error_append(", or a random number outside [0, 1)");
    }
    return BGME_ERR_EVENT;
}

static bgme_status run(const bgme_process *process, const bgme_batch *batch)
{
    bgme_group *group = process->group;
    bgme_events events;
    describe_events(process, batch, &events);
    if (bgme_batch_correlates(batch)) {
        const bgme_status status = bgme_describe_correlations(process, batch, &events);
        if (status != BGME_OK) return status;
    }
    if (batch->momentum_gradient || batch->parameter_gradient || batch->polynomial) {
        const bgme_status status = bgme_check_derivatives(&group->options, batch);
        if (status != BGME_OK) return status;
    }
    const bool draws =
        bgme_options_draw(&group->options) || batch->chosen_helicities || batch->colour_tags;
    if (draws && !events.ids && !events.random)
        events.first_id = atomic_fetch_add(&group->next_event_id, events.count);

    const bgme_location location = {batch->memory == BGME_MEMORY_DEVICE, batch->stream};
    bgme_faults faults = {0};
    const bgme_status status =
        events.subprocess || process->only->swapped || events.wants_no_values
            ? bgme_route_events(process, &events, location, &faults)
            : bgme_member_evaluate(process->only, &events, location, &faults);
    return status == BGME_OK && faults.count ? report(process, &events, faults) : status;
}

static bgme_status evaluate(const bgme_process *process, const bgme_batch *batch)
{
    if (!process) return BGME_FAIL(BGME_ERR_ARGUMENT, "the process handle is NULL");
    const bool on_device = batch->memory == BGME_MEMORY_DEVICE;
    if (!on_device && batch->memory != BGME_MEMORY_HOST)
        return BGME_FAIL(BGME_ERR_ARGUMENT,
                         "the batch's memory is neither BGME_MEMORY_HOST nor BGME_MEMORY_DEVICE");
    if (on_device && !bgme_group_first_engine(process->group)->enqueue)
        return BGME_FAIL(BGME_ERR_ARGUMENT,
                         "device memory needs backend=cuda, but this handle runs on %s",
                         bgme_process_backend(process));
    if (batch->n_events == 0) return BGME_OK;
    if (!batch->momenta || (!batch->me2 && !batch->chosen_helicities))
        return BGME_FAIL(BGME_ERR_ARGUMENT, "%s is NULL", batch->momenta ? "me2" : "momenta");
    if (batch->n_events > PTRDIFF_MAX >> (BGME_MAX_SPREAD + 1))
        return BGME_FAIL(BGME_ERR_ARGUMENT, "n_events is %zu, more than any memory holds",
                         batch->n_events);

    if (batch->colour_tags && !batch->helicities && !batch->chosen_helicities)
        return BGME_FAIL(BGME_ERR_ARGUMENT,
                         "a colour flow is drawn for definite helicities, so colour_tags needs "
                         "helicities or chosen_helicities");
    if (batch->rounding_errors && process->group->options.rescue == BGME_OFF)
        return BGME_FAIL(BGME_ERR_ARGUMENT, "rounding_errors needs the option rescue=on or coarse");
    if (!process->only && !batch->subprocess)
        return BGME_FAIL(BGME_ERR_ARGUMENT,
                         "%.200s has %d subprocesses, so the batch needs the array `subprocess`",
                         process->group->name, bgme_process_subprocess_count(process));
    if (process->group->unbound)
        return BGME_FAIL(BGME_ERR_DEVICE,
                         "the GPU failed while a parameter was set; set one again");

    const bgme_fpenv host = bgme_fpenv_enter();
    const bgme_status status =
        batch->set_values ? bgme_evaluate_sets(process, batch, run) : run(process, batch);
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
