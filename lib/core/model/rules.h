/* Feynman rules without names or values: all that the planner knows of a model.
 *
 * Couplings, masses and poles appear by number. Of their values the rules keep only whether the
 * real and the imaginary part vanish, so a plan serves all values with the same zeros. */
#ifndef BGME_MODEL_RULES_H
#define BGME_MODEL_RULES_H

#include "lib/core/model/orders.h"
#include "lib/core/support/budget.h"

enum { BGME_NO_SPECIES = 0x1FFF };

/* Which parts of a number are not zero. */
enum { BGME_HAS_REAL = 1, BGME_HAS_IMAGINARY = 2 };

/* What the rules need of a particle's mass. */
typedef enum bgme_mass_form {
    BGME_ON_SHELL_MASS,
    BGME_POLE,          /* M^2 - i M Gamma */
    BGME_SCHEME_MASS,   /* See bgme_scheme_mass(). */
    BGME_INVERSE_MASS2, /* The inverse of its square. */
    BGME_DECAY_POLE,    /* The pole of a resonance in a chain, whose width is never dropped. */
    BGME_N_MASS_FORMS
} bgme_mass_form;

/* A particle or an antiparticle. Rules are compared bytewise, so this and the next have no padding.
 */
typedef struct bgme_species {
    int mass[BGME_N_MASS_FORMS]; /* Numbers of couplings; BGME_COUPLING_ZERO for what vanishes. */
    uint16_t anti;
    uint16_t stands_for; /* Itself, but see bgme_rules_for_strategy(). */
    uint8_t spin, colours;
    bool is_antiparticle, in_four_vertex;
} bgme_species;

typedef struct bgme_vertex {
    bgme_powers powers;
    int coupling[2];
    uint16_t species[4];
    uint16_t lorentz, colour;
    int n_legs;
} bgme_vertex;

/* A vertex with one leg left open: it joins two or three currents to one. A current has the species
 * of the single outgoing particle that could stand in for all its legs. */
typedef struct bgme_open_vertex {
    const bgme_vertex *vertex;
    int open_leg;
    int third; /* The highest species of its inputs, or BGME_NO_SPECIES if there are only two. */
    int result;
    const struct bgme_open_vertex *next; /* With the same two lowest inputs. */
} bgme_open_vertex;

typedef struct bgme_rules {
    BGME_ARRAY(bgme_species) species;
    BGME_ARRAY(bgme_vertex) vertices;
    BGME_ARRAY(uint8_t) parts; /* By coupling: BGME_HAS_REAL and BGME_HAS_IMAGINARY. */
    /* Made by bgme_rules_index(). */
    bgme_open_vertex *open_vertices;
    const bgme_open_vertex **first_open; /* [species][species] */
} bgme_rules;

void bgme_rules_release(bgme_rules *rules);

bool bgme_rules_equal(const bgme_rules *a, const bgme_rules *b);

/* Prepares for bgme_next_open_vertex(). No species or vertex may be added afterwards. */
void bgme_rules_index(bgme_rules *rules, bgme_budget *budget);

/* Makes an indexed copy, with the two auxiliary particles that some colour strategies need.
 *
 * A gluon written as a 3 x 3 matrix has a ninth, colourless component, which the singlet gluon
 * takes away again; it stands for the gluon. The tensor does not propagate. It splits the
 * four-gluon vertex into two of three legs (Duhr, Hoeche and Maltoni, hep-ph/0607057), and stands
 * for BGME_NO_SPECIES. */
void bgme_rules_for_strategy(bgme_rules *copy, const bgme_rules *rules, bool singlet_gluon,
                             bool tensor, bgme_budget *budget);

static inline bool bgme_is_massless(const bgme_species *species)
{
    return species->mass[BGME_ON_SHELL_MASS] == BGME_COUPLING_ZERO;
}

static inline void bgme_sort_pair(int *low, int *high)
{
    if (*low <= *high) return;
    const int old_low = *low;
    *low = *high;
    *high = old_low;
}

static inline void bgme_sort_three(int *a, int *b, int *c)
{
    bgme_sort_pair(a, b);
    bgme_sort_pair(b, c);
    bgme_sort_pair(a, b);
}

/* Walks the vertices that join two or three species, given in any order: pass NULL for the first
 * and the previous one for the next. With two, `c` is BGME_NO_SPECIES. */
static inline const bgme_open_vertex *bgme_next_open_vertex(const bgme_rules *rules, int a, int b,
                                                            int c, const bgme_open_vertex *previous)
{
    bgme_sort_three(&a, &b, &c);
    const bgme_open_vertex *open =
        previous ? previous->next : rules->first_open[a * rules->species.count + b];
    while (open && open->third != c) open = open->next;
    return open;
}

#endif
