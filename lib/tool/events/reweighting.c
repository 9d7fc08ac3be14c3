#include "lib/tool/events/reweighting.h"

#include "lib/tool/support/settings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* An event with the old parameters, and with those of one variation. */
struct pair_of_outcomes {
    const struct event *event;
    const struct outcome *before, *after;
    double factor; /* Of all but |M|^2; 0 if new masses rule the event out. */
};

/* The first leg whose mass changes, or -1. */
static int leg_with_new_mass(const struct subprocess *before, const struct subprocess *after)
{
    for (int leg = 0; after->status == BGME_OK && leg < before->tree.n_legs; leg++)
        if (before->tree.numbers[leg] != after->tree.numbers[leg]) return leg;
    return -1;
}

/* The events lie on the old mass shells, and moving them is for the user to ask. */
static bool follow_masses(struct reweighting *r, const struct variation *v,
                          const struct outcome *before, const struct subprocess *after,
                          struct event *event, double *factor)
{
    const int leg = isnan(before->me2) ? -1 : leg_with_new_mass(before->subprocess, after);
    *factor = 1;
    if (leg < 0) return true;
    if (options_choose(text_string(&v->mixture.options), "momenta", "repair"))
        return shift_masses(&r->collider, &before->subprocess->tree, &after->tree, event, factor);
    return report_error("the mass of leg %d of %s changes from %.10g to %.10g GeV; add "
                        "momenta=repair to --set to move the momenta onto the new shell",
                        leg + 1, bgme_process_name(mixture_handle(&v->mixture, after)),
                        before->subprocess->tree.numbers[leg], after->tree.numbers[leg]);
}

/* An event is counted once, however many of its weights are missing. */
static bool handle_bad_event(struct reweighting *r, struct pair_of_outcomes p, bool *is_counted)
{
    const struct event *event = p.event;
    const struct outcome *bad = isnan(p.before->me2)  ? p.before
                                : isnan(p.after->me2) ? p.after
                                                      : NULL;
    const char *reason = bad                  ? explain_outcome(bad)
                         : p.before->me2 == 0 ? "|M|^2 is zero with the old parameters"
                                              : "its weight is not finite";
    if (r->policy == STOP) {
        struct text place = input_place(r->tally.input, event->line);
        report_error("%s: event %zu%s: %s; --bad-events can let the run go on", place.chars,
                     event->number, bad == p.after ? ", with the new parameters" : "", reason);
        text_free(&place);
        return false;
    }
    if (*is_counted) return true;
    *is_counted = true;
    if (bad)
        tally_bad_outcome(&r->tally, event, bad);
    else
        tally_bad_event(&r->tally, event->line, event->number, reason);
    return true;
}

static bool find_weight(struct reweighting *r, struct variation *v, struct pair_of_outcomes p,
                        bool *is_counted, double *weight)
{
    *weight = 0;
    /* Some generators write an empty event for each trial that fails its cuts. */
    if (p.event->weight == 0 && p.event->process.n_legs == 0) {
        v->n_unchanged++;
        return true;
    }
    if (!isnan(p.before->me2) &&
        (p.factor == 0 || p.after->subprocess->status == BGME_ERR_NO_DIAGRAM)) {
        v->n_forbidden++;
        return true;
    }
    const double ratio = p.factor * (p.after->me2 / p.before->me2);
    if (isfinite(p.event->weight * ratio)) {
        *weight = p.event->weight * ratio;
        v->n_unchanged += fabs(ratio - 1) < 1e-8; /* Repairing a file's last digits is no change. */
        return true;
    }
    if (r->policy == KEEP) *weight = p.event->weight;
    return handle_bad_event(r, p, is_counted);
}

static struct outcome from_polynomial(const struct reweighting *r, const struct variation *v,
                                      struct outcome before)
{
    if (isnan(before.me2)) return before;
    before.me2 =
        v->is_coefficient
            ? before.polynomial[v->coefficient]
            : variables_evaluate(&r->variables, mixture_handle(&r->before, before.subprocess),
                                 v->point, before.polynomial);
    return before;
}

bool reweight_events(struct reweighting *r, struct event *events, size_t n_events, double *weights)
{
    struct outcome *before = resize(NULL, n_events, 2 * sizeof *before), *after = before + n_events;
    struct event *moved = resize(NULL, n_events, sizeof *moved);
    double *factors = resize(NULL, n_events, sizeof *factors);
    bool *is_counted = memset(resize(NULL, n_events, sizeof(bool)), 0, n_events * sizeof(bool));
    const size_t n_coefficients = r->before.n_coefficients;
    double *polynomials =
        n_coefficients ? resize(NULL, n_events, n_coefficients * sizeof(double)) : NULL;
    bool ok = mixture_plan(&r->before, events, n_events, before);
    for (size_t i = 0; polynomials && i < n_events; i++)
        before[i].polynomial = polynomials + i * n_coefficients;
    ok = ok && mixture_evaluate(&r->before, events, n_events, before);
    for (size_t i = 0; ok && i < n_events; i++)
        tally_outcome(&r->tally, &r->before, &events[i], &before[i]);

    for (size_t k = 0; ok && k < r->n_variations; k++) {
        struct variation *v = &r->variations[k];
        for (size_t i = 0; ok && (v->point || v->is_coefficient) && i < n_events; i++) {
            after[i] = from_polynomial(r, v, before[i]);
            ok = find_weight(r, v, (struct pair_of_outcomes){&events[i], &before[i], &after[i], 1},
                             &is_counted[i], &weights[i * r->n_variations + k]);
            v->n_zero += after[i].me2 == 0;
        }
        if (v->point || v->is_coefficient) continue;
        memcpy(moved, events, n_events * sizeof *moved);
        ok = mixture_plan(&v->mixture, moved, n_events, after);
        for (size_t i = 0; ok && i < n_events; i++)
            ok = follow_masses(r, v, &before[i], after[i].subprocess, &moved[i], &factors[i]);
        ok = ok && mixture_evaluate(&v->mixture, moved, n_events, after);
        for (size_t i = 0; ok && i < n_events; i++) {
            const struct pair_of_outcomes p = {&events[i], &before[i], &after[i], factors[i]};
            ok = find_weight(r, v, p, &is_counted[i], &weights[i * r->n_variations + k]);
            if (ok && factors[i] != 0 && !isnan(after[i].me2))
                tally_move(&r->tally, events[i].number, after[i].move);
        }
    }
    free(before);
    free(polynomials);
    free(moved);
    free(factors);
    free(is_counted);
    return ok;
}

void reweighting_summarise(const struct reweighting *r)
{
    const struct tally *tally = &r->tally;
    tally_summarise(tally);
    size_t n_idle = 0;
    for (const struct variation *v = r->variations; v < r->variations + r->n_variations; v++) {
        if (v->n_forbidden)
            report_warning(
                "%s: the new parameters rule out %zu of %zu events, which get the weight 0", v->id,
                v->n_forbidden, tally->n_events);
        n_idle +=
            v->is_coefficient && v->coefficient && v->n_zero + tally->n_bad >= tally->n_events;
        if (!v->is_coefficient && v->n_unchanged &&
            v->n_unchanged + tally->n_bad >= tally->n_events)
            report_warning("%s changes nothing, so every event keeps its weight: '%s'", v->id,
                           v->changes);
    }
    if (tally->n_events && n_idle + 1 == r->before.n_coefficients)
        report_warning("no event depends on the variables; --orders can let their vertices in, as "
                       "in \"NP<=1\"");
    if (tally->n_bad)
        report_warning("no ratio for %zu of %zu events, which %s", tally->n_bad, tally->n_events,
                       r->policy == KEEP ? "keep their weight" : "get the weight 0");
}

void reweighting_free(struct reweighting *r)
{
    for (size_t i = 0; i < r->n_variations; i++) {
        mixture_free(&r->variations[i].mixture);
        free(r->variations[i].point);
    }
    variables_free(&r->variables);
    free(r->variations);
    mixture_free(&r->before);
    collider_free(&r->collider);
}
