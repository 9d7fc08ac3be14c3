/* The card that tells the UMAMI adapter what to compute:
 *
 *     # A comment.
 *     options MT=172.5 param_card=param_card.dat
 *     process u u~ > t t~ g
 *     process d d~ > t t~ g
 *
 * The processes are the subprocess's flavours, numbered from 0; a line with labels such as p adds
 * several. The options hold for all. */
#ifndef BGME_UMAMI_CARD_H
#define BGME_UMAMI_CARD_H

#include <bgme/bgme.h>

/** Plan the card's processes as one group. On failure, say why on standard error, since UMAMI has
 * no way to return a message, and return NULL. */
bgme_process *umami_card_read(const char *path);

#endif
