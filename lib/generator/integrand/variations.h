/* An event's weights for other scales and other members of the PDF's set. */
#ifndef BGME_GENERATOR_VARIATIONS_H
#define BGME_GENERATOR_VARIATIONS_H

#include "lib/generator/integrand/integrand.h"

enum { BGME_SCALE_VARIATIONS = 7 };

typedef struct bgme_variation {
    char name[32];
    double factors[2];
    int pdf_id, member;
    bgme_pdf_table table; /* A copy of the run's own, for the scales. */
} bgme_variation;

/* Those of the scales come first. */
typedef struct bgme_variations {
    int count, n_of_scales;
    bgme_variation *items;
} bgme_variations;

/* Free the list even if this fails. */
bgme_status bgme_variations_list(const bgme_integrand *f, bgme_variations *list);
void bgme_variations_free(bgme_variations *list);

#endif
