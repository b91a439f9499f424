#include "clients/ctl/wait.h"

#include "jobs/clock.h"

#include <math.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

// How often the output is looked at, while nothing comes.
static const double IDLE_SECONDS = 0.1;

int64_t wait_end_after(double seconds) {
    return seconds > 0 ? clock_now() + (int64_t)(seconds * CLOCK_SECOND) : CLOCK_NEVER;
}

void wait_until(int64_t time) {
    int64_t left = time - clock_now();
    struct timespec span = clock_timespec(left > 0 ? left : 0);
    if (ppoll(&(struct pollfd){.fd = STDOUT_FILENO}, 1, &span, NULL) > 0) raise(SIGPIPE);
}

double wait_slice(int64_t end) {
    wait_until(0);
    return fmax(0, fmin(IDLE_SECONDS, (double)(end - clock_now()) / CLOCK_SECOND));
}
