/* Colour operators between the tensors of whole diagrams. */
#ifndef ORACLE_CORRELATORS_H
#define ORACLE_CORRELATORS_H

#include "diagrams.h"

/* <C_a| T_i.T_j |C_b> as [amplitude a][amplitude b], for the caller to free. With i == j it is
 * without the operator. */
oracle_real *oracle_colour_operator(oracle_diagrams *diagrams, const oracle_process *process, int i,
                                    int j);

#endif
