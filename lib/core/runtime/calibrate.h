/* Finds out which helicity configurations are large, by trying them on a few fixed events. */
#ifndef BGME_RUNTIME_CALIBRATE_H
#define BGME_RUNTIME_CALIBRATE_H

#include "lib/core/plan/helicities.h"

/* Sets the rows' importance. It depends on the process and its parameters alone, and is never zero,
 * so a poor estimate costs variance but brings no bias. */
bgme_status bgme_calibrate_helicities(bgme_helicity_table *table, const bgme_subprocess *subprocess,
                                      const bgme_options *options);

#endif
