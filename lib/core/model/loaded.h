/* A model that has come from a file, and owns its tables. Each parameter has a coupling of its own,
 * which holds its complex value, so the formulas read and write only couplings. */
#ifndef BGME_MODEL_LOADED_H
#define BGME_MODEL_LOADED_H

#include "lib/core/model/formula.h"
#include "lib/core/model/model.h"

/* What fills one coupling: an input's value, or a formula. */
typedef struct bgme_assignment {
    const char *name;
    size_t line, first_instruction;
    bgme_parameter parameter; /* BGME_ZERO for the coupling of a vertex. */
    bool is_mass;
} bgme_assignment;

enum { BGME_MAX_NUMBERS = 8, BGME_MAX_LABELS = 6 };

typedef struct bgme_loaded_model {
    bgme_model model;
    char *path, *names;
    bgme_order *orders;
    bgme_parameter_info *parameters;
    bgme_particle *particles;
    bgme_alias *aliases;
    bgme_assignment *assignments; /* By coupling. */
    bgme_instructions instructions;
    bgme_model_vertex *vertices;
    int8_t *powers; /* [vertex][order, then g_s] */
    bgme_piece *pieces;
    bgme_colour_tensor *colours;
    bgme_colour_term *colour_terms;
    bgme_lorentz_tensor *lorentzes;
    bgme_lorentz_term *lorentz_terms;
    int n_pieces, n_colours, n_colour_terms, n_lorentzes, n_lorentz_terms;
    bgme_quantum_number quantum_numbers[BGME_MAX_NUMBERS];
    int8_t *numbers; /* [number][particle] */
    bgme_label labels[BGME_MAX_LABELS];
} bgme_loaded_model;

/* Adds what follows from the tables. */
void bgme_loaded_model_finish(bgme_loaded_model *loaded, bgme_budget *budget);

void bgme_loaded_model_destroy(bgme_loaded_model *loaded);

#endif
