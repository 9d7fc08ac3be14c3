/* Growing arrays that are paid for from a memory budget.
 *
 * The first failure sticks: later requests fail too and leave its message alone. Planning code can
 * so carry on with placeholders, and look at the status only where it matters. */
#ifndef BGME_SUPPORT_BUDGET_H
#define BGME_SUPPORT_BUDGET_H

#include <bgme/bgme.h>
#include <stdbool.h>

typedef struct bgme_budget {
    size_t limit, used; /* Bytes. */
    bgme_status status;
} bgme_budget;

/* Tests whether `bytes` more would fit, and fails the budget if not. */
bool bgme_budget_allows(bgme_budget *budget, double bytes);

/* Records `bytes` as used, if they fit. */
bool bgme_budget_spend(bgme_budget *budget, double bytes);

/* Records that an allocation failed; returns false. */
bool bgme_budget_out_of_memory(bgme_budget *budget);

/* Zeroed memory, or NULL. */
void *bgme_budget_calloc(bgme_budget *budget, size_t count, size_t size);

/* Returns the block with room for at least `needed` items, or unchanged if that fails. */
void *bgme_budget_grow(bgme_budget *budget, void *items, size_t *capacity, size_t needed,
                       size_t size);

#define BGME_ARRAY(type)                                                                           \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        size_t count, capacity;                                                                    \
    }

/* Makes room for `extra` more items; false on failure. */
#define BGME_RESERVE(budget, array, extra)                                                         \
    ((array).count + (extra) <= (array).capacity ||                                                \
     ((array).items =                                                                              \
          bgme_budget_grow(budget, (array).items, &(array).capacity, (array).count + (extra),      \
                           sizeof(__typeof__(*(array).items))),                                    \
      (array).count + (extra) <= (array).capacity))

/* Appends an item; on failure the array stays as it was. */
#define BGME_PUSH(budget, array, ...)                                                              \
    ((void)(BGME_RESERVE(budget, array, 1) && ((array).items[(array).count++] = (__VA_ARGS__), 1)))

#endif
