// Making, setting and counting a world.
#include "daemon/physics/world/world.h"

#include "daemon/base/memory.h"
#include "daemon/physics/soft/hub.h"

WorldSettings world_default_settings(void) {
    return (WorldSettings){
        .gravity = {0, -9.81F, 0},
        .tick_rate = 60,
        .substeps = 4,
        .substep_boost = 8,
        .max_tree_joints = 128,
        .sleep = true,
        .sleep_speed = 0.05F,
        .sleep_delay = 0.5F,
        .contact_hertz = 30,
        .contact_damping_ratio = 10,
        .joint_hertz = 60,
        .joint_damping_ratio = 2,
        .max_push_speed = 3,
        .bounce_threshold = 1,
        .max_speed = 500,
        .max_spin = 100,
        .recycle_distance = 0.02F,
        .bounds = {{-1e6F, -1e6F, -1e6F}, {1e6F, 1e6F, 1e6F}},
        .max_pairs = WORLD_MAX_PAIRS,
        .soft_substeps = 8,
        .soft_iterations = 1,
        .wind_gusts = 0.3F,
        .air_density = 1.2F,
    };
}

World *world_create(const WorldSettings *settings) {
    World *world = memory_allocate(1, sizeof *world);
    world->settings = *settings;
    for (int type = 0; type < BODY_TYPES; type++) world->trees[type] = tree_create();
    surface_set(world, 0, SURFACE_DEFAULT);
    bodies_begin(world);
    return world;
}

const WorldSettings *world_settings(const World *world) {
    return &world->settings;
}

// The impulses that are kept are those of one substep, and must hold the same load over a new one.
static void scale_impulses(World *world, float ratio) {
    EACH_SLOT(index, &world->contact_slots) {
        Contact *contact = contact_at(world, index);
        for (int i = 0; i < MANIFOLD_POINTS; i++) contact->points.impulse[i] *= ratio;
        contact->grip.impulse = vec_scale(contact->grip.impulse, ratio);
        contact->grip.twist *= ratio;
        contact->grip.roll = vec_scale(contact->grip.roll, ratio);
    }
    EACH_SLOT(index, &world->joint_slots) joint_scale_impulses(world, joint_at(world, index), ratio);
    EACH_SLOT(index, &world->wheel_slots) {
        Wheel *wheel = wheel_at(world, index);
        for (size_t i = 0; i < COUNT_OF(wheel->state.impulses); i++) wheel->state.impulses[i] *= ratio;
    }
}

void world_configure(World *world, const WorldSettings *settings) {
    WorldSettings old = world->settings;
    if (settings->tick_rate != old.tick_rate) {
        world->clock_time = world_time(world);
        world->clock_tick = world->tick;
    }
    world->settings = *settings;
    float ratio = (old.tick_rate * (float)old.substeps) / (settings->tick_rate * (float)settings->substeps);
    if (ratio != 1) scale_impulses(world, ratio);
    if (settings->max_tree_joints != old.max_tree_joints)
        EACH_SLOT(body, &world->body_slots) assembly_review(world, body);
    if (world->softs) softs_review_settings(world, &old);
    bool all_wake = settings->sleep != old.sleep || !vec_is_zero(vec_sub(settings->gravity, old.gravity));
    bool more_room = settings->max_pairs > old.max_pairs && world->pairs_refused > 0;
    if (!all_wake && !more_room && bounds_contain(settings->bounds, old.bounds)) return;
    EACH_SLOT(body, &world->body_slots) {
        if (all_wake || !world_bounds_hold(world, body_at(world, body)->position)) body_wake(world, body);
        if (more_room) colliders_mark_moved(world, body);
    }
}

WorldCounts world_counts(const World *world) {
    return (WorldCounts){
        .tick = world->tick,
        .time = world_time(world),
        .bodies = world->body_slots.live,
        .colliders = world->collider_slots.live,
        .joints = world->joint_slots.live - world->drives,
        .drives = world->drives,
        .held_forces = world->held_forces.count,
        .awake = world->awake_bodies.count + world->moving_kinematics.count,
        .islands = world->island_slots.live,
        .awake_islands = world->awake_islands.count,
        .pairs = world->pair_slots.live,
        .contacts = world->contact_slots.live,
        .pairs_refused = world->pairs_refused,
    };
}
