// Stops held inputs: forces, moves, pins on their way, motors, drives and poses. Everything is found before anything is
// stopped.
#include "daemon/base/memory.h"
#include "daemon/rigs/placement.h"
#include "daemon/service/command.h"
#include "daemon/service/rigs/skateboard/type.h"

static void stop_pins(World *world, BodyId id) {
    uint32_t count = soft_read_pins(world, id, NULL, 0);
    SoftPinReading *pins = memory_resize(NULL, count, sizeof *pins);
    soft_read_pins(world, id, pins, count);
    IndexArray moving = {0};
    for (uint32_t i = 0; i < count; i++)
        if (pins[i].seconds > 0) array_push(&moving, pins[i].particle);
    if (moving.count > 0) soft_pin(world, id, moving.items, moving.count, NULL, 0);
    array_free(&moving);
    free(pins);
}

static void stop_body(Realm *realm, uint64_t id) {
    World *world = realm->world;
    body_clear_forces(world, id);
    if (body_is_soft(world, id) && soft_fabric(world, id)) stop_pins(world, id);
    if (body_type(world, id) == BODY_KINEMATIC && !body_is_follower(world, id))
        body_set_velocity(world, id, (Vec3){0}, (Vec3){0});
}

static void stop_rig(Realm *realm, uint64_t id) {
    Rig *rig = realm_rig(realm, id);
    BodyId bodies[RIG_MAX_BODIES];
    for (uint32_t i = 0, count = realm_rig_bodies(realm, rig, bodies); i < count; i++) stop_body(realm, bodies[i]);
    rig_operations[rig->type]->stop(rig);
    const Rig *rider = rig->type == RIG_SKATEBOARD ? rider_of_skateboard(realm, rig) : NULL;
    if (rider) stop_rig(realm, rider->id);
}

static void stop_joint(Realm *realm, uint64_t id) {
    JointDef def = joint_definition(realm->world, id);
    JointState state = joint_state(realm->world, id);
    for (int i = 0; i < JOINT_AXES; i++) {
        Motor *motor = &def.axes[i].motor;
        if (motor->mode != MOTOR_OFF) motor->velocity = 0;
        if (motor->mode == MOTOR_HARD || motor->mode == MOTOR_SOFT) motor->target = state.axes[i].position;
    }
    realm_set_joint(realm, id, &def);
}

static Placement place_of(const World *world, BodyId body) {
    BodyState state = body_state(world, body);
    return (Placement){state.position, state.rotation};
}

// Its goal comes to the frame that it drives. To the engine that is b's if the goal is in the world, and otherwise a's.
static void stop_drive(Realm *realm, uint64_t id) {
    const World *world = realm->world;
    JointDef def = joint_definition(world, id);
    if (def.a) {
        def.frame_b = placement_within(place_of(world, def.b), placement_compose(place_of(world, def.a), def.frame_a));
    } else {
        Placement driven = placement_compose(place_of(world, def.b), def.frame_b);
        def.origin = driven.position;
        def.frame_a = (Pose){.rotation = driven.rotation};
    }
    realm_set_joint(realm, id, &def);
}

// Without `stop` it only checks that they exist.
static bool visit(Call *call, ObjectKind kind, const Value *list, void (*stop)(Realm *, uint64_t)) {
    for (uint32_t i = 0; i < object_count(list->object); i++) {
        uint64_t id = 0;
        if (!realm_find(call->realm, kind, object_reference(&list->object->via.array.ptr[i]), NULL, &id, call->refusal))
            return refusal_at(call->refusal, i) || refusal_within(call->refusal, object_plurals[kind]);
        if (stop) stop(call->realm, id);
    }
    return true;
}

static void cancel_queued(Queue *queue, const msgpack_object *list) {
    Map numbers = {0};
    for (uint32_t i = 0; i < object_count(list); i++)
        map_set(&numbers, object_reference(&list->via.array.ptr[i]).id, 0);
    if (numbers.count > 0) queue_cancel(queue, &numbers);
    map_free(&numbers);
}

bool input_stop_command(Call *call, const void *given) {
    const StopParams *params = given;
    if (!visit(call, OBJECT_BODY, &params->bodies, NULL) || !visit(call, OBJECT_RIG, &params->rigs, NULL) ||
        !visit(call, OBJECT_JOINT, &params->joints, NULL) || !visit(call, OBJECT_DRIVE, &params->drives, NULL))
        return false;
    visit(call, OBJECT_BODY, &params->bodies, stop_body);
    visit(call, OBJECT_RIG, &params->rigs, stop_rig);
    visit(call, OBJECT_JOINT, &params->joints, stop_joint);
    visit(call, OBJECT_DRIVE, &params->drives, stop_drive);
    cancel_queued(&call->realm->queue, params->queued.object);
    return true;
}
