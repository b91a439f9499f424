#include "clients/import/heightmap.h"

#include "daemon/base/memory.h"
#include "daemon/geometry/mesh.h"
#include "schemas/params_shape.h"

#include <math.h>
#include <stb/stb_image.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

// A file is a signature and then chunks: each a length, a type, its bytes, and a checksum of the type and the bytes.
// The first chunk starts with the width and the height.
static const char SIGNATURE[] = "\x89PNG\r\n\x1a\n";
enum { SIGNATURE_BYTES = sizeof SIGNATURE - 1, CHUNK_FRAME_BYTES = 12, WIDTH_AT = 16, HEIGHT_AT = 20 };

typedef struct {
    void *samples;
    int channels; // grey, grey and alpha, colour, or colour and alpha
    uint32_t white;
} Image;

static uint32_t big_word(Bytes file, size_t offset) {
    return __builtin_bswap32(bytes_word(file, offset));
}

// stb checks no checksum, and would turn a damaged file into wrong terrain.
static bool check_chunks(Bytes file, Problem *problem) {
    if (strncmp(file.data, SIGNATURE, SIGNATURE_BYTES) != 0)
        return problem_set(problem, strncmp(file.data, SIGNATURE, 4) == 0
                                        ? "it was damaged by being copied as text"
                                        : "it is not a PNG image, whatever its name says; save it as one");
    for (size_t at = SIGNATURE_BYTES;;) {
        if (file.size - at < CHUNK_FRAME_BYTES || big_word(file, at) > file.size - at - CHUNK_FRAME_BYTES)
            return problem_set(problem, "the file is cut short, after %zu bytes", file.size);
        size_t length = big_word(file, at);
        const char *type = file.data + at + 4;
        bool matters = memmem("IHDR PLTE tRNS IDAT", 19, type, 4) != NULL;
        if (matters && crc32_z(0, (const Bytef *)type, 4 + length) != big_word(file, at + 8 + length))
            return problem_set(problem, "the file is damaged: the chunk at byte %zu fails its checksum", at);
        if (at == SIGNATURE_BYTES && (memcmp(type, "IHDR", 4) != 0 || length < 8))
            return problem_set(problem, "the file is damaged: it does not start with the image's size");
        if (memcmp(type, "IEND", 4) == 0) return true;
        at += CHUNK_FRAME_BYTES + length;
    }
}

static bool check_size(const Heightmap *map, Problem *problem) {
    if (map->rows < 2 || map->columns < 2)
        return problem_set(problem, "it is %u x %u pixels, and a heightmap needs 2 x 2", map->columns, map->rows);
    if (map->rows > HEIGHTFIELD_MAX_SIDE || map->columns > HEIGHTFIELD_MAX_SIDE ||
        (size_t)map->rows * map->columns > MAX_SHAPE_SAMPLES)
        return problem_set(problem, "it is %u x %u pixels, over the limit of %d a side or %d in all", map->columns,
                           map->rows, HEIGHTFIELD_MAX_SIDE, MAX_SHAPE_SAMPLES);
    double width = map->spacing[0] * (map->columns - 1), depth = map->spacing[1] * (map->rows - 1);
    if (fmin(map->spacing[0], map->spacing[1]) < HEIGHTFIELD_MIN_SPACING)
        return problem_set(problem, "its pixels would be under 0.1 mm apart; are --spacing and --scale right?");
    return fmax(width, depth) <= MAX_COORDINATE ||
           problem_set(problem, "it would be %g x %g m, over 1,000 km; are --spacing and --scale right?", width, depth);
}

static bool decode(Image *image, Bytes file, Problem *problem) {
    const stbi_uc *bytes = (const stbi_uc *)file.data;
    int size = (int)file.size, width, height;
    bool deep = stbi_is_16_bit_from_memory(bytes, size);
    image->white = deep ? UINT16_MAX : UINT8_MAX;
    image->samples = deep ? (void *)stbi_load_16_from_memory(bytes, size, &width, &height, &image->channels, 0)
                          : (void *)stbi_load_from_memory(bytes, size, &width, &height, &image->channels, 0);
    return image->samples || problem_set(problem, "the file is damaged: %s", stbi_failure_reason());
}

static uint32_t channel_at(const Image *image, size_t pixel, int channel) {
    size_t index = pixel * (size_t)image->channels + (size_t)channel;
    return image->white == UINT8_MAX ? ((uint8_t *)image->samples)[index] : ((uint16_t *)image->samples)[index];
}

static bool is_transparent(const Image *image, size_t pixel) {
    return image->channels % 2 == 0 && channel_at(image, pixel, image->channels - 1) <= image->white / 2;
}

static bool is_coloured(const Image *image, size_t pixel) {
    uint32_t red = channel_at(image, pixel, 0);
    return image->channels >= 3 && (channel_at(image, pixel, 1) != red || channel_at(image, pixel, 2) != red);
}

// A transparent pixel has no height to trust, so every cell around it goes.
static void cut_holes(Heightmap *map, const Image *image) {
    map->holes = memory_allocate((size_t)map->rows * map->columns, 1);
    for (size_t row = 0; row < map->rows; row++) {
        for (size_t column = 0, at = row * map->columns; column < map->columns; column++, at++) {
            if (is_transparent(image, at)) map->heights[at] = map->lowest;
            if (row + 1 == map->rows || column + 1 == map->columns) continue;
            map->holes[at] = is_transparent(image, at) || is_transparent(image, at + 1) ||
                             is_transparent(image, at + map->columns) || is_transparent(image, at + map->columns + 1);
            map->hole_count += map->holes[at];
        }
    }
}

static bool take_heights(Heightmap *map, const Image *image, const Options *options, Problem *problem) {
    double black = options->has_height_range ? options->height_range[0] : 0;
    double rise = (options->has_height_range ? options->height_range[1] : image->white) - black;
    float *levels = memory_resize(NULL, image->white + 1, sizeof *levels);
    for (uint32_t i = 0; i <= image->white; i++)
        levels[i] = (float)((black + rise * i / image->white) * options->scale);
    size_t count = (size_t)map->rows * map->columns, transparent = 0;
    uint32_t darkest = image->white, lightest = 0;
    map->heights = memory_resize(NULL, count, sizeof *map->heights);
    for (size_t i = 0; i < count; i++) {
        if (is_transparent(image, i)) {
            transparent++;
            continue;
        }
        uint32_t level = channel_at(image, i, 0);
        map->heights[i] = levels[level];
        map->coloured |= is_coloured(image, i);
        darkest = level < darkest ? level : darkest;
        lightest = level > lightest ? level : lightest;
    }
    map->lowest = fminf(levels[darkest], levels[lightest]);
    map->highest = fmaxf(levels[darkest], levels[lightest]);
    free(levels);
    if (transparent) cut_holes(map, image);
    if (map->hole_count == (size_t)(map->rows - 1) * (map->columns - 1))
        return problem_set(problem, "it is all holes: every cell has a transparent corner");
    return fmaxf(-map->lowest, map->highest) <= MAX_COORDINATE ||
           problem_set(problem, "its heights would run from %g to %g m, over 1,000 km; give a --height-range",
                       map->lowest, map->highest);
}

bool heightmap_read(Heightmap *map, Bytes file, const Options *options, Problem *problem) {
    *map = (Heightmap){.spacing = {options->spacing[0] * options->scale, options->spacing[1] * options->scale}};
    if (!check_chunks(file, problem)) return false;
    map->columns = big_word(file, WIDTH_AT);
    map->rows = big_word(file, HEIGHT_AT);
    Image image;
    if (!check_size(map, problem) || !decode(&image, file, problem)) return false;
    bool taken = take_heights(map, &image, options, problem);
    stbi_image_free(image.samples);
    return taken;
}

void heightmap_free(Heightmap *map) {
    free(map->heights);
    free(map->holes);
}
