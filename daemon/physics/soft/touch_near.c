// Which rigid colliders have come to a soft body: those that wake it, and the sensors that it is in.
#include "daemon/physics/soft/hub.h"
#include "daemon/physics/soft/touch.h"

// s: a glance foresees nothing.
#define GLANCE_SECONDS 1e-9F

static bool is_in(const Finder *finder, Soft *soft, uint32_t sensor) {
    Contacts *contacts = finder->contacts;
    contacts_begin(finder, soft);
    contacts->seconds = GLANCE_SECONDS;
    contacts->fall = (Vec3){0, 0, 0};
    if (!contacts_add_target(finder, sensor)) return false;
    Target *target = last_target(contacts);
    *target = (Target){.collider = sensor, .body = target->body, .pose = target->pose, .centre = target->centre};
    contacts_meet_target(finder);
    return target->near;
}

void sensors_find(const Finder *finder, Soft *soft, KeyArray *sensors) {
    const World *world = finder->world;
    sensors->count = finder->found->count = 0;
    if (world->sensings == 0) return;
    Collider own = soft_collider(world, soft);
    Bounds bounds = bounds_at(bounds_grow(soft->bounds, soft->material.radius), soft->origin);
    for (int type = 0; type < BODY_TYPES; type++) tree_search(world->trees[type], bounds, finder->found);
    for (uint32_t i = 0; i < finder->found->count; i++) {
        uint32_t collider = finder->found->items[i];
        if (filter_judge(world, &own, collider_at(world, collider)) == RELATION_B_SENSES &&
            is_in(finder, soft, collider))
            array_push(sensors, collider);
    }
    if (sensors->count > 1) sort_keys(sensors, &finder->scratch->key_scratch);
}

// How far any point of a body has moved in this tick, or a little more.
static float distance_moved(const World *world, const TouchStage *stage, uint32_t index) {
    const Start *start = body_start(stage, index);
    if (!start) return 0;
    const Body *body = body_at(world, index);
    Quat turn = quat_multiply(body->attitude.rotation, quat_inverse(start->rotation));
    return vec_length(position_sub(body_centre(body), start->centre)) +
           PI * vec_length((Vec3){turn.x, turn.y, turn.z}) * body->turn_reach;
}

// Adds a key for each sleeper and each collider of these bodies' that may have met it.
static void survey_movers(const World *world, Stepper *stepper, const IndexArray *bodies) {
    TouchStage *stage = stepper->soft->touch;
    for (uint32_t i = 0; i < bodies->count; i++) {
        float moved = distance_moved(world, stage, bodies->items[i]);
        stage->fastest = float_max(stage->fastest, moved);
        EACH_COLLIDER(collider, world, bodies->items[i]) {
            stepper->scratch.count = 0;
            tree_search(world->softs->tree, bounds_grow(collider_at(world, collider)->bounds, moved),
                        &stepper->scratch);
            for (uint32_t k = 0; k < stepper->scratch.count; k++)
                if (!body_is_awake(world, stepper->scratch.items[k]))
                    array_push(&stepper->keys, (uint64_t)stepper->scratch.items[k] << 32 | collider);
        }
    }
}

// Returns whether the collider wakes it. A sensor only takes note.
static bool visit_sleeper(World *world, const Finder *finder, Soft *soft, uint32_t collider) {
    Collider own = soft_collider(world, soft);
    Relation relation = filter_judge(world, &own, collider_at(world, collider));
    if (relation == RELATION_B_SENSES) {
        const Bond *bond = bond_find(world, soft->body, collider_at(world, collider)->body, collider);
        if (is_in(finder, soft, collider)) {
            bond_renew_sensing(world, soft->body, collider);
        } else if (bond) {
            bond_drop(world, (uint32_t)(bond - world->bonds.records.items));
        }
    }
    if (relation != RELATION_SOLID) return false;
    contacts_begin(finder, soft);
    if (!contacts_add_target(finder, collider)) return false;
    contacts_meet_target(finder);
    return last_target(finder->contacts)->near;
}

void touch_wake(World *world, Stepper *stepper) {
    stepper->soft->touch->fastest = 0;
    stepper->keys.count = 0;
    if (world->softs->slots.live == 0) return;
    survey_movers(world, stepper, &world->awake_bodies);
    survey_movers(world, stepper, &stepper->soft->touch->were_moving);
    if (stepper->keys.count > 1) sort_keys(&stepper->keys, &stepper->key_scratch);
    Finder finder = finder_of(world, stepper, 0, NULL);
    for (uint32_t i = 0; i < stepper->keys.count; i++) {
        uint32_t hub = (uint32_t)(stepper->keys.items[i] >> 32);
        if (body_is_awake(world, hub) || (i > 0 && stepper->keys.items[i] == stepper->keys.items[i - 1]) ||
            !visit_sleeper(world, &finder, soft_of(world, hub), (uint32_t)stepper->keys.items[i]))
            continue;
        body_wake_late(world, hub);
    }
}

void softs_list_near(World *world, const Collider *collider, uint64_t layers, KeyArray *hubs) {
    world->found.count = 0;
    tree_search(world->softs->tree, bounds_grow(collider->bounds, CONTACT_MARGIN), &world->found);
    for (uint32_t i = 0; i < world->found.count; i++)
        if (layers >> detail_at(world, world->found.items[i])->layer & 1) array_push(hubs, world->found.items[i]);
}
