// The life of a wheel: its mount, its link and its body's place.
#include "daemon/base/turn.h"
#include "daemon/physics/world/world.h"

// A solid wheel is not solid within 60 degrees of its lowest point.
#define TREAD_COSINE 0.5F

static uint32_t index_of(const World *world, const Wheel *wheel) {
    return (uint32_t)(wheel - world->wheels.items);
}

// Its contacts are about to push another body.
static void renew_pairs(World *world, const Wheel *wheel) {
    GRAPH_EACH(end, &world->pair_graph, wheel->body) {
        if (pair_at(world, graph_edge(end))->first_contact != NONE)
            body_wake(world, graph_across(&world->pair_graph, end));
    }
    pairs_destroy_of_body(world, wheel->body);
    colliders_mark_moved(world, wheel->body);
}

static void put_on_ground(World *world, Wheel *wheel, uint32_t ground) {
    graph_disconnect(&world->wheel_graph, index_of(world, wheel));
    graph_connect(&world->wheel_graph, index_of(world, wheel), wheel->chassis, ground);
    wheel->ground = ground;
    if (ground != 0) return;
    memset(&wheel->footing, 0, sizeof wheel->footing);
    memset(&wheel->effort, 0, sizeof wheel->effort);
    wheel->surface = 0;
    wheel->state.travel = 0;
}

void wheel_change_ground(World *world, Wheel *wheel, uint32_t ground) {
    if (ground == wheel->ground) return;
    link_remove(world, &wheel->home);
    put_on_ground(world, wheel, ground);
    link_add(world, &wheel->home, LINK_WHEEL, index_of(world, wheel), wheel->chassis, ground);
}

static void link_wheel(World *world, Wheel *wheel) {
    if (wheel->linked || !body_is_dynamic(world, wheel->chassis) || node_at(world, wheel->body)->disabled) return;
    renew_pairs(world, wheel);
    link_add(world, &wheel->home, LINK_WHEEL, index_of(world, wheel), wheel->chassis, 0);
    wheel->linked = true;
    body_wake(world, wheel->chassis);
}

static void unlink_wheel(World *world, Wheel *wheel) {
    if (!wheel->linked) return;
    body_wake(world, wheel->chassis);
    renew_pairs(world, wheel);
    link_remove(world, &wheel->home);
    put_on_ground(world, wheel, 0);
    wheel->home = (LinkHome){0};
    wheel->linked = false;
}

void wheels_enter(World *world, uint32_t body) {
    if (wheel_of(world, body)) link_wheel(world, wheel_of(world, body));
    GRAPH_EACH(end, &world->wheel_graph, body) link_wheel(world, wheel_at(world, graph_edge(end)));
}

// A wheel that goes into the air moves to the head of its chassis's list, behind this walk.
void wheels_leave(World *world, uint32_t body) {
    if (wheel_of(world, body)) unlink_wheel(world, wheel_of(world, body));
    for (uint32_t end = graph_first(&world->wheel_graph, body), next = NONE; end != NONE; end = next) {
        next = graph_next(&world->wheel_graph, end);
        Wheel *wheel = wheel_at(world, graph_edge(end));
        if (wheel->chassis == body) {
            unlink_wheel(world, wheel);
        } else {
            body_wake(world, wheel->chassis);
            wheel_change_ground(world, wheel, 0);
        }
    }
}

Wheel *wheel_create(World *world, uint32_t body, const WheelDef *def) {
    uint32_t index = detail_at(world, body)->wheel = slots_take(&world->wheel_slots);
    table_cover(&world->wheels, index);
    *wheel_at(world, index) = (Wheel){.def = *def, .body = body, .chassis = slot_of_id(def->chassis)};
    graph_connect(&world->wheel_graph, index, slot_of_id(def->chassis), 0);
    return wheel_at(world, index);
}

void wheel_forget(World *world, uint32_t body) {
    if (!wheel_of(world, body)) return;
    unlink_wheel(world, wheel_of(world, body));
    graph_disconnect(&world->wheel_graph, detail_at(world, body)->wheel);
    slots_give_back(&world->wheel_slots, detail_at(world, body)->wheel);
    detail_at(world, body)->wheel = 0;
}

static float shown_travel(const Wheel *wheel) {
    return wheel->ground ? float_clamp(wheel->state.travel, 0, wheel->def.max_travel) : 0;
}

static Quat steered(const Wheel *wheel, float steer) {
    return quat_multiply(wheel->def.mount.rotation, quat_from_turn((Vec3){0, steer, 0}));
}

Quat wheel_steered_rotation(const World *world, const Wheel *wheel, float steer) {
    return quat_multiply(body_at(world, wheel->chassis)->attitude.rotation, steered(wheel, steer));
}

static void set_place(const Wheel *wheel, FollowDef *follow) {
    Quat rolled = quat_from_turn((Vec3){wheel->angle, 0, 0});
    follow->offset = pose_apply(wheel->def.mount, (Vec3){0, shown_travel(wheel), 0});
    follow->rotation_offset = quat_normalize(quat_multiply(steered(wheel, wheel->steer), rolled));
}

static FollowDef *following_of(const World *world, const Wheel *wheel) {
    return &world->follows.records.items[detail_at(world, wheel->body)->follow].def;
}

Placement wheel_settle_place(World *world, const Wheel *wheel) {
    set_place(wheel, following_of(world, wheel));
    return follow_place(world, wheel->body);
}

void wheel_mount(World *world, BodyId wheel, const WheelDef *def) {
    uint32_t body = slot_of_id(wheel);
    Wheel *record = wheel_of(world, body);
    if (record && record->def.chassis == def->chassis) {
        record->def = *def;
        body_wake(world, record->chassis);
        set_place(record, following_of(world, record));
        follows_settle(world, body);
        return;
    }
    FollowDef follow = follow_default_def();
    follow.position_leader = follow.rotation_leader = def->chassis;
    follow.offset = def->mount.position;
    follow.rotation_offset = def->mount.rotation;
    body_follow(world, wheel, &follow);
    link_wheel(world, wheel_create(world, body, def));
}

bool body_is_wheel(const World *world, BodyId id) {
    return wheel_of(world, slot_of_id(id)) != NULL;
}

void wheels_list_near(World *world, const Collider *collider, KeyArray *chassis) {
    GRAPH_EACH(end, &world->wheel_graph, collider->body) {
        const Wheel *wheel = wheel_at(world, graph_edge(end));
        if (wheel->ground == collider->body) array_push(chassis, wheel->chassis);
    }
    if (wheel_of(world, collider->body) || !filter_may_be_solid(world, collider)) return;
    world->found.count = 0;
    tree_search(world->trees[BODY_KINEMATIC], collider->bounds, &world->found);
    for (uint32_t i = 0; i < world->found.count; i++) {
        const Wheel *wheel = wheel_of(world, collider_at(world, world->found.items[i])->body);
        if (wheel && wheel->chassis != collider->body) array_push(chassis, wheel->chassis);
    }
}

// NULL for another kind of link.
static Wheel *awake_wheel(const World *world, uint32_t link) {
    const Link *awake = &world->awake_links.items[link];
    return awake->kind == LINK_WHEEL ? wheel_at(world, awake->record) : NULL;
}

// A wheel that spins, or is on a belt however slow, keeps its chassis awake.
static void note_unrest(World *world, const Wheel *wheel) {
    float own = detail_at(world, wheel->chassis)->options.sleep_speed;
    bool spins = fabsf(wheel->state.spin) * wheel->def.radius > (own < 0 ? world->settings.sleep_speed : own);
    if (!spins && vec_is_zero(wheel->drift.belt)) return;
    body_at(world, wheel->chassis)->still_time = 0;
    island_mark_restless(island_at(world, node_at(world, wheel->chassis)->island));
}

void wheels_end_tick(World *world) {
    for (uint32_t i = 0; world->wheel_slots.live > 0 && i < world->awake_links.count; i++) {
        Wheel *wheel = awake_wheel(world, i);
        if (!wheel) continue;
        float angle = wheel->angle + wheel->state.spin / world->settings.tick_rate;
        wheel->angle = angle - 2 * PI * (float)(int)(angle / (2 * PI));
        set_place(wheel, following_of(world, wheel));
        note_unrest(world, wheel);
    }
}

void wheels_show_spin(World *world) {
    for (uint32_t i = 0; world->wheel_slots.live > 0 && i < world->awake_links.count; i++) {
        const Wheel *wheel = awake_wheel(world, i);
        if (!wheel || wheel->state.spin == 0) continue;
        Body *body = body_at(world, wheel->body);
        Vec3 spin = quat_rotate(body->attitude.rotation, (Vec3){wheel->state.spin, 0, 0});
        body->velocity.angular = vec_add(body->velocity.angular, spin);
        kinematic_review(world, wheel->body);
    }
}

uint32_t wheel_bearer(const World *world, uint32_t body) {
    const Wheel *wheel = world->wheel_slots.live > 0 ? wheel_of(world, body) : NULL;
    return wheel && wheel->linked ? wheel->chassis : body;
}

void wheel_sift(const World *world, const Pair *pair, Meeting *meeting) {
    Vec3 up = quat_rotate(wheel_steered_rotation(world, wheel_of(world, pair->body_b), 0), (Vec3){0, 1, 0});
    for (uint32_t i = meeting->count; i-- > 0;)
        if (vec_dot(meeting->manifolds[i].normal, up) > TREAD_COSINE) meeting_remove(meeting, i);
}

WheelMotion wheel_motion(const World *world, BodyId wheel) {
    const Wheel *record = wheel_of(world, slot_of_id(wheel));
    BodyId ground = record->ground ? slots_id(&world->body_slots, record->ground) : 0;
    WheelMotion motion = {ground, record->state.travel, record->state.spin, {0}, record->angle, record->steer};
    memcpy(motion.impulses, record->state.impulses, sizeof motion.impulses);
    return motion;
}

void wheel_set_motion(World *world, BodyId wheel, const WheelMotion *motion) {
    Wheel *record = wheel_of(world, slot_of_id(wheel));
    if (record->linked) wheel_change_ground(world, record, slot_of_id(motion->ground));
    record->state.travel = motion->travel;
    record->state.spin = motion->spin;
    memcpy(record->state.impulses, motion->impulses, sizeof motion->impulses);
    record->angle = motion->angle;
    record->steer = motion->steer;
    body_wake(world, record->chassis);
}

WheelReading wheel_reading(const World *world, BodyId wheel) {
    const Wheel *record = wheel_of(world, slot_of_id(wheel));
    if (!record->ground || record->effort.load <= 0) return (WheelReading){.travel = shown_travel(record)};
    return (WheelReading){
        .ground = slots_id(&world->body_slots, record->ground),
        .surface = record->surface,
        .point = position_add(body_centre(body_at(world, record->chassis)), record->footing.arm),
        .normal = record->footing.normal,
        .forward = record->heading.forward,
        .travel = shown_travel(record),
        .load = record->effort.load,
        .along = record->effort.along,
        .across = record->effort.across,
        .slip_along = record->effort.slip_along,
        .slip_across = record->effort.slip_across,
        .speed = record->effort.speed,
    };
}
