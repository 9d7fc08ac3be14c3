/* Reads one step of a process string: its particles, its filters and its coupling orders. */
#ifndef BGME_INPUT_STATEMENT_H
#define BGME_INPUT_STATEMENT_H

#include "lib/core/model/chain.h"

enum { BGME_CONDITIONS_LENGTH = 192 };

/* A particle, or with the code 0 a label. */
typedef struct bgme_word {
    int pdg;
    const bgme_label *label;
    bgme_polarisation polarisation;
} bgme_word;

/* A step's conditions in normal form, each word after a blank. */
typedef struct bgme_conditions_text {
    char between[BGME_CONDITIONS_LENGTH]; /* Between the two arrows. */
    char after[BGME_CONDITIONS_LENGTH];   /* After the particles. */
} bgme_conditions_text;

typedef struct bgme_statement {
    int n_words, n_incoming;
    bgme_word words[BGME_MAX_LEGS];
    bgme_conditions conditions;
    bgme_conditions_text text;
} bgme_statement;

/* Reads up to a comma, a closing bracket, a semicolon or the end, and leaves the cursor there. Each
 * order that it bounds takes a free one of the slots, unless it has one. */
bgme_status bgme_statement_read(const char **cursor, const bgme_model *model,
                                int order_of_slot[BGME_ORDER_SLOTS], bgme_statement *statement);

const char *bgme_word_name(const bgme_model *model, bgme_word word);

/* Such as "{T}", or "". */
const char *bgme_polarisation_name(bgme_polarisation polarisation);

bgme_status bgme_too_many_legs(void);

#endif
