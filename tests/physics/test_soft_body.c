// A soft body is a body: what is done to its hub, its pins, and its place in a world.
#include "tests/physics/softs.h"

static const Vec3 ZERO = {0, 0, 0};

static BodyId add_kind(World *world, FabricKind kind, Position position) {
    Fabric *fabric = kind == FABRIC_ROPE    ? rope_fabric(1, 10)
                     : kind == FABRIC_SHEET ? grid_fabric(1, 5)
                                            : box_fabric((Vec3){1, 0.5F, 0.5F}, 2, 2, 2);
    return add_soft(world, fabric, airless(kind), position);
}

static Vec3 angular_momentum(const World *world, BodyId id) {
    const Fabric *fabric = soft_fabric(world, id);
    Vec3 sum = ZERO;
    for (uint32_t i = 0; i < fabric->particle_count; i++) {
        Vec3 arm = position_sub(soft_particle_position(world, id, i), body_state(world, id).position);
        sum = vec_add_scaled(sum, vec_cross(arm, soft_particle_velocity(world, id, i)), fabric->shares[i]);
    }
    return vec_scale(sum, body_properties(world, id).mass);
}

// As a rigid body does, it falls by g t (t + h) / 2 in substeps of h.
TEST_ROUNDS(it_falls_freely_and_keeps_its_shape_however_far_out, 3) {
    Lab lab = lab_open();
    BodyId body = add_kind(lab.world, _i, (Position){20000, 0, -20000});
    lab_run(&lab, 120);
    BodyState state = lab_state(&lab, body);
    EXPECT_VEC_NEAR(state.velocity, ((Vec3){0, -2 * GRAVITY, 0}), 1e-3);
    EXPECT_VEC_NEAR(position_sub(state.position, (Position){20000, -GRAVITY * (2 + 1.0 / 480), -20000}), ZERO, 1e-3);
    EXPECT_NEAR(soft_read(lab.world, body).greatest_load, 0, 1e-4);
    lab_close(&lab);
}

TEST_ROUNDS(a_blow_gives_it_momentum_that_damping_leaves_alone, 3) {
    Lab lab = lab_open_weightless();
    BodyId body = add_kind(lab.world, _i, (Position){0, 0, 0});
    float mass = body_properties(lab.world, body).mass;
    Vec3 velocity = {0.03F, 0.1F, -0.05F};
    body_apply_impulse(lab.world, body, vec_scale(velocity, mass), &(Position){0.5, 0, 0.25}, ZERO);
    EXPECT_VEC_NEAR(lab_state(&lab, body).velocity, velocity, 1e-6);
    EXPECT(vec_is_zero(soft_particle_velocity(lab.world, body, 0)));
    Vec3 spin = angular_momentum(lab.world, body);
    lab_run(&lab, 120);
    EXPECT_VEC_NEAR(lab_state(&lab, body).velocity, velocity, 1e-5);
    EXPECT_VEC_NEAR(lab_place(&lab, body), vec_scale(velocity, 2), 1e-4);
    EXPECT_VEC_NEAR(angular_momentum(lab.world, body), spin, 0.01 * vec_length(spin));
    lab_close(&lab);
}

TEST(damping_stills_all_but_its_rigid_motion) {
    Lab lab = lab_open_weightless();
    SoftMaterial material = {.density = 1, .radius = 0.01F, .damping = 3};
    BodyId dust = add_soft(lab.world, rope_fabric(1, 1), material, (Position){0, 0, 0});
    soft_set_particles(lab.world, dust, NULL, 2, NULL, (Vec3[]){{4, 0, 0}, {6, 0, 0}});
    lab_run(&lab, 60);
    EXPECT_NEAR(soft_particle_velocity(lab.world, dust, 1).x, 5 + pow(1 + 3.0 / 60, -60), 1e-4);
    EXPECT_NEAR(body_kinetic_energy(lab.world, dust), 12.5, 0.01);
    lab_close(&lab);
}

TEST(held_forces_and_torques_act_for_their_time) {
    Lab lab = lab_open_weightless();
    BodyId block = add_kind(lab.world, FABRIC_SOLID, (Position){0, 0, 0});
    body_set_mass(lab.world, block, 10);
    body_hold_force(lab.world, block, (Vec3){20, 0, 0}, NULL, (Vec3){0, 2, 0}, 0.255);
    body_apply_impulse(lab.world, block, ZERO, NULL, (Vec3){0, 0.25F, 0});
    lab_run(&lab, 30);
    EXPECT_VEC_NEAR(lab_state(&lab, block).velocity, ((Vec3){0.51F, 0, 0}), 1e-4);
    EXPECT_VEC_NEAR(angular_momentum(lab.world, block), ((Vec3){0, 0.76F, 0}), 0.005);

    Position corner = soft_particle_position(lab.world, block, 26);
    body_hold_force(lab.world, block, (Vec3){0, 10, 0}, &corner, ZERO, 1);
    lab_run(&lab, 30);
    BodyForce force;
    EXPECT(body_held_forces(lab.world, block, &force, 1) == 1);
    EXPECT_VEC_NEAR(position_sub(force.point, soft_particle_position(lab.world, block, 26)), ZERO, 0);
    EXPECT_NEAR(lab_state(&lab, block).velocity.y, 0.5, 1e-4);
    lab_close(&lab);
}

TEST_ROUNDS(added_velocity_leaves_the_motion_within_it, 3) {
    Lab lab = lab_open_weightless();
    BodyId body = add_kind(lab.world, _i, (Position){0, 0, 0});
    Vec3 stir = {0.5F, 0, 0}, spin = {0, 3, 0}, velocity = {0, 2, 0};
    soft_set_particles(lab.world, body, NULL, 1, NULL, &stir);
    BodyState old = lab_state(&lab, body);
    body_add_velocity(lab.world, body, velocity, spin);
    Vec3 arm = position_sub(soft_particle_position(lab.world, body, 0), old.position);
    EXPECT_VEC_NEAR(soft_particle_velocity(lab.world, body, 0), vec_add(vec_add(stir, velocity), vec_cross(spin, arm)),
                    1e-5);
    EXPECT_VEC_NEAR(lab_state(&lab, body).angular_velocity, vec_add(old.angular_velocity, spin), 1e-4);
    body_set_velocity(lab.world, body, ZERO, ZERO);
    EXPECT(body_kinetic_energy(lab.world, body) == 0);
    lab_close(&lab);
}

// It spins about its shortest axis, so steadily, and so slowly that it hardly swells.
TEST_ROUNDS(a_volume_turns_with_its_particles_and_a_teleport_stands_it_up, 2) {
    Lab lab = lab_open_weightless();
    Fabric *fabric = box_fabric((Vec3){0.3F, 1, 0.2F}, 2, 4, 2);
    BodyId post = add_soft(lab.world, fabric, solid_under(_i), (Position){0, 0, 0});
    Vec3 corner = particle_at(&lab, post, 0), spin = {0, 0, PI / 2};
    body_set_velocity(lab.world, post, ZERO, spin);
    for (int second = 1; second <= 3; second++) {
        lab_run(&lab, 60);
        BodyState state = lab_state(&lab, post);
        EXPECT_VEC_NEAR(state.angular_velocity, spin, 0.02);
        EXPECT_NEAR(state.rotation.z, sin(second * M_PI / 4), 0.02);
        EXPECT_NEAR(state.rotation.w, cos(second * M_PI / 4), 0.02);
        EXPECT_VEC_NEAR(particle_at(&lab, post, 0), quat_rotate(state.rotation, corner), 0.001);
    }
    body_teleport(lab.world, post, (Position){0, 0, 0}, QUAT_IDENTITY, false);
    EXPECT_VEC_NEAR(particle_at(&lab, post, 0), corner, 0.001);

    pin_particle(lab.world, post, 0);
    body_set_velocity(lab.world, post, ZERO, spin);
    lab_run(&lab, 30);
    EXPECT(lab_state(&lab, post).angular_velocity.z > 0.1 && lab_state(&lab, post).rotation.z == 0);
    soft_unpin(lab.world, post, NULL, 0);
    body_teleport(lab.world, post, (Position){0, 0, 0}, QUAT_IDENTITY, false);
    EXPECT_VEC_NEAR(particle_at(&lab, post, 0), corner, 0.01);
    lab_close(&lab);
}

TEST(a_pin_moves_at_a_steady_rate_and_lets_go_at_it) {
    Lab lab = lab_open_weightless();
    BodyId rope = add_kind(lab.world, FABRIC_ROPE, (Position){0, 0, 0});
    soft_pin(lab.world, rope, (uint32_t[]){10}, 1, &(Position){0.52, 0, 0}, 2);
    lab_run(&lab, 60);
    EXPECT_NEAR(soft_particle_position(lab.world, rope, 10).x, 0.51, 1e-6);
    EXPECT(!lab_state(&lab, rope).asleep && soft_is_pinned(lab.world, rope, 10));
    soft_unpin(lab.world, rope, NULL, 0);
    lab_run(&lab, 10);
    EXPECT_NEAR(lab_state(&lab, rope).velocity.x, 0.01, 1e-4);
    EXPECT(soft_read(lab.world, rope).pins == 0);
    lab_close(&lab);
}

TEST(a_teleport_carries_its_particles_and_its_pins) {
    Lab lab = lab_open();
    BodyId cloth = add_kind(lab.world, FABRIC_SHEET, (Position){0, 0, 0});
    soft_pin(lab.world, cloth, (uint32_t[]){0, 5, 30, 35}, 4, NULL, 0);
    body_set_damping(lab.world, cloth, 10, 0);
    lab_run(&lab, 120);
    EXPECT(lab_state(&lab, cloth).asleep);
    Vec3 arm = position_sub(soft_particle_position(lab.world, cloth, 14), lab_state(&lab, cloth).position);
    Quat turn = quat_from_turn((Vec3){0, 1, 0});
    Position far = {9000, 5, 0};
    body_teleport(lab.world, cloth, far, turn, false);
    EXPECT(lab_state(&lab, cloth).teleported && !lab_state(&lab, cloth).asleep);
    lab_run(&lab, 10);
    EXPECT_VEC_NEAR(position_sub(soft_particle_position(lab.world, cloth, 14), far), quat_rotate(turn, arm), 2e-3);
    lab_close(&lab);
}

TEST(a_pending_body_waits_for_its_fabric_with_what_it_was_told) {
    Lab lab = lab_open();
    BodyDef def = lab_def(BODY_DYNAMIC, (Position){0, 1, 0});
    SoftMaterial material = airless(FABRIC_ROPE);
    BodyId rope = soft_create(lab.world, &def, &material, NULL);
    body_set_enabled(lab.world, rope, true);
    body_teleport(lab.world, rope, (Position){3, 1, 0}, quat_from_turn((Vec3){0, 0, PI / 2}), false);
    body_set_velocity(lab.world, rope, (Vec3){2, 0, 0}, ZERO);
    lab_run(&lab, 10);
    EXPECT(lab_state(&lab, rope).disabled && world_soft_counts(lab.world).pending == 1);
    Fabric *fabric = rope_fabric(2, 4);
    soft_give_fabric(lab.world, rope, fabric);
    fabric_release(fabric);
    EXPECT(!lab_state(&lab, rope).disabled && world_soft_counts(lab.world).particles == 5);
    EXPECT_VEC_NEAR(position_sub(soft_particle_position(lab.world, rope, 4), (Position){3, 2, 0}), ZERO, 1e-5);
    EXPECT_NEAR(body_properties(lab.world, rope).mass, 2 * material.density, 1e-6);
    EXPECT_VEC_NEAR(soft_particle_velocity(lab.world, rope, 0), ((Vec3){2, 0, 0}), 1e-6);
    lab_close(&lab);
}

TEST(it_is_disabled_out_of_bounds_and_frozen_when_it_expires) {
    Lab lab = lab_open();
    LAB_SET_SETTING(&lab, bounds.low.y, -1);
    BodyId lost = add_kind(lab.world, FABRIC_ROPE, (Position){0, 0, 0});
    BodyId frozen = add_kind(lab.world, FABRIC_SHEET, (Position){5, 0, 0});
    body_set_lifetime(lab.world, frozen, 0.2, EXPIRY_FREEZE);
    lab_run(&lab, 60);
    EXPECT(lab_state(&lab, lost).disabled && lab_count(&lab, EVENT_OUT_OF_BOUNDS) == 1);
    EXPECT_NEAR(lab_state(&lab, lost).position.y, -1.04, 0.04);
    EXPECT_NEAR(lab_state(&lab, frozen).position.y, -GRAVITY * 0.2 * 0.2 / 2, 0.003);
    EXPECT(lab_state(&lab, frozen).asleep);
    lab_close(&lab);
}

TEST(one_that_is_pending_when_it_should_freeze_does_so_in_its_first_tick) {
    Lab lab = lab_open();
    BodyDef def = lab_def(BODY_DYNAMIC, (Position){0, 1, 0});
    SoftMaterial material = airless(FABRIC_ROPE);
    BodyId rope = soft_create(lab.world, &def, &material, NULL);
    body_set_lifetime(lab.world, rope, 0.05, EXPIRY_FREEZE);
    lab_run(&lab, 10);
    EXPECT(lab_count(&lab, EVENT_EXPIRED) == 0 && body_lifetime(lab.world, rope, NULL) > 0);
    Fabric *fabric = rope_fabric(2, 4);
    soft_give_fabric(lab.world, rope, fabric);
    fabric_release(fabric);
    lab_run(&lab, 30);
    EXPECT(lab_count(&lab, EVENT_EXPIRED) == 1 && soft_read_pins(lab.world, rope, NULL, 0) == 5);
    EXPECT_NEAR(lab_state(&lab, rope).position.y, 1 - GRAVITY / (2 * 60 * 60), 0.001);
    lab_close(&lab);
}

TEST(one_that_overflows_is_disabled_in_its_shape_at_rest) {
    Lab lab = lab_open();
    BodyId cloth = add_kind(lab.world, FABRIC_SHEET, (Position){1, 2, 3});
    soft_hold_force(lab.world, cloth, (uint32_t[]){7}, 1, (Vec3){3e38F, 0, 0}, 1);
    lab_run(&lab, 2);
    EXPECT(lab_state(&lab, cloth).disabled && lab_count(&lab, EVENT_NOT_FINITE) == 1);
    EXPECT_VEC_NEAR(lab_place(&lab, cloth), ((Vec3){1, 2, 3}), 1e-5);
    EXPECT_NEAR(soft_read(lab.world, cloth).greatest_load, 0, 1e-5);
    lab_close(&lab);
}

TEST(a_world_hashes_as_before_once_its_soft_bodies_are_gone_from_a_copy) {
    Lab lab = lab_open(), bare = lab_open(), copy = lab_open();
    BodyId cloth = add_kind(lab.world, FABRIC_SHEET, (Position){0, 0, 0});
    pin_particle(lab.world, cloth, 0);
    lab_run(&lab, 10);
    world_copy(copy.world, lab.world);
    EXPECT(world_bytes(copy.world) == world_bytes(lab.world));
    soft_set_particles(copy.world, cloth, (uint32_t[]){7}, 1, NULL, (Vec3[]){{1e-15F, 0, 0}});
    EXPECT(world_hash(copy.world) != world_hash(lab.world));
    world_copy(copy.world, bare.world);
    EXPECT(world_hash(copy.world) == world_hash(bare.world) && world_soft_counts(copy.world).bodies == 0);
    lab_close(&lab);
    lab_close(&bare);
    lab_close(&copy);
}

TEST(its_cost_is_measured_with_the_step_and_is_no_part_of_the_state) {
    Lab lab = lab_open(), measured = lab_open();
    BodyId body = add_kind(lab.world, FABRIC_SHEET, (Position){0, 0, 0});
    add_kind(measured.world, FABRIC_SHEET, (Position){0, 0, 0});
    StepCost cost = {0};
    stepper_measure(measured.stepper, &cost, (Track){0});
    lab_run(&lab, 1);
    lab_run(&measured, 1);
    EXPECT(soft_cost(lab.world, body) == 0 && world_hash(lab.world) == world_hash(measured.world));
    EXPECT(soft_cost(measured.world, body) > 0 && soft_cost(measured.world, body) <= cost.whole[STEP_SOFT]);
    lab_close(&lab);
    lab_close(&measured);
}
