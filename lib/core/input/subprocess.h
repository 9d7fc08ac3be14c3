/* The process string: which particles go in and out, how they decay, and which diagrams count. */
#ifndef BGME_INPUT_SUBPROCESS_H
#define BGME_INPUT_SUBPROCESS_H

#include "lib/core/input/statement.h"

enum { BGME_NAME_LENGTH = 768 };

/* A process whose every leg is one particle. */
typedef struct bgme_subprocess {
    int n_legs, n_incoming;
    int pdg[BGME_MAX_LEGS]; /* Each resonance is replaced, in its place, by its products. */
    bgme_chain chain;
    int resonance[BGME_MAX_STEPS]; /* By decay: a PDG code. */
    char name[BGME_NAME_LENGTH];   /* In normal form. */
} bgme_subprocess;

/* One entry of a process string, as it is written. */
typedef struct bgme_pattern {
    bgme_subprocess legs; /* The code of a leg that has a label is 0. */
    const bgme_label *label[BGME_MAX_LEGS];
    bool has_labels;
    int order_of_slot[BGME_ORDER_SLOTS];
    bgme_conditions conditions[BGME_MAX_STEPS];
    bgme_conditions_text text[BGME_MAX_STEPS];
} bgme_pattern;

/* Reads up to the next semicolon or the end, and leaves the cursor there. */
bgme_status bgme_pattern_parse(const char **cursor, const bgme_model *model, bgme_pattern *pattern);

/* The subprocess that has these codes for the pattern's legs. */
void bgme_pattern_fill(const bgme_pattern *pattern, const bgme_model *model, const int *pdg,
                       bgme_subprocess *subprocess);

/* A hash of what some legs are, if they are one leg or all that a step makes. It does not depend on
 * the order of any step's products. `pdg` stands in for the subprocess's own codes. */
uint64_t bgme_fingerprint(const bgme_subprocess *subprocess, const int *pdg, uint32_t legs);

/* The product of n! over each n identical outgoing particles of a step. Resonances are identical if
 * their decays are. */
double bgme_symmetry_divisor(const bgme_subprocess *subprocess);

#endif
