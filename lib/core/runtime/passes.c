#include "lib/core/runtime/passes.h"

#include "backends/arrays.h"

/* The outputs of the engines that keep their amplitudes. */
static const struct {
    size_t field;
    bgme_purpose purpose;
} kept_outputs[] = {{BGME_IN_EVENTS(colour_correlations), BGME_FOR_CORRELATORS},
                    {BGME_IN_EVENTS(spin_tensors), BGME_FOR_CORRELATORS},
                    {BGME_IN_EVENTS(spin_correlations), BGME_FOR_CORRELATORS},
                    {BGME_IN_EVENTS(amplitudes), BGME_FOR_AMPLITUDES},
                    {BGME_IN_EVENTS(density_matrices), BGME_FOR_AMPLITUDES},
                    {BGME_IN_EVENTS(parameter_gradient), BGME_FOR_SLOPES},
                    {BGME_IN_EVENTS(polynomial), BGME_FOR_POLYNOMIAL}};
enum { N_KEPT_OUTPUTS = sizeof kept_outputs / sizeof *kept_outputs };

static double **kept_output(bgme_events *events, size_t index)
{
    return (double **)((char *)events + kept_outputs[index].field);
}

/* On the CPU in double precision, the forward sweep of a gradient has the very bits of the value,
 * and so saves its pass. */
static bgme_status find_gradients(const bgme_member *member, const bgme_events *events,
                                  int try_number, bgme_passes *passes)
{
    bgme_group *group = member->handle.group;
    const bool with_values =
        bgme_precision_of_try(&group->options, try_number) == BGME_PRECISION_DOUBLE &&
        strcmp(passes->values->name, "cpu") == 0;
    return bgme_family_engine(group, member->family,
                              events->helicities ? BGME_FOR_GRADIENTS_AT_FIXED_HELICITIES
                                                 : BGME_FOR_GRADIENTS,
                              try_number, with_values ? &passes->values : &passes->gradients);
}

static bool samples_helicities(const bgme_family *family)
{
    return family->signature.strategy.helicity == BGME_HELICITY_SAMPLED;
}

/* A value that the caller sees has the same bits whatever else is asked for. One that only serves
 * the check for rounding may as well be the sum over the helicities to choose from. */
static bgme_purpose purpose_of_values(const bgme_family *family, const bgme_events *events)
{
    if (events->helicities) return BGME_FOR_FIXED_HELICITIES;
    return events->wants_no_values && !samples_helicities(family) && !events->momentum_gradient
               ? BGME_FOR_ALL_HELICITIES
               : BGME_FOR_VALUES;
}

bgme_status bgme_passes_find(const bgme_member *member, const bgme_events *events, int try_number,
                             bgme_passes *passes)
{
    bgme_group *group = member->handle.group;
    bgme_family *family = member->family;
    const bgme_purpose for_values = purpose_of_values(family, events);
    *passes =
        (bgme_passes){.values_choose = for_values != BGME_FOR_VALUES || samples_helicities(family),
                      .runs_twice = group->options.rescue != BGME_OFF &&
                                    bgme_precision_of_try(&group->options, try_number) ==
                                        BGME_PRECISION_DOUBLE_DOUBLE};
    bgme_status status = bgme_family_engine(group, family, for_values, try_number, &passes->values);
    if (status == BGME_OK &&
        (events->helicity_values || (events->chosen_helicities && !passes->values_choose)))
        status = bgme_family_engine(group, family, BGME_FOR_ALL_HELICITIES, try_number,
                                    &passes->all_helicities);
    if (status == BGME_OK && events->colour_tags)
        status = bgme_family_engine(group, family, BGME_FOR_FLOWS, try_number, &passes->flows);
    for (size_t i = 0; i < N_KEPT_OUTPUTS && status == BGME_OK; i++) {
        bgme_engine **engine = &passes->kept[kept_outputs[i].purpose];
        if (*kept_output((bgme_events *)events, i))
            status = bgme_family_engine(group, family, kept_outputs[i].purpose, try_number, engine);
    }
    if (status == BGME_OK && events->momentum_gradient)
        status = find_gradients(member, events, try_number, passes);
    return status;
}

/* The value comes first. Then come the choice among all helicities and that among the flows, with
 * the value's random numbers. */
static bgme_status run_values_and_choices(const bgme_passes *passes, const bgme_events *events,
                                          bgme_location location, bgme_faults *faults)
{
    bgme_faults known = {0};
    bgme_events pass = *events;
    pass.chosen_helicities = passes->values_choose ? events->chosen_helicities : NULL;
    pass.helicity_values = NULL;
    pass.colour_tags = NULL;
    bgme_status status =
        bgme_engine_run(passes->values, &pass, location, passes->runs_twice ? &known : faults);
    pass.first_opinion = events->me2;
    pass.chosen_helicities = NULL;
    if (status == BGME_OK && passes->runs_twice)
        status = bgme_engine_run(passes->values, &pass, location, faults);

    pass.first_opinion = NULL;
    pass.rounding_errors = NULL;
    pass.me2 = NULL;
    pass.status = NULL;
    pass.chosen_helicities = passes->values_choose ? NULL : events->chosen_helicities;
    pass.helicity_values = events->helicity_values;
    if (status == BGME_OK && passes->all_helicities)
        status = bgme_engine_run(passes->all_helicities, &pass, location, &known);
    if (status != BGME_OK || !passes->flows) return status;

    if (events->chosen_helicities) pass.helicities = events->chosen_helicities;
    pass.chosen_helicities = NULL;
    pass.helicity_values = NULL;
    pass.colour_tags = events->colour_tags;
    return bgme_engine_run(passes->flows, &pass, location, &known);
}

/* Each pass gets only the arrays that it uses, since a back end may copy all that it is given. */
static bgme_events with_kept_outputs_of(bgme_purpose purpose, bgme_events events)
{
    if (purpose != BGME_FOR_CORRELATORS) events.spin_vectors = NULL;
    for (size_t i = 0; i < N_KEPT_OUTPUTS; i++)
        if (kept_outputs[i].purpose != purpose) *kept_output(&events, i) = NULL;
    return events;
}

static bgme_status run_all_but_gradients(const bgme_passes *passes, const bgme_events *events,
                                         bgme_location location, bgme_faults *faults)
{
    bgme_events pass = with_kept_outputs_of(BGME_FOR_VALUES, *events);
    bgme_status status = run_values_and_choices(passes, &pass, location, faults);
    for (bgme_purpose purpose = BGME_FOR_CORRELATORS; purpose <= BGME_FOR_POLYNOMIAL; purpose++) {
        if (status != BGME_OK || !passes->kept[purpose]) continue;
        pass = with_kept_outputs_of(purpose, *events);
        pass.known_values = events->me2;
        pass.me2 = pass.rounding_errors = pass.helicity_values = pass.momentum_gradient = NULL;
        pass.status = pass.colour_tags = NULL;
        pass.chosen_helicities = NULL;
        status = bgme_engine_run(passes->kept[purpose], &pass, location, &(bgme_faults){0});
    }
    return status;
}

bgme_status bgme_passes_run(const bgme_passes *passes, const bgme_events *events,
                            bgme_location location, bgme_faults *faults)
{
    if (!passes->gradients) return run_all_but_gradients(passes, events, location, faults);
    bgme_events pass = *events;
    pass.momentum_gradient = NULL;
    const bgme_status status = run_all_but_gradients(passes, &pass, location, faults);
    if (status != BGME_OK) return status;

    BGME_EACH_ARRAY(array)
        if (array->is_output) bgme_array_set(array, &pass, NULL);
    pass.spin_vectors = NULL;
    pass.known_values = events->me2;
    pass.momentum_gradient = events->momentum_gradient;
    return bgme_engine_run(passes->gradients, &pass, location, &(bgme_faults){0});
}
