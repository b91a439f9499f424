#include "clients/view/scene/palette.h"

#include "daemon/base/map.h"

Color palette_pleasant(uint64_t key) {
    static const uint32_t colors[] = {0xe8674a, 0xf2a541, 0xf3d27a, 0x2fa79b, 0x2f7fb5, 0xf1ebdd, 0x7cc4b2};
    return color_hex(colors[hash_mix(key) % COUNT_OF(colors)], 255);
}

Color palette_distinct(uint64_t key) {
    // Hues a golden angle apart never repeat.
    float hue = 2 * PI * (float)(key * 0x9e3779b97f4a7c15U >> 40) / (1 << 24);
    uint8_t channels[3];
    for (int i = 0; i < 3; i++) channels[i] = (uint8_t)(150 + 90 * cosf(hue - (float)i * 2 * PI / 3));
    return (Color){channels[0], channels[1], channels[2], 255};
}

Color palette_material(uint8_t material) {
    static const uint32_t colors[] = {0xe9d29a, 0x8fae62, 0x8d8780, 0xa9cfdc, 0x9c7a58, 0x5f8557, 0xf0efe9};
    return color_hex(colors[(material - 1U) % COUNT_OF(colors)], 255);
}
