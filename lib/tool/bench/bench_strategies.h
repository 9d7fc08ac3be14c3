/* bgme bench --strategies: what each colour and helicity strategy costs on a process. */
#ifndef TOOL_BENCH_STRATEGIES_H
#define TOOL_BENCH_STRATEGIES_H

#include "lib/tool/bench/points.h"

/* `options` apply to every strategy. Reports its own failures. */
bool bench_strategies(const char *process, const char *options, struct phase_space space,
                      double seconds, bool as_json);

#endif
