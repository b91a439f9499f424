// One tick.
#include "daemon/physics/soft/hub.h"
#include "daemon/physics/steer/steer.h"
#include "daemon/physics/world/stepper.h"

// A new contact can wake an island, whose bodies then need their own contacts before they are solved.
static void find_contacts(World *world, Stepper *stepper) {
    uint32_t done = 0;
    do {
        stepper_enter(stepper, STEP_PAIRS);
        broad_phase_find_pairs(world, stepper);
        stepper_enter(stepper, STEP_COLLIDE);
        done = narrow_phase_collide(world, stepper, done);
    } while (done < world->awake_pairs.count || world->moved_colliders.count > 0);
}

static void disable_strays(World *world, Stepper *stepper) {
    stepper_collect(stepper, offsetof(Worker, strays), &stepper->keys);
    for (uint32_t i = 0; i < stepper->keys.count; i++) {
        uint32_t body = (uint32_t)(stepper->keys.items[i] >> 32);
        body_set_enabled(world, slots_id(&world->body_slots, body), false);
        event_of_body(world, (EventType)(uint32_t)stepper->keys.items[i], body);
    }
}

static void begin_step(World *world, Stepper *stepper) {
    world->stepping = true;
    stepper_enter(stepper, STEP_INPUTS);
    assemblies_begin_tick(world, stepper);
    forces_begin_tick(world);
    kinematics_begin_tick(world);
    follows_begin_tick(world);
    steered_begin_tick(world, stepper);
    broad_phase_reach_ahead(world, stepper);
    find_contacts(world, stepper);
    watch_begin_tick(world, stepper);
    if (world->softs) softs_begin_tick(world, stepper);
}

static void end_step(World *world, Stepper *stepper) {
    kinematics_advance(world, &stepper->workers[0]);
    wheels_end_tick(world);
    follows_end_tick(world, &stepper->workers[0]);
    if (world->softs) softs_take_forces(world, stepper);
    forces_end_tick(world);
    stepper_enter(stepper, STEP_TREES);
    broad_phase_update(world, stepper);
    steered_end_tick(world, stepper);
    if (world->softs) softs_advance(world, stepper);
    wheels_show_spin(world);

    stepper_enter(stepper, STEP_EVENTS);
    watch_end_tick(world, stepper);
    sensors_update(world, stepper);
    encounters_settle(world, stepper);
    joints_break(world, stepper);
    disable_strays(world, stepper);
    stepper_enter(stepper, STEP_SLEEP);
    islands_settle(world, &stepper->scratch);
    lifetimes_end_tick(world, &stepper->scratch);
    stepper_enter(stepper, STEP_STAGES);
    world->stepping = false;
    world->tick++;
}

void world_step(World *world, Stepper *stepper) {
    begin_step(world, stepper);
    solver_advance(world, stepper);
    end_step(world, stepper);
}

void world_step_convoy(World *const *worlds, Stepper *const *steppers, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) begin_step(worlds[i], steppers[i]);
    solver_advance_convoy(worlds, steppers, count);
    for (uint32_t i = 0; i < count; i++) end_step(worlds[i], steppers[i]);
}
