#include "daemon/service/journal/crash_guard.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static const char CRASHES[] = "crashes";
static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

// A signal handler has no other way to be told.
static struct {
    int descriptor;
    RecordPlace place;
    atomic_flag noted; // several workers can crash at once
    struct sigaction before[COUNT_OF(faults)];
} guard;

static void restore_handlers(void) {
    for (size_t i = 0; i < COUNT_OF(faults); i++) sigaction(faults[i], &guard.before[i], NULL);
}

static void on_fault(int number) {
    if (guard.place.number && !atomic_flag_test_and_set(&guard.noted))
        (void)!write(guard.descriptor, &guard.place, sizeof guard.place);
    restore_handlers();
    raise(number);
}

bool crash_guard_raise(const Folder *folder, Crashes *earlier_crashes, Refusal *refusal) {
    guard.descriptor = openat(folder->descriptor, CRASHES, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (guard.descriptor < 0) return folder_refuse(folder, "open", CRASHES, errno, refusal);
    for (RecordPlace place; read(guard.descriptor, &place, sizeof place) == sizeof place;)
        array_push(earlier_crashes, place);
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        sigaction(faults[i], &(struct sigaction){.sa_handler = on_fault, .sa_flags = SA_ONSTACK}, &guard.before[i]);
    return true;
}

void crash_guard_note(RecordPlace place) {
    guard.place = place;
}

void crash_guard_lift(void) {
    restore_handlers();
    close(guard.descriptor);
}

void crash_guard_clear(const Folder *folder) {
    unlinkat(folder->descriptor, CRASHES, 0);
}

bool crashed_twice(const Crashes *crashes, RecordPlace place) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < crashes->count; i++) count += memcmp(&crashes->items[i], &place, sizeof place) == 0;
    return count >= 2;
}
