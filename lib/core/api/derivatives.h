/* The arrays of a batch that hold derivatives. */
#ifndef BGME_API_DERIVATIVES_H
#define BGME_API_DERIVATIVES_H

#include "lib/core/input/options.h"

/* Checks that a handle with these options can give those that the batch asks for. */
bgme_status bgme_check_derivatives(const bgme_options *options, const bgme_batch *batch);

/* Runs a batch that has `set_values`, and fills those from its polynomial. */
bgme_status bgme_evaluate_sets(const bgme_process *process, const bgme_batch *batch,
                               bgme_status (*run)(const bgme_process *, const bgme_batch *));

#endif
