/* The colour factors of currents, for vertices with any product of T, f, d and identities.
 *
 * A current's colour tensor has the indices of its coloured legs and one open index. It is a sum of
 * flows, as in colour/flow.h but with Tr(T^a T^b) = delta^ab / 2. The tensors with the same indices
 * are kept linearly independent: one that a vertex makes is written in terms of the earlier ones,
 * or else joins them. That finds the Jacobi identities by itself, so n gluons get (n - 2)!
 * amplitudes.
 */
#ifndef BGME_GRAPH_COLOUR_ALGEBRA_H
#define BGME_GRAPH_COLOUR_ALGEBRA_H

#include "colour/basis.h"
#include "colour/flow.h"
#include "lib/core/model/tensors.h"
#include "lib/core/support/memo.h"

/* 0 is the number 1, of a current without coloured legs. */
typedef uint32_t bgme_tensor_id;

/* A coefficient times a flow or a tensor. */
typedef struct bgme_share {
    uint32_t index;
    double coefficient;
} bgme_share;

typedef struct bgme_shares {
    uint32_t first, count; /* In the algebra's `shares`. */
} bgme_shares;

/* A sum that is being added up. */
typedef struct bgme_accumulator {
    BGME_ARRAY(double) coefficients; /* By index. */
    BGME_ARRAY(uint32_t) touched;    /* May repeat an index. */
} bgme_accumulator;

typedef struct bgme_colour_algebra {
    bgme_budget *budget;
    /* For leading colour: each flow is a tensor, and gluons have no 1/N term. */
    bool by_flows;
    BGME_ARRAY(bgme_flow) flows;
    BGME_ARRAY(struct bgme_current_tensor) tensors;
    BGME_ARRAY(bgme_share) shares;
    BGME_ARRAY(bgme_shares) results;
    bgme_memo flow_by_code, tensor_by_key, result_by_key;
    bgme_accumulator of_flows, of_tensors;
} bgme_colour_algebra;

void bgme_colours_init(bgme_colour_algebra *algebra, bool by_flows, bgme_budget *budget);
void bgme_colours_release(bgme_colour_algebra *algebra);

bgme_tensor_id bgme_colours_of_leg(bgme_colour_algebra *algebra, bgme_partons partons, int leg);

/* The tensors that a vertex makes of the currents at all its legs but the open one. */
bgme_shares bgme_colours_join(bgme_colour_algebra *algebra, const bgme_colour_tensor *vertex,
                              int n_legs, int open_leg, const bgme_tensor_id *at_leg);

/* The same for the contraction of two currents' open indices. */
bgme_shares bgme_colours_close(bgme_colour_algebra *algebra, bgme_tensor_id a, bgme_tensor_id b);

/* Makes the topologies of a basis from tensors without an open index. */
void bgme_colours_fill_basis(const bgme_colour_algebra *algebra, const bgme_tensor_id *tensors,
                             size_t count, bgme_basis *basis);

#endif
