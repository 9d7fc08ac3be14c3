/* The arrays of a batch that hold one packed item per event, for back ends that cut a batch up or
 * copy it. The momenta have strides, so they are dealt with apart. */
#ifndef BGME_BACKENDS_ARRAYS_H
#define BGME_BACKENDS_ARRAYS_H

#include "lib/core/format/program.h"

#include <string.h>

typedef struct bgme_array {
    const char *name;
    size_t field;            /* Of its pointer, in bgme_events. */
    size_t bytes, alignment; /* Of one element. */
    size_t length;           /* The field that says how many elements an event has, or 0 for one. */
    bool is_output;
} bgme_array;

#define BGME_IN_EVENTS(field) offsetof(bgme_events, field)
#define BGME_OF(type, count) (count) * sizeof(type), _Alignof(type)

static const bgme_array bgme_arrays[] = {
    {"alpha_s", BGME_IN_EVENTS(alpha_s), BGME_OF(double, 1), 0, false},
    {"event_ids", BGME_IN_EVENTS(ids), BGME_OF(uint64_t, 1), 0, false},
    {"random", BGME_IN_EVENTS(random), BGME_OF(double, 1), BGME_IN_EVENTS(n_randoms), false},
    {"helicities", BGME_IN_EVENTS(helicities), BGME_OF(int8_t, 1), BGME_IN_EVENTS(n_legs), false},
    {"subprocess", BGME_IN_EVENTS(subprocess), BGME_OF(int32_t, 1), 0, false},
    {"first_opinion", BGME_IN_EVENTS(first_opinion), BGME_OF(double, 1), 0, false},
    {"rounding_errors", BGME_IN_EVENTS(rounding_errors), BGME_OF(double, 1), 0, true},
    {"me2", BGME_IN_EVENTS(me2), BGME_OF(double, 1), 0, true},
    {"status", BGME_IN_EVENTS(status), BGME_OF(int32_t, 1), 0, true},
    {"chosen_helicities", BGME_IN_EVENTS(chosen_helicities), BGME_OF(int8_t, 1),
     BGME_IN_EVENTS(n_legs), true},
    {"colour_tags", BGME_IN_EVENTS(colour_tags), BGME_OF(int32_t, 2), BGME_IN_EVENTS(n_legs), true},
    {"helicity_values", BGME_IN_EVENTS(helicity_values), BGME_OF(double, 1),
     BGME_IN_EVENTS(n_helicities), true},
    {"me2", BGME_IN_EVENTS(known_values), BGME_OF(double, 1), 0, false},
    {"spin_vectors", BGME_IN_EVENTS(spin_vectors), BGME_OF(double, 4), BGME_IN_EVENTS(n_legs),
     false},
    {"colour_correlations", BGME_IN_EVENTS(colour_correlations), BGME_OF(double, 1),
     BGME_IN_EVENTS(n_pairs), true},
    {"spin_tensors", BGME_IN_EVENTS(spin_tensors), BGME_OF(double, 16), BGME_IN_EVENTS(n_legs2),
     true},
    {"spin_correlations", BGME_IN_EVENTS(spin_correlations), BGME_OF(double, 1),
     BGME_IN_EVENTS(n_legs2), true},
    {"amplitudes", BGME_IN_EVENTS(amplitudes), BGME_OF(double, 2), BGME_IN_EVENTS(n_amplitudes),
     true},
    {"density_matrices", BGME_IN_EVENTS(density_matrices), BGME_OF(double, 2),
     BGME_IN_EVENTS(n_density_entries), true},
    {"momentum_gradient", BGME_IN_EVENTS(momentum_gradient), BGME_OF(double, 4),
     BGME_IN_EVENTS(n_legs), true},
    {"parameter_gradient", BGME_IN_EVENTS(parameter_gradient), BGME_OF(double, 1),
     BGME_IN_EVENTS(n_variables), true},
    {"polynomial", BGME_IN_EVENTS(polynomial), BGME_OF(double, 1), BGME_IN_EVENTS(n_coefficients),
     true},
};

#define BGME_EACH_ARRAY(array)                                                                     \
    for (const bgme_array *array = bgme_arrays; /* NOLINT(bugprone-macro-parentheses) */           \
         (array) < bgme_arrays + sizeof bgme_arrays / sizeof *bgme_arrays; (array)++)

/* The bytes that `count` of a batch's events take. */
static inline size_t bgme_array_bytes(const bgme_array *array, const bgme_events *events,
                                      size_t count)
{
    size_t length = 1;
    if (array->length) memcpy(&length, (const char *)events + array->length, sizeof length);
    return count * length * array->bytes;
}

/* NULL if the batch does without this array. */
static inline char *bgme_array_get(const bgme_array *array, const bgme_events *events)
{
    char *first;
    memcpy(&first, (const char *)events + array->field, sizeof first);
    return first;
}

static inline void bgme_array_set(const bgme_array *array, bgme_events *events, char *first)
{
    memcpy((char *)events + array->field, &first, sizeof first);
}

/* Up to `count` events from `first` on, as a batch of their own. */
static inline bgme_events bgme_events_slice(const bgme_events *events, size_t first, size_t count)
{
    bgme_events slice = *events;
    slice.count = count < events->count - first ? count : events->count - first;
    slice.momenta += (ptrdiff_t)first * events->event_stride;
    slice.first_id += first;
    slice.n_before += first;
    BGME_EACH_ARRAY(array) {
        char *items = bgme_array_get(array, events);
        if (items) bgme_array_set(array, &slice, items + bgme_array_bytes(array, events, first));
    }
    return slice;
}

/* A packed batch has the arrays of the whole one, but always ids, values and statuses, and never
 * subprocesses. */
static inline size_t bgme_packed_array_bytes(const bgme_array *array, const bgme_events *all,
                                             size_t count)
{
    const bool always = array->field == BGME_IN_EVENTS(ids) ||
                        array->field == BGME_IN_EVENTS(me2) ||
                        array->field == BGME_IN_EVENTS(status);
    const bool present =
        always || (bgme_array_get(array, all) && array->field != BGME_IN_EVENTS(subprocess));
    return present ? (bgme_array_bytes(array, all, count) + 7) / 8 * 8 : 0;
}

static inline size_t bgme_packed_bytes(const bgme_events *all, size_t count)
{
    size_t bytes = count * all->n_legs * sizeof(double[4]);
    BGME_EACH_ARRAY(array) bytes += bgme_packed_array_bytes(array, all, count);
    return bytes;
}

/* A batch with room for `count` of the events, in bgme_packed_bytes() of memory on the host or the
 * device. See format/route.h. */
static inline bgme_events bgme_events_packed(const bgme_events *all, size_t count, char *memory)
{
    bgme_events packed = *all;
    packed.count = count;
    packed.n_before = 0;
    packed.momenta = (const double *)(void *)memory;
    packed.component_stride = 1;
    packed.leg_stride = 4;
    packed.event_stride = 4 * (ptrdiff_t)all->n_legs;
    memory += count * all->n_legs * sizeof(double[4]);
    BGME_EACH_ARRAY(array) {
        const size_t bytes = bgme_packed_array_bytes(array, all, count);
        bgme_array_set(array, &packed, bytes ? memory : NULL);
        memory += bytes;
    }
    return packed;
}

#endif
