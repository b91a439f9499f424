// What the tests of joints share.
#pragma once

#include "tests/physics/lab.h"

static const Vec3 ZERO = {0, 0, 0};

// A joint at the world's origin, to a body that is not turned.
static inline JointDef pin_joint(const Lab *lab, JointType type, BodyId body) {
    JointDef def = joint_default_def(type, 0, body);
    def.frame_b.position = vec_negate(lab_place(lab, body));
    return def;
}

// A joint at a place in the world, between two bodies that are not turned.
static inline JointDef joint_at_place(const Lab *lab, JointType type, BodyId a, BodyId b, Vec3 place) {
    JointDef def = joint_default_def(type, a, b);
    def.frame_a.position = a == 0 ? place : vec_sub(place, lab_place(lab, a));
    def.frame_b.position = vec_sub(place, lab_place(lab, b));
    return def;
}

// It takes over the shape's reference.
static inline BodyId add_weight(Lab *lab, Shape *shape, Position position, float mass) {
    BodyDef def = lab_def(BODY_DYNAMIC, position);
    def.mass = mass;
    return lab_add(lab, def, shape);
}

static inline JointAxisState axis_of(const Lab *lab, JointId joint, JointAxisName axis) {
    return joint_state(lab->world, joint).axes[axis];
}

static inline float anchor_gap(const Lab *lab, JointId joint) {
    JointState state = joint_state(lab->world, joint);
    return vec_length(position_sub(state.anchor_a, state.anchor_b));
}

// Changes one field of a joint.
#define LAB_SET_JOINT(lab, joint, field, ...)                                                                          \
    do {                                                                                                               \
        JointDef edited = joint_definition((lab)->world, joint);                                                       \
        edited.field = __VA_ARGS__;                                                                                    \
        joint_set((lab)->world, joint, &edited);                                                                       \
    } while (0)
