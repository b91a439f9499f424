#include "daemon/service/budget.h"

#include "jobs/clock.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#define FRESH_FOR CLOCK_MILLISECOND
// Work that takes much ends that early, so it matters only for what others take of a cgroup.
#define FRESH_FOR_TICKS (100 * CLOCK_MILLISECOND)
#define BETWEEN_TRIMS (250 * CLOCK_MILLISECOND)

// A limit this high stands for none.
#define BOUNDLESS (INT64_C(1) << 60)
// More than any ceiling, and little enough to be summed.
#define MOST_ESTIMATED (INT64_C(1) << 52)

enum {
    MEBIBYTE = 1 << 20,
    // The reserve is this much, and one part in so many of the ceiling.
    LEAST_RESERVE = 16 * MEBIBYTE,
    RESERVE_SHARE = 16,
    // Arrays and rings are mapped at up to twice the size that is written.
    ADDRESSES_PER_BYTE = 2,
    TEXT_SIZE = 8192,
};

// Reading /proc and /sys

static int open_in(const char *folder, const char *name) {
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return open(path, O_RDONLY | O_CLOEXEC);
}

// It is empty if it cannot be read.
static char *read_text(int descriptor, char text[TEXT_SIZE]) {
    ssize_t size = descriptor < 0 ? 0 : pread(descriptor, text, TEXT_SIZE - 1, 0);
    text[size > 0 ? size : 0] = '\0';
    return text;
}

static char *read_file(const char *folder, const char *name, char text[TEXT_SIZE]) {
    int descriptor = open_in(folder, name);
    read_text(descriptor, text);
    if (descriptor >= 0) close(descriptor);
    return text;
}

static int64_t number_after(const char *text, const char *key) {
    const char *found = strstr(text, key);
    return found ? strtoll(found + strlen(key), NULL, 10) : 0;
}

static void cgroup_close(const Cgroup *cgroup) {
    if (cgroup->usage >= 0) close(cgroup->usage);
    if (cgroup->stats >= 0) close(cgroup->stats);
}

// `line` is the rest of one in /proc/self/cgroup, from its path on. A container may see only the end of that path, as
// the top of its mount.
static void cgroup_search(Cgroup *tightest, const char *root, const char *line, bool unified) {
    char folder[PATH_MAX], text[TEXT_SIZE];
    const char *mount = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    snprintf(folder, sizeof folder, "%s%s%.*s/", root, mount, (int)strcspn(line, "\n"), line);
    for (char *slash; (slash = strrchr(folder, '/')) && (size_t)(slash - folder) >= strlen(root) + strlen(mount);) {
        *slash = '\0';
        int64_t limit = number_after(read_file(folder, unified ? "memory.max" : "memory.limit_in_bytes", text), "");
        if (limit <= 0 || limit >= BOUNDLESS || (tightest->limit && limit > tightest->limit)) continue;
        cgroup_close(tightest);
        *tightest = (Cgroup){limit, open_in(folder, unified ? "memory.current" : "memory.usage_in_bytes"),
                             open_in(folder, "memory.stat"), unified};
    }
}

static Cgroup cgroup_find(const char *root) {
    Cgroup cgroup = {.usage = -1, .stats = -1};
    char text[TEXT_SIZE];
    read_file(root, "proc/self/cgroup", text);
    const char *old = strstr(text, ":memory:"), *unified = strstr(text, "0::");
    if (old || unified) cgroup_search(&cgroup, root, old ? old + strlen(":memory:") : unified + strlen("0::"), !old);
    return cgroup;
}

// Cached files give way when memory is wanted. They are slower to count, so that waits until it matters.
static int64_t cgroup_used(const Cgroup *cgroup) {
    char text[TEXT_SIZE];
    int64_t used = number_after(read_text(cgroup->usage, text), "");
    if (used < cgroup->limit / 8) return used;
    read_text(cgroup->stats, text);
    return used - number_after(text, cgroup->unified ? "\ninactive_file " : "\ntotal_inactive_file ") -
           number_after(text, cgroup->unified ? "\nactive_file " : "\ntotal_active_file ");
}

// Ceilings

typedef struct {
    const char *name;
    int64_t room, reserve;
} Ceiling;

static void keep_tighter(Ceiling *tightest, const char *name, int64_t limit, int64_t used) {
    int64_t reserve = LEAST_RESERVE + limit / RESERVE_SHARE;
    if (limit - used - reserve < tightest->room) *tightest = (Ceiling){name, limit - used - reserve, reserve};
}

// Or 0.
static int64_t address_limit(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur < BOUNDLESS ? (int64_t)limit.rlim_cur : 0;
}

static int64_t at_least_zero(int64_t bytes) {
    return bytes > 0 ? bytes : 0;
}

static int64_t spare(const Budget *budget) {
    return budget->room - budget->promised - budget->held;
}

uint64_t budget_measure(Budget *budget) {
    char text[TEXT_SIZE], *rest = NULL;
    int64_t page = sysconf(_SC_PAGESIZE), mapped = strtoll(read_text(budget->sizes, text), &rest, 10) * page;
    int64_t resident = strtoll(rest, NULL, 10) * page, addresses = address_limit();
    Ceiling ceiling = {.room = INT64_MAX};
    keep_tighter(&ceiling, "its `memory` limit", budget->limit, resident);
    if (addresses) keep_tighter(&ceiling, "its RLIMIT_AS", addresses / ADDRESSES_PER_BYTE, mapped / ADDRESSES_PER_BYTE);
    if (budget->cgroup.limit)
        keep_tighter(&ceiling, "its cgroup's limit", budget->cgroup.limit, cgroup_used(&budget->cgroup));
    budget->resident = resident;
    budget->room = ceiling.room;
    budget->reserve = ceiling.reserve;
    budget->tightest = ceiling.name;
    budget->stale_at = clock_now() + FRESH_FOR;
    return (uint64_t)at_least_zero(spare(budget));
}

void budget_open(Budget *budget, uint64_t limit, const char *root) {
    *budget = (Budget){.limit = (int64_t)limit, .sizes = open_in(root, "proc/self/statm"), .cgroup = cgroup_find(root)};
    // A thread's own heap would take 64 MiB of addresses at some unforeseen moment.
    if (address_limit()) mallopt(M_ARENA_MAX, 1);
    budget_measure(budget);
}

void budget_close(Budget *budget) {
    if (budget->sizes >= 0) close(budget->sizes);
    cgroup_close(&budget->cgroup);
}

// The heap keeps what has been freed, so it is asked for that before anything is refused.
static bool has_room(Budget *budget, int64_t bytes) {
    int64_t now = clock_now();
    if (now >= budget->stale_at) budget_measure(budget);
    if (bytes <= budget->room) return true;
    if (now < budget->trim_at) return false;
    budget->trim_at = now + BETWEEN_TRIMS;
    malloc_trim(0);
    budget_measure(budget);
    return bytes <= budget->room;
}

static int64_t bounded(uint64_t bytes) {
    return bytes < MOST_ESTIMATED ? (int64_t)bytes : MOST_ESTIMATED;
}

// `aside` is what others have set aside.
static bool check_beside(Budget *budget, int64_t bytes, int64_t aside, Refusal *refusal) {
    return has_room(budget, bytes + aside) ||
           refuse(refusal, REFUSED_LIMIT, NULL,
                  "this needs %" PRId64 " MiB of memory or more, and the daemon has %" PRId64 " to spare under %s",
                  (bytes + MEBIBYTE - 1) / MEBIBYTE, at_least_zero(budget->room - aside) / MEBIBYTE, budget->tightest);
}

bool budget_check(Budget *budget, uint64_t bytes, Refusal *refusal) {
    return check_beside(budget, bounded(bytes), budget->promised + budget->held, refusal);
}

// It sets them aside first, so that of two threads which ask at once, one sees the other.
bool budget_hold(Budget *budget, Hold *hold, uint64_t bytes, Refusal *refusal) {
    int64_t more = at_least_zero(bounded(bytes) - hold->bytes);
    int64_t others = atomic_fetch_add(&budget->held, more) - hold->bytes;
    if (!check_beside(budget, bounded(bytes), others + budget->promised, refusal)) {
        budget->held -= more;
        return false;
    }
    hold->bytes += more;
    return true;
}

// What was set aside has since been taken, and must be measured before it stops being counted.
void budget_release(Budget *budget, Hold *hold) {
    if (hold->bytes >= MEBIBYTE) budget_measure(budget);
    budget->held -= hold->bytes;
    hold->bytes = 0;
}

void budget_promise(Budget *budget, Hold *hold, uint64_t bytes) {
    int64_t more = bounded(bytes) - hold->bytes;
    if (more == 0) return;
    if (llabs(more) >= MEBIBYTE) budget_measure(budget);
    budget->promised += more;
    hold->bytes += more;
}

// A hold is counted twice while its work goes on, once as it is and once as measured, so it is kept off the reserve.
uint64_t budget_for_tick(Budget *budget) {
    if (clock_now() >= budget->stale_at + FRESH_FOR_TICKS) budget_measure(budget);
    int64_t overdrawn = at_least_zero(budget->promised - budget->room);
    return (uint64_t)(at_least_zero(spare(budget)) / 2 + at_least_zero(budget->reserve / 4 - overdrawn));
}

bool budget_check_reserve(Budget *budget, Refusal *refusal) {
    return has_room(budget, -budget->reserve / 2) ||
           refuse(refusal, REFUSED_LIMIT, NULL, "the daemon has all but run out of memory under %s; destroy something",
                  budget->tightest);
}
