/* A theory is a model at given parameters: the values of its couplings and masses, and the rules of
 * all vertices that do not vanish there. */
#ifndef BGME_MODEL_THEORY_H
#define BGME_MODEL_THEORY_H

#include "lib/core/model/values.h"

typedef struct bgme_theory {
    const bgme_model *model;
    bgme_evaluator evaluator;
    /* Its vertices have no powers yet, since each process counts other orders. */
    bgme_rules rules;
    /* By coupling; see values.h. The candidates are those of
     * the last call of bgme_theory_try(). */
    bgme_complex_quad *values, *candidates;
    BGME_ARRAY(int) pdg;               /* By species. */
    uint16_t guesses[UINT8_MAX + 1];   /* By the low bits of a PDG code: a species that has them. */
    const bgme_model_vertex **sources; /* By vertex of the rules. */
    bool has_extra_vertices;
} bgme_theory;

bgme_status bgme_theory_create(const bgme_parameters *parameters, const bgme_width_scheme *widths,
                               bgme_theory **out);
void bgme_theory_destroy(bgme_theory *theory);

typedef enum bgme_change {
    BGME_NOTHING_CHANGES,
    BGME_VALUES_CHANGE,
    BGME_RULES_CHANGE
} bgme_change;

/* Works out the candidates for other parameters. The rules change if a part of any value reaches or
 * leaves zero, or a mass changes its sign. */
bgme_change bgme_theory_try(bgme_theory *theory, const bgme_parameters *parameters);

/* Exchanges the values and the candidates. */
void bgme_theory_swap(bgme_theory *theory);

/* The species of a PDG code that the model has. */
int bgme_theory_species(const bgme_theory *theory, int pdg);

/* Whether the vertex has a coupling that is not zero. */
bool bgme_theory_has(const bgme_theory *theory, const bgme_model_vertex *vertex);

/* Whether a vertex of the rules is there only for a variable, or because a model file's parameter
 * has left zero. Such a vertex adds diagrams, and must not displace others as being of a lower
 * order. */
bool bgme_theory_is_extra(const bgme_theory *theory, size_t vertex);

#endif
