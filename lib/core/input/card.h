/* SLHA parameter cards (Skands et al., hep-ph/0311123), as MadGraph and Sherpa write them. */
#ifndef BGME_INPUT_CARD_H
#define BGME_INPUT_CARD_H

#include "lib/core/support/text.h"

#include <bgme/bgme.h>

/* As bgme_card_options(), for a card in memory and for one in a file. */
bgme_status bgme_card_text_options(const char *text, char *options, size_t capacity);
bgme_status bgme_card_file_options(bgme_span path, char *options, size_t capacity);

#endif
