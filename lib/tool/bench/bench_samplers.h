/* bgme bench --sampler: the speed, bias and chi-square of the five methods on one model. */
#ifndef TOOL_BENCH_SAMPLERS_H
#define TOOL_BENCH_SAMPLERS_H

#include "lib/tool/commands/command.h"

enum exit_status bench_samplers(const struct arguments *arguments);

#endif
