#include "jobs/cores.h"

#include "jobs/pool.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Reads up to two numbers. One that is missing, or is "max", gives 0.
static void read_numbers(const char *folder, const char *name, long long numbers[2]) {
    char path[PATH_MAX], line[64] = "";
    FILE *file = snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;
    if (file && !fgets(line, sizeof line, file)) line[0] = '\0';
    if (file) fclose(file);
    char *rest;
    numbers[0] = strtoll(line, &rest, 10);
    numbers[1] = strtoll(rest, NULL, 10);
}

static uint32_t group_quota(const char *folder) {
    long long limit[2], period[2];
    read_numbers(folder, "cpu.max", limit);
    if (limit[0] <= 0) { // version 1 has a file for each
        read_numbers(folder, "cpu.cfs_quota_us", limit);
        read_numbers(folder, "cpu.cfs_period_us", period);
        limit[1] = period[0];
    }
    if (limit[0] <= 0 || limit[1] <= 0 || limit[0] / limit[1] >= UINT32_MAX) return UINT32_MAX;
    return (uint32_t)((limit[0] - 1) / limit[1] + 1);
}

// A line is "ID:CONTROLLERS:/PATH", and each set of controllers is mounted in a folder of that name.
static uint32_t line_quota(char *line, const char *root) {
    strsep(&line, ":");
    const char *controllers = strsep(&line, ":"), *group = strsep(&line, "\n");
    char folder[PATH_MAX];
    if (!group || snprintf(folder, sizeof folder, "%s/%s%s", root, controllers, group) >= PATH_MAX) return UINT32_MAX;
    uint32_t tightest = UINT32_MAX;
    while (strlen(folder) > strlen(root)) {
        uint32_t quota = group_quota(folder);
        if (quota < tightest) tightest = quota;
        *strrchr(folder, '/') = '\0';
    }
    return tightest;
}

uint32_t cores_in_quota(const char *membership, const char *root) {
    uint32_t tightest = UINT32_MAX;
    FILE *file = fopen(membership, "re");
    if (!file) return tightest;
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        uint32_t quota = line_quota(line, root);
        if (quota < tightest) tightest = quota;
    }
    fclose(file);
    return tightest;
}

uint32_t pool_usable_cores(void) {
    cpu_set_t mask;
    long cores = sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : sysconf(_SC_NPROCESSORS_ONLN);
    long quota = cores_in_quota("/proc/self/cgroup", "/sys/fs/cgroup");
    if (cores > quota) cores = quota;
    if (cores > POOL_MAX_THREADS) cores = POOL_MAX_THREADS;
    return cores > 1 ? (uint32_t)cores : 1;
}
