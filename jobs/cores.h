// The part of pool_usable_cores that reads control groups.
#pragma once

#include <stdint.h>

// The tightest CPU quota, in cores rounded up, of a process's control groups and their ancestors; UINT32_MAX if there
// is none. `membership` is a file like /proc/self/cgroup, and `root` a folder like /sys/fs/cgroup.
uint32_t cores_in_quota(const char *membership, const char *root);
