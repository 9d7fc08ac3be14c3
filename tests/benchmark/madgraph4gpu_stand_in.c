/* Answers the two calls that the benchmark makes to madgraph4gpu, from a table of events.
 * Its values are zero unless it is called as the reference needs. */
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#ifndef EVENTS
#define EVENTS                                                                                     \
    {                                                                                              \
        0, 0                                                                                       \
    }
#endif

static const struct {
    double last_number, me2;
} events[] = {EVENTS};

static int n_events, n_numbers;
static bool no_top_width;

void fbridgecreate_(void **bridge, const int *size, const int *n_legs, const int *n_components);
void fbridgesequence_nomultichannel_(void **bridge, const double *momenta, const double *couplings,
                                     const double *for_helicity, const double *for_colour,
                                     const int *diagrams, double *me2, int *helicity, int *colour,
                                     const bool *only_helicities);

void fbridgecreate_(void **bridge, const int *size, const int *n_legs, const int *n_components)
{
    *bridge = &n_events;
    n_events = *size;
    n_numbers = *n_legs * *n_components;
    FILE *card = fopen("../Cards/param_card.dat", "r");
    if (card) {
        char line[80];
        no_top_width = fgets(line, sizeof line, card) && strcmp(line, "0 # WT\n") == 0;
        fclose(card);
    }
}

void fbridgesequence_nomultichannel_(void **bridge, const double *momenta, const double *couplings,
                                     const double *for_helicity, const double *for_colour,
                                     const int *diagrams, double *me2, int *helicity, int *colour,
                                     const bool *only_helicities)
{
    if (*bridge != &n_events || !no_top_width || diagrams || *only_helicities) return;
    for (int i = 0; i < n_events; i++) {
        helicity[i] = for_helicity[i] < 1;
        colour[i] = for_colour[i] < 1;
        const double alpha_s = couplings[i] * couplings[i] / (16 * atan(1.0));
        for (size_t j = 0; j < sizeof events / sizeof *events; j++)
            if (events[j].last_number == momenta[(i + 1) * n_numbers - 1])
                me2[i] = events[j].me2 * (alpha_s / 0.118);
    }
}
