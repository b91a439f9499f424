// Small wheels on hinges, under a load.
#include "daemon/geometry/mesh.h"
#include "tests/physics/lab.h"

#define RADIUS 0.03F

typedef struct {
    BodyId chassis, wheels[4];
} Cart;

// It rolls along +X, with its wheels at this height above y = 0.
static Cart add_cart(Lab *lab, float mass, float height, Vec3 velocity) {
    BodyDef def = lab_def(BODY_DYNAMIC, (Position){0, height + 3 * RADIUS, 0});
    def.mass = mass;
    def.velocity = velocity;
    Cart cart = {.chassis = lab_add(lab, def, shape_box((Vec3){0.3F, 0.02F, 0.2F}))};
    for (int i = 0; i < 4; i++) {
        Vec3 place = {i % 2 ? 0.25F : -0.25F, -2 * RADIUS, i / 2 ? 0.15F : -0.15F};
        def.position = (Position){place.x, height + RADIUS, place.z};
        def.mass = 0.4F;
        def.angular_velocity.z = -velocity.x / RADIUS;
        cart.wheels[i] = lab_add(lab, def, shape_sphere(RADIUS));
        JointDef hinge = joint_default_def(JOINT_HINGE, cart.chassis, cart.wheels[i]);
        hinge.frame_a = (Pose){place, quat_normalize((Quat){0, -1, 0, 1})};
        hinge.frame_b.rotation = hinge.frame_a.rotation;
        joint_create(lab->world, &hinge);
    }
    return cart;
}

TEST_ROUNDS(a_cart_slows_by_c_g_whatever_it_carries, 3) {
    const float masses[] = {0.5F, 5, 70};
    Lab lab = lab_open();
    surface_set(lab.world, 0, (Surface){.friction = 0.8F, .rolling_resistance = 0.02F});
    lab_floor(&lab);
    Cart cart = add_cart(&lab, masses[_i], 0, (Vec3){1.5F, 0, 0});
    lab_run(&lab, 300);
    EXPECT_NEAR(lab_place(&lab, cart.chassis).x / (1.5 * 1.5 / (2 * 0.04 * GRAVITY)), 1, 0.02);
    lab_close(&lab);
}

// With only the plane that it starts a tick on, a wheel would end it up to v dt δ = 13 mm inside the next facet.
TEST_ROUNDS(a_fast_wheel_does_not_run_into_the_next_facet, 2) {
    enum { COLUMNS = 40 };
    const float spacing = 0.4F, bend = 0.08F;
    float heights[2 * COLUMNS];
    for (int i = 0; i < 2 * COLUMNS; i++) {
        float facets = fmaxf((float)(i % COLUMNS) - 4, 0);
        heights[i] = spacing * bend * facets * (facets + 1) / 2;
    }
    Lab lab = lab_open();
    lab_static(&lab, shape_heightfield(&(HeightSamples){2, COLUMNS, spacing, 4, .heights = heights}, &(ShapeError){0}),
               (Position){-1, 0, -2});
    Cart cart = add_cart(&lab, 1, 0, (Vec3){_i ? 20 : 10, 0, 0});
    for (int tick = 0; tick < (_i ? 10 : 20); tick++) {
        lab_run(&lab, 1);
        for (int i = 0; i < 4; i++) {
            Vec3 place = lab_place(&lab, cart.wheels[i]);
            int cell = (int)((place.x + 1) / spacing);
            float slope = (heights[cell + 1] - heights[cell]) / spacing;
            float above = place.y - heights[cell] - slope * (place.x + 1 - spacing * (float)cell);
            EXPECT(above / hypotf(1, slope) > RADIUS - 0.002F);
        }
    }
    EXPECT(lab_place(&lab, cart.chassis).y > 0.5F);
    lab_close(&lab);
}

// Their edges stand a little into the way of a wheel that is sunk, and would throw it up by √(2 depth / r) of its
// speed.
TEST(a_laden_cart_is_not_thrown_by_boxes_that_lie_flush) {
    Lab lab = lab_open();
    for (int i = -1; i < 12; i++) lab_static(&lab, shape_box((Vec3){0.5F, 1, 2}), (Position){i, -1, 0});
    Cart cart = add_cart(&lab, 30, 0, (Vec3){5, 0, 0});
    lab_run(&lab, 120);
    EXPECT_NEAR(lab_state(&lab, cart.chassis).velocity.x, 5, 0.02);
    lab_close(&lab);
}

// A force that begins with the tick brings the wheels down on a floor that no velocity foretold.
TEST(a_wheel_that_its_sweep_stops_keeps_up_with_its_cart) {
    Lab lab = lab_open_weightless();
    lab_static(&lab, shape_box((Vec3){50, 1, 50}), (Position){0, -1, 0});
    Cart cart = add_cart(&lab, 1, 0.032F, (Vec3){20, 0, 0});
    body_hold_force(lab.world, cart.chassis, (Vec3){0, -650, 0}, NULL, (Vec3){0, 0, 0}, 0);
    lab_run(&lab, 1);
    Vec3 wheel = lab_place(&lab, cart.wheels[1]);
    EXPECT(lab_place(&lab, cart.chassis).y < 3 * RADIUS - 0.005F);
    EXPECT(wheel.y >= RADIUS);
    EXPECT_NEAR(wheel.x, 0.25 + 20.0 / 60, 0.002);
    lab_close(&lab);
}

// A hard drive beside a hinge makes a loop, which has the greatest boost.
TEST_ROUNDS(a_heavy_cart_with_a_loop_lands_dead_on_its_light_wheels, 9) {
    const float speeds[] = {1, 2, 4}, speed = speeds[_i % 3], masses[] = {70, 20, 5};
    Lab lab = lab_open();
    lab_floor(&lab);
    Cart cart = add_cart(&lab, masses[_i / 3], 0.1F, (Vec3){3, -speed, 0});
    JointDef brace = joint_default_def(JOINT_DRIVE, cart.chassis, cart.wheels[0]);
    brace.axes[SLIDE_Z].motor = (Motor){MOTOR_HARD, .target = -0.15F, .max_force = 10, .max_speed = 1};
    joint_create(lab.world, &brace);
    float most = 0;
    for (int tick = 0; tick < 30; tick++) {
        lab_run(&lab, 1);
        most = fmaxf(lab_state(&lab, cart.chassis).velocity.y, most);
    }
    EXPECT_NEAR(most / sqrt(speed * speed + 2 * GRAVITY * 0.1), 0, 0.15);
    lab_close(&lab);
}

TEST(a_stopped_wheel_does_not_slide_along_an_axis_that_is_locked) {
    Lab lab = lab_open_weightless();
    BodyDef def = lab_def(BODY_STATIC, (Position){0, -1, 0});
    def.rotation = quat_from_turn((Vec3){0.02F, 0, 0});
    lab_add(&lab, def, shape_box((Vec3){50, 1, 50}));
    Cart cart = add_cart(&lab, 1, 0.036F, (Vec3){20, 0, 0});
    for (int i = 0; i < 4; i++) {
        BodyOptions options = body_options(lab.world, cart.wheels[i]);
        options.translation_locks = LOCK_Z;
        body_set_options(lab.world, cart.wheels[i], &options);
    }
    body_hold_force(lab.world, cart.chassis, (Vec3){0, -1000, 0}, NULL, (Vec3){0, 0, 0}, 0);
    lab_run(&lab, 1);
    for (int i = 0; i < 4; i++) EXPECT_NEAR(fabsf(lab_place(&lab, cart.wheels[i]).z), 0.15, 1e-6);
    lab_close(&lab);
}
