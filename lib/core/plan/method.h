/* What the options `colour`, `helicity` and `precision` mean for a plan. They are resolved here,
 * once, and the planner asks for properties and never for a keyword. */
#ifndef BGME_PLAN_METHOD_H
#define BGME_PLAN_METHOD_H

#include "lib/core/input/options.h"
#include "lib/core/plan/structure.h"

/* What a plan is for. A handle keeps an engine for each of the first BGME_N_KEPT_PURPOSES. */
typedef enum bgme_purpose {
    BGME_FOR_VALUES,
    BGME_FOR_FIXED_HELICITIES,
    BGME_FOR_ALL_HELICITIES,
    BGME_FOR_FLOWS,
    BGME_FOR_CORRELATORS,
    BGME_FOR_AMPLITUDES,
    BGME_FOR_SLOPES, /* In the variables, like the next. */
    BGME_FOR_POLYNOMIAL,
    BGME_FOR_GRADIENTS, /* With the values. */
    BGME_FOR_GRADIENTS_AT_FIXED_HELICITIES,
    BGME_N_KEPT_PURPOSES,
    BGME_FOR_LISTING = BGME_N_KEPT_PURPOSES, /* The helicities that do not vanish. */
    BGME_FOR_TRIAL,                          /* Finding out which of them are large. */
    BGME_FOR_TEXT                            /* Source code or a drawing. */
} bgme_purpose;

typedef enum bgme_basis_kind { BGME_MINIMAL_BASIS, BGME_FLOW_BASIS, BGME_DRESSED } bgme_basis_kind;

typedef struct bgme_method {
    /* For the kernels, as in bgme_strategy and bgme_signature. */
    int colour, helicity, momenta_policy;
    uint32_t frame;
    bool chooses_flow;

    bgme_basis_kind basis;
    bool is_general; /* The basis is then made of colour tensors; see graph/general.h. */
    bool leading_colour;
    /* Each event draws its colours or its ordering, so one permutation of the gluons is in the
     * graph. */
    bool draws_colours;
    /* An event runs once for each ordering that fits its colours, and the amplitudes add up. */
    bool adds_orderings;
    bool singlet_gluon; /* See bgme_rules_for_strategy(). */

    bool one_state;            /* See bgme_legs. */
    bool circular, continuous; /* See bgme_feynman. */
    bool real_polarisations;
    bool draws_helicities; /* From a table; see helicities.h. */
    bool uses_parity;
    /* Each sector, or each flow, keeps its own squares for a choice among them. */
    bool keeps_squares;
    bgme_kept_use keeps_amplitudes;
    bool differentiates; /* See program/reversal.h. */

    /* Single precision begins after the kinematics, or at the colour sum, or nowhere. */
    bool single_currents, single_colour_sum;
    bool double_double;
    bool estimates_rounding; /* See kernels/rounding.h. Double-double runs twice instead. */
    bool average, symmetry_factor, timelike_widths_only;
} bgme_method;

bgme_method bgme_method_resolve(const bgme_options *options, bgme_purpose purpose,
                                const bgme_structure *structure);

#endif
