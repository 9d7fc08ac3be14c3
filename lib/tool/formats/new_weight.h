/* Copies the records of an LHE file with one more weight spliced in. */
#ifndef TOOL_NEW_WEIGHT_H
#define TOOL_NEW_WEIGHT_H

#include "lib/tool/formats/lhe.h"

/* Start from {0}. */
struct new_weight {
    struct text id;
    struct text escaped_id;
    const char *newline;      /* As the file has it */
    size_t n_declared_before; /* Weights in the original header */
};

/* Add the header to `copy`, with the weight declared. A NULL id picks a free one.
 * Fails if the id is taken. */
bool new_weight_declare(struct new_weight *weight, const struct lhe *lhe, const char *id,
                        const char *description, struct text *copy);

/* Add the current event to `copy`, complete but for the number, which belongs at `*gap`.
 * Fails if the event has the id already. */
bool new_weight_prepare(const struct new_weight *weight, const struct lhe *lhe, struct text *copy,
                        size_t *gap);

void new_weight_free(struct new_weight *weight);

#endif
