/* An event and its run in the terms of the Les Houches accord (hep-ph/0109068). */
#ifndef BGME_GENERATOR_RECORD_H
#define BGME_GENERATOR_RECORD_H

#include "lib/generator/run/run.h"

/* IDWTUP: weights are in pb, may be negative, and their mean is the cross section. */
enum { BGME_WEIGHTING_STRATEGY = -4 };

typedef struct bgme_beams {
    int pdg[2], pdf_id[2];
    double energy[2];
} bgme_beams;

typedef struct bgme_line {
    int pdg, status, mothers[2], colours[2], spin;
    double p[4], mass;
} bgme_line;

typedef struct bgme_record {
    int n_lines, process; /* Processes count from 1. */
    double weight, alpha, alpha_s;
    bgme_line lines[BGME_MAX_NODES];
} bgme_record;

bgme_beams bgme_beams_of(const bgme_generator *g);

typedef struct bgme_process_line {
    double value, error;
    int n_legs, n_jets; /* Jets are the outgoing partons that no chain has made. */
} bgme_process_line;

bgme_process_line bgme_process_line_of(const bgme_generator *g, int process);

/* The incoming particles, then any resonances, parents first, then the outgoing particles. */
void bgme_record_fill(const bgme_generator *g, const bgme_event *event, bool with_resonances,
                      bgme_record *record);

#endif
