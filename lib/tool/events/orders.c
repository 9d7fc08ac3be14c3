#include "lib/tool/events/orders.h"

#include <bgme/inspect.h>

#include <string.h>

static void spell_incoming(const struct hard_process *process, struct text *spelt)
{
    for (int leg = 0; leg < process->n_incoming; leg++)
        text_printf(spelt, "%d ", process->pdg[leg]);
    text_printf(spelt, "->");
}

/* Spells the legs and resonances that `legs` falls into, using the first `n_resonances` only.
 * Returns how many they are. */
static int spell_products(const struct hard_process *process, uint32_t legs, int n_resonances,
                          struct text *spelt)
{
    int count = 0;
    for (int i = n_resonances - 1; i >= 0; i--) {
        const struct listed_resonance *resonance = &process->resonances[i];
        if (resonance->legs & ~legs) continue;
        text_printf(spelt, " %d", resonance->pdg);
        legs &= ~resonance->legs;
        count++;
    }
    for (int leg = 0; leg < process->n_legs; leg++)
        if (legs >> leg & 1) text_printf(spelt, " %d", process->pdg[leg]);
    return count + __builtin_popcount(legs);
}

static int spell_with(const struct hard_process *process, int n_resonances, struct text *spelt)
{
    spell_incoming(process, spelt);
    return spell_products(process, outgoing_legs(process->n_legs, process->n_incoming),
                          n_resonances, spelt);
}

void spell_process(const struct hard_process *process, struct text *spelt)
{
    spell_with(process, 0, spelt);
}

enum match { NO_MATCH, SOME_CHAIN, AS_PRODUCTION, AS_WHOLE };

static const char *orders_of(const struct requested_process *request)
{
    return text_string(&request->line.steps->orders);
}

static enum match match_of(const struct requested_process *request,
                           const struct hard_process *process, int n_produced)
{
    const struct line_step *production = request->line.steps;
    const int n_outgoing = production->n_particles - production->n_incoming;
    /* As in "p p > z > j j", where the Z decides the orders unless they are given. */
    const bool has_decays =
        request->line.n_steps > 1 || (production->required.length && !production->orders.length);
    if ((!has_decays || process->n_resonances == 0) &&
        n_outgoing == process->n_legs - process->n_incoming)
        return AS_WHOLE;
    if (n_outgoing == n_produced) return AS_PRODUCTION; /* Also after MadSpin. */
    return has_decays ? SOME_CHAIN : NO_MATCH;
}

/* The request with the process's id that matches best, or else the best of the others. */
static const struct requested_process *find_request(const struct origin *origin,
                                                    const struct hard_process *process,
                                                    int n_produced, bool *is_ambiguous)
{
    const struct requested_process *best = NULL;
    int highest = 0;
    for (size_t i = 0; i < origin->n_requests; i++) {
        const struct requested_process *request = &origin->requests[i];
        const int match = match_of(request, process, n_produced);
        const int score = match && request->id == process->id ? AS_WHOLE + match : match;
        if (best && score == highest)
            *is_ambiguous |= strcmp(orders_of(request), orders_of(best)) != 0;
        if (score <= highest) continue;
        best = request, highest = score;
        *is_ambiguous = false;
    }
    return best;
}

/* Of g_s in the amplitude, and of alpha_s in its square. */
struct strong_powers {
    int lowest, highest, lowest_squared, highest_squared;
};

static bgme_status add_powers(const char *step, const char *options, struct strong_powers *sum,
                              struct text *note)
{
    struct text cheap = {0};
    text_printf(&cheap, "%s backend=cpu compile=off", options);
    bgme_process *handle;
    const bgme_status status = bgme_process_create(step, cheap.chars, &handle);
    text_free(&cheap);
    if (status != BGME_OK) {
        text_truncate(note, 0);
        text_printf(note, "the event's resonances need %s, but %s", step, bgme_last_error());
        return status;
    }
    const char *name;
    int lowest, highest;
    for (int i = 0; bgme_process_order(handle, i, &name, &lowest, &highest); i++)
        if (strcmp(name, "QCD") == 0) sum->lowest += lowest, sum->highest += highest;
    bgme_process_alpha_s_powers(handle, &lowest, &highest);
    sum->lowest_squared += lowest, sum->highest_squared += highest;
    bgme_process_destroy(handle);
    return BGME_OK;
}

/* Each decay is taken at its lowest electroweak order. */
static bgme_status add_up_steps(const struct hard_process *process, const char *production,
                                const char *options, struct text *orders, struct text *note)
{
    struct strong_powers sum = {0};
    bgme_status status = production ? add_powers(production, options, &sum, note) : BGME_OK;
    for (int i = 0; i < process->n_resonances && status == BGME_OK; i++) {
        struct text decay = {0};
        text_printf(&decay, "%d ->", process->resonances[i].pdg);
        spell_products(process, process->resonances[i].legs, i, &decay);
        status = add_powers(decay.chars, options, &sum, note);
        text_free(&decay);
    }
    if (status != BGME_OK) return status;
    const int total = process->n_legs - 2;
    text_printf(orders, "QCD<=%d QED<=%d", sum.highest, total - sum.lowest);
    if (production && strchr(production, '^'))
        text_printf(orders, " QCD^2<=%d QED^2<=%d", 2 * sum.highest_squared,
                    2 * (total - sum.lowest_squared));
    return BGME_OK;
}

const struct requested_process *request_of(const struct origin *origin,
                                           const struct hard_process *process)
{
    const bool is_listed = process->id > 0 && (size_t)process->id <= origin->n_requests;
    if (origin->program == BGME) return origin->requests + (is_listed ? process->id - 1 : 0);
    struct text production = {0};
    const int n_produced = spell_with(process, process->n_resonances, &production);
    text_free(&production);
    return find_request(origin, process, n_produced, &(bool){false});
}

bgme_status choose_orders(const struct origin *origin, const struct hard_process *process,
                          const char *options, struct text *orders, struct text *note)
{
    if (origin->program == BGME) {
        text_add_words(orders, orders_of(request_of(origin, process)));
        return BGME_OK;
    }
    struct text production = {0};
    const int n_produced = spell_with(process, process->n_resonances, &production);
    bool is_ambiguous = false;
    const struct requested_process *request =
        find_request(origin, process, n_produced, &is_ambiguous);
    const char *requested = request ? orders_of(request) : "";
    const enum match match = request ? match_of(request, process, n_produced) : NO_MATCH;
    if (is_ambiguous)
        text_printf(note,
                    "several processes of the header fit, and the first one's orders are taken");

    bgme_status status = BGME_OK;
    if (match == AS_WHOLE) {
        text_add_words(orders, requested);
    } else if (process->n_resonances) {
        if (!origin_is_standard(origin) && !note->length)
            text_printf(note, "only QCD and QED are bounded to fit its resonances; --orders can "
                              "bound the model's others");
        text_add_words(&production, requested);
        const bool only_decays = process->n_incoming + n_produced < 3;
        status =
            add_up_steps(process, only_decays ? NULL : production.chars, options, orders, note);
    } else if (origin->n_requests && !note->length) {
        text_printf(note, "%s, so the lowest electroweak order is taken",
                    request ? "it lists no resonances for the header's decay chain"
                            : "no process of the header fits");
    }
    text_free(&production);
    return status;
}
