// What a target defines, and what it may use. It links all of the daemon and of atoll-import.
//
//     build/fuzz/targets/NAME/target FILE    runs one input again
#pragma once

#include "tests/support/random.h"

#include <msgpack.h>
#include <stdbool.h>

typedef struct {
    const char *folder;
    uint32_t count;
} Seeds;

// Every target defines these two. The zone lasts for the call.
void fuzz_seed(Seeds *seeds, msgpack_zone *zone);
void fuzz_try(const char *bytes, size_t size, msgpack_zone *zone);

// A target that knows its input's structure defines this too. It writes a changed input to `out`, or returns false to
// have libFuzzer change the bytes.
bool fuzz_mutate(const char *bytes, size_t size, Random *random, msgpack_zone *zone, msgpack_sbuffer *out);

void seeds_add(Seeds *seeds, const char *bytes, size_t size);
// Of each file that matches a pattern, relative to the repository.
void seeds_add_files(Seeds *seeds, const char *pattern);
void seeds_add_value(Seeds *seeds, msgpack_object value);

// The repository's scenes. It ends with NULL.
extern const char *const sample_scenes[];

// Of a file, relative to the repository. Destroy it.
msgpack_sbuffer fuzz_read_file(const char *path);

// A file in memory, for a reader that takes a path.
typedef struct {
    int descriptor;
    char path[32];
} MemoryFile;

MemoryFile memory_file(const char *bytes, size_t size);

// libFuzzer's own change to bytes, which it may lengthen up to `room`. Returns their size.
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);

// Reports a finding that no sanitizer would.
__attribute__((format(printf, 1, 2))) _Noreturn void fuzz_fail(const char *format, ...);

static inline bool one_in(Random *random, uint32_t odds) {
    return random_below(random, odds) == 0;
}
