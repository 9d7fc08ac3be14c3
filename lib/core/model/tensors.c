#include "lib/core/model/tensors.h"

typedef bgme_colour_term term;

const bgme_colour_tensor bgme_tensor_one = {1, &(const term){1, {0}}},
                         bgme_tensor_delta = {1, &(const term){1, {2}}},
                         bgme_tensor_t = {1, &(const term){1, {3, 0, 2}}},
                         bgme_tensor_f = {2, (const term[]){{2, {2, 3, 1}}, {-2, {3, 1, 2}}}};

/* clang-format off */
#define TRACE(coefficient, a, b, c, d) \
    {coefficient, {[(a) - 1] = (b), [(b) - 1] = (c), [(c) - 1] = (d), [(d) - 1] = (a)}}

/* f^abe f^cde = -2 Tr([T^a, T^b] [T^c, T^d]) */
#define FF(a, b, c, d) \
    {4, (const term[]){TRACE(-2, a, b, c, d), TRACE(2, b, a, c, d), \
                       TRACE(2, a, b, d, c), TRACE(-2, b, a, d, c)}}
/* clang-format on */

const bgme_colour_tensor bgme_tensors_ff[] = {FF(1, 2, 3, 4), FF(1, 3, 2, 4), FF(1, 4, 2, 3)};
