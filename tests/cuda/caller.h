/* What a program that keeps its events on a GPU does itself. Any failure ends the test. */
#ifndef TESTS_CUDA_CALLER_H
#define TESTS_CUDA_CALLER_H

#include <bgme/bgme.h>

typedef struct caller caller;

/* Has a stream of its own on the device. Its context is current only inside these functions. */
caller *caller_open(int device);

/* Frees its arrays too. */
void caller_close(caller *self);

void *caller_stream(const caller *self);

/* Makes its context current for the caller's own work, and ends that. */
void caller_enter(const caller *self);
void caller_leave(void);

/* A device array, which is filled on the stream from `source` unless that is NULL. */
void *caller_array(caller *self, const void *source, size_t bytes);

/* Copies from the device on the stream, and waits. */
void caller_fetch(const caller *self, void *target, const void *array, size_t bytes);

/* Captures what is enqueued on its stream until the end, as a graph. That runs nothing. */
void caller_begin_capture(const caller *self);
void caller_end_capture(caller *self);
void caller_launch_graph(const caller *self);

/* Copies to the device on the stream. */
void caller_fill(const caller *self, void *array, const void *source, size_t bytes);

void caller_wait(const caller *self);

/* A batch on the stream with these momenta and room for values and statuses. */
bgme_batch caller_batch(caller *self, const bgme_process *process, size_t n_events,
                        const double *momenta);

#endif
