/* The input parameters of the models, and those that follow from them. */
#ifndef BGME_MODEL_PARAMETERS_H
#define BGME_MODEL_PARAMETERS_H

#include "lib/core/model/quad.h"
#include "lib/core/support/text.h"

#include <bgme/bgme.h>

/* A parameter is known by its number. These are those of the built-in models, and the first two are
 * the same in every model. */
typedef int bgme_parameter;

/* clang-format off */
enum {
    BGME_ZERO, /* The mass or width of a particle that has none. */
    BGME_AS, BGME_GF, BGME_AEWM1, /* In this order from a card, so alpha stays an input with MW. */
    BGME_MZ, BGME_MW, BGME_MH,
    BGME_MD, BGME_MU, BGME_MS, BGME_MC, BGME_MB, BGME_MT, BGME_ME, BGME_MM, BGME_MTA,
    BGME_WZ, BGME_WW, BGME_WH, BGME_WT, BGME_WTAU,
    BGME_YMDO, BGME_YMUP, BGME_YMS, BGME_YMC, BGME_YMB, BGME_YMT, BGME_YME, BGME_YMM, BGME_YMTAU,
    BGME_LAMWS, BGME_AWS, BGME_RHOWS, BGME_ETAWS, BGME_CABI,
    BGME_CKM_RE,                    /* Nine elements, [up][down]. */
    BGME_CKM_IM = BGME_CKM_RE + 9,
    BGME_ABC_MA = BGME_CKM_IM + 9, BGME_ABC_MB, BGME_ABC_MC, BGME_ABC_G,
    BGME_N_PARAMETERS
};
/* clang-format on */

typedef enum bgme_parameter_kind {
    BGME_NOT_NEGATIVE,
    BGME_POSITIVE,
    BGME_ANY_SIGN,
    BGME_WIDTH,  /* It is not negative, and may be left to bgme_widths_compute(). */
    BGME_DERIVED /* It cannot be given. */
} bgme_parameter_kind;

enum { BGME_MAX_CARD_CODES = 4, BGME_MAX_VARIABLES = 256 };

typedef struct bgme_parameter_info {
    const char *name;
    double initial;
    bgme_parameter_kind kind;
    /* For a model from a file: its place in an SLHA card, if it has one. */
    const char *block;
    int n_codes, codes[BGME_MAX_CARD_CODES];
} bgme_parameter_info;

/* A model has the parameters from `first` up to, but not including, `end`. */
typedef struct bgme_parameter_list {
    const bgme_parameter_info *items;
    bgme_parameter first, end;
} bgme_parameter_list;

extern const bgme_parameter_info bgme_built_in_parameters[BGME_N_PARAMETERS];

/* The first three arrays are by parameter. All are one allocation. */
typedef struct bgme_parameters {
    const struct bgme_model *model;
    double *value;
    bool *given;
    bool *automatic; /* A width that follows from all the others. */
    int n_variables; /* Those that derivatives and polynomials are in. */
    bgme_parameter *variables;
} bgme_parameters;

/* Release them whatever the status. */
bgme_status bgme_parameters_init(bgme_parameters *parameters, const struct bgme_model *model);
bgme_status bgme_parameters_copy(bgme_parameters *copy, const bgme_parameters *parameters);
void bgme_parameters_assign(bgme_parameters *to, const bgme_parameters *from);
void bgme_parameters_release(bgme_parameters *parameters);

/* Goes back to the model's own values. */
void bgme_parameters_reset(bgme_parameters *parameters);

const char *bgme_parameter_name(const struct bgme_model *model, bgme_parameter parameter);

/* Counts through the names of a model's parameters; NULL after the last. */
const char *bgme_parameter_name_at(const struct bgme_model *model, int index);

/* In any letter case, but the exact name comes first. BGME_ZERO if the model has none. */
bgme_parameter bgme_parameter_find(const struct bgme_model *model, bgme_span name);

/* Adds the names of a model's parameters to the error message. */
void bgme_parameters_append_names(const struct bgme_model *model);

/* Gives a value. Call bgme_parameters_derive() after the last one. */
bgme_status bgme_parameters_give(bgme_parameters *parameters, bgme_parameter parameter,
                                 double value);

/* Calculates those that follow from the others. A variable must not be one of them. */
bgme_status bgme_parameters_derive(bgme_parameters *parameters);

/* In the Standard Model: of MW, Gf and aEWM1, the one that is calculated from the other two and MZ.
 * If MW is given, so that only one of the couplings can be an input, that is the one given last. */
bgme_parameter bgme_parameters_dependent(const bgme_parameters *parameters);

/* Calculates that one, and the CKM elements that were not given. */
bgme_status bgme_standard_derive(bgme_parameters *parameters, bgme_complex_quad *unused);

/* How those change with another parameter, in `slope`, which is by parameter. */
void bgme_standard_slopes(const bgme_parameters *parameters, bgme_parameter variable,
                          double *slope);

#endif
