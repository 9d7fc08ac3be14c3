/* Changes of an event that keep its legs on shell and conserve momentum, and differences along
 * them. It needs no test framework. */
#ifndef TESTS_SUPPORT_TANGENTS_H
#define TESTS_SUPPORT_TANGENTS_H

#include "tests/oracle/random.h"

#include <bgme/bgme.h>

/* The plain sum of products of two [n_legs][4]. */
double plain_product(int n_legs, const double *a, const double *b);

/* Removes all but such a change from v, [n_legs][4]. The legs in the set `held` do not move. */
void make_tangent(const bgme_process *process, const double *momenta, unsigned held, double *v);

/* A random one of length 1. */
void draw_tangent(oracle_random *random, const bgme_process *process, const double *momenta,
                  unsigned held, double *tangent);

/* The derivative of the value of a batch's first event, by central differences of eighth order, or
 * NaN if a call fails. The handle must have `precision=double-double momenta=trust`, with which it
 * bends the straight line back onto the shells. The batch must have `event_ids` if it draws. */
double difference_along(const bgme_process *process, const bgme_batch *batch, const double *tangent,
                        double step);

#endif
