#include "lib/tool/support/tally.h"

enum { MIN_CHUNK_EVENTS = 64, MAX_EVENT_WARNINGS = 20 };

size_t tally_chunk_size(const struct tally *tally)
{
    if (tally->n_events < MIN_CHUNK_EVENTS) return MIN_CHUNK_EVENTS;
    return tally->n_events < MAX_CHUNK_EVENTS ? tally->n_events : MAX_CHUNK_EVENTS;
}

void tally_finish_chunk(struct tally *tally, size_t n_events)
{
    tally->n_events += n_events;
    const double fraction = input_fraction_read(tally->input);
    if (fraction < 0)
        report_progress("bgme: %zu events", tally->n_events);
    else
        report_progress("bgme: %zu events, %.0f%%", tally->n_events, 100 * fraction);
}

static void warn(const struct tally *tally, size_t line, size_t number, const char *reason)
{
    report_warning("%s, line %zu: event %zu: %s", tally->input->name, line, number, reason);
}

void tally_bad_event(struct tally *tally, size_t line, size_t number, const char *reason)
{
    tally->n_bad++;
    if (tally->n_warnings < MAX_EVENT_WARNINGS) warn(tally, line, number, reason);
    if (tally->n_warnings++ == MAX_EVENT_WARNINGS)
        report_warning("further bad events are only counted");
}

void tally_bad_outcome(struct tally *tally, const struct event *event,
                       const struct outcome *outcome)
{
    struct subprocess *subprocess = outcome->subprocess;
    if (subprocess->handle) {
        tally_bad_event(tally, event->line, event->number, explain_outcome(outcome));
        return;
    }
    tally->n_bad++;
    if (!subprocess->reported) warn(tally, event->line, event->number, explain_outcome(outcome));
    subprocess->reported = true;
}

const char *explain_event_status(int32_t status)
{
    switch (status) {
    case BGME_EVENT_NOT_FINITE: return "a momentum is not finite";
    case BGME_EVENT_OFF_SHELL:
        return "a leg is off its mass shell or has a negative energy (check the masses; "
               "momenta=repair mends shower masses and rounding)";
    case BGME_EVENT_NOT_CONSERVED:
        return "momentum is not conserved (check the legs; momenta=repair mends rounding)";
    case BGME_EVENT_POLE: return "a propagator is on its pole, or the value is out of range";
    case BGME_EVENT_BAD_INPUT: return "an input such as alpha_s is invalid";
    default: return "the library rejects it";
    }
}

const char *explain_outcome(const struct outcome *outcome)
{
    const struct subprocess *subprocess = outcome->subprocess;
    return subprocess->handle ? explain_event_status(outcome->status)
                              : text_string(&subprocess->refusal);
}
