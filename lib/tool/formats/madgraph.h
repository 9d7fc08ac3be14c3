/* The commands and the run card that MadGraph5_aMC@NLO copies into the header of its files. */
#ifndef TOOL_MADGRAPH_H
#define TOOL_MADGRAPH_H

#include "lib/tool/formats/origin.h"

/* Adds the processes, the width scheme and the beams' polarisation, and warns of what the library
 * cannot compute as MadGraph did. A header that has none of this changes nothing. */
void madgraph_read(struct origin *origin, const struct lhe *lhe);

/* Comes before that, and before the card is read. */
void madgraph_find_model(struct origin *origin, const struct lhe *lhe);

#endif
