#include "daemon/rigs/character/image.h"

#include "daemon/physics/api/image.h"

// m/s: several of the greatest `max_speed` can add up in one of its velocities.
#define SPEED WITHIN(1e7)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and members
#define SETTING(member, ...) COLUMN(Character, #member, settings.member, __VA_ARGS__)
#define CURVE(title, kind)                                                                                             \
    COLUMN(Character, title "_low", settings.damage[kind].low, F32, RANGE(0, 1e6)),                                    \
        COLUMN(Character, title "_high", settings.damage[kind].high, F32, RANGE(0, 1e6)),                              \
        COLUMN(Character, title "_power", settings.damage[kind].power, F32, RANGE(0, 100))
#define INPUT(member, ...) COLUMN(Character, "input_" #member, input.member, __VA_ARGS__)
#define STATE(member, ...) COLUMN(Character, #member, state.member, __VA_ARGS__)
#define FLOOR(member, ...) COLUMN(Character, "floor_" #member, state.floor.member, __VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)

static const ColumnForm columns[] = {
    COLUMN(Character, "body", body, U64, ANY_ID),
    SETTING(radius, F32, RANGE(0.009, 100)),
    SETTING(height, F32, RANGE(0.019, 1000)),
    SETTING(crouch_height, F32, RANGE(0.019, 1000)),
    SETTING(step_height, F32, RANGE(0, 1000)),
    SETTING(max_slope, F32, RANGE(0, 1.5)),
    SETTING(acceleration, F32, RANGE(0, INFINITY)),
    SETTING(air_acceleration, F32, RANGE(SAME_IN_AIR, 1e6)),
    SETTING(push_force, F32, RANGE(0, 1e9)),
    SETTING(braking, F32, RANGE(0, 1e6)),
    SETTING(gravity_scale, F32, RANGE(0, 100)),
    SETTING(max_fall_speed, F32, RANGE(0, 1000)),
    SETTING(hit_mass, F32, RANGE(0, 1e9)),
    SETTING(hit_speed, F32, RANGE(0, 1e5)),
    CURVE("health", DAMAGE_HEALTH),
    CURVE("shock", DAMAGE_SHOCK),
    CURVE("legs", DAMAGE_LEGS),
    SETTING(gravity, BOOL, ANY_FLAG),
    SETTING(solid, BOOL, ANY_FLAG),
    SETTING(stick_to_floor, BOOL, ANY_FLAG),
    INPUT(velocity, F32, WITHIN(1000)),
    INPUT(jump, F32, RANGE(0, 1000)),
    INPUT(crouch, BOOL, ANY_FLAG),
    INPUT(drop, BOOL, ANY_FLAG),
    STATE(position, F64, WITHIN(IMAGE_REACH)),
    STATE(rotation, F32, UNIT_LENGTH),
    STATE(velocity, F32, WITHIN(IMAGE_SPEED)),
    STATE(yaw, F32, WITHIN(4)),
    FLOOR(body, U64, ANY_ID),
    FLOOR(point, F64, WITHIN(IMAGE_REACH)),
    FLOOR(collider, U32, ANY_NUMBER),
    FLOOR(surface, U32, ANY_NUMBER),
    FLOOR(normal, F32, WITHIN(2)),
    FLOOR(one_way, U32, ANY_FLAG),
    STATE(platform, U64, ANY_ID),
    STATE(platform_position, F64, WITHIN(IMAGE_REACH)),
    STATE(platform_rotation, F32, UNIT_LENGTH),
    STATE(seat, U64, ANY_ID),
    STATE(striker, U64, ANY_ID),
    STATE(walk, F32, SPEED),
    STATE(resisted, F32, SPEED),
    STATE(push, F32, SPEED),
    STATE(drift, F32, SPEED),
    STATE(wall, F32, WITHIN(2)),
    STATE(bearing, F32, WITHIN(2)),
    STATE(rise, F32, SPEED),
    STATE(sink, F32, SPEED),
    STATE(altitude, F32, WITHIN(IMAGE_REACH)),
    STATE(hit_lull, F32, RANGE(0, 1)),
    STATE(crouched, BOOL, ANY_FLAG),
    STATE(placed, BOOL, ANY_FLAG),
};
const TableForm character_table = {TABLE(Character, "characters", columns, WORLD_MAX_BODIES)};

const char *character_fault(const World *world, const Character *character) {
    const CharacterSettings *settings = &character->settings;
    const CharacterState *state = &character->state;
    if (!body_exists(world, character->body) || !body_options(world, character->body).steered)
        return "it needs a steered body";
    if (settings->crouch_height < 2 * settings->radius || settings->height < settings->crouch_height ||
        settings->step_height > settings->height)
        return "its sizes do not go together";
    if (settings->air_acceleration < 0 && settings->air_acceleration != SAME_IN_AIR)
        return "its `air_acceleration` is negative";
    if (state->floor.surface >= world_surface_count(world)) return "its floor has no such surface";
    if (state->platform == character->body || state->seat == character->body) return "it cannot carry itself";
    return NULL;
}
