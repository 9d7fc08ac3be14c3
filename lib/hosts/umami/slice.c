#include "slice.h"

#include <stdbool.h>
#include <string.h>

static bgme_batch batch_for(const umami_slice *slice, const bgme_process *process, size_t first,
                            umami_scratch *scratch)
{
    const size_t left = slice->count - first;
    const size_t count = left < UMAMI_BATCH_EVENTS ? left : UMAMI_BATCH_EVENTS;
    /* A strategy that takes more than UMAMI's two random numbers draws its own, with the bits of
     * the first as the event's id. The handles of different threads then share no draws. */
    const bool given = slice->random_helicity, enough = bgme_process_randoms(process) == 2;
    for (size_t i = 0; given && i < count; i++) {
        scratch->random[i][0] = slice->random_helicity[first + i];
        /* MadGraph's libraries also take 0.5 for a missing number. */
        scratch->random[i][1] = slice->random_colour ? slice->random_colour[first + i] : 0.5;
        memcpy(&scratch->ids[i], &scratch->random[i][0], sizeof scratch->ids[i]);
    }
    return (bgme_batch){
        .size = sizeof(bgme_batch),
        .n_events = count,
        .momenta = slice->momenta + first,
        .me2 = slice->me2 ? slice->me2 + first : scratch->me2,
        .event_stride = 1,
        .leg_stride = (ptrdiff_t)slice->stride,
        .component_stride = (ptrdiff_t)slice->stride * bgme_process_legs(process),
        .alpha_s = slice->alpha_s ? slice->alpha_s + first : NULL,
        .subprocess = slice->flavour ? slice->flavour + first : NULL,
        .event_ids = given && !enough ? scratch->ids : NULL,
        .random = given && enough ? &scratch->random[0][0] : NULL,
        .chosen_helicities = slice->helicity || slice->colour ? scratch->helicities : NULL,
        .colour_tags = slice->colour ? scratch->tags : NULL,
    };
}

/* UMAMI wants the helicities and the colour flow as their rows in the flavour's tables. */
static const char *number_choices(const umami_slice *slice, const bgme_process *group, size_t first,
                                  const bgme_batch *batch, umami_flows *flows)
{
    const size_t n_legs = (size_t)bgme_process_legs(group);
    for (size_t i = 0; batch->chosen_helicities && i < batch->n_events; i++) {
        const int flavour = slice->flavour ? slice->flavour[first + i] : 0;
        const bgme_process *process = bgme_process_subprocess(group, flavour);
        if (slice->helicity)
            slice->helicity[first + i] =
                umami_helicity_index(process, batch->chosen_helicities + i * n_legs);
        if (!slice->colour) continue;
        const char *problem = umami_flows_prepare(&flows[flavour], process);
        if (problem) return problem;
        slice->colour[first + i] =
            umami_flow_index(&flows[flavour], (int)n_legs, batch->colour_tags + i * n_legs * 2);
    }
    return NULL;
}

const char *umami_slice_evaluate(const umami_slice *slice, const bgme_process *group,
                                 umami_flows *flows, umami_scratch *scratch)
{
    const bgme_process *process = slice->flavour ? group : bgme_process_subprocess(group, 0);
    const char *problem = NULL;
    for (size_t first = 0; !problem && first < slice->count; first += UMAMI_BATCH_EVENTS) {
        const bgme_batch batch = batch_for(slice, process, first, scratch);
        const bgme_status status = bgme_evaluate_batch(process, &batch);
        if (status != BGME_OK && status != BGME_ERR_EVENT) return bgme_last_error();
        problem = number_choices(slice, group, first, &batch, flows);
    }
    return problem;
}
