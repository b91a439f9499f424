// Puts what a chassis's wheels are to do in a tick into the rows that the kernel reads.
#include "daemon/physics/world/world.h"

// A twist that leaves the other wheel to hang on its bar.
#define HANGING_TWIST 1e9F

static Wheel *wheel_for(const World *world, const WheelControl *control) {
    return wheel_at(world, detail_at(world, slot_of_id(control->wheel))->wheel);
}

static Vec3 belt_of(const World *world, uint32_t body, uint32_t rank) {
    if (world->belts == 0) return (Vec3){0, 0, 0};
    Vec3 velocity = world->collider_details.items[collider_of_rank(world, body, rank)].surface_velocity;
    return quat_rotate(body_at(world, body)->attitude.rotation, velocity);
}

static void take_ground(World *world, Wheel *wheel, const WheelGround *ground) {
    wheel_change_ground(world, wheel, slot_of_id(ground->body));
    memset(&wheel->heading, 0, sizeof wheel->heading);
    memset(&wheel->drift, 0, sizeof wheel->drift);
    wheel->heading.radius = wheel->def.radius;
    wheel->state.travel = ground->travel;
    if (!ground->body) return;

    const Body *chassis = body_at(world, wheel->chassis);
    const Surface *surface = &world->surfaces.items[ground->surface];
    const Tyre *tyre = &wheel->def.tyre;
    Mat3 axes = mat_from_quat(wheel_steered_rotation(world, wheel, wheel->steer));
    wheel->surface = ground->surface;
    wheel->footing.normal = ground->normal;
    wheel->footing.arm = vec_sub(ground->patch, chassis->attitude.arm);
    wheel->footing.lean = 1 / float_max(vec_dot(ground->normal, axes.y), LEAST_ROLLING_COSINE);
    wheel->footing.friction = tyre->friction * tyre->peak_grip * surface->friction / SURFACE_DEFAULT.friction;
    wheel->heading.forward = vec_normalize(vec_cross(axes.x, ground->normal));
    wheel->heading.rolling_resistance = tyre->rolling_resistance + surface->rolling_resistance;
    if (node_at(world, wheel->ground)->type != BODY_STATIC)
        wheel->heading.offset = position_sub(body_centre(chassis), body_centre(body_at(world, wheel->ground)));
    wheel->drift.belt = belt_of(world, wheel->ground, ground->collider);
}

static void take_control(World *world, const Driveshaft *shaft, const WheelControl *control) {
    Wheel *wheel = wheel_for(world, control);
    const WheelDef *def = &wheel->def;
    wheel->steer = control->steer;
    wheel->strut.max_travel = def->max_travel;
    wheel->strut.stiffness = def->stiffness;
    wheel->strut.damping = def->damping;
    wheel->strut.peak_ratio = def->tyre.peak_slip_ratio;
    wheel->strut.peak_angle = def->tyre.peak_slip_angle;
    wheel->strut.sliding_share = 1 / def->tyre.peak_grip;
    wheel->strut.torque = control->torque + control->share * shaft->torque;
    wheel->strut.brake = control->brake;
    if (wheel->linked) take_ground(world, wheel, &control->ground);
}

// A turn t of the chassis lowers a patch at the arm r, and so adds -lean n · (t × r) to its travel.
static void take_bar(const World *world, const WheelControl *control, const WheelControl *other) {
    Wheel *wheel = wheel_for(world, control);
    const Wheel *partner = wheel_for(world, other);
    if (!wheel->ground) return;
    wheel->drift.anti_roll = control->anti_roll;
    wheel->drift.twist = partner->ground ? wheel->state.travel - partner->state.travel : HANGING_TWIST;
    if (!partner->ground) return;
    Vec3 span = vec_sub(partner->footing.arm, wheel->footing.arm);
    wheel->drift.twist_axis = vec_scale(vec_cross(span, wheel->footing.normal), wheel->footing.lean);
}

static void couple_open(const World *world, const Driveshaft *shaft, const WheelControl *controls, uint32_t count) {
    float response = 0, speed = 0;
    uint32_t driven = 0;
    for (const WheelControl *control = controls; control < controls + count; control++) {
        const Wheel *wheel = wheel_for(world, control);
        response += control->share * control->share / wheel->def.inertia;
        speed += control->share * wheel->state.spin;
        driven += control->share > 0;
    }
    for (const WheelControl *control = controls; control < controls + count; control++) {
        Wheel *wheel = wheel_for(world, control);
        memset(&wheel->shaft, 0, sizeof wheel->shaft);
        wheel->shaft.own_response = 1 / wheel->def.inertia;
        if (!(control->share > 0 && response > 0)) continue;
        wheel->shaft.share = control->share;
        wheel->shaft.gearing = control->share / wheel->def.inertia / response;
        wheel->shaft.response = 1 / (1 / response + shaft->inertia);
        wheel->shaft.speed = speed;
        wheel->shaft.locking = driven > 1 ? shaft->locking / 2 : 0;
    }
}

// The driven wheels become one rotor, with the momentum that they had.
static void lock_together(const World *world, const Driveshaft *shaft, const WheelControl *controls, uint32_t count) {
    float inertia = 0, momentum = 0;
    for (const WheelControl *control = controls; control < controls + count; control++) {
        const Wheel *wheel = wheel_for(world, control);
        float own = control->share > 0 ? wheel->def.inertia + control->share * shaft->inertia : 0;
        inertia += own;
        momentum += own * wheel->state.spin;
    }
    for (const WheelControl *control = controls; control < controls + count; control++) {
        if (control->share == 0) continue;
        Wheel *wheel = wheel_for(world, control);
        wheel->state.spin = wheel->shaft.speed = momentum / inertia;
        wheel->shaft.own_response = wheel->shaft.locking = 0;
        wheel->shaft.gearing = 1;
        wheel->shaft.response = 1 / inertia;
    }
}

void wheels_control(World *world, const Driveshaft *shaft, const WheelControl *controls, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) take_control(world, shaft, &controls[i]);
    for (uint32_t i = 0; i < count; i++)
        if (controls[i].anti_roll > 0) take_bar(world, &controls[i], &controls[controls[i].partner]);
    couple_open(world, shaft, controls, count);
    if (shaft->locking == NO_LIMIT) lock_together(world, shaft, controls, count);
}
