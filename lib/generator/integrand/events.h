/* Makes events of the accepted points: their flavours, helicities, colours and further weights. */
#ifndef BGME_GENERATOR_EVENTS_H
#define BGME_GENERATOR_EVENTS_H

#include "lib/generator/integrand/flavours.h"
#include "lib/generator/integrand/variations.h"

typedef struct bgme_event {
    bgme_accepted point; /* Its weight is in units of the run's unit weight. */
    bgme_flavours flavours;
    int32_t colour_tags[BGME_MAX_LEGS][2];
    int8_t helicities[BGME_MAX_LEGS];
    double ratios[]; /* By variation: its weight over the event's. */
} bgme_event;

static inline size_t bgme_event_bytes(const bgme_variations *variations)
{
    return sizeof(bgme_event) + variations->count * sizeof(double);
}

static inline bgme_event *bgme_event_at(const void *events, const bgme_variations *variations,
                                        size_t index)
{
    return (bgme_event *)((const char *)events + index * bgme_event_bytes(variations));
}

/* The watch may cut it short. */
bgme_status bgme_events_make(bgme_integrand *f, const bgme_variations *variations, void *events);

#endif
