/* Widths that are given as `auto`. */
#ifndef BGME_API_WIDTHS_H
#define BGME_API_WIDTHS_H

#include "lib/core/model/parameters.h"

/* Gives each such width its value at leading order. The parameters must be derived already. */
bgme_status bgme_widths_compute(bgme_parameters *parameters);

#endif
