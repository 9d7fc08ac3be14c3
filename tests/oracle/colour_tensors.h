/* Colour factors as sparse tensors with explicit indices: one index for each external leg of a
 * current, and one for the current itself.
 *
 * A gluon's index runs over eight real traceless matrices t^a with Tr(t^a^T t^b) = delta^ab / 2:
 * the Gell-Mann matrices lambda^3 / 2 and lambda^8 / 2, and the six E_ij / sqrt 2. They are a
 * unitary mixture of the usual generators, so sums over colours are the same, but more entries
 * vanish. */
#ifndef ORACLE_COLOUR_TENSORS_H
#define ORACLE_COLOUR_TENSORS_H

#include <stdint.h>

#include "common.h"

/* How a tensor is made from the tensors of two currents, a and b. */
typedef enum oracle_colour_join {
    ORACLE_COLOUR_GIVEN,        /* It is not: it belongs to the external leg a. */
    ORACLE_COLOUR_PRODUCT,      /* a b, where at least one current is a singlet */
    ORACLE_COLOUR_SINGLET,      /* a_i b_i, of an antiquark and a quark */
    ORACLE_COLOUR_OCTET,        /* a_i (t^c^T)_ij b_j, of an antiquark and a quark */
    ORACLE_COLOUR_ON_QUARK,     /* b^c (t^c)_ij a_j, of a quark and a gluon */
    ORACLE_COLOUR_ON_ANTIQUARK, /* a_i b^c (t^c)_ij, of an antiquark and a gluon */
    ORACLE_COLOUR_COMMUTATOR    /* [a, b], of two gluons */
} oracle_colour_join;

typedef struct oracle_colour_entry {
    uint64_t indices; /* Octal digit 0 is the current's index, digit l + 1 that of leg l. */
    oracle_real value;
} oracle_colour_entry;

typedef struct oracle_colour_tensor {
    oracle_colour_join join;
    int a, b;
    size_t n_entries;
    oracle_colour_entry *entries; /* Sorted by indices; NULL until asked for. */
} oracle_colour_tensor;

/* Tensors are named by their place in this list. It starts zeroed. */
typedef struct oracle_colours {
    int count;
    oracle_colour_tensor *tensors;
} oracle_colours;

/* The name of the number 1, the colour factor of a current without coloured legs. */
enum { ORACLE_COLOURLESS = -1 };

/* The Kronecker delta between an external leg and its current. */
int oracle_colour_of_leg(oracle_colours *colours, int leg, int n_states);

/* The same join of the same tensors always gets the same name. */
int oracle_colour_joined(oracle_colours *colours, oracle_colour_join join, int a, int b);

/* A tensor with its entries computed. They live as long as the list. */
oracle_colour_tensor oracle_colour_entries(oracle_colours *colours, int name);

/* The generator t^c turns a leg with index `from` into this much of index `to`. `pdg` is the leg's
 * if it is incoming. */
oracle_real oracle_colour_charge(int pdg, int c, int from, int to);

void oracle_colours_free(oracle_colours *colours);

#endif
