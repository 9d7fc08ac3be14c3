#include "lib/tool/support/interruption.h"

#include "lib/tool/support/output.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

/* Launchers such as `timeout` send a signal both to a program and to its group. No hand is as fast.
 */
enum { ECHO_MILLISECONDS = 20 };

static atomic_bool interrupted;
static atomic_llong first_ctrl_c; /* In milliseconds; 0 before it. */

static void note_interruption(int number)
{
    interrupted = true;
    if (number != SIGINT) return;
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    const long long now = 1 + time.tv_sec * 1000LL + time.tv_nsec / 1000000;
    if (!first_ctrl_c) first_ctrl_c = now;
    if (now < first_ctrl_c + ECHO_MILLISECONDS) return;
    output_remove_temporary();
    _exit(STATUS_INTERRUPTED);
}

void catch_interruptions(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGXCPU, SIGUSR1};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction action;
        sigaction(signals[i], NULL, &action);
        if (action.sa_handler == SIG_IGN) continue; /* Under nohup, or as a background job */
        action = (struct sigaction){.sa_handler = note_interruption, .sa_flags = SA_RESTART};
        sigaction(signals[i], &action, NULL);
    }
}

bool is_interrupted(void)
{
    return interrupted;
}
