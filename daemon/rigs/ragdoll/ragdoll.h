// A ragdoll: a tree of bones that follow poses, fall, or do both at once.
//
// Its bodies and joints are ordinary ones, and these functions pass over any that were destroyed or changed singly.
// The model's frame has its origin on the ground between the feet; the standing pose is along +Y, and faces +Z.
#pragma once

#include "daemon/base/array.h"
#include "daemon/physics/physics.h"
#include "daemon/rigs/placement.h"

enum { RAGDOLL_MAX_BONES = 256 };

// What turns a joint toward its pose: N·m/rad, N·m·s/rad, and the greatest torque about each axis.
typedef struct {
    float stiffness, damping, strength;
} Muscle;

// In a Muscle: it is to suit the mass that the joint carries.
#define MUSCLE_TO_SUIT (-1.0F)

typedef struct {
    uint32_t parent; // an earlier bone; NONE for the first, which is the root
    Pose pose;       // standing, in the model's frame
    float mass;      // 0 takes it from the densities
    const ColliderDef *colliders;
    uint32_t collider_count;
    JointDef joint; // to its parent, which is side a. Both frames are in the model's frame, and it names no bodies.
    Muscle muscle;
} BoneDef;

typedef enum {
    RAGDOLL_ANIMATED, // kinematic bones follow the poses
    RAGDOLL_LIMP,
    RAGDOLL_POWERED, // dynamic bones are pulled toward the poses
    RAGDOLL_SIMPLE,  // the bones are disabled, and one rigid body of their shape falls in their place
} RagdollMode;

typedef struct {
    float blend_time;   // s: from a pose that was held into the poses that follow
    float get_up_delay; // s after it fell
    float get_up_speed; // m/s
} RagdollSettings;

typedef struct {
    const BoneDef *bones;
    uint32_t bone_count;
    Placement place; // of the model's frame
    uint32_t layer;
    uint64_t user_id;
} RagdollDef;

// A bone against its parent. Blending these, rather than places, keeps the joints closed.
typedef struct {
    Quat rotation;
    Vec3 gap; // from the parent's side of the pivot to its own, in the parent's frame
} Bend;

// The poses that a ragdoll keeps.
typedef enum {
    POSTURE_GOAL,  // the last that it was given
    POSTURE_AIM,   // on the way to that
    POSTURE_HELD,  // where a blend began
    POSTURE_SHOWN, // the blend of those two, which the bones follow
    POSTURES,
} Posture;

typedef struct {
    BodyId body;
    JointId joint; // 0 for the root
    uint32_t parent;
    uint32_t folded; // whether the simple body stands for it
    Pose standing;
    Pose in_simple_body;
    Vec3 pivot_in_parent, pivot_in_bone;
    Muscle muscle;  // the root's is the angular half of its drive
    float strength; // a factor on that
    Bend bends[POSTURES];
    float angles[3];                 // of its joint's turns, in the shown pose
    Vec3 velocity, angular_velocity; // when it last moved as an animated bone
    uint32_t streamed;               // of a mounted ragdoll: a pose has taken it over
    float streamed_share;            // and how far it has gone over to that
} Bone;

typedef enum { POSE_RESTING, POSE_MOVING, POSE_STOPPING } PosePhase;

typedef struct {
    Array(Bone) bones;
    JointId drive;      // from the world to the root, while it is powered
    BodyId simple_body; // while it is simple
    Placement model;
    Placement roots[POSTURES];
    double seconds_to_goal;
    double seconds_blended;   // or infinity if it is not blending
    double fell_at, moved_at; // in the world's time
    Pose root_in_model;       // of the goal
    RagdollMode mode;
    PosePhase phase;
    RagdollSettings settings;
    Muscle lift;          // the linear half of the root's drive, in N and m
    float radius, height; // of the standing pose
    uint32_t mounted;     // it is powered, and rides something that poses it
} Ragdoll;

// It starts animated, standing and still, with every strength 1.
Ragdoll ragdoll_create(World *world, const RagdollDef *def);
// This leaves its bodies in the world.
void ragdoll_free(Ragdoll *ragdoll);
// Of what it keeps outside the world.
uint64_t ragdoll_hash(const Ragdoll *ragdoll, uint64_t seed);

// The bones keep their poses and, unless they become animated, their velocities. One that becomes animated, or that
// was limp or simple, holds the pose that it has until it is given another. It may make or destroy `drive` and
// `simple_body`.
void ragdoll_set_mode(World *world, Ragdoll *ragdoll, RagdollMode mode);
// Call it after changing any bone's `strength`.
void ragdoll_apply_strengths(World *world, Ragdoll *ragdoll);

static inline bool ragdoll_follows_poses(const Ragdoll *ragdoll) {
    return ragdoll->mode == RAGDOLL_ANIMATED || ragdoll->mode == RAGDOLL_POWERED;
}

// Reading it

typedef struct {
    Placement place;
    Vec3 velocity, angular_velocity; // of its centre of mass
} BoneState;

// Returns false for a bone that is gone. The velocity is what the bone would keep if it went limp.
bool ragdoll_bone_state(const World *world, const Ragdoll *ragdoll, uint32_t bone, BoneState *state);
// Of mass, when the bone is at that place.
Position ragdoll_bone_centre(const World *world, const Bone *bone, Placement place);
// An animated ragdoll's model frame. Any other's is upright under its root, level with its lowest point.
Placement ragdoll_place(const World *world, const Ragdoll *ragdoll);
// Of its centre of mass.
Vec3 ragdoll_velocity(const World *world, const Ragdoll *ragdoll);
// The greater of its root's and its centre of mass's.
float ragdoll_speed(const World *world, const Ragdoll *ragdoll);

// Poses

typedef enum { SPACE_MODEL, SPACE_WORLD, SPACE_PARENT } PoseSpace; // the root's parent is the model

// With a rotation alone, a bone stays on its pivot. With neither, it goes with its parent.
typedef struct {
    Placement place;
    bool has_position, has_rotation;
} BoneTarget;

typedef struct {
    BoneTarget model; // in the world
    PoseSpace space;
    const BoneTarget *bones; // one for each, or NULL
    double seconds;          // to reach it; it takes at least a tick
} RagdollPose;

// A limp or simple ragdoll takes no notice.
void ragdoll_pose(Ragdoll *ragdoll, const RagdollPose *pose);
// It goes no further toward its pose, and keeps the one that it has reached.
void ragdoll_stop(Ragdoll *ragdoll);

typedef struct {
    double travel; // the furthest that any bone has to go
    double spread; // the furthest that any would then be from the model's origin
} PoseReach;

PoseReach ragdoll_reach_of(const Ragdoll *ragdoll, const RagdollPose *pose);
// Puts the bones in the pose at once, and stops them, in any mode but simple.
void ragdoll_jump_to(World *world, Ragdoll *ragdoll, const RagdollPose *pose);
// Call it before each step.
void ragdoll_advance(World *world, Ragdoll *ragdoll);

// Riding. What a mounted ragdoll rides poses it in each tick, in place of ragdoll_advance, and its root's drive does
// not lift it. ragdoll_pose then takes over just the bones that it gives a rotation. Any change of mode ends all this.

// Gives a bone back to what the ragdoll rides, over `blend_time`.
void ragdoll_release(Ragdoll *ragdoll, uint32_t bone);

// Moving it whole

// Carries it rigidly, with its poses, so that what was at `from` is at `to`. Velocities that are kept turn with it.
void ragdoll_teleport(World *world, Ragdoll *ragdoll, Placement from, Placement to, bool keep_velocity);
// It changes velocity as one rigid body would. `point` is in the world, or NULL for the centre of mass.
void ragdoll_apply_impulse(World *world, const Ragdoll *ragdoll, Vec3 impulse, const Position *point, Vec3 angular);
// These two are for an animated ragdoll that is about to be let go. `velocity` is that of the place `point`.
void ragdoll_launch(const World *world, Ragdoll *ragdoll, Position point, Vec3 velocity, Vec3 angular_velocity);
// `sources` has the index of a bone of the original for each of its own, or NONE.
void ragdoll_imitate(World *world, Ragdoll *ragdoll, const World *original_world, const Ragdoll *original,
                     const uint32_t *sources);

// Getting up

typedef enum { GET_UP_ALLOWED, GET_UP_TOO_SOON, GET_UP_TOO_FAST, GET_UP_NO_GROUND, GET_UP_NO_ROOM } GetUpVerdict;

typedef struct {
    float radius, height; // of an upright capsule that must fit
    float max_slope;      // rad, below a right angle
    float reach;          // m: how far to the side it looks
} StandingRoom;

typedef struct {
    GetUpVerdict verdict;
    double wait; // s that are left of the delay
    float speed;
    bool face_up;
    Placement place; // if it is allowed: of the model's frame
} GetUp;

GetUp ragdoll_plan_get_up(const World *world, const Ragdoll *ragdoll, StandingRoom room);
// Sends an animated or powered ragdoll to its standing pose at a place.
void ragdoll_stand(Ragdoll *ragdoll, Placement place, double seconds);
