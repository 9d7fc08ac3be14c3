/* The input parameters of the models, and those that follow from them. */
#ifndef BGME_MODEL_PARAMETERS_H
#define BGME_MODEL_PARAMETERS_H

#include "lib/core/support/text.h"

#include <bgme/bgme.h>

typedef enum bgme_model_id { BGME_MODEL_SM, BGME_MODEL_QED, BGME_MODEL_ABC } bgme_model_id;

/* clang-format off */
typedef enum bgme_parameter {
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
} bgme_parameter;
/* clang-format on */

typedef struct bgme_parameters {
    bgme_model_id model;
    double value[BGME_N_PARAMETERS];
    bool given[BGME_N_PARAMETERS];
    bool automatic[BGME_N_PARAMETERS]; /* A width that follows from all the others. */
} bgme_parameters;

void bgme_parameters_init(bgme_parameters *parameters, bgme_model_id model);

const char *bgme_parameter_name(bgme_parameter parameter);

/* Counts through the names of a model's parameters; NULL after the last. */
const char *bgme_parameter_name_at(bgme_model_id model, int index);

/* Returns BGME_ZERO if the model has no parameter of that name. */
bgme_parameter bgme_parameter_find(bgme_model_id model, bgme_span name);

/* Adds the names of a model's parameters to the error message. */
void bgme_parameters_append_names(bgme_model_id model);

/* Gives a value. Call bgme_parameters_derive() after the last one. */
bgme_status bgme_parameters_give(bgme_parameters *parameters, bgme_parameter parameter,
                                 double value);

/* Of MW, Gf and aEWM1, the one that is calculated from the other two and MZ. If MW is given, so
 * that only one of the couplings can be an input, that is the one given last. */
bgme_parameter bgme_parameters_dependent(const bgme_parameters *parameters);

/* Calculates that one, and the CKM elements that were not given. */
bgme_status bgme_parameters_derive(bgme_parameters *parameters);

#endif
