/* Walker's alias tables, which alias_draw() in lib/core/kernels/alias.h reads. */
#ifndef BGME_SUPPORT_ALIAS_H
#define BGME_SUPPORT_ALIAS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Fills threshold[n] and alias[n] in linear time. The weights are finite, not negative and not all
 * zero, in any normalisation; a zero weight is never drawn. False only if memory ran out. */
bool bgme_alias_build(size_t n, const double *weights, double *threshold, uint32_t *alias);

#endif
