// Reads and sets what a body carries from tick to tick.
#include "daemon/physics/soft/hub.h"
#include "daemon/physics/world/world.h"

_Static_assert(offsetof(Contact, home) == sizeof(ContactMemory) - offsetof(ContactMemory, frame),
               "a memory ends with all of a contact's numbers");

BodyMotion body_motion(const World *world, BodyId id) {
    BodyState state = body_state(world, id);
    return (BodyMotion){state.position,
                        state.rotation,
                        state.velocity,
                        state.angular_velocity,
                        body_at(world, slot_of_id(id))->still_time,
                        state.asleep};
}

float body_radius(const World *world, BodyId id) {
    const Body *body = body_at(world, slot_of_id(id));
    return vec_length(body->centre) + body->reach;
}

void body_memory_free(BodyMemory *memory) {
    array_free(&memory->wheels);
    array_free(&memory->contacts);
}

// Reading

static void remember_wheel(const World *world, WheelMemory *memory) {
    const Wheel *wheel = wheel_of(world, slot_of_id(memory->wheel));
    memory->motion = wheel_motion(world, memory->wheel);
    memory->colour = wheel->home.link.colour;
    memory->surface = wheel->surface;
    memory->normal = wheel->footing.normal;
    memory->arm = wheel->footing.arm;
    memory->forward = wheel->heading.forward;
    memcpy(memory->effort, &wheel->effort, sizeof memory->effort);
}

static ContactMemory remember_contact(const World *world, const Pair *pair, const Contact *contact) {
    // However far it is overdue, it is found afresh in the next tick.
    double trust = pair->due - pair_odometers(world, pair);
    ContactMemory memory = {slots_id(&world->body_slots, pair->body_b),
                            (uint16_t)collider_rank(world, pair->collider_a),
                            (uint16_t)collider_rank(world, pair->collider_b),
                            trust < 0 ? -1 : trust,
                            .colour = contact->home.link.colour,
                            .point_count = contact->point_count,
                            .material = contact->material};
    memcpy(memory.cache, &pair->cache, sizeof memory.cache);
    memcpy((char *)&memory + offsetof(ContactMemory, frame), contact, offsetof(Contact, home));
    return memory;
}

static uint8_t highest_colour(const World *world, const Pair *pair) {
    uint8_t highest = 0;
    EACH_CONTACT(contact, world, pair) {
        uint8_t colour = contact_at(world, contact)->home.link.colour;
        highest = colour > highest ? colour : highest;
    }
    return highest;
}

// By falling colours, since the order of a body's list of pairs is no part of its memory.
static void remember_contacts(const World *world, uint32_t body, BodyMemory *memory) {
    const Pair *of_colour[COLOURS + 1] = {0};
    GRAPH_EACH(end, &world->pair_graph, body) {
        const Pair *pair = pair_at(world, graph_edge(end));
        if (pair->first_contact != NONE && !body_is_dynamic(world, pair->body_b) && !wheel_of(world, pair->body_b))
            of_colour[highest_colour(world, pair)] = pair;
    }
    memory->contacts.count = 0;
    for (uint32_t colour = COLOURS; colour-- > 0;) {
        if (!of_colour[colour]) continue;
        EACH_CONTACT(contact, world, of_colour[colour]) {
            if (memory->contacts.count == MOST_REMEMBERED_CONTACTS) return;
            array_push(&memory->contacts, remember_contact(world, of_colour[colour], contact_at(world, contact)));
        }
    }
}

void body_remember(const World *world, BodyId id, BodyMemory *memory) {
    memory->motion = body_motion(world, id);
    memory->odometer = world->odometers.items[slot_of_id(id)];
    for (uint32_t i = 0; i < memory->wheels.count; i++) remember_wheel(world, &memory->wheels.items[i]);
    remember_contacts(world, slot_of_id(id), memory);
}

// Setting

// Its pairs are found afresh, which is no parting.
static void shift(World *world, uint32_t body, Placement to) {
    Placement old = {body_at(world, body)->position, body_at(world, body)->attitude.rotation};
    pairs_destroy_of_body(world, body);
    EACH_COLLIDER(index, world, body) collider_leave_tree(world, index);
    body_place(body_at(world, body), to.position, to.rotation);
    EACH_COLLIDER(index, world, body) collider_enter_tree(world, index);
    body_note_change(world, body);
    attachments_follow_teleport(world, body, old, true);
}

static bool can_bear(const World *world, uint32_t body, BodyId other) {
    uint32_t slot = slot_of_id(other);
    return body_exists(world, other) && slot != body && !node_at(world, slot)->disabled && !wheel_of(world, slot) &&
           !body_is_hub(world, slot);
}

static void recall_wheel(World *world, const WheelMemory *memory) {
    Wheel *wheel = wheel_of(world, slot_of_id(memory->wheel));
    WheelMotion motion = memory->motion;
    if (!can_bear(world, wheel->chassis, motion.ground)) motion.ground = 0;
    wheel_set_motion(world, memory->wheel, &motion);
    wheel->surface = memory->surface;
    wheel->footing.normal = memory->normal;
    wheel->footing.arm = memory->arm;
    wheel->heading.forward = memory->forward;
    memcpy(&wheel->effort, memory->effort, sizeof memory->effort);
    shift(world, wheel->body, wheel_settle_place(world, wheel));
}

// Returns NONE if there can be no such pair, or it has no room for a contact.
static uint32_t find_pair(World *world, uint32_t body, const ContactMemory *memory) {
    uint32_t other = slot_of_id(memory->other);
    if (!can_bear(world, body, memory->other) || body_is_dynamic(world, other) ||
        memory->collider >= detail_at(world, body)->collider_count ||
        memory->other_collider >= detail_at(world, other)->collider_count)
        return NONE;
    uint32_t a = collider_of_rank(world, body, memory->collider);
    uint32_t b = collider_of_rank(world, other, memory->other_collider);
    if (filter_judge(world, collider_at(world, a), collider_at(world, b)) != RELATION_SOLID) return NONE;
    uint64_t key = pair_key(a, b);
    if (map_get(&world->pair_indices, key) == NONE && world->pair_slots.live < world->settings.max_pairs)
        pair_create(world, key);
    uint32_t pair = map_get(&world->pair_indices, key), count = 0;
    if (pair == NONE) return NONE;
    EACH_CONTACT(contact, world, pair_at(world, pair)) count++;
    return count < MESH_MANIFOLDS ? pair : NONE;
}

// Returns its index, or NONE.
static uint32_t recall_contact(World *world, uint32_t body, const ContactMemory *memory) {
    uint32_t index = find_pair(world, body, memory);
    if (index == NONE) return NONE;
    contact_create(world, index, &(Manifold){.count = memory->point_count, .material = memory->material}, 0);
    Pair *pair = pair_at(world, index);
    pair->due = pair_odometers(world, pair) + memory->trust;
    memcpy(&pair->cache, memory->cache, sizeof memory->cache);
    memcpy(contact_at(world, pair->first_contact), (const char *)memory + offsetof(ContactMemory, frame),
           offsetof(Contact, home));
    return pair->first_contact;
}

// All give up their colours before any asks for its old one.
static void recall_links(World *world, uint32_t body, const BodyMemory *memory) {
    uint32_t contacts[MOST_REMEMBERED_CONTACTS] = {0};
    // Backwards, since each goes to the head of its pair's list.
    for (uint32_t i = memory->contacts.count; i-- > 0;) {
        contacts[i] = recall_contact(world, body, &memory->contacts.items[i]);
        if (contacts[i] != NONE) link_give_up_colour(world, &contact_at(world, contacts[i])->home);
    }
    const WheelMemory *wheels = memory->wheels.items;
    for (uint32_t i = 0; i < memory->wheels.count; i++)
        link_give_up_colour(world, &wheel_of(world, slot_of_id(wheels[i].wheel))->home);
    for (uint32_t i = 0; i < memory->wheels.count; i++)
        link_ask_for_colour(world, &wheel_of(world, slot_of_id(wheels[i].wheel))->home, wheels[i].colour);
    for (uint32_t i = 0; i < memory->contacts.count; i++)
        if (contacts[i] != NONE)
            link_ask_for_colour(world, &contact_at(world, contacts[i])->home, memory->contacts.items[i].colour);
}

void body_recall(World *world, BodyId id, const BodyMemory *memory) {
    uint32_t index = slot_of_id(id);
    const BodyMotion *motion = &memory->motion;
    body_wake(world, index);
    world->odometers.items[index] = memory->odometer;
    shift(world, index, (Placement){motion->position, motion->rotation});
    body_set_velocity(world, id, motion->velocity, motion->angular_velocity);
    for (uint32_t i = 0; i < memory->wheels.count; i++) recall_wheel(world, &memory->wheels.items[i]);
    follows_settle(world, index);
    recall_links(world, index, memory);
    // It must not take others to sleep with it.
    if (motion->asleep && island_at(world, node_at(world, index)->island)->body_count == 1)
        body_set_asleep(world, id, true);
    body_at(world, index)->still_time = motion->still_time;
}
