// Making, destroying and reading bodies.
#include "daemon/physics/soft/hub.h"
#include "daemon/physics/world/world.h"

BodyDef body_default_def(void) {
    return (BodyDef){.type = BODY_DYNAMIC, .rotation = QUAT_IDENTITY};
}

BodyOptions body_default_options(void) {
    return (BodyOptions){.gravity_scale = 1, .sleep_speed = -1, .sleep_delay = -1};
}

void body_place(Body *body, Position position, Quat rotation) {
    body->position = position;
    body->attitude.rotation = rotation;
    body->attitude.arm = quat_rotate(rotation, body->centre);
}

void body_carry(Body *body, Vec3 travel, Quat rotation) {
    Vec3 old_arm = body->attitude.arm;
    body_place(body, position_add(body->position, travel), rotation);
    body->position = position_add(body->position, vec_sub(old_arm, body->attitude.arm));
}

void body_outdate_contacts(World *world, uint32_t body) {
    world->odometers.items[body] += 2 * CONTACT_MARGIN;
}

static uint32_t *tally_of(World *world, uint32_t body) {
    return &(node_at(world, body)->disabled ? world->disabled_bodies
                                            : world->enabled_bodies)[detail_at(world, body)->type];
}

void body_enter(World *world, uint32_t body) {
    ++*tally_of(world, body);
    EACH_COLLIDER(index, world, body) collider_enter_tree(world, index);
    if (body_is_hub(world, body)) hub_enter(world, body);
    if (body_is_dynamic(world, body)) island_add_body(world, island_create(world), body);
    if (node_at(world, body)->type == BODY_KINEMATIC) kinematic_review(world, body);
    joints_link(world, body);
    wheels_enter(world, body);
    follows_settle(world, body);
    body_note_change(world, body);
}

void body_leave(World *world, uint32_t body) {
    --*tally_of(world, body);
    wheels_leave(world, body);
    pairs_destroy_of_body(world, body);
    joints_unlink(world, body);
    bonds_drop_of_body(world, body);
    kinematic_drop_target(world, body);
    body_list_awake(world, body, false);
    if (body_is_dynamic(world, body)) island_remove_body(world, body);
    EACH_COLLIDER(index, world, body) collider_leave_tree(world, index);
    if (body_is_hub(world, body)) hub_leave(world, body);
    body_note_change(world, body);
}

static void cover_slot(World *world, uint32_t index) {
    table_cover(&world->bodies, index);
    table_cover(&world->nodes, index);
    table_cover(&world->details, index);
    table_cover(&world->odometers, index);
}

void bodies_begin(World *world) {
    cover_slot(world, 0);
    body_at(world, 0)->attitude.rotation = QUAT_IDENTITY;
    body_at(world, 0)->first_collider = NONE;
    *node_at(world, 0) = (BodyNode){.island = NONE, .awake = NONE, .type = BODY_STATIC};
}

static void write_records(World *world, uint32_t index, const BodyDef *def) {
    // The slot may still be listed as changed from its last life.
    bool changed = node_at(world, index)->changed;
    *node_at(world, index) = (BodyNode){.island = NONE,
                                        .awake = NONE,
                                        .type = (uint8_t)(def->disabled ? BODY_STATIC : def->type),
                                        .changed = changed,
                                        .disabled = def->disabled};
    *detail_at(world, index) = (BodyDetail){.user_id = def->user_id,
                                            .born = world->tick,
                                            .given_mass = def->mass,
                                            .layer = def->layer,
                                            .target = NONE,
                                            .lifetime = NONE,
                                            .overrides = NONE,
                                            .type = def->type};
    world->odometers.items[index] = 0;
    *body_at(world, index) =
        (Body){.velocity = {.linear_damping = def->linear_damping, .angular_damping = def->angular_damping},
               .attitude = {.rotation = def->rotation},
               .position = def->position,
               .first_collider = NONE};
}

BodyId body_create(World *world, const BodyDef *def) {
    uint32_t index = def->id ? slots_take_id(&world->body_slots, def->id) : slots_take(&world->body_slots);
    cover_slot(world, index);
    BodyId id = slots_id(&world->body_slots, index);
    write_records(world, index, def);
    BodyOptions options = def->options ? *def->options : body_default_options();
    bool asleep = body_is_dynamic(world, index) && def->asleep && world->settings.sleep && !options.never_sleep;
    if (def->type != BODY_STATIC && !asleep) {
        body_at(world, index)->velocity.linear = def->velocity;
        body_at(world, index)->velocity.angular = def->angular_velocity;
    }
    body_take_options(world, index, &options);
    for (uint32_t i = 0; i < def->collider_count; i++) collider_create(world, index, &def->colliders[i]);
    mass_override(world, index, def->overrides);
    mass_update(world, index);
    body_enter(world, index);
    body_set_lifetime(world, id, def->lifetime, def->expiry);
    node_at(world, index)->slept = asleep;
    if (!asleep) body_wake(world, index);
    event_of_body(world, EVENT_CREATED, index);
    // An awake dynamic body wakes what it touches by itself.
    if (def->type != BODY_DYNAMIC) body_wake_neighbours(world, index, WAKE_ALL_BUT_NEW);
    return id;
}

void body_destroy(World *world, BodyId id) {
    uint32_t body = slot_of_id(id);
    encounters_end(world, body, NONE);
    node_at(world, body)->slept = false; // it wakes with its island, which is no news of a body that is going
    body_wake_neighbours(world, body, WAKE_ALL);
    event_of_body(world, EVENT_DESTROYED, body);
    follows_forget_body(world, body);
    attachments_forget_body(world, body);
    body_leave(world, body);
    joints_destroy_of_body(world, body);
    filter_forget_body(world, body);
    forces_release(world, body);
    lifetime_drop(world, body);
    if (body_is_hub(world, body)) hub_forget(world, body);
    mass_override(world, body, NULL);
    colliders_destroy(world, body, 0, detail_at(world, body)->collider_count);
    world->ccd_users -= detail_at(world, body)->options.ccd;
    world->steered_bodies -= detail_at(world, body)->options.steered;
    world->ordered_bodies -= body_order(world, body) != 0;
    slots_give_back(&world->body_slots, body);
}

bool body_exists(const World *world, BodyId id) {
    return slots_hold_id(&world->body_slots, id);
}

bool body_was_destroyed(const World *world, BodyId id) {
    return slots_held_id(&world->body_slots, id);
}

BodyType body_type(const World *world, BodyId id) {
    return detail_at(world, slot_of_id(id))->type;
}

BodyOptions body_options(const World *world, BodyId id) {
    return detail_at(world, slot_of_id(id))->options;
}

Position body_centre_of_mass(const World *world, BodyId id) {
    return body_centre(body_at(world, slot_of_id(id)));
}

Vec3 body_velocity_at(const World *world, BodyId id, Position point) {
    const Body *body = body_at(world, slot_of_id(id));
    return vec_add(body->velocity.linear, vec_cross(body->velocity.angular, position_sub(point, body_centre(body))));
}

BodyState body_state(const World *world, BodyId id) {
    uint32_t index = slot_of_id(id);
    const Body *body = body_at(world, index);
    return (BodyState){
        .id = id,
        .user_id = detail_at(world, index)->user_id,
        .position = body->position,
        .rotation = body->attitude.rotation,
        .velocity = body->velocity.linear,
        .angular_velocity = body->velocity.angular,
        .asleep = body_is_dynamic(world, index) && !body_is_awake(world, index),
        .teleported = node_at(world, index)->teleported,
        .disabled = node_at(world, index)->disabled,
    };
}

BodyProperties body_properties(const World *world, BodyId id) {
    uint32_t index = slot_of_id(id);
    MassProperties mass = mass_of_body(world, index);
    return (BodyProperties){
        .type = detail_at(world, index)->type,
        .mass = mass.mass,
        .mass_given = detail_at(world, index)->given_mass > 0,
        .centre_of_mass = mass.centre,
        .inertia = mass.inertia,
        .linear_damping = body_at(world, index)->velocity.linear_damping,
        .angular_damping = body_at(world, index)->velocity.angular_damping,
        .layer = detail_at(world, index)->layer,
        .collider_count = detail_at(world, index)->collider_count,
    };
}

uint32_t body_slot(BodyId id) {
    return slot_of_id(id);
}

uint32_t world_body_slots(const World *world) {
    return slots_end(&world->body_slots);
}

bool world_body_in_slot(const World *world, uint32_t slot, BodyState *state) {
    if (!slots_in_use(&world->body_slots, slot)) return false;
    *state = body_state(world, slots_id(&world->body_slots, slot));
    return true;
}
