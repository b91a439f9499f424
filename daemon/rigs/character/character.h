// A character: an upright capsule that walks by sweeps. It stands against gravity, or along +Y without any.
//
// Its one body is a steered one, whose origin is its feet and whose rotation is its facing: +Z, turned by `yaw`. A tick
// is character_prepare before the step, and character_plan and then character_commit in the world's pilot. These pass
// over a character whose body has been disabled, or given another type.
#pragma once

#include "daemon/physics/physics.h"
#include "daemon/rigs/placement.h"

// A fall of height h gives ((h - low) / (high - low)) ^ power, kept between 0 and 1.
typedef struct {
    float low, high, power;
} DamageCurve;

typedef enum { DAMAGE_HEALTH, DAMAGE_SHOCK, DAMAGE_LEGS, DAMAGE_KINDS } DamageKind;
typedef enum { PRESET_DAYZ_1_29, PRESET_DAYZ_1_30, DAMAGE_PRESETS } DamagePreset;

extern const DamageCurve damage_presets[DAMAGE_PRESETS][DAMAGE_KINDS];
float damage_of_fall(DamageCurve curve, float height);

// As `air_acceleration`: that on the ground.
#define SAME_IN_AIR (-1.0F)

typedef struct {
    float radius, height, crouch_height;  // m; both heights are at least twice the radius
    float step_height;                    // m, up and down
    float max_slope;                      // rad, below a right angle
    float acceleration, air_acceleration; // m/s², toward the velocity that it is given; INFINITY for at once
    float push_force;                     // N: the most that it keeps up against a body in its way
    float braking;                        // m/s², at which it recovers from a shove
    float gravity_scale;
    float max_fall_speed;      // m/s
    float hit_mass, hit_speed; // kg and m/s: a lighter or a slower body does not hit it
    DamageCurve damage[DAMAGE_KINDS];
    bool gravity;        // without it, it flies where it is told
    bool solid;          // otherwise it passes through everything, and everything through it
    bool stick_to_floor; // even to one that stops dead on its way up
} CharacterSettings;

typedef struct {
    Vec3 velocity; // against its floor, in the world's axes; the part along gravity counts only in flight
    float jump;    // m/s. This and `drop` last a tick, and need a floor.
    bool crouch, drop;
} CharacterInput;

// Where it meets something. `body` is 0 if it does not.
typedef struct {
    BodyId body;
    Position point;
    uint32_t collider, surface;
    Vec3 normal; // toward the character
    uint32_t one_way;
} CharacterTouch;

// All that it carries from tick to tick. It has no padding up to its last member.
typedef struct {
    // As it last gave them to its body. Any difference is a client's doing.
    Position position;
    Quat rotation;
    Vec3 velocity;
    float yaw;

    CharacterTouch floor;
    BodyId platform;            // in whose frame it moves: its floor, or what it jumped from; never a static body
    Position platform_position; // these two are as it last saw them
    Quat platform_rotation;
    BodyId seat;
    BodyId striker; // the last body to hit it

    // In m/s, and in axes that have +Y up.
    Vec3 walk;     // its own, on the way to that of its input
    Vec3 resisted; // what dynamic bodies in its way have taken from that
    Vec3 push;     // from shoves and impulses
    Vec3 drift;    // from a conveyor, or from a platform that it has left
    Vec3 wall;     // the direction in which fixed things last kept it from going, or zero
    Vec3 bearing;  // the normal on which it rests, which on an edge is not its floor's
    float rise;    // in the air, its upward speed; on a floor, what that would be if the floor went
    float sink;    // of a landing, which its dynamic floor has yet to bear

    float altitude; // m above where it left its platform
    float hit_lull; // s until its striker can hit it again
    bool crouched;
    bool placed; // since its last tick
} CharacterState;

// What befell it in a tick. The caller clears the two bodies once it has read them.
typedef struct {
    struct {
        CharacterTouch touch;
        float speed;  // against the floor
        float height; // of a free fall to that speed
    } landing;
    struct {
        CharacterTouch touch;
        Vec3 velocity;     // of the striker against the character's platform, before the impact
        Vec3 own_velocity; // likewise before it, in the world
        float impulse;
    } hit;
} CharacterNews;

typedef struct {
    BodyId body;
    CharacterSettings settings;
    CharacterInput input;
    CharacterState state;
    CharacterNews news;
} Character;

typedef struct {
    CharacterSettings settings;
    Position position;
    float yaw, mass;
    uint32_t layer;
    uint64_t user_id;
} CharacterDef;

CharacterDef character_default_def(void);
Character character_create(World *world, const CharacterDef *def);
uint64_t character_hash(const Character *character, uint64_t seed);

// Its body's first collider, or a new one, with the capsule that it should now have. Release the shape.
ColliderDef character_collider(const World *world, const Character *character);
// Call it after changing its settings.
void character_reconfigure(World *world, Character *character);
// Any angle will do. Its body turns in the next tick.
void character_face(World *world, Character *character, double yaw);
// It lets go of its seat, and has its floor at once if that is within a few centimetres. `velocity` is in the world.
void character_teleport(World *world, Character *character, Position position, Vec3 velocity);

// Of its body as it is now, whoever put it there.
float character_yaw(const World *world, const Character *character);
// Its floor, unless that has gone or it is not on foot; otherwise NULL.
const CharacterTouch *character_floor(const World *world, const Character *character);
bool character_is_falling(const World *world, const Character *character);

// Seats

// Its body becomes a ghost that follows the seat, which must not follow it. The pose is of its feet, in the seat's
// frame.
void character_sit(World *world, Character *character, BodyId seat, Pose pose);
// The nearest free place within this many of its heights, and not through a static wall.
#define EXIT_REACH 2.0F
bool character_find_exit(const World *world, const Character *character, Position *exit);
// Whether its seat has been destroyed, or its body no longer follows that. Teleport it then.
bool character_has_lost_seat(const World *world, const Character *character);

// Ticks

// Crouches, or stands if there is room, as its input asks. If this returns true, give its body character_collider.
bool character_change_stance(const World *world, Character *character);
void character_prepare(World *world, Character *character);
// It changes nothing but the character, so all can plan at once.
void character_plan(const World *world, Character *character);
void character_commit(World *world, const Character *character);

// What the solver has done to its body, in the world's axes.
typedef struct {
    Vec3 velocity, shift; // beyond those that it brought
    bool by_touch, by_character;
    bool tangled; // deep in another character
} Jolt;

// The heart of character_plan: one tick of its state and its input, which reads nothing of its body but the mass and
// the rules of collision. With no jolt, it replays a tick in a world that stands still.
void character_advance(const World *world, Character *character, Jolt jolt);

// Questions. Each gives up if it would look at more than `most` triangles and colliders.

enum { CHARACTER_MAX_PIECES = 1 << 15 }; // that it looks at in a tick; among more, it stays where it is

typedef struct {
    bool gave_up;
    Position position;       // where it would end
    CharacterTouch obstacle; // what it would be deepest in; or the first that would turn it aside
    float depth;
    CharacterTouch floor;
} CharacterAnswer;

CharacterAnswer character_test_place(const World *world, const Character *character, Position position, bool crouched,
                                     uint32_t most);
// It goes as it would walk, up steps and down slopes, and then up or down by what is left of the way.
CharacterAnswer character_test_move(const World *world, const Character *character, Position from, Vec3 way,
                                    uint32_t most);
