// Ends a body's tick: its new pose and velocity, its sweep, its bounds and its time at rest.
#include "daemon/physics/soft/hub.h"
#include "daemon/physics/world/stepper.h"

// A body that moves by more than this share of its thickness could have got its centre past a surface.
#define SWEEP_SHARE 0.5F

// Being pushed out of an overlap counts as motion too, at this weight.
#define CORRECTION_WEIGHT 0.5F

// m/s or rad/s: a dynamic body that is left with more has overflowed. It keeps its followers within IMAGE_SPEED too.
#define OVERFLOW_SPEED 1e12F

// How many seats ahead a collider is fetched, and its body before that.
enum { SEATS_AHEAD = 6 };

// As wide_settle does, and for the same reason.
static float settle(float x) {
    return fabsf(x) > 1e-18F ? x : 0;
}

static Vec3 vec_settle(Vec3 v) {
    return (Vec3){settle(v.x), settle(v.y), settle(v.z)};
}

static Quat quat_settle(Quat q) {
    return (Quat){settle(q.x), settle(q.y), settle(q.z), settle(q.w)};
}

static Quat quat_blend(Quat from, Quat to, float share) {
    float rest = 1 - share;
    return quat_normalize((Quat){rest * from.x + share * to.x, rest * from.y + share * to.y,
                                 rest * from.z + share * to.z, rest * from.w + share * to.w});
}

// However slowly it begins to.
static bool is_falling_freely(const World *world, uint32_t index) {
    if (node_at(world, index)->colours != 0 || body_is_bonded(world, index)) return false;
    if (body_is_hub(world, index) && hub_is_pinned(world, index)) return false;
    const Body *body = body_at(world, index);
    return vec_dot(world->settings.gravity, body->velocity.linear) * body->load.gravity_scale != 0;
}

void body_note_speed(World *world, uint32_t index, float speed) {
    Body *body = body_at(world, index);
    const WorldSettings *settings = &world->settings;
    float own = node_at(world, index)->own_sleep ? detail_at(world, index)->options.sleep_speed : -1;
    bool moves = speed > (own < 0 ? settings->sleep_speed : own) || is_falling_freely(world, index);
    body->still_time = moves ? 0 : body->still_time + 1 / settings->tick_rate;
    if (body_is_restless(world, index)) island_mark_restless(island_at(world, node_at(world, index)->island));
}

// A body that a sweep has stopped has not made the rest of its fall, and would bounce higher for keeping that speed.
static void undo_fall(World *world, uint32_t index, float share) {
    if (node_at(world, index)->colours != 0) return;
    Body *body = body_at(world, index);
    Vec3 fall = vec_add_scaled(vec_scale(world->settings.gravity, body->load.gravity_scale), body->load.force,
                               body->inertia.inverse_mass);
    body->velocity.linear = vec_add_scaled(body->velocity.linear, fall, -share / world->settings.tick_rate);
    if (body->load.locks > 0) body_obey_locks(body);
}

// Returns the travel to the first stop. A jointed body then slides on, since the rest of its assembly has not stopped,
// and it would be torn from that by all that is left of its way.
static Vec3 carry_swept(World *world, uint32_t index, Vec3 travel, Quat rotation, Worker *worker) {
    Body *body = body_at(world, index);
    Stop stop = body_sweep(world, index, travel, rotation, true, &worker->found);
    if (stop.share == 1) {
        body_carry(body, travel, rotation);
        return travel;
    }
    Vec3 made = vec_scale(travel, stop.share);
    undo_fall(world, index, 1 - stop.share);
    body_outdate_contacts(world, index);
    body_carry(body, made, quat_settle(quat_blend(body->attitude.rotation, rotation, stop.share)));
    if (body_is_jointed(world, index) && body_is_dynamic(world, index))
        body_slide(world, index, stop, travel, &worker->found);
    return made;
}

static void finish_body(World *world, uint32_t index, const MotionRow *velocity, const PoseRow *pose, Worker *worker) {
    Body *body = body_at(world, index);
    if (body->first_collider == NONE && body_is_hub(world, index)) return; // its particles move it
    Vec3 travel = vec_settle(pose->travel);
    Quat turn = pose->turn.w < 0 ? (Quat){-pose->turn.x, -pose->turn.y, -pose->turn.z, -pose->turn.w} : pose->turn;
    // Twice the sine of half the angle: the chord along which a point at unit distance moves.
    float chord = 2 * vec_length((Vec3){turn.x, turn.y, turn.z}), distance = vec_length(travel);
    float linear = vec_length(velocity->linear), angular = vec_length(velocity->angular);
    float speed = linear + angular * body->reach;
    if (!isfinite(speed + distance + chord) || (linear + angular > OVERFLOW_SPEED && body_is_dynamic(world, index))) {
        // Its numbers have overflowed. It stays where it was, at rest, rather than poison the trees.
        body->velocity.linear = body->velocity.angular = (Vec3){0, 0, 0};
        worker_note_stray(worker, index, EVENT_NOT_FINITE);
        return;
    }
    body->velocity.linear = vec_settle(velocity->linear);
    body->velocity.angular = vec_settle(velocity->angular);
    if (body->load.locks > 0) body_obey_locks(body);

    Quat rotation = body->attitude.rotation;
    if (chord > 0) rotation = quat_settle(quat_normalize(quat_multiply(turn, rotation)));
    float moved = distance + chord * body->turn_reach;
    if (moved > SWEEP_SHARE * body->thickness) {
        travel = carry_swept(world, index, travel, rotation, worker);
    } else {
        body_carry(body, travel, rotation);
    }
    world->odometers.items[index] += moved;
    colliders_follow(world, index, travel, &worker->escaped);
    if (!world_bounds_hold(world, body->position)) worker_note_stray(worker, index, EVENT_OUT_OF_BOUNDS);
    if (world->settings.sleep) {
        float correction = CORRECTION_WEIGHT * (distance + chord * body->reach) * world->settings.tick_rate;
        body_note_speed(world, index, float_max(speed, correction));
    }
}

static void prefetch_body(World *world, uint32_t index) {
    Body *body = body_at(world, index);
    prefetch_to_write(body, sizeof body->velocity);
    prefetch_to_write(&body->position, sizeof body->position);
    prefetch_to_write(&world->odometers.items[index], sizeof(double));
}

// If the move is likely to need it.
static void prefetch_collider(World *world, uint32_t index, Vec3 travel) {
    const Body *body = body_at(world, index);
    float about = 2 * (fabsf(travel.x) + fabsf(travel.y) + fabsf(travel.z));
    if (world->odometers.items[index] + about > body->bounds_due && body->first_collider != NONE)
        prefetch_to_read(collider_at(world, body->first_collider), TWO_LINES);
}

static void finish_part(const Rows *rows, const BatchPart *part, uint32_t first_seat) {
    World *world = part->world;
    const uint32_t *bodies = rows->bodies.items;
    for (uint32_t seat = first_seat, end = part->end_seat; seat < end; seat++) {
        uint32_t far = seat + 2 * SEATS_AHEAD, near = seat + SEATS_AHEAD;
        if (far < end && bodies[far] != 0) prefetch_body(world, bodies[far]);
        if (near < end) prefetch_collider(world, bodies[near], rows->poses.items[near].travel);
        if (bodies[seat] != 0)
            finish_body(world, bodies[seat], &rows->velocities.items[seat], &rows->poses.items[seat], part->worker);
    }
}

void batch_finish_bodies(const Batch *batch) {
    for (uint32_t i = 0; i < batch->part_count; i++)
        finish_part(&batch->rows, &batch->parts[i], i == 0 ? batch->first_seat : batch->parts[i - 1].end_seat);
}

void batch_note_breaks(const Batch *batch) {
    for (uint32_t lane = 0; lane < batch->records.count; lane++) {
        if (batch_place_of(batch, lane).block->kind >= LINK_CONTACT_4) continue;
        const World *world = batch_lane_world(batch, lane);
        uint32_t joint = batch->records.items[lane];
        if (joint_at(world, joint)->load.broken > 0)
            array_push(&batch->parts[batch_part_of(batch, world)].worker->broken, joint);
    }
}
