/* Order files, and the contracts that answer them. */
#ifndef BGME_BLHA_CONTRACT_H
#define BGME_BLHA_CONTRACT_H

#include <bgme/bgme.h>
#include <stdbool.h>

typedef enum amplitude_type { TREE, COLOUR_CORRELATED, SPIN_CORRELATED, NOT_A_TREE } amplitude_type;

/* What the lines before a process have chosen. */
typedef struct choices {
    amplitude_type type;
    int alpha_s_power, alpha_power; /* -1 where none is given. */
    bool average_helicities, average_colours, symmetry_factor;
} choices;

typedef struct subprocess {
    int label, n_legs;
    choices chosen;
    char *process, *options;
    bgme_process *handle; /* NULL until it is needed, and after a parameter has changed. */
} subprocess;

typedef enum ew_scheme { ANY_INPUTS, FROM_FERMI_CONSTANT, FROM_ALPHA } ew_scheme;

typedef struct contract {
    size_t count;
    subprocess *subprocesses;
    ew_scheme scheme;
} contract;

/* Reads an order or a contract into a zeroed struct. Writes the answer to `answer_path` or, if that
 * is NULL, to a file that the order names. Returns false if any line is declined, or a file fails.
 * Free the contract in any case. */
bool contract_read(contract *c, const char *path, const char *answer_path, const char *parameters);
void contract_free(contract *c);

/* Makes the handle if there is none. Returns false if the parameters do not allow it. */
bool subprocess_plan(subprocess *s, const char *parameters);

#endif
