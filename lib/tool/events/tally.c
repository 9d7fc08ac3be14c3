#include "lib/tool/events/tally.h"

#include <string.h>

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
    struct text place = input_place(tally->input, line);
    report_warning("%s: event %zu: %s", place.chars, number, reason);
    text_free(&place);
}

static void warn_of_first_few(struct tally *tally, size_t line, size_t number, const char *reason)
{
    if (tally->n_warnings < MAX_EVENT_WARNINGS) warn(tally, line, number, reason);
    if (tally->n_warnings++ == MAX_EVENT_WARNINGS)
        report_warning("further bad events are only counted, and further doubts not shown");
}

void tally_bad_event(struct tally *tally, size_t line, size_t number, const char *reason)
{
    tally->n_bad++;
    warn_of_first_few(tally, line, number, reason);
}

void tally_bad_outcome(struct tally *tally, const struct event *event,
                       const struct outcome *outcome)
{
    struct subprocess *subprocess = outcome->subprocess;
    if (subprocess->status == BGME_OK) {
        tally_bad_event(tally, event->line, event->number, explain_outcome(outcome));
        return;
    }
    tally->n_bad++;
    if (!subprocess->reported) warn(tally, event->line, event->number, explain_outcome(outcome));
    subprocess->reported = true;
}

void tally_move(struct tally *tally, size_t number, double move)
{
    if (move > tally->largest_move) tally->largest_move = move, tally->most_moved = number;
}

void tally_outcome(struct tally *tally, const struct mixture *mixture, const struct event *event,
                   const struct outcome *outcome)
{
    struct subprocess *subprocess = outcome->subprocess;
    if (subprocess->status != BGME_OK) return;
    if (subprocess->note.length && !subprocess->reported)
        warn_of_first_few(tally, event->line, event->number, subprocess->note.chars);
    subprocess->reported = true;
    tally_move(tally, event->number, outcome->move);
    tally->n_without_helicities +=
        mixture->use_helicities &&
        memchr(event->helicities, UNKNOWN_HELICITY, event->process.n_legs);
}

void tally_summarise(const struct tally *tally)
{
    if (tally->n_events == 0) report_warning("%s holds no events", tally->input->name);
    if (tally->n_without_helicities)
        report_warning("%zu of %zu events do not give the helicity of every leg; those that are "
                       "unknown are summed",
                       tally->n_without_helicities, tally->n_events);
    if (tally->largest_move > 0)
        report_note("the largest move by momenta=repair is %.3g GeV, in event %zu",
                    tally->largest_move, tally->most_moved);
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
    case BGME_EVENT_IMPRECISE: return "rounding spoils its value, even in double-double precision";
    case EVENT_BAD_HELICITY: return "a leg cannot have the helicity that the event gives it";
    default: return "the library rejects it";
    }
}

const char *explain_outcome(const struct outcome *outcome)
{
    const struct subprocess *subprocess = outcome->subprocess;
    return subprocess->status == BGME_OK ? explain_event_status(outcome->status)
                                         : text_string(&subprocess->note);
}
