// Tells of events, and keeps the encounters in step with the pairs.
#include "daemon/physics/world/stepper.h"

void world_set_event_sink(World *world, EventSink *sink, void *context) {
    world->event_sink = sink;
    world->event_context = context;
}

static void tell(const World *world, Event event) {
    event.tick = world->tick + world->stepping;
    if (world->event_sink) world->event_sink(world->event_context, &event);
}

void event_of_body(const World *world, EventType type, uint32_t body) {
    if (!world->event_sink) return;
    tell(world, (Event){.type = type,
                        .touch = {.a = slots_id(&world->body_slots, body), .point = body_at(world, body)->position}});
}

void event_of_break(const World *world, JointId joint) {
    if (!world->event_sink) return;
    JointDef def = joint_definition(world, joint);
    JointLoad load = joint_load(world, joint);
    tell(world, (Event){.type = EVENT_JOINT_BREAK,
                        .touch = {.a = def.a, .b = def.b, .point = joint_state(world, joint).anchor_b},
                        .joint = joint,
                        .force = load.force,
                        .torque = load.torque});
}

void pair_set_met(World *world, Pair *pair, bool met) {
    if (pair->met != met) array_push(&world->unsettled, pair_key(pair->body_a, pair->body_b));
    pair->met = met;
}

// The collider that senses, or NONE.
static uint32_t sensor_of(const Pair *pair) {
    if (pair->relation == RELATION_SOLID) return NONE;
    return pair->relation == RELATION_A_SENSES ? pair->collider_a : pair->collider_b;
}

static bool bond_has_met(const World *world, const Bond *bond) {
    if (bond->sensor != NONE) return bond->sensor != BOND_HOLDS;
    return bond->touch.count > 0 &&
           (detail_at(world, bond->a)->options.contact_events || detail_at(world, bond->b)->options.contact_events);
}

static bool have_met(const World *world, uint32_t a, uint32_t b, uint32_t sensor) {
    const Bond *bond = bond_find(world, a, b, sensor);
    if (bond) return bond_has_met(world, bond);
    GRAPH_EACH_BETWEEN(end, &world->pair_graph, a, b) {
        const Pair *pair = pair_at(world, graph_edge(end));
        if (pair->met && sensor_of(pair) == sensor) return true;
    }
    return false;
}

static bool have_encounter(const World *world, uint32_t a, uint32_t b, uint32_t sensor) {
    GRAPH_EACH_BETWEEN(end, &world->encounter_graph, a, b) {
        if (world->encounters.items[graph_edge(end)].sensor == sensor) return true;
    }
    return false;
}

static void add_encounter(World *world, Encounter encounter) {
    uint32_t index = slots_take(&world->encounter_slots);
    table_cover(&world->encounters, index);
    world->encounters.items[index] = encounter;
    graph_connect(&world->encounter_graph, index, slot_of_id(encounter.touch.a), slot_of_id(encounter.touch.b));
}

static void begin_sensing(World *world, const Pair *pair) {
    uint32_t sensor = sensor_of(pair), other = sensor == pair->collider_a ? pair->collider_b : pair->collider_a;
    Touch touch = touch_of_colliders(world, sensor, other);
    add_encounter(world, (Encounter){touch, sensor, true});
    tell(world, (Event){.type = EVENT_SENSOR_ENTER, .touch = touch});
}

static bool wants_to_hear(const World *world, uint32_t body, float speed) {
    const BodyOptions *options = &detail_at(world, body)->options;
    return options->contact_events && speed >= options->impact_threshold;
}

static void begin_contact(World *world, const Pair *pair, const Prior *priors) {
    float speed = bodies_impact_speed(world, pair->body_a, pair->body_b, priors);
    uint32_t a = wants_to_hear(world, pair->body_a, speed) ? pair->body_a : pair->body_b;
    uint32_t b = a == pair->body_a ? pair->body_b : pair->body_a;
    Encounter encounter = {.sensor = NONE, .told = wants_to_hear(world, a, speed)};
    bodies_touch(world, slots_id(&world->body_slots, a), slots_id(&world->body_slots, b), &encounter.touch);
    add_encounter(world, encounter);
    if (!encounter.told) return;
    // The point is placed by the dynamic body, which it has moved with.
    Vec3 point = position_sub(encounter.touch.point, body_centre(body_at(world, pair->body_a)));
    Vec3 before = priors_velocity(&priors[pair->body_a], &priors[pair->body_b], point);
    tell(world, (Event){.type = EVENT_CONTACT_BEGIN,
                        .touch = encounter.touch,
                        .velocity_before = a == pair->body_a ? before : vec_negate(before)});
}

static void begin_of_bond(World *world, const Bond *bond) {
    float speed = vec_length(bond->touch.velocity_before);
    bool senses = bond->sensor != NONE;
    uint32_t a = !senses && wants_to_hear(world, bond->a, speed) ? bond->a : bond->b;
    Encounter encounter = {touch_of_bond(world, bond, a), bond->sensor, senses || wants_to_hear(world, a, speed)};
    add_encounter(world, encounter);
    if (!encounter.told) return;
    tell(world, (Event){.type = senses ? EVENT_SENSOR_ENTER : EVENT_CONTACT_BEGIN,
                        .touch = encounter.touch,
                        .velocity_before = vec_scale(bond->touch.velocity_before, senses || a == bond->a ? 1 : -1)});
}

static void end_encounter(World *world, uint32_t index) {
    Encounter encounter = world->encounters.items[index];
    graph_disconnect(&world->encounter_graph, index);
    slots_give_back(&world->encounter_slots, index);
    if (!encounter.told) return;
    Touch *touch = &encounter.touch;
    if (encounter.sensor == NONE) {
        // The point may be long left behind, so this is between the centres of mass.
        const Body *a = body_at(world, slot_of_id(touch->a));
        touch->velocity = vec_sub(body_at(world, slot_of_id(touch->b))->velocity.linear, a->velocity.linear);
        touch->impulse = touch->depth = 0;
    } else {
        touch->collider_a = collider_rank(world, encounter.sensor);
    }
    tell(world, (Event){.type = encounter.sensor == NONE ? EVENT_CONTACT_END : EVENT_SENSOR_LEAVE, .touch = *touch});
}

static void settle(World *world, uint32_t a, uint32_t b, const Prior *priors) {
    GRAPH_EACH_BETWEEN(end, &world->encounter_graph, a, b) {
        if (!have_met(world, a, b, world->encounters.items[graph_edge(end)].sensor))
            end_encounter(world, graph_edge(end));
    }
    GRAPH_EACH_BETWEEN(end, &world->pair_graph, a, b) {
        const Pair *pair = pair_at(world, graph_edge(end));
        if (!pair->met || have_encounter(world, a, b, sensor_of(pair))) continue;
        if (pair->relation == RELATION_SOLID) {
            begin_contact(world, pair, priors);
        } else {
            begin_sensing(world, pair);
        }
    }
    GRAPH_EACH_BETWEEN(end, &world->bonds.graph, a, b) {
        const Bond *bond = bond_at(world, graph_edge(end));
        if (bond_has_met(world, bond) && !have_encounter(world, a, b, bond->sensor)) begin_of_bond(world, bond);
    }
}

void encounters_settle(World *world, Stepper *stepper) {
    KeyArray *keys = &world->unsettled;
    sort_keys(keys, &stepper->key_scratch);
    for (uint32_t i = 0; i < keys->count; i++) {
        if (i == 0 || keys->items[i] != keys->items[i - 1])
            settle(world, (uint32_t)(keys->items[i] >> 32), (uint32_t)keys->items[i], stepper->priors.items);
    }
    keys->count = 0;
}

void encounters_end(World *world, uint32_t body, uint32_t sensor) {
    GRAPH_EACH(end, &world->encounter_graph, body) {
        if (sensor == NONE || world->encounters.items[graph_edge(end)].sensor == sensor)
            end_encounter(world, graph_edge(end));
    }
    GRAPH_EACH(end, &world->bonds.graph, body) {
        if (sensor != NONE && bond_at(world, graph_edge(end))->sensor == sensor) bond_drop(world, graph_edge(end));
    }
}

void encounters_hand_over(World *world, uint32_t body, uint32_t sensor, uint32_t heir) {
    GRAPH_EACH(end, &world->bonds.graph, body) {
        Bond *bond = bond_at(world, graph_edge(end));
        if (bond->sensor == sensor) bond->sensor = heir;
    }
    GRAPH_EACH(end, &world->encounter_graph, body) {
        Encounter *encounter = &world->encounters.items[graph_edge(end)];
        if (encounter->sensor == sensor) encounter->sensor = heir;
    }
}

// Whether an end of the body's list is the first in it for a body in one of its sensors.
static bool first_sensed(const World *world, uint32_t body, uint32_t end) {
    GRAPH_EACH_BETWEEN(other, &world->encounter_graph, body, graph_across(&world->encounter_graph, end)) {
        const Encounter *encounter = &world->encounters.items[graph_edge(other)];
        if (encounter->sensor != NONE && slot_of_id(encounter->touch.a) == body)
            return graph_edge(other) == graph_edge(end);
    }
    return false;
}

uint32_t body_sensed(const World *world, BodyId id, BodyId *bodies, uint32_t room) {
    uint32_t count = 0;
    GRAPH_EACH(end, &world->encounter_graph, slot_of_id(id)) {
        if (!first_sensed(world, slot_of_id(id), end)) continue;
        if (count < room) bodies[count] = world->encounters.items[graph_edge(end)].touch.b;
        count++;
    }
    return count;
}
