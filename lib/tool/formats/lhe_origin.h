/* What `bgme generate` records in a header beside the card, which cannot hold all options. */
#ifndef TOOL_LHE_ORIGIN_H
#define TOOL_LHE_ORIGIN_H

#include "lib/tool/formats/lhe.h"

/* Warn of the options and orders in the current header, where the user's own are NULL. */
void lhe_warn_of_unused(const struct lhe *lhe, const char *options, const char *orders);

#endif
