/* Copies the records of an LHE file with more weights spliced in. */
#ifndef TOOL_NEW_WEIGHTS_H
#define TOOL_NEW_WEIGHTS_H

#include "lib/tool/formats/lhe.h"

/* Start from {0}. */
struct new_weights {
    size_t count;
    struct new_weight {
        struct text id, escaped_id, description;
    } * items;
    const char *newline;      /* As the file has it */
    size_t n_declared_before; /* Weights in the original header */
};

/* Where an event's new weights belong in a copy. */
struct weights_gap {
    size_t offset;
    bool is_compact; /* In a list of bare numbers. */
};

/* While the header is current. A NULL id picks a free one. Fails if the id is taken. */
bool new_weights_add(struct new_weights *weights, const struct lhe *lhe, const char *id,
                     const char *description);

/* Add the header to `copy`, with the weights declared. */
void new_weights_declare(struct new_weights *weights, const struct lhe *lhe, struct text *copy);

/* Add the current event to `copy`, complete but for the gap. Fails if it has one of the ids. */
bool new_weights_prepare(const struct new_weights *weights, const struct lhe *lhe,
                         struct text *copy, struct weights_gap *gap);

/* Add what belongs in a gap. */
void new_weights_print(const struct new_weights *weights, struct weights_gap gap,
                       const double *values, struct text *copy);

void new_weights_free(struct new_weights *weights);

#endif
