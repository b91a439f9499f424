// Moves a character's capsule through the pieces around it, in a frame that has +Y up.
#pragma once

#include "daemon/rigs/character/character.h"

#define UP ((Vec3){0, 1, 0})
#define NOWHERE ((Vec3){0, 0, 0})

enum { MOST_PLANES = 6 };

// m: it is through a one-way collider once it is deeper in it than this, and than that can have moved in a tick.
#define ONE_WAY_ENTRY 0.005F

// The planes that a way may not go into.
typedef struct {
    Vec3 normals[MOST_PLANES];
    uint32_t count;
} Planes;

void planes_add(Planes *planes, Vec3 normal);
// The nearest way that goes into none of them.
Vec3 planes_clip(const Planes *planes, Vec3 way);

typedef struct {
    CharacterTouch touch;
    float height; // of the point, in the mover's frame
    Vec3 bearing; // the normal of the touch itself
    Vec3 belt;
    bool carries; // it is not static, nor so slight that it would only be kicked about
} Footing;

typedef struct {
    const World *world;
    const Character *character;
    Pill pill;
    float least_upness, steepness; // the cosine and the tangent of its greatest slope
    Quat level;                    // the frame's rotation
    Position origin;
    Vec3 at;        // of its feet
    float foothold; // the height that a step is measured from

    Vec3 carry; // by which its platform has moved, and it has yet to
    uint32_t budget;
    bool gave_up;
    float run, climb; // the most that it has looked for, along the level and up or down
    float highest;    // that its feet may go

    CharacterTouch obstacle; // the first that turned it aside
    Planes walls;            // that will not give way

    Vicinity vicinity; // it stays last, since it is never cleared
} Mover;

static inline Vec3 flat(Vec3 v) {
    return (Vec3){v.x, 0, v.z};
}

// A level way, as it goes over a plane. No floor is as steep as the bound, until gravity is turned under it.
static inline Vec3 along_ramp(Vec3 way, Vec3 normal) {
    return (Vec3){way.x, -(way.x * normal.x + way.z * normal.z) / float_max(normal.y, 0.05F), way.z};
}

void mover_begin(Mover *mover, const World *world, const Character *character, Position position);
// Returns where it has come to.
Position mover_end(Mover *mover);
CharacterTouch mover_touch(const Mover *mover, const Clearance *clearance);

// How many pieces a way is taken in, so that each has few things near it.
uint32_t mover_legs(const Mover *mover, Vec3 way);
// Gathers into any vicinity, out of its budget. Returns false if that is spent.
bool mover_gather(Mover *mover, Vicinity *vicinity, Bounds bounds);
// Gathers all that its carry, and then a move of this size, could meet. Returns false if it has given up.
bool mover_look(Mover *mover, float run, float climb);

// Passes over the dynamic pieces that it is in by more than its radius. The solver parts it from those, in a direction
// that its sweeps need not agree with.
void mover_pass_engulfers(Mover *mover);
// For one that is tangled in them. The solver has scattered them around it, and they would all hold each other in.
void mover_pass_characters(Mover *mover);
// Goes with its platform, as far as things that stand still allow.
void mover_ride(Mover *mover);
// The piece of these kinds, or of its platform, that it is deepest in, if that is deeper than `depth`.
bool mover_find_overlap(const Mover *mover, uint32_t kinds, float depth, Clearance *deepest);
// Gets out of all but dynamic bodies, and never deeper into a static one. Returns the moving wall that pushed it, if
// any.
CharacterTouch mover_escape(Mover *mover);
// Slides along a way in any direction, and returns the planes that it met.
Planes mover_slide(Mover *mover, uint32_t kinds, Vec3 way);

// Goes a level way: along walls, up slopes and, if it `climbs`, up steps.
void mover_stride(Mover *mover, Vec3 way, bool climbs);
// Goes down, and slides off what it cannot stand on. Returns whether it has come to a floor.
bool mover_fall(Mover *mover, float distance, Footing *footing);
// A stride, and then down to the floor. If there is none within a step it returns false, at the stride's end.
bool mover_walk(Mover *mover, Vec3 way, Footing *footing);
