/* The GPUs that a plan can be laid out for without having one. */
#ifndef BGME_BLOCK_CHIPS_H
#define BGME_BLOCK_CHIPS_H

#include "lib/core/format/block.h"

/* Fails with BGME_ERR_OPTION for a compute capability that is not known. */
bgme_status bgme_chip_find(int capability, bgme_chip *chip);

#endif
