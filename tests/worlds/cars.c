#include "tests/worlds/cars.h"

CarPlan car_plan(Position position) {
    CarPlan plan = {body_default_def(), CAR_CENTRE, vehicle_default_spec(), .wheel_count = CAR_WHEELS};
    plan.chassis.position = position;
    plan.chassis.mass = CAR_MASS;
    plan.spec.drag = CAR_DRAG;
    plan.spec.cornering_limit = CAR_CORNERING_LIMIT;
    car_wheels(NULL, 0, QUAT_IDENTITY, plan.wheels);
    return plan;
}

Vehicle car_build(World *world, CarPlan plan) {
    Shape *shapes[CAR_COLLIDERS];
    ColliderDef colliders[CAR_COLLIDERS];
    car_shapes(shapes);
    for (int i = 0; i < CAR_COLLIDERS; i++) colliders[i] = collider_default_def(shapes[i]);
    plan.chassis.colliders = colliders;
    plan.chassis.collider_count = CAR_COLLIDERS;
    plan.chassis.overrides = &(MassOverrides){.has_centre = true, .centre = plan.centre};
    BodyId chassis = body_create(world, &plan.chassis);
    for (int i = 0; i < CAR_COLLIDERS; i++) shape_release(shapes[i]);
    vehicle_suit(world, chassis, &plan.spec, plan.wheels, plan.wheel_count);
    return vehicle_create(world, chassis, &plan.spec, plan.wheels, plan.wheel_count);
}

void cars_before_step(World *world, Vehicle *cars, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) vehicle_plan(world, &cars[i]);
    for (uint32_t i = 0; i < count; i++) vehicle_act(world, &cars[i]);
}

uint32_t cars_after_step(World *world, Vehicle *cars, uint32_t count) {
    uint32_t lost = 0;
    Vec3 force;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t wheel; (wheel = vehicle_find_loss(world, &cars[i], &force)) != NONE; lost++)
            vehicle_detach_wheel(world, &cars[i], wheel);
    return lost;
}
