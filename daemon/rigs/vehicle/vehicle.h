// A vehicle: a chassis on the engine's wheels, with steering, brakes, anti-roll bars and a drivetrain.
//
// Its bodies are ordinary ones, and these functions pass over any that were destroyed or changed singly. In its frame
// +Z is forward, +Y up and +X to the left. The chassis's mass is that of the whole, with the wheels that are on.
#pragma once

#include "daemon/base/array.h"
#include "daemon/physics/physics.h"
#include "daemon/rigs/placement.h"

enum { VEHICLE_MAX_WHEELS = 256, VEHICLE_MAX_GEARS = 16, TORQUE_CURVE_POINTS = 16, WHEEL_NAME_ROOM = 32 };

// In a spec: it is to suit the chassis's mass and the wheel's size.
#define TO_SUIT (-1.0F)

typedef struct {
    char name[WHEEL_NAME_ROOM]; // padded with zeros
    Vec3 position;              // of its centre as it hangs, in the chassis's frame
    float radius, width, mass, inertia;
    float max_travel, stiffness, damping;
    float friction, peak_grip, peak_slip_ratio, peak_slip_angle, rolling_resistance; // as in a Tyre, but for an angle
    float max_steer; // rad: that a wheel on the centre line would have; negative for one that steers the other way
    float drive;     // its weight in sharing the engine's torque
    float brake_torque, handbrake_torque;
    float break_load; // N, or 0 for none
    float anti_roll;  // of its bar, in N/m
    uint32_t partner; // at that bar's other end, or NONE
    uint32_t by_shape, solid;
} WheelSpec;

typedef struct {
    float max_torque, inertia;
    float idle_speed, max_speed;             // rad/s
    float braking;                           // with the throttle shut at max_speed, as a share of max_torque
    uint32_t curve_count;                    // 1 or more
    float torque_curve[TORQUE_CURVE_POINTS]; // shares of max_torque, at even steps from rest to max_speed
} EngineSpec;

typedef struct {
    float reverse, final_drive, shift_time;
    uint32_t automatic, gear_count;
    float gears[VEHICLE_MAX_GEARS];
} GearboxSpec;

typedef enum { DIFFERENTIAL_OPEN, DIFFERENTIAL_LIMITED, DIFFERENTIAL_LOCKED } Differential;

typedef struct {
    Quat frame; // in the chassis's
    EngineSpec engine;
    GearboxSpec gearbox;
    Differential differential;
    float locking_torque;
    float steer_rate;      // 1/s, of the input
    float ackermann;       // 0 for parallel wheels, to 1 for wheels that turn about one point
    float cornering_limit; // m/s²: full steering asks for no more than this; or 0
    float drag;            // N for each (m/s)²
} VehicleSpec;

typedef struct {
    float throttle, steering; // -1 to 1; positive is forward, and to the left
    float brake, handbrake;   // 0 to 1
    int32_t gear;             // for a gearbox that is not automatic: -1 is reverse, and 0 neutral
} VehicleInput;

// With each wheel's WheelMotion, this is all that it carries from one tick to the next.
typedef struct {
    float steering; // on its way to the input's
    int32_t gear;
    float shift_left; // s until the new gear bites
    float engine_speed;
} VehicleMotion;

typedef enum {
    WHEEL_ON,
    WHEEL_LEAVING, // it has come off, and passes through the chassis until it is clear of that
    WHEEL_OFF,
} WheelFit;

typedef struct {
    BodyId body;
    WheelSpec spec;
    WheelFit fit;
    float torque;    // an input, beside the engine's
    float shed_mass; // that the chassis lost with it
    uint32_t unused;
} VehicleWheel;

typedef struct {
    Array(VehicleWheel) wheels;
    Array(WheelControl) controls; // these two are scratch, between vehicle_plan and vehicle_act
    Driveshaft shaft;
    BodyId chassis;
    VehicleSpec spec;
    VehicleInput input;
    VehicleMotion motion;
} Vehicle;

// Specs

VehicleSpec vehicle_default_spec(void);
// Driven, not steered, and with no name.
WheelSpec wheel_default_spec(void);
// Gives every TO_SUIT its number.
void vehicle_suit(const World *world, BodyId chassis, VehicleSpec *spec, WheelSpec *wheels, uint32_t count);

// The bundled car. Its origin is on the ground, between the wheels.
enum { CAR_WHEELS = 4, CAR_COLLIDERS = 2 };
#define CAR_MASS 1200.0F
#define CAR_CENTRE ((Vec3){0, 0.45F, 0})
#define CAR_DRAG 0.45F
#define CAR_CORNERING_LIMIT 10.0F

// Each is one reference.
void car_shapes(Shape *shapes[CAR_COLLIDERS]);
// Its wheels and their bars, fitted to a chassis that has these colliders.
void car_wheels(const ColliderDef *colliders, uint32_t count, Quat frame, WheelSpec wheels[CAR_WHEELS]);

// Its life

// The chassis is dynamic, and nothing in the specs is left to suit. The wheels start rolling at its speed.
Vehicle vehicle_create(World *world, BodyId chassis, const VehicleSpec *spec, const WheelSpec *wheels, uint32_t count);
// This leaves its bodies in the world.
void vehicle_free(Vehicle *vehicle);
// Of what it keeps outside the world.
uint64_t vehicle_hash(const Vehicle *vehicle, uint64_t seed);
// Call it after changing its spec, or its wheels' in anything but their sizes and masses.
void vehicle_apply_specs(World *world, Vehicle *vehicle);
// A place for its chassis, turned about its centre of mass to stand against gravity on the same heading.
Placement vehicle_upright(const World *world, const Vehicle *vehicle, Placement place);
// It must have its chassis. Velocities that are kept turn with it.
void vehicle_teleport(World *world, const Vehicle *vehicle, Placement to, bool keep_velocity);

// Driving

// They hold until they are changed. It wakes the chassis if they differ.
void vehicle_set_input(World *world, Vehicle *vehicle, VehicleInput input);
// It keeps its brakes and its gear.
void vehicle_let_go(Vehicle *vehicle);

// Call these two before each step. The first changes nothing but the vehicle, so different ones may be planned at once.
void vehicle_plan(const World *world, Vehicle *vehicle);
void vehicle_act(World *world, const Vehicle *vehicle);

// Along its +Z: over the ground that its wheels are on, or in the air through the world.
float vehicle_speed(const World *world, const Vehicle *vehicle);

static inline bool vehicle_has_wheel_on(const World *world, const VehicleWheel *wheel) {
    return wheel->fit == WHEEL_ON && body_exists(world, wheel->body) && body_is_wheel(world, wheel->body);
}

// One that is off reads as zeros.
typedef struct {
    WheelReading reading;
    float spin, steer;
    float slip_ratio, slip_angle; // positive if it spins faster than it rolls, and if it slides to the left
} WheelStatus;

WheelStatus vehicle_wheel_status(const World *world, const VehicleWheel *wheel);

// Losing wheels

// Call it after each step, until it returns NONE. Any other is a wheel to detach: one that has borne its break_load,
// which `force` gets; or that something else has unmounted.
uint32_t vehicle_find_loss(World *world, Vehicle *vehicle, Vec3 *force);
// A wheel that is on becomes a dynamic body, and takes its mass and its momentum from the chassis.
void vehicle_detach_wheel(World *world, Vehicle *vehicle, uint32_t index);
// The wheel is off and has its body, and the chassis is dynamic.
void vehicle_attach_wheel(World *world, Vehicle *vehicle, uint32_t index);
