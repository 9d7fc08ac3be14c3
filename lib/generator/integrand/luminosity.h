/* What turns a point's phase-space weight into a cross section, besides |M|^2, as flat data. */
#ifndef BGME_GENERATOR_LUMINOSITY_H
#define BGME_GENERATOR_LUMINOSITY_H

#include "lib/generator/phase_space/space.h"

enum { BGME_MUR, BGME_MUF };

enum {
    BGME_DEFAULT_SCALE,
    BGME_HALF_HT,
    BGME_HT,
    BGME_HALF_HT_PRIME,
    BGME_ET,
    BGME_MEAN_MT,
    BGME_ROOT_S_HAT,
    BGME_FIXED_SCALE
};

typedef struct bgme_scale {
    int kind;
    double gev; /* If it is fixed. */
} bgme_scale;

/* The quarks in the order of their codes, with the gluon in the middle. */
enum { BGME_PDF_FLAVOURS = 13 };

/* One member of a PDF set. Each axis lists the logarithms of its knots. Where the function has a
 * kink, and at both ends, it lists one twice. */
enum { BGME_X_AXIS, BGME_Q_AXIS, BGME_ALPHA_S_AXIS, BGME_N_AXES };

typedef struct bgme_pdf_table {
    int n_knots[BGME_N_AXES];
    double *knots;   /* The three axes, and then alpha_s at the knots of the last. */
    float *xf;       /* [Q][x][BGME_PDF_FLAVOURS] */
    double least_xf; /* A set may ask for this floor. */
    double least_x, least_scale, greatest_scale; /* Beyond, the values are extrapolated. */
} bgme_pdf_table;

/* A pair of incoming partons that a subprocess stands for. */
typedef struct bgme_partons {
    uint8_t column[2]; /* In the PDF, for either leg. */
    bool mirrored;     /* The first leg comes from the second beam. */
    int member;
} bgme_partons;

typedef struct bgme_luminosity {
    bgme_scale scales[2];
    double factors[2];
    double unit;        /* From GeV^-2 to pb, or 1 for a width. */
    bool is_left_out;   /* Callbacks come first. */
    bgme_pdf_table pdf; /* Without hadrons, it has no knots. */
    int n_partons;
    bgme_partons *partons;
} bgme_luminosity;

#endif
