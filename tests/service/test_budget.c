// The ceilings on memory, read from a mock of /proc and /sys.
#include "daemon/service/budget.h"
#include "tests/support/test.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define MIB (UINT64_C(1) << 20)

static void put_file(const char *root, const char *name, const char *text) {
    char path[256];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    FILE *file = fopen(path, "we");
    EXPECT(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

// In both versions, a parent allows 256 MiB and has 200 in use, 72 of them for cached files.
static void mock_cgroups(const char *root, bool unified) {
    if (unified) {
        put_file(root, "proc/self/cgroup", "0::/games/atoll/main\n");
        put_file(root, "sys/fs/cgroup/games/atoll/main/memory.max", "max\n");
        put_file(root, "sys/fs/cgroup/games/atoll/memory.max", "1073741824\n");
        put_file(root, "sys/fs/cgroup/games/memory.max", "268435456\n");
        put_file(root, "sys/fs/cgroup/games/memory.current", "209715200\n");
        put_file(root, "sys/fs/cgroup/games/memory.stat", "anon 1\ninactive_file 67108864\nactive_file 8388608\n");
        return;
    }
    put_file(root, "proc/self/cgroup", "5:cpu:/\n4:memory:/unseen/atoll\n0::/\n");
    put_file(root, "sys/fs/cgroup/memory/memory.limit_in_bytes", "268435456\n");
    put_file(root, "sys/fs/cgroup/memory/memory.usage_in_bytes", "209715200\n");
    put_file(root, "sys/fs/cgroup/memory/memory.stat",
             "cache 1\nactive_file 5\ntotal_inactive_file 67108864\ntotal_active_file 8388608\n");
}

static void mock_resident(const char *root, uint64_t bytes) {
    char text[64];
    snprintf(text, sizeof text, "1 %ld 0 0\n", (long)bytes / sysconf(_SC_PAGESIZE));
    put_file(root, "proc/self/statm", text);
}

// The reserve is 32 MiB, and so 124 are spare.
TEST(what_is_set_aside_is_no_one_elses) {
    char root[] = "/tmp/atoll-test-XXXXXX";
    EXPECT(mkdtemp(root));
    mock_resident(root, 100 * MIB);
    Budget budget;
    Refusal refusal;
    Hold first = {0}, second = {0}, promise = {0};
    budget_open(&budget, 256 * MIB, root);
    EXPECT(budget_hold(&budget, &first, 60 * MIB, &refusal) && budget_hold(&budget, &first, 100 * MIB, &refusal));
    EXPECT(!budget_hold(&budget, &second, 25 * MIB, &refusal) && strstr(refusal.message, "24 to spare"));
    EXPECT(!budget_check(&budget, 25 * MIB, &refusal) && budget_for_tick(&budget) == (12 + 8) * MIB);

    // The work has taken most of its estimate, and counts twice until it ends. A tick keeps its part of the reserve.
    mock_resident(root, 190 * MIB);
    EXPECT(budget_measure(&budget) == 0 && budget_for_tick(&budget) == 8 * MIB);
    budget_release(&budget, &first);
    EXPECT(budget_measure(&budget) == 34 * MIB);

    budget_promise(&budget, &promise, 39 * MIB);
    EXPECT(!budget_check(&budget, 1, &refusal) && budget_for_tick(&budget) == 3 * MIB);
    budget_promise(&budget, &promise, 4 * MIB);
    EXPECT(budget_measure(&budget) == 30 * MIB);
    budget_close(&budget);
    EXPECT(nftw(root, remove_entry, 8, FTW_DEPTH) == 0);
}

TEST_ROUNDS(the_tightest_ceiling_decides, 2) {
    char root[] = "/tmp/atoll-test-XXXXXX";
    EXPECT(mkdtemp(root));
    mock_cgroups(root, _i);
    mock_resident(root, 100 * MIB);
    Budget budget;
    Refusal refusal;
    budget_open(&budget, 512 * MIB, root);
    EXPECT(budget_measure(&budget) == (256 - 128 - 32) * MIB && budget_check(&budget, 96 * MIB, &refusal));
    EXPECT(!budget_check(&budget, 96 * MIB + 1, &refusal) && strstr(refusal.message, "96 to spare under its cgroup"));

    // The reserve under the daemon's own limit is 48 MiB.
    mock_resident(root, 480 * MIB);
    EXPECT(budget_measure(&budget) == 0 && budget_check_reserve(&budget, &refusal));
    EXPECT(!budget_check(&budget, 1, &refusal) && strstr(refusal.message, "`memory`"));
    mock_resident(root, 490 * MIB);
    budget_measure(&budget);
    EXPECT(!budget_check_reserve(&budget, &refusal) && refusal.code == REFUSED_LIMIT);
    budget_close(&budget);
    EXPECT(nftw(root, remove_entry, 8, FTW_DEPTH) == 0);
}
