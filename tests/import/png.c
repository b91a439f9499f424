#include "tests/import/png.h"

#include "tests/import/shell.h"
#include "tests/support/test.h"

#include <endian.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

static void write_chunk(FILE *file, const char *type, const void *bytes, size_t size) {
    uLong checksum = crc32_z(crc32_z(0, (const Bytef *)type, 4), bytes, size);
    fwrite(&(uint32_t){htobe32((uint32_t)size)}, 4, 1, file);
    fwrite(type, 1, 4, file);
    fwrite(bytes, 1, size, file);
    fwrite(&(uint32_t){htobe32((uint32_t)checksum)}, 4, 1, file);
}

void png_write(const char *name, Png image) {
    size_t row = (size_t)image.width * (size_t)image.channels, size = 0, room = (2 * row + 1) * image.height;
    uLongf packed_size = compressBound(room);
    uint8_t *plain = malloc(room), *packed = malloc(packed_size);
    shell_folder();
    FILE *file = fopen(name, "wb");
    EXPECT(plain && packed && file);
    for (size_t i = 0; i < row * image.height; i++) {
        if (i % row == 0) plain[size++] = 0; // no filter
        if (image.bits == 16) plain[size++] = (uint8_t)(image.samples[i] >> 8);
        plain[size++] = (uint8_t)image.samples[i];
    }
    EXPECT(compress2(packed, &packed_size, plain, size, Z_BEST_SPEED) == Z_OK);
    static const uint8_t colour_types[] = {0, 0, 4, 2, 6};
    const struct {
        uint32_t width, height;
        uint8_t bits, colour_type, methods[3];
    } header = {htobe32(image.width), htobe32(image.height), (uint8_t)image.bits, colour_types[image.channels], {0}};
    fputs("\x89PNG\r\n\x1a\n", file);
    write_chunk(file, "IHDR", &header, 13);
    write_chunk(file, "IDAT", packed, packed_size);
    write_chunk(file, "IEND", "", 0);
    fclose(file);
    free(plain);
    free(packed);
}
