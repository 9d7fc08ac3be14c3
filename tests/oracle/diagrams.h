/* All tree diagrams of a process, by recursion over subsets of its legs. The last leg is the root:
 * a current grows from the other legs, and those that hold them all are amplitudes. */
#ifndef ORACLE_DIAGRAMS_H
#define ORACLE_DIAGRAMS_H

#include "chain.h"
#include "colour_tensors.h"
#include "feynman_rules.h"

/* In place of a current: the slot of a vertex through which the new current leaves. */
enum { ORACLE_OPEN_SLOT = -1 };

/* One way to make a current. */
typedef struct oracle_term {
    const oracle_vertex *vertex;
    int slots[4]; /* The current in each slot. */
    int sign;
} oracle_term;

/* The sum of the subdiagrams that agree in the first five fields. */
typedef struct oracle_current {
    unsigned legs; /* Bit l is set if it holds leg l. */
    int pdg;       /* The particle that flows on, towards the root. */
    int qed_order;
    int colour;             /* The name of a colour tensor. */
    oracle_history history; /* Empty in an amplitude. */
    int n_terms;
    oracle_term *terms; /* None for an external leg. */
    bool needed;        /* Whether it is part of an amplitude. */
} oracle_current;

/* Not to be copied: the terms point into the rules. */
typedef struct oracle_diagrams {
    oracle_rules rules;
    oracle_colours colours;
    int n_currents;
    oracle_current *currents; /* Each comes after those it is made from. */
    int first_amplitude;      /* The currents from here on are the amplitudes. */
} oracle_diagrams;

oracle_diagrams *oracle_diagrams_create(const oracle_parameters *parameters,
                                        const oracle_process *process);

void oracle_diagrams_destroy(oracle_diagrams *diagrams);

#endif
