// Making, changing and destroying joints. kernels/joints.c solves them.
#include "daemon/physics/world/stepper.h"

static void forget_impulses(World *world, Joint *joint) {
    memset(&joint->state, 0, sizeof joint->state);
    if (joint->axes != 0) memset(joint_axes(world, joint)->efforts, 0, sizeof joint_axes(world, joint)->efforts);
}

static void link_joint(World *world, uint32_t index) {
    Joint *joint = joint_at(world, index);
    joint_restart_angles(world, joint);
    if (!body_is_dynamic(world, joint->a) && !body_is_dynamic(world, joint->b)) return;
    if (node_at(world, joint->a)->disabled || node_at(world, joint->b)->disabled) return;
    link_add(world, &joint->home, joint->kind, index, joint->a, joint->b);
    joint->linked = true;
    assembly_review(world, link_dynamic_body(&joint->home.link));
}

static void unlink_joint(World *world, uint32_t index) {
    Joint *joint = joint_at(world, index);
    if (joint->linked) link_remove(world, &joint->home);
    joint->linked = false;
    joint->branch = (Branch){0};
    assembly_review(world, joint->a);
    assembly_review(world, joint->b);
    forget_impulses(world, joint);
    memset(&joint->load, 0, sizeof joint->load);
}

void joints_link(World *world, uint32_t body) {
    GRAPH_EACH(end, &world->joint_graph, body) link_joint(world, graph_edge(end));
}

void joints_unlink(World *world, uint32_t body) {
    GRAPH_EACH(end, &world->joint_graph, body) unlink_joint(world, graph_edge(end));
}

// Returns whether it has changed.
static bool take_origin(World *world, const Joint *joint, Position origin) {
    uint32_t index = (uint32_t)(joint - world->joints.items);
    table_cover(&world->joint_origins, index);
    Position old = world->joint_origins.items[index];
    world->joint_origins.items[index] = origin;
    return old.x != origin.x || old.y != origin.y || old.z != origin.z;
}

// Returns whether its bodies can feel the change.
static bool take_def(World *world, Joint *joint, const JointDef *def) {
    Joint old = *joint;
    joint->sides[0].frame = def->frame_a;
    joint->sides[1].frame = def->frame_b;
    joint->sides[0].threshold = def->break_force;
    joint->sides[1].threshold = def->break_torque;
    bool moved = joint->a == 0 && take_origin(world, joint, def->origin);
    joint->collide_connected = def->collide_connected;
    joint->solver_order = def->solver_order;
    joint->user_id = def->user_id;
    return joint_take_axes(world, joint, def) || moved || memcmp((const char *)&old, joint, offsetof(Joint, home)) != 0;
}

// A body's first joint and its last change what its pairs need.
static void review_bodies(World *world, const Joint *joint, WakeScope scope) {
    uint32_t bodies[] = {joint->a, joint->b};
    for (int i = joint->a == 0; i < 2; i++) {
        uint32_t first = graph_first(&world->joint_graph, bodies[i]);
        if (first == NONE || graph_next(&world->joint_graph, first) == NONE) pairs_review_needs(world, bodies[i]);
    }
    if (joint->a == 0) {
        body_wake_in_scope(world, joint->b, scope);
    } else {
        filter_review_bodies(world, joint->a, joint->b, scope);
    }
}

JointId joint_create(World *world, const JointDef *def) {
    uint32_t index = slots_take(&world->joint_slots);
    table_cover(&world->joints, index);
    Joint *joint = joint_at(world, index);
    *joint = (Joint){.a = slot_of_id(def->a), .b = slot_of_id(def->b), .type = (uint8_t)def->type};
    take_def(world, joint, def);
    world->drives += def->type == JOINT_DRIVE;
    graph_connect(&world->joint_graph, index, joint->a, joint->b);
    review_bodies(world, joint, WAKE_ALL_BUT_NEW);
    link_joint(world, index);
    return slots_id(&world->joint_slots, index);
}

void joint_set(World *world, JointId id, const JointDef *def) {
    Joint *joint = joint_at(world, slot_of_id(id));
    LinkKind old_kind = joint->kind;
    bool refiltered = def->collide_connected != joint->collide_connected;
    bool reordered = def->solver_order != joint->solver_order, was_demanding = joint->demanding;
    if (take_def(world, joint, def)) {
        body_wake(world, joint->a);
        body_wake(world, joint->b);
    }
    if (joint->linked && (reordered || joint->demanding != was_demanding))
        assembly_review(world, link_dynamic_body(&joint->home.link));
    if (refiltered) review_bodies(world, joint, WAKE_ALL);
    if (joint->kind == old_kind) return;
    forget_impulses(world, joint);
    if (joint->linked) link_set_kind(world, &joint->home, joint->kind);
}

static void remove_joint(World *world, uint32_t index) {
    unlink_joint(world, index);
    joint_drop_axes(world, joint_at(world, index));
    world->drives -= joint_at(world, index)->type == JOINT_DRIVE;
    graph_disconnect(&world->joint_graph, index);
    slots_give_back(&world->joint_slots, index);
}

void joint_destroy(World *world, JointId id) {
    remove_joint(world, slot_of_id(id));
    review_bodies(world, joint_at(world, slot_of_id(id)), WAKE_ALL);
}

void joints_destroy_of_body(World *world, uint32_t body) {
    GRAPH_EACH(end, &world->joint_graph, body) {
        uint32_t other = graph_across(&world->joint_graph, end);
        remove_joint(world, graph_edge(end));
        if (graph_first(&world->joint_graph, other) == NONE) pairs_review_needs(world, other);
    }
}

void joints_break(World *world, Stepper *stepper) {
    stepper_collect(stepper, offsetof(Worker, broken), &stepper->keys);
    for (uint32_t i = 0; i < stepper->keys.count; i++) {
        JointId id = slots_id(&world->joint_slots, (uint32_t)stepper->keys.items[i]);
        event_of_break(world, id);
        joint_destroy(world, id);
    }
}

void joint_scale_impulses(World *world, Joint *joint, float ratio) {
    joint->state.impulse = vec_scale(joint->state.impulse, ratio);
    joint->state.cone *= ratio;
    for (int i = 0; i < 3; i++) joint->state.turns[i] *= ratio;
    if (joint->axes == 0) return;
    for (int i = 0; i < JOINT_AXES; i++) {
        joint_axes(world, joint)->efforts[i / 3].motor[i % 3] *= ratio;
        joint_axes(world, joint)->efforts[i / 3].limit[i % 3] *= ratio;
    }
}

bool joint_exists(const World *world, JointId id) {
    return slots_hold_id(&world->joint_slots, id);
}

JointType joint_type(const World *world, JointId id) {
    return joint_at(world, slot_of_id(id))->type;
}

JointDef joint_definition(const World *world, JointId id) {
    const Joint *joint = joint_at(world, slot_of_id(id));
    JointDef def = joint_default_def(joint->type, joint->a == 0 ? 0 : slots_id(&world->body_slots, joint->a),
                                     slots_id(&world->body_slots, joint->b));
    if (joint->a == 0) def.origin = joint_origin(world, joint);
    def.frame_a = joint->sides[0].frame;
    def.frame_b = joint->sides[1].frame;
    def.break_force = joint->sides[0].threshold;
    def.break_torque = joint->sides[1].threshold;
    def.collide_connected = joint->collide_connected;
    def.solver_order = joint->solver_order;
    def.user_id = joint->user_id;
    joint_give_axes(world, joint, &def);
    return def;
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
