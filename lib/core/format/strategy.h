/* How a program treats colours and helicities, and where it expects what is drawn for an event. */
#ifndef BGME_FORMAT_STRATEGY_H
#define BGME_FORMAT_STRATEGY_H

#include <bgme/bgme.h>

#include <stdbool.h>

/* In the order of the option's keywords. */
typedef enum bgme_colour_strategy {
    BGME_COLOUR_SUMMED,
    BGME_COLOUR_SAMPLED,
    BGME_COLOUR_DRESSED,
    BGME_COLOUR_LEADING,
    BGME_COLOUR_LEADING_SAMPLED
} bgme_colour_strategy;

/* The option's keywords, then those that a batch's arrays call for. */
typedef enum bgme_helicity_strategy {
    BGME_HELICITY_SUMMED,
    BGME_HELICITY_SAMPLED,
    BGME_HELICITY_CONTINUOUS,
    BGME_HELICITY_FIXED,   /* Given with each event. */
    BGME_HELICITY_RESOLVED /* All of them, each with its own value. */
} bgme_helicity_strategy;

/* An event's random numbers: two for the choices, then those for its colours, then two for each
 * leg's polarisation. */
enum {
    BGME_RANDOM_HELICITY,
    BGME_RANDOM_FLOW,
    BGME_FIRST_COLOUR_RANDOM,
    BGME_RANDOMS_PER_SPIN = 2
};
#define BGME_COLOUR_RANDOMS(colour, n_legs)                                                        \
    ((colour) == BGME_COLOUR_DRESSED           ? 4 * (n_legs)                                      \
     : (colour) == BGME_COLOUR_LEADING_SAMPLED ? (n_legs)                                          \
                                               : (colour) == BGME_COLOUR_SAMPLED)
#define BGME_SAMPLES_COLOURS(colour)                                                               \
    ((colour) != BGME_COLOUR_SUMMED && (colour) != BGME_COLOUR_LEADING)

/* Where a table starts in a program's maps and constants. */
typedef struct bgme_table {
    uint32_t count, words, numbers;
} bgme_table;

/* A code lists small numbers from its low bits up, and is stored as two words. A helicity code has
 * two bits for each leg's state: 0 and 1 for helicity +1 and -1 if the leg were outgoing, and 2 for
 * longitudinal. A flow code has four bits for each coloured leg, string after string. Rings of
 * gluons follow, each from its lowest leg, and the ring with the highest such leg first. */
typedef struct bgme_strategy {
    int colour, helicity;
    int choose_flow;
    uint32_t n_complex_parts; /* Of the amplitudes. */
    uint64_t seed;
    uint32_t fermions, quarks, antiquarks, gluons; /* Sets of legs, as if all were outgoing. */
    /* One ordering is in the program, and the others come from exchanging these gluons' inputs. */
    uint32_t free_gluons;
    uint8_t n_spins[BGME_MAX_LEGS];
    uint8_t states[BGME_MAX_LEGS], unused[4]; /* Bit s for each state that a polarisation leaves. */

    uint32_t spin_cells[BGME_MAX_LEGS];   /* Three each: the leg's mixture of its spin states. */
    uint32_t colour_cells[BGME_MAX_LEGS]; /* A dressed leg's colour vector or matrix. */
    uint32_t flow_cells;                  /* Sampled colours: the colour factor of each flow. */
    /* Sampled colours: whether this is the event's first ordering, then for each free gluon of the
     * program, which of them it stands for. */
    uint32_t control_cells;

    bgme_table helicities; /* Words: aliases, then codes. Numbers: thresholds, then weights. */
    bgme_table flows;      /* Words: a code each. */
    /* What can be chosen. Words: the first of its n_complex_parts squares, then its code. */
    bgme_table outcomes;
} bgme_strategy;

#endif
