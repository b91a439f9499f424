// Events, and reads of what touches.
#include "tests/physics/lab.h"

static BodyId add_sensor(Lab *lab, BodyType type, Shape *shape, Position position) {
    ColliderDef sensor = collider_default_def(shape);
    sensor.sensor = true;
    return lab_add_with(lab, lab_def(type, position), sensor);
}

// From many heights, so that the impact falls on every part of a tick.
TEST_ROUNDS(an_impact_is_told_once_with_all_of_its_impulse, 2) {
    for (int drop = 0; drop < 24; drop++) {
        Lab lab = lab_open();
        float restitution = _i ? 0.5F : 0;
        surface_set(lab.world, 0, (Surface){.friction = 0.6F, .restitution = restitution});
        BodyId floor = lab_floor(&lab);
        double height = 0.2 + 0.007 * drop;
        BodyDef def = lab_def(BODY_DYNAMIC, (Position){3, 0.25 + height, 4});
        def.mass = 2;
        BodyId ball = lab_add(&lab, def, shape_sphere(0.25F));
        LAB_SET_OPTION(&lab, ball, contact_events, true);
        while (lab_count(&lab, EVENT_CONTACT_BEGIN) == 0) lab_run(&lab, 1);
        Event event = lab_last(&lab, EVENT_CONTACT_BEGIN);
        const Touch *touch = &event.touch;
        EXPECT(touch->a == ball && touch->b == floor && event.tick == world_counts(lab.world).tick);
        EXPECT_VEC_NEAR(touch->normal, ((Vec3){0, -1, 0}), 1e-6);
        EXPECT_VEC_NEAR(position_sub(touch->point, (Position){3, 0, 4}), ((Vec3){0, 0, 0}), 0.02);
        EXPECT_NEAR(event.velocity_before.y, sqrt(2 * GRAVITY * height), GRAVITY / 60 + 0.02);
        EXPECT_NEAR(touch->velocity.y, -restitution * event.velocity_before.y, 0.25);
        EXPECT_NEAR(touch->impulse, 2 * (event.velocity_before.y - touch->velocity.y + GRAVITY / 60), 1e-3);
        lab_run(&lab, _i ? 8 : 120);
        EXPECT(lab_count(&lab, EVENT_CONTACT_BEGIN) == 1 && lab_count(&lab, EVENT_CONTACT_END) == (uint32_t)_i);
        lab_close(&lab);
    }
}

TEST(two_bodies_have_one_contact_however_many_colliders_meet_and_whatever_edits_keep_them_together) {
    Lab lab = lab_open();
    BodyId floor = lab_floor(&lab), table = lab_dynamic(&lab, lab_cube(), (Position){0, 0.6, 0});
    ColliderDef leg = body_collider(lab.world, table, 0);
    leg.pose.position.x = 2;
    body_add_collider(lab.world, table, &leg);
    LAB_SET_OPTION(&lab, floor, contact_events, true);
    lab_run(&lab, 90);
    EXPECT(lab_state(&lab, table).asleep && lab_last(&lab, EVENT_CONTACT_BEGIN).touch.a == floor);
    body_teleport(lab.world, table, (Position){5, 0.5, 0}, QUAT_IDENTITY, false);
    lab_run(&lab, 5);
    EXPECT(lab_count(&lab, EVENT_CONTACT_BEGIN) == 1 && lab_count(&lab, EVENT_CONTACT_END) == 0);
    body_destroy(lab.world, table);
    EXPECT(lab.log->items[lab.log->count - 2].type == EVENT_CONTACT_END);
    EXPECT(lab_last(&lab, EVENT_DESTROYED).touch.a == table);
    lab_close(&lab);
}

TEST_ROUNDS(an_impact_under_the_threshold_is_not_told_and_nor_is_its_end, 2) {
    Lab lab = lab_open();
    lab_floor(&lab);
    BodyId cube = lab_dynamic(&lab, lab_cube(), (Position){0, 0.5 + 9 / (2 * GRAVITY), 0});
    LAB_SET_OPTION(&lab, cube, contact_events, true);
    LAB_SET_OPTION(&lab, cube, impact_threshold, _i ? 2.7F : 3.1F);
    lab_run(&lab, 60);
    body_set_velocity(lab.world, cube, (Vec3){0, 5, 0}, (Vec3){0, 0, 0});
    lab_run(&lab, 5);
    EXPECT(lab_count(&lab, EVENT_CONTACT_BEGIN) == (uint32_t)_i && lab_count(&lab, EVENT_CONTACT_END) == (uint32_t)_i);
    lab_close(&lab);
}

TEST(falling_asleep_is_not_leaving_a_sensor) {
    Lab lab = lab_open();
    lab_floor(&lab);
    BodyId zone = add_sensor(&lab, BODY_STATIC, shape_box((Vec3){2, 2, 2}), (Position){0, 2, 0});
    BodyId cube = lab_dynamic(&lab, lab_cube(), (Position){0, 6, 0}), inside = 0;
    lab_run(&lab, 600);
    Event enter = lab_last(&lab, EVENT_SENSOR_ENTER);
    EXPECT(enter.touch.a == zone && enter.touch.b == cube &&
           enter.tick == (uint64_t)ceil(60 * sqrt(2 * 1.5 / GRAVITY) - 0.125));
    EXPECT(lab_state(&lab, cube).asleep && body_sensed(lab.world, zone, &inside, 1) == 1 && inside == cube);
    body_set_asleep(lab.world, cube, false);
    body_teleport(lab.world, cube, (Position){1, 0.5, 0}, QUAT_IDENTITY, false);
    lab_run(&lab, 300);
    body_teleport(lab.world, cube, (Position){10, 0.5, 0}, QUAT_IDENTITY, false);
    lab_run(&lab, 60);
    EXPECT(lab_count(&lab, EVENT_SENSOR_ENTER) == 1 && lab_count(&lab, EVENT_SENSOR_LEAVE) == 1);
    EXPECT(lab_last(&lab, EVENT_SENSOR_LEAVE).tick == 901 && body_sensed(lab.world, zone, NULL, 0) == 0);
    EXPECT(lab_count(&lab, EVENT_SLEEP) == 3 && lab_count(&lab, EVENT_WAKE) == 2);
    lab_close(&lab);
}

TEST_ROUNDS(a_sensor_finds_a_sleeper_without_waking_it_and_removal_is_leaving, 4) {
    Lab lab = lab_open();
    lab_floor(&lab);
    BodyId cube = lab_dynamic(&lab, lab_cube(), (Position){0, 0.5, 0});
    lab_run(&lab, 60);
    BodyId zone = add_sensor(&lab, BODY_STATIC, shape_sphere(3), (Position){0, 1, 0});
    lab_run(&lab, 1);
    EXPECT(lab_count(&lab, EVENT_SENSOR_ENTER) == 1 && lab_state(&lab, cube).asleep);
    if (_i == 0) body_destroy(lab.world, cube);
    if (_i == 1) body_destroy(lab.world, zone);
    if (_i == 2) body_set_enabled(lab.world, cube, false);
    if (_i == 3) body_remove_collider(lab.world, zone, 0);
    EXPECT(lab_count(&lab, EVENT_SENSOR_LEAVE) == 1);
    lab_run(&lab, 2);
    EXPECT(lab_count(&lab, EVENT_SENSOR_ENTER) == 1 && lab_count(&lab, EVENT_SENSOR_LEAVE) == 1);
    lab_close(&lab);
}

TEST(a_sensor_finds_a_kinematic_body_on_the_tick_that_it_arrives) {
    Lab lab = lab_open();
    add_sensor(&lab, BODY_STATIC, lab_cube(), (Position){0, 0, 0});
    BodyId lift = lab_add(&lab, lab_def(BODY_KINEMATIC, (Position){0, 4, 0}), lab_cube());
    body_move_to(lab.world, lift, (Position){0, 0.99, 0}, QUAT_IDENTITY, 0.5);
    lab_run(&lab, 40);
    EXPECT(lab_last(&lab, EVENT_SENSOR_ENTER).tick == 30 && world_counts(lab.world).awake == 0);
    lab_close(&lab);
}

TEST_ROUNDS(a_thin_sensor_sees_a_bullet_with_ccd_go_through, 2) {
    Lab lab = lab_open_weightless();
    add_sensor(&lab, BODY_STATIC, _i ? shape_sphere(0.01F) : shape_box((Vec3){0.01F, 1, 1}), (Position){0, 0, 0});
    BodyDef def = lab_def(BODY_DYNAMIC, (Position){-12, 0, 0});
    def.velocity.x = 300;
    BodyId bullet = lab_add(&lab, def, shape_sphere(0.02F));
    LAB_SET_OPTION(&lab, bullet, ccd, true);
    lab_run(&lab, 6);
    EXPECT(lab_last(&lab, EVENT_SENSOR_ENTER).tick == 3 && lab_last(&lab, EVENT_SENSOR_LEAVE).tick == 4);
    EXPECT(lab_count(&lab, EVENT_SENSOR_ENTER) == 1 && lab_state(&lab, bullet).velocity.x == 300);
    lab_close(&lab);
}

TEST(a_stack_reads_its_loads_and_what_it_stands_on_in_its_sleep) {
    Lab lab = lab_open();
    BodyId floor = lab_floor(&lab), wall = lab_static(&lab, lab_cube(), (Position){1, 0.5, 0});
    BodyId low = lab_dynamic(&lab, lab_cube(), (Position){0, 0.5, 0});
    BodyId high = lab_dynamic(&lab, shape_sphere(0.25F), (Position){0, 1.25, 0});
    lab_run(&lab, 90);
    double weight = body_properties(lab.world, high).mass * GRAVITY;
    Touch touches[4], touch;
    EXPECT(lab_state(&lab, low).asleep && body_touches(lab.world, low, touches, 4) == 3);
    EXPECT(bodies_touch(lab.world, low, wall, &touch) && !bodies_touch(lab.world, high, floor, &touch));
    EXPECT(bodies_touch(lab.world, low, high, &touch) && touch.a == low && touch.normal.y > 0.999F);
    EXPECT_NEAR(touch.impulse * 60, weight, 0.01 * weight);
    EXPECT_NEAR(touch.point.y, 1, 0.002);
    EXPECT(body_support(lab.world, low, &touch) && touch.b == floor);
    EXPECT_NEAR(touch.impulse * 60, weight + 1000 * GRAVITY, 100);
    EXPECT(!body_support(lab.world, floor, &touch) && !body_strongest_touch(lab.world, low, &touch));
    lab_close(&lab);
}

TEST(an_end_names_the_collider_that_has_gone) {
    Lab lab = lab_open();
    lab_floor(&lab);
    add_sensor(&lab, BODY_STATIC, shape_sphere(2), (Position){0, 0, 0});
    BodyId stilt = lab_dynamic(&lab, lab_cube(), (Position){0, 0.5, 0});
    LAB_SET_COLLIDER(&lab, stilt, user_id, 10);
    ColliderDef top = body_collider(lab.world, stilt, 0);
    top.pose.position.y = 9;
    top.user_id = 11;
    body_add_collider(lab.world, stilt, &top);
    LAB_SET_OPTION(&lab, stilt, contact_events, true);
    lab_run(&lab, 2);
    body_remove_collider(lab.world, stilt, 0);
    lab_run(&lab, 1);
    EXPECT(lab_last(&lab, EVENT_CONTACT_END).touch.collider_user_id_a == 10);
    EXPECT(lab_last(&lab, EVENT_SENSOR_LEAVE).touch.collider_user_id_b == 10);
    lab_close(&lab);
}

TEST(a_sensor_that_is_given_again_keeps_what_is_in_it_unless_it_is_another) {
    Lab lab = lab_open();
    lab_floor(&lab);
    BodyId zone = add_sensor(&lab, BODY_STATIC, shape_sphere(3), (Position){0, 0, 0});
    lab_dynamic(&lab, lab_cube(), (Position){0, 0.5, 0});
    lab_run(&lab, 60);
    // Moved a little, then with another user id, then moved away.
    static const uint32_t enters[] = {1, 2, 2}, leaves[] = {0, 1, 2};
    for (int edit = 0; edit < 3; edit++) {
        ColliderDef sensor = body_collider(lab.world, zone, 0);
        sensor.pose.position.x = edit < 2 ? 1 : 9;
        sensor.user_id = edit > 0;
        body_set_colliders(lab.world, zone, &sensor, 1);
        lab_run(&lab, 1);
        EXPECT(lab_count(&lab, EVENT_SENSOR_ENTER) == enters[edit]);
        EXPECT(lab_count(&lab, EVENT_SENSOR_LEAVE) == leaves[edit]);
    }
    lab_close(&lab);
}

static BodyId add_sleeper(Lab *lab, Position position) {
    BodyDef def = lab_def(BODY_DYNAMIC, position);
    def.asleep = true;
    return lab_add(lab, def, lab_cube());
}

TEST_ROUNDS(bodies_that_are_made_asleep_touch_what_they_lie_against, 2) {
    Lab lab = lab_open();
    BodyId floor = _i ? lab_static(&lab, lab_grid(8, 1), (Position){0, 0, 0}) : lab_floor(&lab);
    BodyId low = add_sleeper(&lab, (Position){2, 0.5, 1}), high = add_sleeper(&lab, (Position){2, 1.5, 1});
    BodyId near = add_sleeper(&lab, (Position){3.01, 0.5, 1});
    lab_run(&lab, 2);
    Touch touch;
    EXPECT(body_touches(lab.world, low, NULL, 0) == 2 && !bodies_touch(lab.world, low, near, &touch));
    EXPECT(body_support(lab.world, high, &touch) && touch.b == low && touch.impulse == 0);
    EXPECT_VEC_NEAR(position_sub(touch.point, (Position){2, 1, 1}), ((Vec3){0, 0, 0}), 1e-5);
    EXPECT(bodies_touch(lab.world, floor, low, &touch) && touch.a == floor && touch.normal.y == 1);
    EXPECT(lab_state(&lab, low).asleep && world_counts(lab.world).pairs == 0);
    body_set_asleep(lab.world, low, false);
    lab_run(&lab, 90);
    EXPECT(lab_state(&lab, low).asleep && body_touches(lab.world, low, NULL, 0) == 2);
    lab_close(&lab);
}

TEST(a_body_that_is_made_asleep_on_a_one_way_deck_can_drop_through_it) {
    Lab lab = lab_open();
    BodyId deck = lab_static(&lab, shape_box((Vec3){2, 0.1F, 2}), (Position){0, -0.1, 0});
    LAB_SET_COLLIDER(&lab, deck, one_way, (Vec3){0, 1, 0});
    BodyId cube = add_sleeper(&lab, (Position){0, 0.5, 0});
    lab_run(&lab, 2);
    EXPECT(body_drop_through(lab.world, cube) == 1);
    lab_run(&lab, 30);
    EXPECT_NEAR(lab_place(&lab, cube).y, 0.5 - GRAVITY / 8, 0.02);
    lab_close(&lab);
}

TEST(a_sleeper_that_is_destroyed_wakes_only_the_others) {
    Lab lab = lab_open();
    lab_floor(&lab);
    BodyId low = lab_dynamic(&lab, lab_cube(), (Position){0, 0.5, 0});
    BodyId high = lab_dynamic(&lab, lab_cube(), (Position){0, 1.5, 0});
    lab_run(&lab, 60);
    body_destroy(lab.world, low);
    EXPECT(lab_count(&lab, EVENT_WAKE) == 1 && lab_last(&lab, EVENT_WAKE).touch.a == high);
    lab_close(&lab);
}

TEST_ROUNDS(a_sleeper_that_is_frozen_or_disabled_is_told_to_have_woken, 2) {
    Lab lab = lab_open();
    BodyId cube = lab_dynamic(&lab, lab_cube(), (Position){0, 0, 0});
    LAB_SET_OPTION(&lab, cube, gravity_scale, 0);
    lab_run(&lab, 60);
    if (_i == 0) body_set_type(lab.world, cube, BODY_STATIC);
    if (_i == 1) body_set_enabled(lab.world, cube, false);
    EXPECT(!lab_state(&lab, cube).asleep && lab_count(&lab, EVENT_SLEEP) == 1 && lab_count(&lab, EVENT_WAKE) == 1);
    lab_close(&lab);
}
