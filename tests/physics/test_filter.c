// What meets what, and colliders that change.
#include "tests/physics/lab.h"

typedef enum { PASSES, SENSED, STANDS } Outcome;

// Drops a cube that is just above a slab, and says what became of it.
static Outcome outcome_of(Lab *lab, BodyId cube) {
    lab_run(lab, 30);
    bool fell = lab_state(lab, cube).velocity.y < -4.9F;
    EXPECT(fell || fabsf(lab_place(lab, cube).y - 0.5F) < 0.002F);
    return !fell ? STANDS : lab_count(lab, EVENT_SENSOR_ENTER) > 0 ? SENSED : PASSES;
}

enum { DISABLED, NO_PHYSICS, BLOCKED, LAYERS, GROUPS, TAG_IGNORES, TAG_SENSES, SENSOR, GHOST, RULES };

static void apply_rule(Lab *lab, BodyId floor, BodyId cube, int rule) {
    switch (rule) {
    case DISABLED: LAB_SET_COLLIDER(lab, floor, enabled, false); break;
    case NO_PHYSICS: LAB_SET_COLLIDER(lab, floor, channels, CHANNEL_VIEW | CHANNEL_FIRE); break;
    case BLOCKED: pair_set_collide(lab->world, floor, cube, false); break;
    case LAYERS: layer_set_collide(lab->world, 3, 0, false); break;
    case GROUPS: LAB_SET_COLLIDER(lab, floor, filter, ~6U); break;
    case TAG_IGNORES: tag_set_rule(lab->world, 5, 0, TAG_IGNORE); break;
    case TAG_SENSES: tag_set_rule(lab->world, 0, 5, TAG_SENSOR); break;
    case SENSOR: LAB_SET_COLLIDER(lab, floor, sensor, true); break;
    default: LAB_SET_OPTION(lab, cube, ghost, true); break;
    }
}

// The rules are applied to a sleeper, the weaker first.
TEST_ROUNDS(of_any_two_rules_the_first_in_the_order_decides, RULES) {
    for (int weaker = _i; weaker < RULES; weaker++) {
        Lab lab = lab_open();
        BodyId floor = lab_floor(&lab), cube = lab_dynamic(&lab, lab_cube(), (Position){0, 0.5, 0});
        LAB_SET_COLLIDER(&lab, cube, layer, 3);
        LAB_SET_COLLIDER(&lab, cube, groups, 6);
        LAB_SET_COLLIDER(&lab, cube, tag, 5);
        LAB_SET_COLLIDER(&lab, floor, filter, 2);
        lab_run(&lab, 20);
        EXPECT(outcome_of(&lab, cube) == STANDS && lab_state(&lab, cube).asleep);
        apply_rule(&lab, floor, cube, weaker);
        apply_rule(&lab, floor, cube, _i);
        EXPECT(outcome_of(&lab, cube) == (_i == TAG_SENSES || _i == SENSOR ? SENSED : PASSES));
        lab_close(&lab);
    }
}

TEST(blocks_and_rules_read_back) {
    Lab lab = lab_open();
    BodyId floor = lab_floor(&lab), cube = lab_dynamic(&lab, lab_cube(), (Position){0, 0.5, 0}), other = 0;
    pair_set_collide(lab.world, floor, cube, false);
    tag_set_rule(lab.world, 9, 2, TAG_SENSOR);
    EXPECT(body_blocks(lab.world, cube, &other, 1) == 1 && other == floor);
    EXPECT(tag_rule(lab.world, 2, 9) == TAG_SENSOR && tag_rule(lab.world, 2, 2) == TAG_SOLID);
    lab_close(&lab);
}

TEST_ROUNDS(a_sleeper_falls_when_its_pedestal_shrinks_or_loses_its_collider, 2) {
    Lab lab = lab_open();
    BodyId pedestal = lab_static(&lab, shape_box((Vec3){1, 1.5F, 1}), (Position){0, 1.5, 0});
    ColliderDef aside = collider_default_def(lab_cube());
    aside.pose.position.x = 10;
    body_add_collider(lab.world, pedestal, &aside);
    BodyId cube = lab_dynamic(&lab, lab_cube(), (Position){0, 3.5, 0});
    BodyId bystander = lab_dynamic(&lab, lab_cube(), (Position){10, 2.5, 0});
    lab_run(&lab, 60);
    if (_i) {
        body_remove_collider(lab.world, pedestal, 0);
        EXPECT(body_collider_count(lab.world, pedestal) == 1 &&
               body_collider(lab.world, pedestal, 0).pose.position.x == 10);
    } else {
        LAB_SET_COLLIDER(&lab, pedestal, shape, aside.shape);
    }
    shape_release(aside.shape);
    EXPECT(!lab_state(&lab, cube).asleep && lab_state(&lab, bystander).asleep);
    lab_run(&lab, 24);
    EXPECT_NEAR(3.5 - lab_place(&lab, cube).y, GRAVITY * 0.4 * 0.4 / 2, 0.01);
    lab_close(&lab);
}

TEST(mass_follows_the_colliders_that_are_solid) {
    Lab lab = lab_open();
    lab_floor(&lab);
    BodyId body = lab_dynamic(&lab, lab_cube(), (Position){0, 0.5, 0});
    ColliderDef second = collider_default_def(lab_cube());
    second.pose.position.x = 2;
    second.density = 3000;
    body_add_collider(lab.world, body, &second);
    lab_run(&lab, 5);
    Touch touch;
    EXPECT(body_strongest_touch(lab.world, body, &touch));
    EXPECT_NEAR(touch.impulse * 60, 4000 * GRAVITY, 0.02 * 4000 * GRAVITY);
    EXPECT_NEAR(body_properties(lab.world, body).centre_of_mass.x, 1.5, 1e-6);
    second.sensor = true;
    body_set_collider(lab.world, body, 1, &second);
    shape_release(second.shape);
    EXPECT_NEAR(body_properties(lab.world, body).mass, 1000, 1e-3);
    lab_close(&lab);
}

TEST_ROUNDS(pairs_over_the_limit_are_counted_and_the_oldest_colliders_keep_theirs, 2) {
    Lab lab = lab_open_with(1 + 2 * (uint32_t)_i, simd_best());
    WorldSettings settings = *world_settings(lab.world);
    settings.max_pairs = 250;
    world_configure(lab.world, &settings);
    BodyId floor = lab_floor(&lab), last = 0;
    for (int i = 0; i < 200; i++) last = lab_dynamic(&lab, shape_sphere(0.5F), (Position){0, 0.5, 0});
    lab_run(&lab, 1);
    WorldCounts counts = world_counts(lab.world);
    Touch touch;
    EXPECT(counts.pairs == 250 && counts.pairs_refused == 201 * 200 / 2 - 250 &&
           bodies_touch(lab.world, last, floor, &touch));
    lab_close(&lab);
}
