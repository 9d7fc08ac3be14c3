/* Kernels are written to be inlined, so that their constant arguments fold away. Without the
 * optimiser nothing folds, and forced inlining would only take minutes and gigabytes to compile. */
#ifndef BGME_BACKENDS_CPU_INLINING_H
#define BGME_BACKENDS_CPU_INLINING_H

#ifdef __OPTIMIZE__
#define BGME_KERNEL static inline __attribute__((always_inline))
#else
#define BGME_KERNEL static inline
#endif

#endif
