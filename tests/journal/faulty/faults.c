// Linked into the daemon in place of a few functions. A file in the working folder switches each fault on.
#include "daemon/geometry/fabric/fabric.h"
#include "daemon/physics/physics.h"
#include "daemon/service/snapshot/snapshot_file.h"
#include "ipc/disk.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

// NOLINTBEGIN(clang-diagnostic-reserved-identifier): the linker's
__typeof__(body_apply_impulse) __real_body_apply_impulse, __wrap_body_apply_impulse;
__typeof__(world_step) __real_world_step, __wrap_world_step;
__typeof__(disk_write) __real_disk_write, __wrap_disk_write;
__typeof__(disk_sync) __real_disk_sync, __wrap_disk_sync;
__typeof__(snapshot_file_encode) __real_snapshot_file_encode, __wrap_snapshot_file_encode;
__typeof__(fabric_build) __real_fabric_build, __wrap_fabric_build;

static bool is_on(const char *fault) {
    return access(fault, F_OK) == 0;
}

static void wait_while_on(const char *fault) {
    while (is_on(fault)) usleep(500);
}

// The kernel keeps 15 bytes of a name.
static bool is_thread(const char *wanted) {
    char name[16] = "";
    prctl(PR_GET_NAME, name);
    return strncmp(name, wanted, sizeof name - 1) == 0;
}

void __wrap_body_apply_impulse(World *world, BodyId id, Vec3 impulse, const Position *point, Vec3 angular_impulse) {
    if (is_on("impulse-crashes")) abort();
    if (is_on("impulse-is-killed")) raise(SIGKILL);
    if (is_on("impulse-differs")) impulse.x += 1;
    __real_body_apply_impulse(world, id, impulse, point, angular_impulse);
}

void __wrap_world_step(World *world, Stepper *stepper) {
    if (world_counts(world).tick == 5 && is_on("tick-6-crashes")) abort();
    __real_world_step(world, stepper);
}

int __wrap_disk_write(Disk *disk, int descriptor, uint64_t offset, struct iovec *parts, uint32_t count) {
    wait_while_on("writes-wait");
    if (is_on("groups-lag") && is_thread("atoll-journal")) {
        __real_disk_write(disk, descriptor, offset, parts, count - 1);
        usleep(3000);
    }
    if (offset > 0 && is_on("checkpoints-are-holed") && is_thread("atoll-checkpoint")) offset++;
    if (!is_on("writes-fail")) return __real_disk_write(disk, descriptor, offset, parts, count);
    __real_disk_write(disk, descriptor, offset, parts, count - 1);
    return EIO;
}

int __wrap_disk_sync(Disk *disk, int descriptor) {
    wait_while_on("syncs-wait");
    return is_on("syncs-fail") ? EIO : __real_disk_sync(disk, descriptor);
}

bool __wrap_snapshot_file_encode(const Realm *realm, msgpack_sbuffer *file, Refusal *refusal) {
    bool done = __real_snapshot_file_encode(realm, file, refusal);
    if (done && is_on("states-are-garbled")) file->data[file->size / 2] ^= 1;
    return done;
}

Fabric *__wrap_fabric_build(const FabricForm *form, const atomic_bool *cancel, ShapeError *error) {
    if (is_thread("atoll-mesher")) wait_while_on("builds-wait");
    return __real_fabric_build(form, cancel, error);
}
// NOLINTEND(clang-diagnostic-reserved-identifier)
