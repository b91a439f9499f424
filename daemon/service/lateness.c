#include "daemon/service/lateness.h"

static uint32_t count_up_to(const Lateness *lateness, int64_t nanoseconds) {
    uint32_t low = 0, high = lateness->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (lateness->sorted[middle] <= nanoseconds)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void lateness_note(Lateness *lateness, int64_t nanoseconds) {
    int64_t *sorted = lateness->sorted;
    if (lateness->count == LATENESS_TICKS) {
        uint32_t after = count_up_to(lateness, lateness->recent[lateness->next]);
        memmove(sorted + after - 1, sorted + after, (lateness->count-- - after) * sizeof *sorted);
    }
    uint32_t place = count_up_to(lateness, nanoseconds);
    memmove(sorted + place + 1, sorted + place, (lateness->count++ - place) * sizeof *sorted);
    sorted[place] = lateness->recent[lateness->next] = nanoseconds;
    lateness->next = (lateness->next + 1) % LATENESS_TICKS;
}

int64_t lateness_percentile(const Lateness *lateness, uint32_t percent) {
    return lateness->count ? lateness->sorted[(lateness->count * percent - 1) / 100] : 0;
}

uint32_t lateness_count_over(const Lateness *lateness, int64_t nanoseconds) {
    return lateness->count - count_up_to(lateness, nanoseconds);
}
