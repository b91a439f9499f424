// Making, destroying and reading joints. kernels/joints.c solves them.
#include "daemon/physics/world/world.h"

// rad: a joint that starts no further than this past a limit is taken to be past it, not a whole turn away.
#define LIMIT_GRACE 0.5F

JointDef joint_default_def(JointType type, BodyId a, BodyId b) {
    return (JointDef){.type = type, .a = a, .b = b, .frame_a = POSE_IDENTITY, .frame_b = POSE_IDENTITY};
}

// Two poses give a twist only up to whole turns, and the kernels take the one within half a turn of the last. So this
// starts it as near to zero as keeps that whole span inside the limits.
static float twist_to_start_near(const Joint *joint) {
    float low = joint->sides[0].twist_limit, high = joint->sides[1].twist_limit, inset = PI - LIMIT_GRACE;
    return high - low > 2 * inset ? float_clamp(0, low + inset, high - inset) : (low + high) / 2;
}

static void link_joint(World *world, uint32_t index) {
    Joint *joint = joint_at(world, index);
    if (!body_is_dynamic(world, joint->a) && !body_is_dynamic(world, joint->b)) return;
    if (node_at(world, joint->a)->disabled || node_at(world, joint->b)->disabled) return;
    bool angular = joint->sides[1].twist_limit != NO_LIMIT || joint->swing.limit != NO_LIMIT;
    memset(&joint->state, 0, sizeof joint->state);
    joint->state.twist = twist_to_start_near(joint);
    link_add(world, &joint->home, angular ? LINK_ANGULAR_JOINT : LINK_BALL_JOINT, index, joint->a, joint->b);
    joint->linked = true;
}

static void unlink_joint(World *world, uint32_t index) {
    Joint *joint = joint_at(world, index);
    if (joint->linked) link_remove(world, &joint->home);
    joint->linked = false;
}

void joints_link(World *world, uint32_t body) {
    GRAPH_EACH(end, &world->joint_graph, body) link_joint(world, graph_edge(end));
}

void joints_unlink(World *world, uint32_t body) {
    GRAPH_EACH(end, &world->joint_graph, body) unlink_joint(world, graph_edge(end));
}

JointId joint_create(World *world, const JointDef *def) {
    uint32_t index = slots_take(&world->joint_slots);
    table_cover(&world->joints, index);
    float swing_limit = def->has_swing_limit ? def->swing_limit : NO_LIMIT;
    Joint *joint = joint_at(world, index);
    *joint = (Joint){
        .sides = {{def->frame_a, def->has_limit ? def->limit_low : -NO_LIMIT},
                  {def->frame_b, def->has_limit ? def->limit_high : NO_LIMIT}},
        .swing = {.limit = def->type == JOINT_HINGE ? 0 : swing_limit},
        .a = slot_of_id(def->a),
        .b = slot_of_id(def->b),
        .type = (uint8_t)def->type,
        .collide_connected = def->collide_connected,
        .user_id = def->user_id,
    };
    graph_connect(&world->joint_graph, index, joint->a, joint->b);
    filter_review_bodies(world, joint->a, joint->b, WAKE_ALL_BUT_NEW);
    link_joint(world, index);
    return slots_id(&world->joint_slots, index);
}

static void remove_joint(World *world, uint32_t index) {
    unlink_joint(world, index);
    graph_disconnect(&world->joint_graph, index);
    slots_give_back(&world->joint_slots, index);
}

void joint_destroy(World *world, JointId id) {
    const Joint *joint = joint_at(world, slot_of_id(id));
    remove_joint(world, slot_of_id(id));
    filter_review_bodies(world, joint->a, joint->b, WAKE_ALL);
}

void joints_destroy_of_body(World *world, uint32_t body) {
    GRAPH_EACH(end, &world->joint_graph, body) remove_joint(world, graph_edge(end));
}

bool joint_exists(const World *world, JointId id) {
    return slots_hold_id(&world->joint_slots, id);
}

JointDef joint_definition(const World *world, JointId id) {
    const Joint *joint = joint_at(world, slot_of_id(id));
    bool has_limit = joint->sides[1].twist_limit != NO_LIMIT;
    bool has_swing_limit = joint->type != JOINT_HINGE && joint->swing.limit != NO_LIMIT;
    return (JointDef){
        .type = joint->type,
        .a = slots_id(&world->body_slots, joint->a),
        .b = slots_id(&world->body_slots, joint->b),
        .frame_a = joint->sides[0].frame,
        .frame_b = joint->sides[1].frame,
        .has_limit = has_limit,
        .limit_low = has_limit ? joint->sides[0].twist_limit : 0,
        .limit_high = has_limit ? joint->sides[1].twist_limit : 0,
        .has_swing_limit = has_swing_limit,
        .swing_limit = has_swing_limit ? joint->swing.limit : 0,
        .collide_connected = joint->collide_connected,
        .user_id = joint->user_id,
    };
}

uint32_t joint_slot(JointId id) {
    return slot_of_id(id);
}

uint32_t world_joint_slots(const World *world) {
    return slots_end(&world->joint_slots);
}

JointId world_joint_in_slot(const World *world, uint32_t slot) {
    return slots_in_use(&world->joint_slots, slot) ? slots_id(&world->joint_slots, slot) : 0;
}

JointId body_next_joint(const World *world, BodyId body, JointId previous) {
    uint32_t index = slot_of_id(body), last = slot_of_id(previous);
    uint32_t end = previous == 0 ? graph_first(&world->joint_graph, index)
                                 : graph_next(&world->joint_graph, 2 * last + (joint_at(world, last)->b == index));
    return end == NONE ? 0 : slots_id(&world->joint_slots, graph_edge(end));
}
