/* Colour orderings. All legs are outgoing, so an incoming quark counts as an antiquark. */
#ifndef BGME_COLOUR_ORDERING_H
#define BGME_COLOUR_ORDERING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { BGME_COLOURS = 3, BGME_ORDERING_CAPACITY = 15, BGME_NO_LEG = 15 };

/* A set of legs, one bit each. */
typedef uint32_t bgme_legset;

static inline bool bgme_has_leg(bgme_legset set, int leg)
{
    return set >> leg & 1;
}

static inline int bgme_count_legs(bgme_legset set)
{
    return __builtin_popcount(set);
}

static inline int bgme_lowest_leg(bgme_legset set)
{
    return __builtin_ctz(set);
}

/* A map from legs to legs, four bits each. */
typedef uint64_t bgme_legmap;

static inline int bgme_legmap_get(bgme_legmap map, int leg)
{
    return (int)(map >> 4 * leg & 15);
}

static inline bgme_legmap bgme_legmap_set(bgme_legmap map, int leg, int image)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): legs are below 16. */
    return (map & ~((bgme_legmap)15 << 4 * leg)) | (bgme_legmap)image << 4 * leg;
}

typedef struct bgme_partons {
    bgme_legset quarks, antiquarks, gluons;
} bgme_partons;

static inline bgme_legset bgme_coloured_legs(bgme_partons partons)
{
    return partons.quarks | partons.antiquarks | partons.gluons;
}

/* The coloured legs in planar order. A quark opens a bracket and the antiquark of its line closes
 * it. Each outermost bracket is a cluster: a part of the diagram that gluons hold together, joined
 * to the others by colourless particles alone. Without quarks the whole ordering is one cluster. */
typedef struct bgme_ordering {
    uint8_t length;
    uint8_t leg[BGME_ORDERING_CAPACITY];
} bgme_ordering;

/* The ordering as a map from positions to legs. */
static inline bgme_legmap bgme_ordering_code(const bgme_ordering *ordering)
{
    bgme_legmap code = 0;
    for (int i = 0; i < ordering->length; i++) code = bgme_legmap_set(code, i, ordering->leg[i]);
    return code;
}

#endif
