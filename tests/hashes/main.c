// Prints the hash of each tick of each sample world, for comparing one machine with another.
#include "tests/worlds/samples.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

int main(int count, char **words) {
    Simd simd = 0;
    while (count == 3 && simd < SIMD_COUNT && strcmp(words[1], simd_name(simd)) != 0) simd++;
    long threads = count == 3 ? strtol(words[2], NULL, 10) : 0;
    if (threads < 1 || threads > POOL_MAX_THREADS || simd == SIMD_COUNT || !simd_available(simd)) {
        (void)fputs("usage: hashes SIMD THREADS, with an instruction set that this machine has\n", stderr);
        return 2;
    }
    for (const Sample *sample = SAMPLES; sample->name; sample++) {
        Hashes hashes = sample_hashes(sample, (uint32_t)threads, simd);
        for (uint32_t i = 0; i < hashes.count; i++) printf("%s %u %016" PRIx64 "\n", sample->name, i, hashes.items[i]);
        array_free(&hashes);
    }
    return fflush(stdout) != 0;
}
