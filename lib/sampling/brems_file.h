/* Seltzer-Berger tables in Geant4's format: a line "type n_fractions n_energies", the values of
 * k/T, the values of ln(T/MeV), and a row of scaled cross sections for each energy. */
#ifndef BGME_SAMPLING_BREMS_FILE_H
#define BGME_SAMPLING_BREMS_FILE_H

#include "lib/core/support/text.h"
#include "lib/sampling/source.h"

/* The caller frees `out->numbers`, even after a failure. */
bgme_status bgme_brems_parse(const char *text, bgme_brems *out);
bgme_status bgme_brems_read(bgme_span path, bgme_brems *out);

#endif
