/* The search for the layout in blocks that takes the fewest cycles. */
#ifndef BGME_BLOCK_CHOOSE_H
#define BGME_BLOCK_CHOOSE_H

#include "lib/core/block/block.h"

/* Returns NULL if none fits the chip and the options, or if the plan's budget fails. */
bgme_block_program *bgme_block_choose(bgme_plan *plan, const bgme_chip *chip,
                                      bgme_block_counts *counts);

#endif
