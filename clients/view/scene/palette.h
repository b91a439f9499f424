// The colours of things.
#pragma once

#include "clients/view/picture.h"

#define COLOR_GROUND color_hex(0xc6c3b6, 255)
#define COLOR_STATIC color_hex(0x8f96a0, 255)
#define COLOR_KINEMATIC color_hex(0x56688a, 255)
#define COLOR_TYRE color_hex(0x2b2e36, 255)
#define COLOR_HUB color_hex(0xe4e6ea, 255)
#define COLOR_AWAKE color_hex(0xf08a3c, 255)
#define COLOR_ASLEEP color_hex(0x5876a8, 255)
#define COLOR_AUTHORITATIVE color_hex(0x3d86c6, 255)
#define COLOR_COSMETIC color_hex(0xe8479b, 255)
#define COLOR_HELD color_hex(0xfff3b0, 255)
#define COLOR_SENSOR color_hex(0xffc94a, 70)
#define COLOR_LIQUID color_hex(0x20c0cc, 165)

// One of a few that go well together.
Color palette_pleasant(uint64_t key);
// One of many, for telling things apart. Keys that are near each other differ most.
Color palette_distinct(uint64_t key);
// For a mesh's material, from 1.
Color palette_material(uint8_t material);
