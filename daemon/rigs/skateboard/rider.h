// A powered ragdoll that rides a board.
//
// A drive holds each foot to the deck, and the legs' own motors carry the body, so all of its weight is on the wheels.
// The ragdoll's root drive lifts nothing. On the ground it gives the torques that keep the rider upright, and on
// balance does no work; in the air it is off once both feet are on the deck. What is left of a rider that a client has
// changed singly is passed over.
#pragma once

#include "daemon/rigs/ragdoll/ragdoll.h"
#include "daemon/rigs/skateboard/board.h"

// The bones that it poses. It needs the first five, and does without any of the others.
typedef enum {
    ROLE_PELVIS,
    ROLE_LEFT_THIGH,
    ROLE_RIGHT_THIGH,
    ROLE_LEFT_SHIN,
    ROLE_RIGHT_SHIN,
    ROLE_LEFT_FOOT,
    ROLE_RIGHT_FOOT,
    ROLE_CHEST,
    ROLE_HEAD,
    ROLE_LEFT_UPPER_ARM,
    ROLE_RIGHT_UPPER_ARM,
    ROLE_LEFT_FOREARM,
    ROLE_RIGHT_FOREARM,
    RIDER_ROLES,
} RiderRole;

enum { RIDER_LEGS = 2 }; // the left leg is the first

// What it is asked to do in a tick. All zeros is to stand at ease, regular, on level ground.
typedef struct {
    Vec3 up; // unit: the ground's normal, or zero for level ground
    Vec3 ground_velocity;
    // m/s²: what a push or a brake is giving it, for it to lean against. It finds its own lean into a turn or a slide.
    Vec3 acceleration;
    Vec3 carried; // m/s² of the deck's acceleration that act on the whole of it alike, and so need no lean
    float crouch; // -1 with its legs stretched, 0 at ease, 1 as low as it goes
    float tuck;   // 0 to 1: it draws up its knees and reaches for the deck
    float lean;   // -1 to 1: more lean, toward its heels or its toes
    float twist;  // -1 to 1: of its shoulders; positive is to the left
    float pitch;  // rad that the nose is to be above the plane across `up`, as in a manual; it stands over the low axle
    float push;   // 0 with both feet on the deck; from there to 0.5 the back foot sweeps back, and then forward again
    bool goofy;   // the right foot is toward the nose. It is read only by rider_mount
    bool fakie;   // it looks toward the tail
    bool grinds;  // nothing grips the deck sideways, so it does not lean for how that moves
    bool slides;  // it is meant to skid, so it does not try to straighten the board
    bool airborne; // it keeps its place against the deck
} RiderInput;

// A number on its way to what is asked.
typedef struct {
    float value, rate;
} Eased;

// What blends the built-in poses.
typedef enum {
    BLEND_CROUCH,
    BLEND_TUCK,
    BLEND_TWIST,
    BLEND_PITCH,
    BLEND_PUSH,   // how far the back foot is off the deck
    BLEND_STROKE, // and how far back it is
    BLEND_LOOK,   // 1 toward the nose, and -1 toward the tail
    BLEND_ROLL,   // rad of lean toward the board's +X
    BLEND_SWAY,   // rad of lean toward its nose
    RIDER_BLENDS,
} RiderBlend;

typedef struct {
    JointId feet[RIDER_LEGS];    // drives from the deck; 0 while it is not mounted
    uint32_t bones[RIDER_ROLES]; // an index in the ragdoll, or NONE
    uint32_t mounted, goofy, airborne;
    float mass, leg_length; // as it mounted
    Eased blends[RIDER_BLENDS];
    Vec3 up, turning;    // the ground's normal, smoothed, and how fast that turns
    Vec3 velocity, spin; // a tick ago: the deck's velocity, and the pelvis's angular velocity
    float reserve;       // J that the root's drive has taken and may give back; negative if it has given more
    float give;          // rad that the ground has raised the nose against its body, which its legs follow
} Rider;

_Static_assert(sizeof(Rider) == 216, "a rider has no padding to hash");

// The name that a role's bone has by default, which is the human's: "pelvis", "left_thigh", "left_foot" and so on.
const char *rider_role_name(RiderRole role);
// Why a ragdoll cannot ride with these bones, or NULL if it can. `role` gets the one at fault, and the text follows its
// name: "is not a child of the thigh". It does not look at whether the ragdoll is already `mounted`.
const char *rider_fault(const World *world, const Ragdoll *ragdoll, const uint32_t bones[RIDER_ROLES], RiderRole *role);
// It is not yet mounted.
Rider rider_make(const uint32_t bones[RIDER_ROLES]);

// Makes the ragdoll powered, and stands it on the deck at the deck's velocity. It makes `feet` unless they exist, and
// may change the ragdoll's `drive` and `simple_body`. It returns false, and changes nothing, if the deck is gone or the
// ragdoll has a fault. Call it again after a teleport, or to change the stance.
bool rider_mount(World *world, const Board *board, Ragdoll *ragdoll, const RiderInput *input, Rider *rider);
// Destroys what is left of `feet`. The ragdoll, which may be NULL, keeps its velocities and collides with the board
// again. If it was still mounted it goes into this mode: RAGDOLL_LIMP is a throw.
void rider_dismount(World *world, const Board *board, Ragdoll *ragdoll, RagdollMode mode, Rider *rider);

// Carries it as ragdoll_teleport does. Call it after the board has gone from the one place to the other.
void rider_teleport(World *world, Ragdoll *ragdoll, Placement from, Placement to, bool keep_velocity, Rider *rider);

// Call it before each step, while it is mounted. It makes and destroys nothing. Under a steady input it comes to rest
// exactly, and then lets the board sleep.
void rider_act(World *world, const Board *board, Ragdoll *ragdoll, const RiderInput *input, Rider *rider);
// Whether it should be thrown: it has toppled, a foot has been torn from the deck, or a client has taken away something
// that it needs, such as a leg, a drive or its mode. The ragdoll may be NULL.
bool rider_has_fallen(const World *world, const Board *board, const Ragdoll *ragdoll, const Rider *rider);

// Streamed poses are the ragdoll's own: while it is `mounted`, ragdoll_pose takes over each bone that it gives a
// rotation, and ragdoll_release gives one back. The model's frame is then the stance's, which leans and turns with the
// board.
