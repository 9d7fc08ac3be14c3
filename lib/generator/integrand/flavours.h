/* Draws the flavours of a point from among those that its subprocess stands for. */
#ifndef BGME_GENERATOR_FLAVOURS_H
#define BGME_GENERATOR_FLAVOURS_H

#include "lib/generator/integrand/integrand.h"

typedef struct bgme_flavours {
    bgme_partons partons;
    double scales[2], alpha_s;
    /* That of the partons over their probability; 0 if the cut callback rejects them. Without
     * callbacks, it is relative to the sum over all partons, which the point's weight has. */
    double luminosity;
    bool is_extrapolated;
} bgme_flavours;

/* The same point always gets the same flavours. Only a callback can make this fail. */
bgme_status bgme_flavours_choose(const bgme_integrand *f, int channel, uint64_t id, double (*p)[4],
                                 bgme_flavours *chosen);

/* The collision as it is seen, with the first beam's leg first. The mirror image is half a turn
 * about x, which leaves helicities as they are. */
void bgme_flavours_orient(bgme_partons partons, int n_legs, double (*p)[4], double (*seen)[4]);

#endif
