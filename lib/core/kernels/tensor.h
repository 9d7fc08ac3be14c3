/* The antisymmetric tensor T that splits the four-gluon vertex for dressed currents (Duhr, Hoeche
 * and Maltoni, hep-ph/0607057). Its six cells are E_i = T^0i, then B_i = epsilon_ijk T^jk / 2. */
#ifndef BGME_KERNELS_TENSOR_H
#define BGME_KERNELS_TENSOR_H

#include "lib/core/kernels/vertices.h"

/* Adds a b - c d to a cell. */
BGME_KERNEL void add_minor(const product *p, cell *out, lane a, lane b, lane c, lane d)
{
    store(out, mul_sub(c, d, mul_add(a, b, sum_so_far(p, out))));
}

/* a^mu b^nu - a^nu b^mu */
BGME_KERNEL void wedge(const product *p)
{
    for (int i = 0; i < p->a.count; i++) {
        const vec4 a = scale(splat(p->op->factor), load_vec4(state(p->a, i)));
        for (int j = 0; j < p->b.count; j++) {
            cell *out = p->out + place(p->a, i) + place(p->b, j);
            const vec4 b = load_vec4(state(p->b, j));
            add_minor(p, out, a.t, b.x, a.x, b.t);
            add_minor(p, out + 1, a.t, b.y, a.y, b.t);
            add_minor(p, out + 2, a.t, b.z, a.z, b.t);
            add_minor(p, out + 3, a.y, b.z, a.z, b.y);
            add_minor(p, out + 4, a.z, b.x, a.x, b.z);
            add_minor(p, out + 5, a.x, b.y, a.y, b.x);
        }
    }
}

/* a_mu T^mu^nu = (a.E, a^0 E + a x B) */
BGME_KERNEL void contract_tensor(const product *p)
{
    for (int i = 0; i < p->a.count; i++) {
        const vec4 a = scale(splat(p->op->factor), load_vec4(state(p->a, i)));
        for (int j = 0; j < p->b.count; j++) {
            cell *out = p->out + place(p->a, i) + place(p->b, j);
            const cell *t = state(p->b, j);
            const lane ex = load(t), ey = load(t + 1), ez = load(t + 2);
            const lane bx = load(t + 3), by = load(t + 4), bz = load(t + 5);
            const vec4 s = vec4_so_far(p, out);
            store(out, mul_add(a.z, ez, mul_add(a.y, ey, mul_add(a.x, ex, s.t))));
            store(out + 1, mul_sub(a.z, by, mul_add(a.y, bz, mul_add(a.t, ex, s.x))));
            store(out + 2, mul_sub(a.x, bz, mul_add(a.z, bx, mul_add(a.t, ey, s.y))));
            store(out + 3, mul_sub(a.y, bx, mul_add(a.x, by, mul_add(a.t, ez, s.z))));
        }
    }
}

/* a_mu_nu b^mu^nu / 2 = B.B' - E.E' */
BGME_KERNEL void dot_tensors(const product *p)
{
    for (int i = 0; i < p->a.count; i++) {
        lane form[6];
        BGME_UNROLL
        for (int k = 0; k < 6; k++)
            form[k] = splat(k < 3 ? -p->op->factor : p->op->factor) * load(state(p->a, i) + k);
        for (int j = 0; j < p->b.count; j++) {
            cell *out = p->out + place(p->a, i) + place(p->b, j);
            lane sum = sum_so_far(p, out);
            BGME_UNROLL
            for (int k = 0; k < 6; k++) sum = mul_add(form[k], load(state(p->b, j) + k), sum);
            store(out, sum);
        }
    }
}

#endif
