#include "tests/fuzz/support/fuzz.h"

#include "tests/fuzz/support/node.h"
#include "tests/fuzz/support/simulation.h"

#include <glob.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#pragma weak fuzz_mutate

// Bytes that one blind change may add. Long inputs are slow, and seldom reach further.
enum { MOST_GROWTH = 128 };

const char *const sample_scenes[] = {
    "tests/service/saved/fair.json", "tests/fuzz/seeds/park.json", "tests/fuzz/seeds/laundry.json",
    "examples/bridge.json",          "examples/crane.json",        "examples/crank.json",
    "examples/quarry.json",          "examples/yard.json",         NULL};

void fuzz_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("FINDING: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\n", stderr);
    va_end(arguments);
    abort();
}

msgpack_sbuffer fuzz_read_file(const char *path) {
    char whole[PATH_MAX], block[4096];
    snprintf(whole, sizeof whole, SOURCE_DIR "/%s", path);
    FILE *file = fopen(whole, "rb");
    if (!file) fuzz_fail("cannot read %s", whole);
    msgpack_sbuffer contents = {0};
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;) msgpack_sbuffer_write(&contents, block, size);
    fclose(file);
    return contents;
}

MemoryFile memory_file(const char *bytes, size_t size) {
    MemoryFile file = {.descriptor = memfd_create("input", MFD_CLOEXEC)};
    if (write(file.descriptor, bytes, size) != (ssize_t)size) fuzz_fail("cannot write a file in memory");
    snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.descriptor);
    return file;
}

void seeds_add(Seeds *seeds, const char *bytes, size_t size) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/seed-%u", seeds->folder, seeds->count++);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0) fuzz_fail("cannot write %s", path);
}

void seeds_add_files(Seeds *seeds, const char *pattern) {
    char whole[PATH_MAX];
    snprintf(whole, sizeof whole, SOURCE_DIR "/%s", pattern);
    glob_t found;
    if (glob(whole, 0, NULL, &found) != 0) fuzz_fail("no file matches %s", whole);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        msgpack_sbuffer contents = fuzz_read_file(found.gl_pathv[i] + sizeof SOURCE_DIR);
        seeds_add(seeds, contents.data, contents.size);
        msgpack_sbuffer_destroy(&contents);
    }
    globfree(&found);
}

void seeds_add_value(Seeds *seeds, msgpack_object value) {
    msgpack_sbuffer bytes = {0};
    node_encode(&bytes, value);
    seeds_add(seeds, bytes.data, bytes.size);
    msgpack_sbuffer_destroy(&bytes);
}

// What libFuzzer calls.

int LLVMFuzzerInitialize(const int *count, char ***words);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);

static msgpack_zone *new_zone(void) {
    msgpack_zone *zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    if (!zone) abort();
    return zone;
}

int LLVMFuzzerInitialize(const int *count, char ***words) {
    signal(SIGPIPE, SIG_IGN);
    if (*count != 3 || strcmp((*words)[1], "--seeds") != 0) return 0;
    msgpack_zone *zone = new_zone();
    simulation_reset();
    fuzz_seed(&(Seeds){.folder = (*words)[2]}, zone);
    msgpack_zone_free(zone);
    exit(EXIT_SUCCESS);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    msgpack_zone *zone = new_zone();
    simulation_reset();
    fuzz_try((const char *)bytes, size, zone);
    msgpack_zone_free(zone);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    msgpack_zone *zone = new_zone();
    msgpack_sbuffer out = {0};
    if (fuzz_mutate && fuzz_mutate((const char *)bytes, size, &(Random){seed}, zone, &out) && out.size <= room)
        memcpy(bytes, out.data, size = out.size);
    else
        size = LLVMFuzzerMutate(bytes, size, size + MOST_GROWTH < room ? size + MOST_GROWTH : room);
    msgpack_sbuffer_destroy(&out);
    msgpack_zone_free(zone);
    return size;
}
