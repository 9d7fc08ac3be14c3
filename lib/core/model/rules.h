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
/* Beside those, in a built-in model: it has them only once the variables move. */
enum { BGME_IS_DORMANT = 4 };

/* With variables, the couplings are followed by as many again for each of these: their values where
 * all variables are zero, and at some other point, 1 for those that are not linear, and their
 * derivatives in each variable. */
enum { BGME_AT_ORIGIN = 1, BGME_ELSEWHERE, BGME_CURVATURE, BGME_FIRST_SLOPE };

static inline size_t bgme_count_blocks(int n_variables)
{
    return n_variables ? (size_t)(BGME_FIRST_SLOPE + n_variables) : 1;
}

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
    bool is_antiparticle, is_antitriplet;
    bool has_negative_mass; /* Only BGME_SCHEME_MASS has the sign. */
    uint8_t most_inputs;    /* Of the vertices that it can enter. */
    uint8_t unused[2];
} bgme_species;

typedef struct bgme_vertex {
    bgme_powers powers;
    int coupling[2];
    uint16_t species[BGME_MAX_VERTEX_LEGS];
    uint8_t lorentz, colour;
    uint16_t n_legs;
    int first_piece, n_pieces;
} bgme_vertex;

/* A vertex with one leg left open: it joins two or more currents to one. A current has the species
 * of the single outgoing particle that could stand in for all its legs. */
typedef struct bgme_open_vertex {
    const bgme_vertex *vertex;
    int open_leg;
    int result;
    uint64_t others;                     /* Its inputs beyond the two lowest; see bgme_inputs. */
    const struct bgme_open_vertex *next; /* With the same two lowest inputs. */
} bgme_open_vertex;

typedef struct bgme_rules {
    BGME_ARRAY(bgme_species) species;
    BGME_ARRAY(bgme_vertex) vertices;
    BGME_ARRAY(bgme_piece) pieces;
    BGME_ARRAY(uint8_t) parts; /* By coupling: BGME_HAS_REAL and BGME_HAS_IMAGINARY. */
    int n_variables;
    /* Made by bgme_rules_index(). */
    bgme_open_vertex *open_vertices;
    const bgme_open_vertex **first_open; /* [species][species] */
    int most_inputs;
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

/* A coupling's number in another block, or BGME_COUPLING_ZERO if it vanishes there. */
static inline int bgme_in_block(const bgme_rules *rules, int block, int coupling)
{
    const int index =
        block * (int)(rules->parts.count / bgme_count_blocks(rules->n_variables)) + coupling;
    return rules->parts.items[index] ? index : BGME_COUPLING_ZERO;
}

static inline bool bgme_is_massless(const bgme_species *species)
{
    return species->mass[BGME_ON_SHELL_MASS] == BGME_COUPLING_ZERO;
}

enum { BGME_MAX_INPUTS = BGME_MAX_VERTEX_LEGS - 1 };

/* The species that enter a vertex, in rising order. The others have 16 bits each, and count from 1.
 */
typedef struct bgme_inputs {
    int lowest, second;
    uint64_t others;
} bgme_inputs;

/* Sorts the species in their place. */
static inline bgme_inputs bgme_inputs_of(int *species, int count)
{
    for (int i = 1; i < count; i++)
        for (int k = i; k > 0 && species[k - 1] > species[k]; k--) {
            const int higher = species[k - 1];
            species[k - 1] = species[k];
            species[k] = higher;
        }
    bgme_inputs inputs = {species[0], species[1], 0};
    for (int i = 2; i < count; i++)
        inputs.others = inputs.others << 16 | (uint64_t)(species[i] + 1);
    return inputs;
}

/* Walks the vertices that join these inputs: pass NULL for the first and the previous one for the
 * next. */
static inline const bgme_open_vertex *
bgme_next_open_vertex(const bgme_rules *rules, bgme_inputs inputs, const bgme_open_vertex *previous)
{
    const bgme_open_vertex *open =
        previous ? previous->next
                 : rules->first_open[inputs.lowest * rules->species.count + inputs.second];
    while (open && open->others != inputs.others) open = open->next;
    return open;
}

#endif
