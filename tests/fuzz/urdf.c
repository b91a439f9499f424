// A .urdf file through atoll-import. The daemon must take any scene that comes of it.
#include "tests/fuzz/support/importer.h"

void fuzz_seed(Seeds *seeds, msgpack_zone *zone) {
    (void)zone;
    seeds_add_files(seeds, "examples/*.urdf");
    seeds_add_files(seeds, "tests/fuzz/seeds/*.urdf");
}

bool fuzz_mutate(const char *bytes, size_t size, Random *random, msgpack_zone *zone, msgpack_sbuffer *out) {
    (void)zone;
    return importer_mutate(bytes, size, random, out);
}

void fuzz_try(const char *bytes, size_t size, msgpack_zone *zone) {
    importer_try(FILE_ROBOT, bytes, size, zone);
}
