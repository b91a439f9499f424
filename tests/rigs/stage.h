// A world for characters to walk in.
#pragma once

#include "tests/support/test.h"
#include "tests/worlds/troupe.h"

static const float TICK_RATES[] = {30, 60, 240};

typedef struct {
    Lab lab;
    Troupe troupe;
    World *world;
    Position origin; // of all that these functions take and give
    uint32_t landings, hits;
    CharacterNews news; // the last of each kind
} Stage;

Stage stage_open(float tick_rate);
// With a floor at y = 0.
Stage stage_with_floor(float tick_rate);
void stage_close(Stage *stage);
void stage_tick(Stage *stage);
void stage_run(Stage *stage, float seconds);
uint32_t stage_ticks(const Stage *stage, float seconds);

// These take the shape's reference.
BodyId stage_add(Stage *stage, BodyType type, Shape *shape, Vec3 position, Quat rotation);
// Between two corners.
BodyId stage_box(Stage *stage, BodyType type, Vec3 low, Vec3 high);
BodyId stage_crate(Stage *stage, Vec3 low, Vec3 high, float mass);
// A static mesh, 100 m wide, whose section along X goes through these points (x, y).
BodyId stage_section(Stage *stage, const float (*points)[2], uint32_t count);

// Its step limit is 0.3 m, and its slope limit 45 degrees.
Character *stage_character(Stage *stage, Vec3 position);
Vec3 stage_place(const Stage *stage, BodyId body);

static inline Vec3 feet(const Stage *stage, const Character *character) {
    return stage_place(stage, character->body);
}

static inline bool grounded(const Stage *stage, const Character *character) {
    return character_floor(stage->world, character) != NULL;
}
