// A .urdf file through atoll-import. The daemon must take any scene that comes of it.
#include "tests/fuzz/support/fuzz.h"
#include "tests/fuzz/support/importer.h"

void fuzz_seed(Seeds *seeds, msgpack_zone *zone) {
    (void)zone;
    seeds_add_files(seeds, "examples/*.urdf");
    seeds_add_files(seeds, "tests/fuzz/seeds/*.urdf");
}

void fuzz_try(const char *bytes, size_t size, msgpack_zone *zone) {
    importer_try(FILE_ROBOT, bytes, size, zone);
}
