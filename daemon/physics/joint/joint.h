// A joint's records. The kernels read each named part as a row of eight floats.
#pragma once

#include "daemon/physics/island/island.h"

// A joint's place in a tree.
typedef struct {
    uint32_t tree; // one of the tree's bodies
    uint16_t size; // the tree's joints, or 0 if this is in none
    uint16_t rank,
        parent; // in the order of elimination: its own, and that of the joint that holds its parent, or `size`
    bool child_is_a, unused;
} Branch;

typedef struct {
    struct {
        Pose frame;
        float threshold; // the breaking force for a, the breaking torque for b
    } sides[2];
    // What it gave b in the last substep.
    struct {
        Vec3 impulse;   // in the world's axes; in a loose joint, along its slides
        float turns[3]; // along its turns
        float cone;     // never positive
        float strain;   // for how many ticks on end it has been at a threshold
    } state;
    struct {
        Vec3 force, torque;
        float broken; // 1 once its strain has lasted a tick
        float soft;   // 1 if it was not solved exactly
    } load;
    LinkHome home;
    uint32_t a, b;
    uint32_t axes; // the index of its JointAxes, or 0 for a plain ball, which needs none
    uint32_t solver_order;
    Branch branch;
    uint8_t type, kind;
    bool linked;    // one of its bodies is dynamic, and neither is disabled
    bool demanding; // it is a weld, has a rigid motor or can break, so its assembly is worth solving exactly
    bool collide_connected;
    uint64_t user_id;
} Joint;

_Static_assert(sizeof(Joint) == 192, "a joint fills three cache lines");

static inline bool joint_is_soft_drive(const Joint *joint) {
    return joint->type == JOINT_DRIVE && !joint->demanding;
}

// How the turns are measured.
enum { TURNS_SWING_TWIST, TURNS_GIMBAL, TURNS_SHORTEST };

// A JointAxis.
typedef struct {
    struct {
        float low, high, friction, stiffness, damping, rest;
        float unused[2];
    } passive;
    struct {
        float mode, target, velocity, max_force, stiffness, damping, max_speed;
        float unused;
    } motor;
} GivenAxis;

typedef struct {
    // For the turns, then the slides.
    struct {
        float low[3], high[3];
        float cone[2]; // of the turns: one over the half-axes of their ellipse, or 0
    } limits[2];
    struct {
        float turns;       // a TURNS_ constant
        float first, last; // a gimbal's outer axes
        float radial;      // 1 if SLIDE_X runs between the anchors
        float angles[3];   // counted through whole turns; the kernels write them
        float unused;
    } form;
    struct {
        float motor[3], limit[3]; // the parts of the last substep's impulses
        float unused[2];
    } efforts[2];
    GivenAxis given[JOINT_AXES];
    float swing_limit[2];
} JointAxes;

// axes.c

// Keeps a definition's axes in the form that the kernels read, and chooses the joint's kind of link.
// Returns whether anything changed.
bool joint_take_axes(World *world, Joint *joint, const JointDef *def);
void joint_give_axes(const World *world, const Joint *joint, JointDef *def);
void joint_drop_axes(World *world, Joint *joint);
// Has its angles counted afresh from the bodies' poses.
void joint_restart_angles(World *world, const Joint *joint);

// joint.c

// Links or unlinks all of a body's joints. Linking starts each afresh from the bodies' present poses.
void joints_link(World *world, uint32_t body);
void joints_unlink(World *world, uint32_t body);
void joints_destroy_of_body(World *world, uint32_t body);
// Tells of the joints that broke in this tick, and destroys them.
void joints_break(World *world, Stepper *stepper);
// Call it when the substep's length has changed by this ratio.
void joint_scale_impulses(World *world, Joint *joint, float ratio);
