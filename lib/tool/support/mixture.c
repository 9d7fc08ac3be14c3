#include "lib/tool/support/mixture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void spell_process(const struct flavours *flavours, struct text *process)
{
    for (int leg = 0; leg < flavours->n_legs; leg++)
        text_printf(process, "%s%s%d", leg ? " " : "", leg == flavours->n_incoming ? "-> " : "",
                    flavours->pdg[leg]);
}

static bool plan(const struct mixture *mixture, struct subprocess *subprocess)
{
    const struct flavours *flavours = &subprocess->flavours;
    if (flavours->n_legs > BGME_MAX_LEGS) {
        subprocess->status = BGME_ERR_LIMIT;
        text_printf(&subprocess->refusal, "a subprocess with %d legs: the limit is %d",
                    flavours->n_legs, BGME_MAX_LEGS);
        return true;
    }
    if (flavours->n_incoming == 0 || flavours->n_incoming == flavours->n_legs) {
        subprocess->status = BGME_ERR_PROCESS;
        text_printf(&subprocess->refusal, "a subprocess without %s",
                    flavours->n_incoming ? "outgoing legs (status 1)"
                                         : "incoming legs (status -1)");
        return true;
    }

    const char *options = text_string(&mixture->options);
    struct text process = {0};
    spell_process(flavours, &process);
    const size_t length_of_legs = process.length;
    text_add_words(&process, mixture->orders);
    const bgme_status status = bgme_process_create(process.chars, options, &subprocess->handle);
    subprocess->status = status;
    if (status != BGME_OK)
        text_printf(&subprocess->refusal, "subprocess %s: %s", process.chars, bgme_last_error());

    /* An unknown particle spoils one subprocess, but misspelt orders would spoil them all. */
    text_truncate(&process, length_of_legs);
    const bool go_on = status == BGME_OK || status == BGME_ERR_NO_DIAGRAM ||
                       status == BGME_ERR_LIMIT ||
                       (status == BGME_ERR_PROCESS &&
                        bgme_process_check(process.chars, options) == BGME_ERR_PROCESS);
    text_free(&process);
    return go_on || report_error("%s", subprocess->refusal.chars);
}

/* The list is sorted by flavours. Returns NULL if planning fails for good. */
static struct subprocess *find_or_plan(struct mixture *mixture, const struct flavours *flavours)
{
    size_t low = 0, high = mixture->n_subprocesses;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        const int order =
            memcmp(flavours, &mixture->subprocesses[middle]->flavours, sizeof *flavours);
        if (order == 0) return mixture->subprocesses[middle];
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    struct subprocess *subprocess = resize(NULL, 1, sizeof *subprocess);
    *subprocess = (struct subprocess){.flavours = *flavours};
    struct subprocess **list =
        resize(mixture->subprocesses, mixture->n_subprocesses + 1, sizeof(struct subprocess *));
    for (size_t i = mixture->n_subprocesses++; i > low; i--) list[i] = list[i - 1];
    list[low] = subprocess;
    mixture->subprocesses = list;
    return plan(mixture, subprocess) ? subprocess : NULL;
}

/* The events of one subprocess, gathered */
struct group {
    size_t *indices;
    double *momenta, *alpha_s, *me2;
    int32_t *status;
};

static bool evaluate_group(const struct mixture *mixture, const struct subprocess *subprocess,
                           const struct event *events, size_t n_events, struct outcome *outcomes,
                           const struct group *group)
{
    /* A model without gluons may have no aS. */
    double parameter = NAN;
    const bool per_event =
        !mixture->fixed_alpha_s &&
        bgme_process_get_parameter(subprocess->handle, "aS", &parameter) == BGME_OK;
    const size_t stride = 4 * (size_t)subprocess->flavours.n_legs;
    size_t count = 0;
    for (size_t i = 0; i < n_events; i++) {
        if (outcomes[i].subprocess != subprocess) continue;
        memcpy(group->momenta + count * stride, events[i].momenta, stride * sizeof(double));
        group->alpha_s[count] = events[i].alpha_s <= 0 ? parameter : events[i].alpha_s;
        group->indices[count++] = i;
    }
    if (count == 0) return true;

    const bgme_batch batch = {
        .size = sizeof batch,
        .n_events = count,
        .momenta = group->momenta,
        .me2 = group->me2,
        .alpha_s = per_event ? group->alpha_s : NULL,
        .status = group->status,
    };
    const bgme_status status = bgme_evaluate_batch(subprocess->handle, &batch);
    if (status != BGME_OK && status != BGME_ERR_EVENT)
        return report_error("%s: %s", bgme_process_name(subprocess->handle), bgme_last_error());
    for (size_t i = 0; i < count; i++) {
        outcomes[group->indices[i]].me2 = group->me2[i];
        outcomes[group->indices[i]].status = group->status[i];
    }
    return true;
}

bool mixture_evaluate(struct mixture *mixture, const struct event *events, size_t n_events,
                      struct outcome *outcomes)
{
    for (size_t i = 0; i < n_events; i++) {
        outcomes[i] =
            (struct outcome){NAN, BGME_EVENT_OK, find_or_plan(mixture, &events[i].flavours)};
        if (!outcomes[i].subprocess) return false;
    }
    const struct group group = {
        .indices = resize(NULL, n_events, sizeof *group.indices),
        .momenta = resize(NULL, n_events, sizeof events->momenta),
        .alpha_s = resize(NULL, n_events, sizeof *group.alpha_s),
        .me2 = resize(NULL, n_events, sizeof *group.me2),
        .status = resize(NULL, n_events, sizeof *group.status),
    };
    bool ok = true;
    for (size_t i = 0; ok && i < mixture->n_subprocesses; i++)
        if (mixture->subprocesses[i]->handle)
            ok = evaluate_group(mixture, mixture->subprocesses[i], events, n_events, outcomes,
                                &group);
    free(group.indices);
    free(group.momenta);
    free(group.alpha_s);
    free(group.me2);
    free(group.status);
    return ok;
}

void mixture_free(struct mixture *mixture)
{
    for (size_t i = 0; i < mixture->n_subprocesses; i++) {
        bgme_process_destroy(mixture->subprocesses[i]->handle);
        text_free(&mixture->subprocesses[i]->refusal);
        free(mixture->subprocesses[i]);
    }
    free(mixture->subprocesses);
    text_free(&mixture->options);
}
