// Changing a body between ticks.
#include "daemon/physics/soft/hub.h"
#include "daemon/physics/world/world.h"

static void stop(Body *body) {
    body->velocity.linear = body->velocity.angular = (Vec3){0, 0, 0};
}

// These two go around an edit that a body's neighbours can feel.
static void step_out(World *world, uint32_t body) {
    body_wake_neighbours(world, body, WAKE_ALL);
    body_leave(world, body);
}

static void come_back(World *world, uint32_t body) {
    body_enter(world, body);
    body_wake(world, body);
    body_wake_neighbours(world, body, WAKE_ALL);
}

static void change_standing(World *world, uint32_t body, BodyType type, bool enabled) {
    BodyNode *node = node_at(world, body);
    BodyDetail *detail = detail_at(world, body);
    if (detail->type == type && node->disabled != enabled) return;
    if (!enabled) encounters_end(world, body, NONE);
    if (!enabled && detail->target != NONE) stop(body_at(world, body));
    body_wake(world, body);
    step_out(world, body);
    forces_release(world, body);
    detail->type = type;
    node->type = (uint8_t)(enabled ? type : BODY_STATIC);
    node->disabled = !enabled;
    if (type == BODY_STATIC) stop(body_at(world, body));
    body_take_options(world, body, &detail->options);
    mass_update(world, body);
    come_back(world, body);
}

void body_set_type(World *world, BodyId id, BodyType type) {
    change_standing(world, slot_of_id(id), type, !node_at(world, slot_of_id(id))->disabled);
}

void body_set_enabled(World *world, BodyId id, bool enabled) {
    if (body_is_hub(world, slot_of_id(id))) enabled = hub_ask_enabled(world, slot_of_id(id), enabled);
    change_standing(world, slot_of_id(id), body_type(world, id), enabled);
}

static Vec3 without_axes(Vec3 v, uint32_t locks) {
    return (Vec3){locks & LOCK_X ? 0 : v.x, locks & LOCK_Y ? 0 : v.y, locks & LOCK_Z ? 0 : v.z};
}

void body_obey_locks(Body *body) {
    uint32_t locks = (uint32_t)body->load.locks;
    body->velocity.linear = without_axes(body->velocity.linear, locks);
    body->velocity.angular = without_axes(body->velocity.angular, locks / 8);
}

void body_take_options(World *world, uint32_t body, const BodyOptions *options) {
    BodyDetail *detail = detail_at(world, body);
    world->ccd_users += options->ccd - detail->options.ccd;
    world->steered_bodies += options->steered - detail->options.steered;
    world->ordered_bodies += (options->solver_order != 0) - (detail->options.solver_order != 0);
    if (options->solver_order != detail->options.solver_order) assembly_review(world, body);
    detail->options = *options;
    node_at(world, body)->own_sleep = options->never_sleep || options->sleep_speed >= 0 || options->sleep_delay >= 0;
    node_at(world, body)->ghost = options->ghost;
    BodyLoad *load = &body_at(world, body)->load;
    load->gravity_scale = options->gravity_scale;
    load->locks = detail->type == BODY_DYNAMIC ? (float)(options->translation_locks + 8 * options->rotation_locks) : 0;
    body_obey_locks(body_at(world, body));
}

void body_set_options(World *world, BodyId id, const BodyOptions *options) {
    uint32_t body = slot_of_id(id);
    BodyOptions old = detail_at(world, body)->options;
    if (options->ghost && !old.ghost) body_wake_neighbours(world, body, WAKE_ALL);
    body_take_options(world, body, options);
    body_note_change(world, body);
    body_wake(world, body);
    if (options->ghost != old.ghost || options->steered != old.steered) filter_review_body(world, body);
    if (options->ghost != old.ghost || options->contact_events > old.contact_events)
        body_wake_neighbours(world, body, WAKE_ALL);
    pairs_review_needs(world, body);
}

void body_set_mass(World *world, BodyId id, float mass) {
    uint32_t body = slot_of_id(id);
    detail_at(world, body)->given_mass = mass;
    if (body_is_hub(world, body)) hub_weigh(world, body);
    mass_update(world, body);
    body_wake(world, body);
}

void body_set_mass_overrides(World *world, BodyId id, const MassOverrides *overrides) {
    uint32_t body = slot_of_id(id);
    mass_override(world, body, overrides);
    mass_update(world, body);
    body_outdate_contacts(world, body);
    body_wake(world, body);
}

void body_set_damping(World *world, BodyId id, float linear, float angular) {
    BodyVelocity *velocity = &body_at(world, slot_of_id(id))->velocity;
    velocity->linear_damping = linear;
    velocity->angular_damping = angular;
    body_wake(world, slot_of_id(id));
}

void body_set_layer(World *world, BodyId id, uint32_t layer) {
    uint32_t body = slot_of_id(id);
    if (detail_at(world, body)->layer == layer) return;
    body_wake_neighbours(world, body, WAKE_ALL);
    detail_at(world, body)->layer = layer;
    EACH_COLLIDER(index, world, body) {
        Collider *collider = collider_at(world, index);
        if (!collider->own_layer) collider->layer = (uint8_t)layer;
    }
    body_wake(world, body);
    body_wake_neighbours(world, body, WAKE_ALL);
    filter_review_body(world, body);
}

void body_set_user_id(World *world, BodyId id, uint64_t user_id) {
    detail_at(world, slot_of_id(id))->user_id = user_id;
    body_note_change(world, slot_of_id(id));
}

void body_set_velocity(World *world, BodyId id, Vec3 velocity, Vec3 angular_velocity) {
    uint32_t body = slot_of_id(id);
    body_at(world, body)->velocity.linear = velocity;
    body_at(world, body)->velocity.angular = angular_velocity;
    body_obey_locks(body_at(world, body));
    if (body_is_hub(world, body)) hub_set_velocity(world, body, velocity, angular_velocity);
    body_note_change(world, body);
    body_wake(world, body);
    if (node_at(world, body)->type != BODY_KINEMATIC) return;
    kinematic_drop_target(world, body);
    kinematic_review(world, body);
}

void body_add_velocity(World *world, BodyId id, Vec3 velocity, Vec3 angular_velocity) {
    uint32_t body = slot_of_id(id);
    if (body_is_hub(world, body) && hub_add_velocity(world, body, velocity, angular_velocity)) return;
    BodyState now = body_state(world, id);
    body_set_velocity(world, id, vec_add(now.velocity, velocity), vec_add(now.angular_velocity, angular_velocity));
}

static bool has_sleepless_body(const World *world, uint32_t island) {
    for (uint32_t body = island_at(world, island)->first_body; body != NONE; body = node_at(world, body)->next)
        if (detail_at(world, body)->options.never_sleep) return true;
    return false;
}

void body_set_asleep(World *world, BodyId id, bool asleep) {
    uint32_t body = slot_of_id(id);
    if (!asleep) {
        body_wake(world, body);
    } else if (body_is_awake(world, body) && world->settings.sleep) {
        // Its island may still hold bodies that it no longer touches.
        if (island_at(world, node_at(world, body)->island)->cut) islands_split(world, &world->found);
        uint32_t island = node_at(world, body)->island;
        if (!has_sleepless_body(world, island)) island_sleep(world, island);
    }
}

void body_teleport(World *world, BodyId id, Position position, Quat rotation, bool keep_velocity) {
    uint32_t body = slot_of_id(id);
    // A velocity that only led to a target ends with it.
    bool aimed = detail_at(world, body)->target != NONE;
    Placement old = {body_at(world, body)->position, body_at(world, body)->attitude.rotation};
    step_out(world, body);
    if (body_is_hub(world, body)) hub_teleport(world, body, position, rotation, keep_velocity);
    body_place(body_at(world, body), position, rotation);
    if (!keep_velocity || aimed) stop(body_at(world, body));
    node_at(world, body)->teleported = true;
    come_back(world, body);
    attachments_follow_teleport(world, body, old, keep_velocity);
}

void body_correct(World *world, BodyId id, Position position, Quat rotation) {
    bool teleported = node_at(world, slot_of_id(id))->teleported;
    body_teleport(world, id, position, rotation, true);
    node_at(world, slot_of_id(id))->teleported = teleported;
}
