/* The outer products of vertices.h for the antisymmetric tensor, whose six cells are its electric
 * part and then its magnetic one. */
#ifndef BGME_KERNELS_TENSOR_H
#define BGME_KERNELS_TENSOR_H

#include "lib/core/kernels/vertices.h"

BGME_KERNEL vec4 load_part(const cell *tensor, int magnetic)
{
    const cell *at = tensor + 3 * magnetic;
    return make_vec4(splat(0), load(at), load(at + 1), load(at + 2));
}

BGME_KERNEL void wedge(const product *p)
{
    for (int i = 0; i < p->a.count; i++) {
        const vec4 a = scale(splat(p->factor), load_vec4(state(p->a, i)));
        for (int j = 0; j < p->b.count; j++) {
            cell *out = p->out + place(p->a, i) + place(p->b, j);
            const vec4 b = load_vec4(state(p->b, j));
            BGME_UNROLL
            for (int magnetic = 0; magnetic < 2; magnetic++) {
                const vec4 sum =
                    add_wedge(a, b, magnetic, p->fresh ? zero_vec4() : load_part(out, magnetic));
                store(out + 3 * magnetic, sum.x);
                store(out + 3 * magnetic + 1, sum.y);
                store(out + 3 * magnetic + 2, sum.z);
            }
        }
    }
}

BGME_KERNEL void contract_tensor(const product *p)
{
    for (int i = 0; i < p->a.count; i++) {
        const vec4 a = scale(splat(p->factor), load_vec4(state(p->a, i)));
        for (int j = 0; j < p->b.count; j++) {
            cell *out = p->out + place(p->a, i) + place(p->b, j);
            const cell *tensor = state(p->b, j);
            const vec4 sum =
                add_contracted_tensor(a, load_part(tensor, 0), false, vec4_so_far(p, out));
            store_vec4(out, add_contracted_tensor(a, load_part(tensor, 1), true, sum));
        }
    }
}

BGME_KERNEL void dot_tensors(const product *p)
{
    for (int i = 0; i < p->a.count; i++) {
        vec4 form[2];
        BGME_UNROLL
        for (int magnetic = 0; magnetic < 2; magnetic++)
            form[magnetic] =
                tensor_form(splat(p->factor), load_part(state(p->a, i), magnetic), magnetic);
        for (int j = 0; j < p->b.count; j++) {
            cell *out = p->out + place(p->a, i) + place(p->b, j);
            lane sum = sum_so_far(p, out);
            BGME_UNROLL
            for (int magnetic = 0; magnetic < 2; magnetic++)
                sum = add_space_form(form[magnetic], load_part(state(p->b, j), magnetic), sum);
            store(out, sum);
        }
    }
}

BGME_KERNEL void epsilon(const product *p)
{
    for (int i = 0; i < p->a.count; i++) {
        const vec4 a = scale(splat(p->factor), load_vec4(state(p->a, i)));
        for (int j = 0; j < p->b.count; j++) {
            const vec4 b = load_vec4(state(p->b, j));
            for (int k = 0; k < p->c.count; k++) {
                cell *out = p->out + place(p->a, i) + place(p->b, j) + place(p->c, k);
                store_vec4(out, add_epsilon(a, b, load_vec4(state(p->c, k)), vec4_so_far(p, out)));
            }
        }
    }
}

#endif
