/* Seeded random processes with decays, filters and polarisations. */
#ifndef ORACLE_RANDOM_CHAIN_H
#define ORACLE_RANDOM_CHAIN_H

#include "random_process.h"

enum { ORACLE_CHAIN_STRING_SIZE = 256 };

typedef struct oracle_decorated_process {
    oracle_process legs;
    oracle_chain chain;
    int helicities[ORACLE_MAX_LEGS];     /* As oracle_evaluate() takes them. */
    char text[ORACLE_CHAIN_STRING_SIZE]; /* It asks for all orders of the production. */
} oracle_decorated_process;

/* Draws one that has a diagram and at most `most_legs` legs. */
void oracle_random_chain(oracle_random *random, const oracle_parameters *parameters, int most_legs,
                         oracle_decorated_process *process);

#endif
