#include "lib/tool/events/mixture.h"

#include "lib/tool/events/chain.h"
#include "lib/tool/events/helicities.h"
#include "lib/tool/events/orders.h"
#include "lib/tool/support/settings.h"

#include <bgme/inspect.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

const bgme_process *mixture_handle(const struct mixture *mixture,
                                   const struct subprocess *subprocess)
{
    return bgme_process_subprocess(mixture->groups[subprocess->group], subprocess->index);
}

static bgme_status add_to_group(struct mixture *mixture, struct subprocess *subprocess,
                                const char *process)
{
    bgme_process **group = &mixture->groups[subprocess->group];
    subprocess->index = *group ? bgme_process_subprocess_count(*group) : 0;
    if (*group) return bgme_process_add(*group, process);
    struct text options = {0};
    text_printf(&options, "%s%s", text_string(&mixture->options),
                subprocess->group ? " external_widths=keep" : "");
    const bgme_status status = bgme_process_create(process, options.chars, group);
    text_free(&options);
    return status;
}

/* The library drops the width of a species that is a leg. No generator can have done so where that
 * species also resonates, as the top does in g g > t b~ w-. */
static bool needs_external_widths(const bgme_process *handle)
{
    int pdg;
    uint32_t legs;
    double mass, width;
    for (int i = 0; bgme_process_propagator(handle, i, &pdg, &legs, &mass, &width); i++)
        for (int leg = 0; width == 0 && leg < bgme_process_legs(handle); leg++)
            if (abs(bgme_process_pdg(handle, leg)) == abs(pdg) && can_resonate(handle, legs, mass))
                return true;
    return false;
}

/* The code of a listed resonance that no diagram has, or 0. */
static int missing_resonance(const bgme_process *handle, const struct subprocess *subprocess)
{
    const struct hard_process *process = &subprocess->process;
    for (int r = 0; r < process->n_resonances; r++) {
        const struct listed_resonance *listed = &process->resonances[r];
        /* The products of a decay need no propagator to join them all. */
        bool found = process->n_incoming == 1 && listed->legs == outgoing_legs(process->n_legs, 1);
        int pdg;
        uint32_t legs;
        for (int i = 0; !found && bgme_process_propagator(handle, i, &pdg, &legs, NULL, NULL); i++)
            found = pdg == listed->pdg && renumber_legs(legs, subprocess->order) == listed->legs;
        if (!found) return listed->pdg;
    }
    return 0;
}

static bgme_status add_subprocess(struct mixture *mixture, struct subprocess *subprocess,
                                  const char *process)
{
    subprocess->group = 0;
    const bgme_status status = add_to_group(mixture, subprocess, process);
    if (status != BGME_OK || mixture->origin->program == BGME ||
        options_set(text_string(&mixture->options), "external_widths") ||
        !needs_external_widths(mixture_handle(mixture, subprocess)))
        return status;
    subprocess->group = 1;
    return add_to_group(mixture, subprocess, process);
}

/* Whether the subprocess has been added with the decays, filters and polarisations of a line. */
static bool add_as_chain(struct mixture *mixture, struct subprocess *subprocess,
                         const struct process_line *line)
{
    struct text process = {0};
    const bool fits =
        line->selects &&
        spell_chain(line, &subprocess->process, mixture->orders, &process, subprocess->order) &&
        add_subprocess(mixture, subprocess, process.chars) == BGME_OK;
    text_free(&process);
    return fits;
}

/* With all diagrams of some orders, which it leaves in `process`. */
static bgme_status add_by_orders(struct mixture *mixture, struct subprocess *subprocess,
                                 struct text *process, struct text *note)
{
    for (int leg = 0; leg < BGME_MAX_LEGS; leg++) subprocess->order[leg] = leg;
    struct text orders = {0};
    bgme_status status = mixture->orders
                             ? BGME_OK
                             : choose_orders(mixture->origin, &subprocess->process,
                                             text_string(&mixture->options), &orders, note);
    text_add_words(process, mixture->orders ? mixture->orders : text_string(&orders));
    text_free(&orders);
    if (status != BGME_OK ||
        (status = add_subprocess(mixture, subprocess, process->chars)) == BGME_OK)
        return status;
    text_truncate(note, 0);
    text_add_words(note, bgme_last_error());
    return status;
}

/* Leaves in `note` the reason for a failure or a doubt. */
static bgme_status plan_legs(struct mixture *mixture, struct subprocess *subprocess,
                             struct text *process, struct text *note)
{
    const struct origin *origin = mixture->origin;
    const struct requested_process *request = request_of(origin, &subprocess->process);
    const bool selects = request && request->line.selects;
    bool added = selects && add_as_chain(mixture, subprocess, &request->line);
    for (size_t i = 0; selects && !added && i < origin->n_requests; i++)
        added = &origin->requests[i] != request &&
                add_as_chain(mixture, subprocess, &origin->requests[i].line);
    if (selects && !added)
        text_printf(note, "the header's decays, filters or polarisations do not fit it, so all "
                          "diagrams and helicities are taken");
    const bgme_status status = added ? BGME_OK : add_by_orders(mixture, subprocess, process, note);
    if (status != BGME_OK) return status;
    const bgme_process *handle = mixture_handle(mixture, subprocess);
    decay_tree_init(&subprocess->tree, handle, &subprocess->process, subprocess->order);
    const int missing = missing_resonance(handle, subprocess);
    if (missing && !note->length)
        text_printf(note, "no diagram of these orders has the event's resonance %d", missing);
    return BGME_OK;
}

/* An unknown particle spoils one subprocess, but misspelt orders or options would spoil them all.
 */
static bool spoils_only_itself(const struct mixture *mixture, const struct subprocess *subprocess)
{
    if (subprocess->status != BGME_ERR_PROCESS)
        return subprocess->status == BGME_ERR_NO_DIAGRAM || subprocess->status == BGME_ERR_LIMIT;
    if (!mixture->orders) return true;
    struct text legs = {0};
    spell_process(&subprocess->process, &legs);
    const bgme_status status = bgme_process_check(legs.chars, text_string(&mixture->options));
    text_free(&legs);
    return status == BGME_ERR_PROCESS;
}

static bool plan(struct mixture *mixture, struct subprocess *subprocess)
{
    const struct hard_process *legs = &subprocess->process;
    if (legs->n_legs > BGME_MAX_LEGS) {
        subprocess->status = BGME_ERR_LIMIT;
        text_printf(&subprocess->note, "a subprocess with %d legs: the limit is %d", legs->n_legs,
                    BGME_MAX_LEGS);
        return true;
    }
    if (legs->n_incoming == 0 || legs->n_incoming == legs->n_legs) {
        subprocess->status = BGME_ERR_PROCESS;
        text_printf(&subprocess->note, "a subprocess without %s",
                    legs->n_incoming ? "outgoing legs (status 1)" : "incoming legs (status -1)");
        return true;
    }
    struct text process = {0}, note = {0};
    spell_process(legs, &process);
    subprocess->status = plan_legs(mixture, subprocess, &process, &note);
    if (note.length) text_printf(&subprocess->note, "subprocess %s: %s", process.chars, note.chars);
    text_free(&process);
    text_free(&note);
    return subprocess->status == BGME_OK || spoils_only_itself(mixture, subprocess) ||
           report_error("%s", subprocess->note.chars);
}

/* The list is sorted. Returns NULL if planning fails for good. */
static struct subprocess *find_or_plan(struct mixture *mixture, const struct hard_process *process)
{
    size_t low = 0, high = mixture->n_subprocesses;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        const int order = memcmp(process, &mixture->subprocesses[middle]->process, sizeof *process);
        if (order == 0) return mixture->subprocesses[middle];
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    struct subprocess *subprocess = resize(NULL, 1, sizeof *subprocess);
    *subprocess = (struct subprocess){.process = *process};
    struct subprocess **list =
        resize(mixture->subprocesses, mixture->n_subprocesses + 1, sizeof(struct subprocess *));
    for (size_t i = mixture->n_subprocesses++; i > low; i--) list[i] = list[i - 1];
    list[low] = subprocess;
    mixture->subprocesses = list;
    return plan(mixture, subprocess) ? subprocess : NULL;
}

bool mixture_plan(struct mixture *mixture, const struct event *events, size_t n_events,
                  struct outcome *outcomes)
{
    bool order_matters = false;
    for (size_t i = 0; i < mixture->origin->n_requests; i++)
        order_matters |= mixture->origin->requests[i].line.selects;
    for (size_t i = 0; i < n_events; i++) {
        struct hard_process process = events[i].process;
        if (!order_matters) memset(process.place, 0, sizeof process.place);
        outcomes[i] = (struct outcome){.me2 = NAN, .subprocess = find_or_plan(mixture, &process)};
        if (!outcomes[i].subprocess) return false;
    }
    return true;
}

static bool is_in_group(const struct outcome *outcome, int group)
{
    return outcome->subprocess->status == BGME_OK && outcome->subprocess->group == group;
}

/* In the handle's order of legs, and the frame of the helicities. It changes a copy of the event.
 */
static void arrange_momenta(const struct mixture *mixture, const struct subprocess *subprocess,
                            struct event event, double (*momenta)[4])
{
    if (mixture->use_helicities)
        move_to_helicity_frame(mixture->origin, &subprocess->tree, event.momenta[0]);
    for (int leg = 0; leg < event.process.n_legs; leg++)
        memcpy(momenta[leg], event.momenta[subprocess->order[leg]], sizeof momenta[leg]);
}

/* Events of the other group, or of none, get no subprocess, and their results are dropped. */
static bool evaluate_batch(const struct mixture *mixture, int group, const struct event *events,
                           size_t n_events, struct outcome *outcomes, size_t n_helicities)
{
    const bgme_process *handle = mixture->groups[group];
    double parameter = NAN; /* A model without gluons may have no aS. */
    const bool per_event =
        !mixture->fixed_alpha_s && bgme_process_get_parameter(handle, "aS", &parameter) == BGME_OK;
    double *me2 = resize(NULL, n_events, (2 + n_helicities) * sizeof *me2);
    double *alpha_s = me2 + n_events, *parts = alpha_s + n_events;
    int32_t *status = resize(NULL, n_events, 2 * sizeof *status), *index = status + n_events;
    double(*momenta)[BGME_MAX_LEGS][4] = resize(NULL, n_events, sizeof *momenta);
    const size_t n_legs = (size_t)bgme_process_legs(handle), n_pairs = n_legs * (n_legs - 1) / 2;
    double *pairs = outcomes->correlations ? resize(NULL, n_events, n_pairs * sizeof *pairs) : NULL;
    const size_t n_coefficients = outcomes->polynomial ? mixture->n_coefficients : 0;
    double *polynomials =
        n_coefficients ? resize(NULL, n_events, n_coefficients * sizeof(double)) : NULL;
    for (size_t i = 0; i < n_events; i++) {
        index[i] = is_in_group(&outcomes[i], group) ? outcomes[i].subprocess->index : -1;
        alpha_s[i] = events[i].alpha_s <= 0 ? parameter : events[i].alpha_s;
        memset(momenta[i], 0, sizeof momenta[i]);
        if (index[i] >= 0) arrange_momenta(mixture, outcomes[i].subprocess, events[i], momenta[i]);
    }
    const bgme_batch batch = {.size = sizeof batch,
                              .n_events = n_events,
                              .momenta = momenta[0][0],
                              .event_stride = sizeof *momenta / sizeof(double),
                              .subprocess = index,
                              .me2 = me2,
                              .alpha_s = per_event ? alpha_s : NULL,
                              .status = status,
                              .helicity_values = n_helicities ? parts : NULL,
                              .colour_correlations = pairs,
                              .polynomial = polynomials};
    const bgme_status result = bgme_evaluate_batch(handle, &batch);
    const bool ok =
        result == BGME_OK || result == BGME_ERR_EVENT || report_error("%s", bgme_last_error());
    for (size_t i = 0; ok && i < n_events; i++) {
        if (index[i] < 0) continue;
        outcomes[i].me2 = me2[i];
        outcomes[i].status = status[i];
        if (pairs) memcpy(outcomes[i].correlations, pairs + i * n_pairs, n_pairs * sizeof *pairs);
        if (polynomials)
            memcpy(outcomes[i].polynomial, polynomials + i * n_coefficients,
                   n_coefficients * sizeof(double));
        if (!n_helicities || status[i] != BGME_EVENT_OK) continue;
        outcomes[i].me2 = weigh_helicities(
            mixture->origin, mixture->use_helicities, bgme_process_subprocess(handle, index[i]),
            outcomes[i].subprocess->order, &events[i], parts + i * n_helicities);
        if (isnan(outcomes[i].me2)) outcomes[i].status = EVENT_BAD_HELICITY;
    }
    free(me2);
    free(status);
    free(momenta);
    free(pairs);
    free(polynomials);
    return ok;
}

static bool evaluate_group(const struct mixture *mixture, int group, const struct event *events,
                           size_t n_events, struct outcome *outcomes)
{
    enum { MOST_PARTS = 1 << 20 };
    const size_t n_helicities = mixture->use_helicities || has_polarised_beams(mixture->origin)
                                    ? bgme_process_helicity_count(mixture->groups[group])
                                    : 0;
    const size_t step = 1 + MOST_PARTS / (1 + n_helicities);
    bool ok = true;
    for (size_t first = 0; ok && first < n_events; first += step)
        ok = evaluate_batch(mixture, group, events + first,
                            n_events - first < step ? n_events - first : step, outcomes + first,
                            n_helicities);
    return ok;
}

bool mixture_evaluate(const struct mixture *mixture, struct event *events, size_t n_events,
                      struct outcome *outcomes)
{
    const bool repairs = options_choose(text_string(&mixture->options), "momenta", "repair");
    for (size_t i = 0; repairs && i < n_events; i++)
        if (outcomes[i].subprocess->status == BGME_OK)
            outcomes[i].move =
                decay_tree_repair(&outcomes[i].subprocess->tree, events[i].momenta[0]);
    for (int group = 0; group < 2; group++)
        if (mixture->groups[group] && !evaluate_group(mixture, group, events, n_events, outcomes))
            return false;
    return true;
}

void mixture_free(struct mixture *mixture)
{
    for (size_t i = 0; i < mixture->n_subprocesses; i++) {
        text_free(&mixture->subprocesses[i]->note);
        free(mixture->subprocesses[i]);
    }
    free(mixture->subprocesses);
    for (int group = 0; group < 2; group++) bgme_process_destroy(mixture->groups[group]);
    text_free(&mixture->options);
}
