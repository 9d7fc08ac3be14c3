/* A thread takes an event. The library's kernel takes a whole batch, with strides and statuses, and
 * a coupling table. */
#ifdef __cplusplus
#define C_LINKAGE extern "C"
#else
#define C_LINKAGE
#endif

BGME_KERNEL void evaluate_thread(const bgme_events *events, const double *couplings)
{
    const size_t event = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    cell arena[ARENA_CELLS];
    if (is_live(events, event)) evaluate_lanes(events, event, couplings, arena);
}

#ifdef BGME_FOR_LIBRARY
C_LINKAGE __global__ void BGME_ENTRY(const bgme_events events, const double *__restrict__ couplings)
{
    evaluate_thread(&events, couplings);
}
#else
C_LINKAGE __global__ void BGME_ENTRY(size_t n_events, const double *momenta, const double *alpha_s,
                                     double *me2)
{
    const bgme_events events = packed_events(n_events, momenta, alpha_s, me2);
    evaluate_thread(&events, frozen_couplings);
}
#endif
