/* Finds out which helicity configurations are large, by trying them on a few fixed events. */
#ifndef BGME_RUNTIME_CALIBRATE_H
#define BGME_RUNTIME_CALIBRATE_H

#include "lib/core/plan/helicities.h"

/* Lists the configurations for a request, and sets their importance. That depends on the process
 * and its parameters alone, and is never zero, so a poor estimate costs variance but brings no
 * bias. Free the rows whatever the status. */
bgme_status bgme_calibrate_helicities(bgme_helicity_table *table, const bgme_request *request);

#endif
