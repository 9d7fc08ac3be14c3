/* The arrays of a batch that hold derivatives. */
#ifndef BGME_API_DERIVATIVES_H
#define BGME_API_DERIVATIVES_H

#include "lib/core/input/options.h"

/* Checks that a handle with these options can give `momentum_gradient`. */
bgme_status bgme_check_gradient(const bgme_options *options);

#endif
