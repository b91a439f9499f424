#include "daemon/base/checksum.h"

#define POLYNOMIAL 0xedb88320U

enum { SLICES = 8, WORTH_SLICES = 512 };

static uint32_t pass_byte(uint32_t sum) {
    for (int bit = 0; bit < 8; bit++) sum = sum >> 1 ^ (sum & 1 ? POLYNOMIAL : 0);
    return sum;
}

// Slice n gives what a byte adds when n more bytes follow it.
static void fill_slices(uint32_t slices[SLICES][256]) {
    for (uint32_t byte = 0; byte < 256; byte++) slices[0][byte] = pass_byte(byte);
    for (int n = 1; n < SLICES; n++)
        for (int byte = 0; byte < 256; byte++)
            slices[n][byte] = slices[n - 1][byte] >> 8 ^ slices[0][slices[n - 1][byte] & 255];
}

uint32_t checksum_extend(uint32_t checksum, const void *bytes, size_t size) {
    uint32_t slices[SLICES][256], sum = ~checksum;
    const uint8_t *next = bytes;
    if (size < WORTH_SLICES) {
        for (size_t i = 0; i < size; i++) sum = pass_byte(sum ^ next[i]);
        return ~sum;
    }
    fill_slices(slices);
    for (; size >= SLICES; size -= SLICES, next += SLICES) {
        sum = slices[7][(next[0] ^ sum) & 255] ^ slices[6][(next[1] ^ sum >> 8) & 255] ^
              slices[5][(next[2] ^ sum >> 16) & 255] ^ slices[4][next[3] ^ sum >> 24] ^ slices[3][next[4]] ^
              slices[2][next[5]] ^ slices[1][next[6]] ^ slices[0][next[7]];
    }
    for (size_t i = 0; i < size; i++) sum = sum >> 8 ^ slices[0][(sum ^ next[i]) & 255];
    return ~sum;
}
