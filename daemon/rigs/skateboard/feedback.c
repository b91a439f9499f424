#include "daemon/rigs/skateboard/feedback.h"

#include "daemon/rigs/gravity.h"
#include "daemon/rigs/skateboard/sight.h"

// s: a clock stops here, where a float can still count ticks.
#define LONGEST_TIME 3600.0F

enum { TOUCH_ROOM = 16, MOST_TOUCHES = 256 };

typedef struct {
    const World *world;
    const Board *board;
    Sight sight;
    Position origin;
    Vec3 wheel_up, frame_up;
    float least_cosine;
} Reader;

// Contacts with the ground, summed.
typedef struct {
    Vec3 points, normals; // the points are from the reader's origin
    float count, impulse;
    Touch strongest;
} Footing;

FeedbackSettings feedback_default_settings(void) {
    return (FeedbackSettings){.max_ground_angle = PI / 3, .probe_length = 0.2F};
}

static void footing_add(Footing *footing, const Footing *more) {
    if (more->count == 0) return;
    if (footing->count == 0 || more->strongest.impulse > footing->strongest.impulse)
        footing->strongest = more->strongest;
    footing->points = vec_add(footing->points, more->points);
    footing->normals = vec_add(footing->normals, more->normals);
    footing->count += more->count;
    footing->impulse += more->impulse;
}

static void note_touch(const Reader *reader, BoardPart part, const Touch *touch, Footing *footing, Feedback *feedback) {
    Vec3 normal = vec_negate(touch->normal);
    feedback->touching |= 1U << part;
    if (vec_dot(normal, part >= PART_FRONT_LEFT_WHEEL ? reader->wheel_up : reader->frame_up) >= reader->least_cosine) {
        feedback->grounded |= 1U << part;
        footing_add(footing, &(Footing){position_sub(touch->point, reader->origin), normal, 1, touch->impulse, *touch});
    } else if (touch->impulse > feedback->blow) {
        feedback->blow = touch->impulse;
        feedback->blow_normal = normal;
        feedback->blow_part = part;
    }
}

static Footing read_part(const Reader *reader, BoardPart part, Feedback *feedback) {
    Footing footing = {0};
    BodyId body = reader->board->bodies[part];
    if (!body_exists(reader->world, body)) return footing;
    Touch touches[TOUCH_ROOM];
    for (uint32_t first = 0, count = 1; first < count && first < MOST_TOUCHES; first += TOUCH_ROOM) {
        count = body_touches_from(reader->world, body, first, touches, TOUCH_ROOM);
        for (uint32_t i = 0; i < TOUCH_ROOM && first + i < count; i++)
            if (sight_is_foreign(&reader->sight, touches[i].b))
                note_touch(reader, part, &touches[i], &footing, feedback);
    }
    return footing;
}

static Position footing_point(const Reader *reader, const Footing *footing) {
    return position_add(reader->origin, vec_scale(footing->points, 1 / footing->count));
}

static WheelFeedback wheel_on(const Reader *reader, const Footing *footing) {
    return (WheelFeedback){footing->strongest.b, footing_point(reader, footing), vec_normalize(footing->normals),
                           .surface = footing->strongest.surface_b,
                           .load = footing->impulse * world_settings(reader->world)->tick_rate};
}

static WheelFeedback probe(const Reader *reader, BodyId wheel, float length) {
    if (length <= 0 || !body_exists(reader->world, wheel)) return (WheelFeedback){0};
    float radius = reader->board->def.wheel.radius;
    Ray ray = {body_state(reader->world, wheel).position, vec_negate(reader->wheel_up), radius + length};
    QueryHit hit;
    if (!sight_cast(&reader->sight, wheel, ray, &hit)) return (WheelFeedback){0};
    return (WheelFeedback){hit.body, hit.point, hit.normal, float_max(hit.distance - radius, 0),
                           .surface = hit.surface};
}

static void read_contacts(const Reader *reader, float probe_length, Feedback *feedback) {
    feedback->touching = feedback->grounded = feedback->wheels_down = feedback->blow_part = 0;
    feedback->blow = 0;
    feedback->blow_normal = (Vec3){0, 0, 0};
    Footing wheels = {0}, frame = {0};
    for (BoardPart part = 0; part < BOARD_PARTS; part++) {
        Footing footing = read_part(reader, part, feedback);
        footing_add(part >= PART_FRONT_LEFT_WHEEL ? &wheels : &frame, &footing);
        if (part < PART_FRONT_LEFT_WHEEL) continue;
        WheelFeedback *wheel = &feedback->wheels[part - FIRST_WHEEL];
        float drag = wheel->drag;
        *wheel =
            footing.count > 0 ? wheel_on(reader, &footing) : probe(reader, reader->board->bodies[part], probe_length);
        wheel->drag = drag;
        feedback->wheels_down += footing.count > 0;
    }
    const Footing *ground = wheels.count > 0 ? &wheels : &frame;
    feedback->ground = ground->strongest.b;
    feedback->load = (wheels.impulse + frame.impulse) * world_settings(reader->world)->tick_rate;
    if (ground->count == 0) return;
    Vec3 normal = vec_normalize(ground->normals);
    feedback->normal = vec_is_zero(normal) ? vec_negate(ground->strongest.normal) : normal;
    feedback->point = footing_point(reader, ground);
    feedback->surface = ground->strongest.surface_b;
    feedback->ground_velocity = body_velocity_at(reader->world, feedback->ground, feedback->point);
}

static BodyState deck_state(const World *world, const Board *board) {
    BodyId deck = board->bodies[PART_DECK];
    return body_exists(world, deck) ? body_state(world, deck) : (BodyState){.rotation = QUAT_IDENTITY};
}

static void read_velocity(const World *world, const Board *board, Quat rotation, Feedback *feedback) {
    Vec3 momentum = {0, 0, 0};
    float mass = 0;
    for (BoardPart part = 0; part < BOARD_PARTS; part++) {
        BodyId body = board->bodies[part];
        float inverse = body_exists(world, body) ? body_inverse_mass(world, body) : 0;
        if (inverse == 0) continue;
        momentum = vec_add_scaled(momentum, body_state(world, body).velocity, 1 / inverse);
        mass += 1 / inverse;
    }
    feedback->velocity = mass > 0 ? vec_scale(momentum, 1 / mass) : momentum;
    feedback->speed = quat_unrotate(rotation, vec_sub(feedback->velocity, feedback->ground_velocity)).z;
}

void feedback_restart(const World *world, const Board *board, Feedback *feedback) {
    BodyState deck = deck_state(world, board);
    Feedback fresh = {.point = deck.position, .normal = quat_rotate(deck.rotation, (Vec3){0, 1, 0})};
    for (uint32_t i = 0; i < BOARD_WHEELS; i++) {
        BodyId wheel = board->bodies[FIRST_WHEEL + i];
        fresh.wheels[i].drag = body_exists(world, wheel) ? body_properties(world, wheel).angular_damping : 0;
    }
    read_velocity(world, board, deck.rotation, &fresh);
    *feedback = fresh;
}

static float run_clock(float time, bool runs, float tick_rate) {
    return runs ? float_min(time + 1 / tick_rate, LONGEST_TIME) : 0;
}

void feedback_read(const World *world, const Board *board, const FeedbackSettings *settings, const BodyId *ignored,
                   uint32_t ignored_count, Feedback *feedback) {
    bool asleep = board_is_asleep(world, board);
    if (asleep && feedback->asleep) return;
    feedback->asleep = asleep;
    BodyState deck = deck_state(world, board);
    bool has_up = !vec_is_zero(settings->up);
    Reader reader = {world,
                     board,
                     {world, board, ignored, ignored_count},
                     deck.position,
                     .wheel_up = has_up ? settings->up : quat_rotate(deck.rotation, (Vec3){0, 1, 0}),
                     .frame_up = has_up ? settings->up : world_up(world),
                     .least_cosine = bearing_of(settings->max_ground_angle).cosine};
    read_contacts(&reader, settings->probe_length, feedback);

    float tick_rate = world_settings(world)->tick_rate;
    Vec3 before = feedback->velocity;
    read_velocity(world, board, deck.rotation, feedback);
    feedback->acceleration = asleep ? (Vec3){0, 0, 0} : vec_scale(vec_sub(feedback->velocity, before), tick_rate);
    feedback->time_without_contact = run_clock(feedback->time_without_contact, feedback->touching == 0, tick_rate);
    feedback->time_off_wheels = run_clock(feedback->time_off_wheels, feedback->wheels_down == 0, tick_rate);
}

void feedback_set_drag(World *world, const Board *board, bool wipeout, Feedback *feedback) {
    const BoardWheelDef *def = &board->def.wheel;
    for (uint32_t i = 0; i < BOARD_WHEELS; i++) {
        BodyId wheel = board->bodies[FIRST_WHEEL + i];
        float drag = wipeout ? def->wipeout_drag : feedback_wheel_is_down(feedback, i) ? 0 : def->air_drag;
        if (drag == feedback->wheels[i].drag || !body_exists(world, wheel) || body_state(world, wheel).asleep) continue;
        feedback->wheels[i].drag = drag;
        body_set_damping(world, wheel, body_properties(world, wheel).linear_damping, drag);
    }
}
