/* A lane as the sum of two doubles, which has 31 digits (Dekker, Numer. Math. 18 (1971) 224).
 *
 * This is C++, so that the kernels' operators work on it unchanged; it needs no C++ library. The
 * including file defines BGME_KERNEL, and BGME_MULTIPLY_ADD likewise for the one function that
 * makes up most of the code. It has simd.h or scalar.h in the namespace `plain`, with a
 * multiply-add that rounds once. */
#ifndef BGME_KERNELS_DOUBLE_DOUBLE_H
#define BGME_KERNELS_DOUBLE_DOUBLE_H

/* Each number takes twice the registers. */
#undef BGME_TILE_ROWS
#define BGME_TILE_ROWS 2
#define BGME_LANE_PARTS 2

/* low is less than the last digit of high. */
template <typename T> struct doubled {
    T high, low;
};

typedef double real;
typedef doubled<plain::lane> lane;
typedef doubled<double> table_entry;
typedef doubled<plain::cell> cell;
using plain::lane_mask;

template <typename T> BGME_KERNEL T fused(T a, T b, T c)
{
    return plain::mul_add(a, b, c);
}

BGME_KERNEL double fused(double a, double b, double c)
{
    return fma(a, b, c);
}

/* a + b exactly, if |a| >= |b|. */
template <typename T> BGME_KERNEL doubled<T> ordered_sum(T a, T b)
{
    const T sum = a + b;
    return {sum, b - (sum - a)};
}

/* The error is below 2^-105 of the larger operand, which is all that the operands hold. */
template <typename T> BGME_KERNEL doubled<T> operator+(doubled<T> a, doubled<T> b)
{
    const T sum = a.high + b.high, of_b = sum - a.high;
    const T error = (a.high - (sum - of_b)) + (b.high - of_b);
    return ordered_sum(sum, error + (a.low + b.low));
}

template <typename T> BGME_KERNEL doubled<T> operator-(doubled<T> a)
{
    return {-a.high, -a.low};
}

template <typename T> BGME_KERNEL doubled<T> operator-(doubled<T> a, doubled<T> b)
{
    return a + -b;
}

/* The low part may be a little too large, which a sum that follows does not mind. */
template <typename T> BGME_KERNEL doubled<T> loose_product(doubled<T> a, doubled<T> b)
{
    const T high = a.high * b.high;
    return {high, fused(a.high, b.low, fused(a.low, b.high, fused(a.high, b.high, -high)))};
}

template <typename T> BGME_KERNEL doubled<T> operator*(doubled<T> a, doubled<T> b)
{
    const doubled<T> product = loose_product(a, b);
    return ordered_sum(product.high, product.low);
}

template <typename T> BGME_KERNEL doubled<T> operator/(doubled<T> a, doubled<T> b)
{
    const doubled<T> first = {a.high / b.high, T{}};
    return ordered_sum(first.high, (a - loose_product(first, b)).high / b.high);
}

BGME_KERNEL table_entry operator*(double a, table_entry b)
{
    return table_entry{a, 0} * b;
}

BGME_KERNEL table_entry operator/(double a, table_entry b)
{
    return table_entry{a, 0} / b;
}

/* The kernels compare only with thresholds, for which the high parts are enough. */
#define BGME_COMPARISON(op)                                                                        \
    BGME_KERNEL lane_mask operator op(lane a, lane b)                                              \
    {                                                                                              \
        return a.high op b.high;                                                                   \
    }
BGME_COMPARISON(<)
BGME_COMPARISON(<=)
BGME_COMPARISON(>)
BGME_COMPARISON(==)

BGME_KERNEL lane load(const cell *at)
{
    return {plain::load(&at->high), plain::load(&at->low)};
}

BGME_KERNEL void store(cell *at, lane value)
{
    plain::store(&at->high, value.high);
    plain::store(&at->low, value.low);
}

BGME_KERNEL void prefetch(const cell *) {}

BGME_KERNEL lane splat(double value)
{
    return {plain::splat(value), plain::splat(0)};
}

BGME_KERNEL lane splat(table_entry value)
{
    return {plain::splat(value.high), plain::splat(value.low)};
}

BGME_KERNEL lane choose(lane_mask mask, lane if_true, lane if_false)
{
    return {plain::choose(mask, if_true.high, if_false.high),
            plain::choose(mask, if_true.low, if_false.low)};
}

BGME_KERNEL lane magnitude(lane a)
{
    return choose(a < splat(0), -a, a);
}

BGME_MULTIPLY_ADD lane mul_add(lane a, lane b, lane c)
{
    return loose_product(a, b) + c;
}

/* One of Newton's steps. */
BGME_KERNEL lane square_root(lane a)
{
    const lane root = {plain::square_root(a.high), plain::splat(0)};
    const plain::lane step = (a - loose_product(root, root)).high / (root.high + root.high);
    return choose(a == splat(0), a, ordered_sum(root.high, step));
}

#endif
