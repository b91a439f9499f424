#include "daemon/service/diagnosis/sketches.h"

#include "daemon/physics/api/cells.h"
#include "daemon/physics/api/touch.h"
#include "daemon/rigs/gravity.h"
#include "daemon/service/rigs/character/type.h"
#include "daemon/service/rigs/skateboard/type.h"
#include "daemon/service/rigs/vehicle/type.h"

// Sizes, in metres.
#define CROSS_ARM 0.02F
#define SHORTEST_NORMAL 0.08F
#define LONGEST_NORMAL 0.4F
#define AXIS_LENGTH 0.15F

// The strain at which a soft body's edge is red. Each earlier colour is at a tenth of the next.
#define HOTTEST_STRAIN 0.3F

enum { CIRCLE_SIDES = 24, ARC_PIECES = 16, SOFT_PIECE = 32, FEM_PIECE = 4 };

static const Color RED = {240, 60, 50, 255}, GREEN = {70, 210, 90, 255}, BLUE = {70, 130, 255, 255},
                   YELLOW = {250, 210, 50, 255}, GREY = {130, 130, 130, 255}, CYAN = {60, 210, 220, 255},
                   VIOLET = {200, 100, 240, 255};

static bool spans_meet(double from, double to, double low, double high) {
    return (from >= low || to >= low) && (from <= high || to <= high);
}

static bool meets_region(const Canvas *canvas, Position from, Position to) {
    return spans_meet(from.x, to.x, canvas->low.x, canvas->high.x) &&
           spans_meet(from.y, to.y, canvas->low.y, canvas->high.y) &&
           spans_meet(from.z, to.z, canvas->low.z, canvas->high.z);
}

static void draw_line(Canvas *canvas, Position from, Position to, Color color) {
    if (!meets_region(canvas, from, to)) return;
    if (canvas->count == canvas->limit) {
        canvas->truncated = true;
        return;
    }
    Position ends[] = {from, to};
    msgpack_pack_bin_body(canvas->points, ends, sizeof ends);
    canvas->colors[canvas->count++] = color;
}

static void draw_through(Canvas *canvas, Position middle, Vec3 arm, Color color) {
    draw_line(canvas, position_add(middle, vec_negate(arm)), position_add(middle, arm), color);
}

static void draw_circle(Canvas *canvas, Position centre, Vec3 first_arm, Vec3 second_arm, Color color) {
    Position last = position_add(centre, first_arm);
    for (int side = 1; side <= CIRCLE_SIDES; side++) {
        float angle = 2 * PI * (float)side / CIRCLE_SIDES;
        Position next =
            position_add(centre, vec_add_scaled(vec_scale(first_arm, cosf(angle)), second_arm, sinf(angle)));
        draw_line(canvas, last, next, color);
        last = next;
    }
}

// From 0 to 1, by thirds: a tenth of the lighter body's weight, its weight, ten times that and a hundred.
static float heat_of_force(const World *world, BodyId a, BodyId b, float force) {
    // In weights on Earth, so that a load has a colour in a world without gravity too.
    float weights = force * float_max(body_inverse_mass(world, a), body_inverse_mass(world, b)) / EARTH_GRAVITY;
    return weights > 0 ? float_clamp((log10f(weights) + 1) / 3, 0, 1) : 0;
}

static uint8_t blend(uint8_t from, uint8_t to, float share) {
    return (uint8_t)lroundf((float)from + (float)(to - from) * share);
}

static Color color_of_heat(float heat) {
    const Color ramp[] = {BLUE, GREEN, YELLOW, RED};
    int third = heat < 1 ? (int)(heat * 3) : 2;
    float share = heat * 3 - (float)third;
    Color from = ramp[third], to = ramp[third + 1];
    return (Color){blend(from.red, to.red, share), blend(from.green, to.green, share), blend(from.blue, to.blue, share),
                   UINT8_MAX};
}

static uint32_t mark_places(const Realm *realm) {
    return realm->drawings.authority.marks.count + realm->drawings.lesser.marks.count;
}

static void draw_mark(Canvas *canvas, const Realm *realm, uint32_t place) {
    const Drawings *drawings = &realm->drawings;
    uint32_t first_lesser = drawings->authority.marks.count;
    const Mark *mark = place < first_lesser ? &drawings->authority.marks.items[place]
                                            : &drawings->lesser.marks.items[place - first_lesser];
    if (mark->end <= canvas->now) return;
    if (mark->radius == 0) {
        draw_line(canvas, mark->from, mark->to, mark->color);
        return;
    }
    Vec3 arms[] = {{mark->radius, 0, 0}, {0, mark->radius, 0}, {0, 0, mark->radius}};
    for (int i = 0; i < 3; i++) draw_circle(canvas, mark->from, arms[i], arms[(i + 1) % 3], mark->color);
}

static uint32_t character_places(const Realm *realm) {
    return realm->rigs.of_type[RIG_CHARACTER].count;
}

// A ring about its feet, its facing, where its input would take it in a second, and its floor's normal.
static void draw_character(Canvas *canvas, const Realm *realm, uint32_t place) {
    const Character *character = character_of(&realm->rigs.of_type[RIG_CHARACTER].items[place]);
    const CharacterTouch *floor = character_floor(realm->world, character);
    BodyState body = body_state(realm->world, character->body);
    if (body.disabled) return;
    Mat3 axes = mat_from_quat(body.rotation);
    float radius = character->settings.radius;
    Position knee = position_add(body.position, vec_scale(axes.y, radius));
    draw_circle(canvas, body.position, vec_scale(axes.x, radius), vec_scale(axes.z, radius), floor ? GREEN : RED);
    draw_line(canvas, knee, position_add(knee, vec_scale(axes.z, 2 * radius)), BLUE);
    if (!vec_is_zero(character->input.velocity))
        draw_line(canvas, knee, position_add(knee, character->input.velocity), YELLOW);
    if (floor)
        draw_line(canvas, floor->point, position_add(floor->point, vec_scale(floor->normal, LONGEST_NORMAL)), GREEN);
}

static uint32_t vehicle_places(const Realm *realm) {
    return realm->rigs.of_type[RIG_VEHICLE].count;
}

// Its hub's travel, a spoke, and the ground's force, which is 2 m long for the vehicle's weight.
static void draw_wheel(Canvas *canvas, const World *world, const Vehicle *vehicle, const VehicleWheel *wheel) {
    const WheelSpec *spec = &wheel->spec;
    WheelStatus status = vehicle_wheel_status(world, wheel);
    const WheelReading *reading = &status.reading;
    BodyState body = body_state(world, wheel->body);
    Vec3 up = mat_from_quat(quat_multiply(body_state(world, vehicle->chassis).rotation, vehicle->spec.frame)).y;
    Position hanging = position_add(body.position, vec_scale(up, -reading->travel));
    draw_line(canvas, hanging, position_add(hanging, vec_scale(up, spec->max_travel)), VIOLET);
    draw_line(canvas, body.position,
              position_add(body.position, vec_scale(mat_from_quat(body.rotation).z, spec->radius)), CYAN);
    if (!reading->ground) return;
    Vec3 force = vec_add_scaled(vec_scale(reading->normal, reading->load), reading->forward, reading->along);
    force = vec_add_scaled(force, vec_cross(reading->normal, reading->forward), reading->across);
    float scale = 2 * body_inverse_mass(world, vehicle->chassis) / EARTH_GRAVITY;
    float peaks = hypotf(status.slip_ratio / spec->peak_slip_ratio, status.slip_angle / spec->peak_slip_angle);
    draw_line(canvas, reading->point, position_add(reading->point, vec_scale(force, scale)),
              color_of_heat(float_min((1 + peaks) / 3, 1)));
}

static void draw_vehicle(Canvas *canvas, const Realm *realm, uint32_t place) {
    const Vehicle *vehicle = vehicle_of(&realm->rigs.of_type[RIG_VEHICLE].items[place]);
    if (!body_exists(realm->world, vehicle->chassis)) return;
    for (uint32_t i = 0; i < vehicle->wheels.count; i++)
        if (vehicle_has_wheel_on(realm->world, &vehicle->wheels.items[i]))
            draw_wheel(canvas, realm->world, vehicle, &vehicle->wheels.items[i]);
}

static uint32_t skateboard_places(const Realm *realm) {
    return realm->rigs.of_type[RIG_SKATEBOARD].count;
}

static void draw_probe(Canvas *canvas, const World *world, const Skateboard *skateboard, uint32_t index, Vec3 up) {
    const WheelFeedback *wheel = &skateboard->feedback.wheels[index];
    BodyId body = skateboard->board.bodies[FIRST_WHEEL + index];
    float length = skateboard->feedback_settings.probe_length;
    if (!body_exists(world, body) || (!wheel->ground && length == 0)) return;
    Position hub = body_state(world, body).position;
    Position end = position_add(hub, vec_scale(up, -skateboard->board.def.wheel.radius - length));
    Color color = feedback_wheel_is_down(&skateboard->feedback, index) ? GREEN : wheel->ground ? YELLOW : RED;
    draw_line(canvas, hub, wheel->ground ? wheel->point : end, color);
}

// The free fall that leads from here to the landing in the time that is left, and a ring on the ground there.
static void draw_forecast(Canvas *canvas, Position from, Vec3 gravity, const Forecast *forecast, float radius) {
    Vec3 way = position_sub(forecast->point, from);
    Position last = from;
    for (int piece = 1; piece <= ARC_PIECES; piece++) {
        float share = (float)piece / ARC_PIECES, sag = share * (share - 1) * forecast->time * forecast->time / 2;
        Position next = position_add(from, vec_add_scaled(vec_scale(way, share), gravity, sag));
        draw_line(canvas, last, next, VIOLET);
        last = next;
    }
    Vec3 across = vec_scale(vec_perpendicular(forecast->normal), radius);
    draw_circle(canvas, forecast->point, across, vec_cross(forecast->normal, across), VIOLET);
}

static void draw_skateboard(Canvas *canvas, const Realm *realm, uint32_t place) {
    const World *world = realm->world;
    const Skateboard *skateboard = skateboard_of(&realm->rigs.of_type[RIG_SKATEBOARD].items[place]);
    const Feedback *feedback = &skateboard->feedback;
    BodyState state = skateboard_state(world, &skateboard->board);
    if (!state.id || state.disabled) return;
    Vec3 up = skateboard->feedback_settings.up;
    for (uint32_t i = 0; i < BOARD_WHEELS; i++)
        draw_probe(canvas, world, skateboard, i, vec_is_zero(up) ? mat_from_quat(state.rotation).y : up);
    if (feedback->ground)
        draw_line(canvas, feedback->point, position_add(feedback->point, vec_scale(feedback->normal, LONGEST_NORMAL)),
                  CYAN);
    if (skateboard->controller.forecast.body)
        draw_forecast(canvas, state.position, world_settings(world)->gravity, &skateboard->controller.forecast,
                      skateboard->board.def.truck.wheelbase / 2);
}

static uint32_t joint_places(const Realm *realm) {
    return world_joint_slots(realm->world);
}

// A line from the body's origin to its anchor, and there its frame: long along +X, and short along the others.
static void draw_joint_side(Canvas *canvas, const BodyState *body, Position anchor, Quat frame, Color color) {
    Mat3 axes = mat_from_quat(quat_multiply(body->rotation, frame));
    if (body->id) draw_line(canvas, body->position, anchor, color);
    draw_line(canvas, anchor, position_add(anchor, vec_scale(axes.x, AXIS_LENGTH)), color);
    draw_through(canvas, anchor, vec_scale(axes.y, 2 * CROSS_ARM), color);
    draw_through(canvas, anchor, vec_scale(axes.z, 2 * CROSS_ARM), color);
}

// A torque counts as the force that would give it on a lever of a metre.
static float heat_of_joint(const World *world, JointId id, const JointDef *def) {
    JointLoad load = joint_load(world, id);
    if (def->break_force != NO_LIMIT || def->break_torque != NO_LIMIT) return float_clamp(load.break_share, 0, 1);
    return heat_of_force(world, def->a, def->b, float_max(vec_length(load.force), vec_length(load.torque)));
}

static void draw_joint(Canvas *canvas, const Realm *realm, uint32_t place) {
    const World *world = realm->world;
    JointId id = world_joint_in_slot(world, place);
    if (!id) return;
    JointDef def = joint_definition(world, id);
    BodyState a = def.a ? body_state(world, def.a) : (BodyState){.position = def.origin, .rotation = QUAT_IDENTITY};
    BodyState b = body_state(world, def.b);
    Position anchor_a = position_add(a.position, quat_rotate(a.rotation, def.frame_a.position));
    Position anchor_b = position_add(b.position, quat_rotate(b.rotation, def.frame_b.position));
    Color color = a.disabled || b.disabled ? GREY : color_of_heat(heat_of_joint(world, id, &def));
    draw_line(canvas, anchor_a, anchor_b, color);
    draw_joint_side(canvas, &a, anchor_a, def.frame_a.rotation, color);
    draw_joint_side(canvas, &b, anchor_b, def.frame_b.rotation, color);
}

static uint32_t soft_places(const Realm *realm) {
    return world_soft_bodies(realm->world, NULL, 0) > 0 ? world_body_slots(realm->world) : 0;
}

static void draw_hold(Canvas *canvas, const World *world, BodyId id, uint32_t particle) {
    bool pinned = soft_is_pinned(world, id, particle);
    if (!pinned && !soft_is_attached(world, id, particle)) return;
    Position place = soft_particle_position(world, id, particle);
    const Vec3 arms[] = {{2 * CROSS_ARM, 0, 0}, {0, 2 * CROSS_ARM, 0}, {0, 0, 2 * CROSS_ARM}};
    for (int i = 0; i < 3; i++) draw_through(canvas, place, arms[i], pinned ? VIOLET : CYAN);
}

static void draw_edge(Canvas *canvas, const World *world, BodyId id, const FabricEdge *edge, bool is_fem) {
    Position from = soft_particle_position(world, id, edge->particles[0]);
    Position to = soft_particle_position(world, id, edge->particles[1]);
    float strain = is_fem ? soft_read_strain_around(world, id, edge)
                          : fabsf(vec_length(position_sub(to, from)) / edge->length - 1);
    draw_line(canvas, from, to,
              color_of_heat(strain > 0 ? float_clamp(1 + log10f(strain / HOTTEST_STRAIN) / 3, 0, 1) : 0));
}

// Its parts are its edges, and then its particles, whose marks thus lie on top.
static void draw_soft(Canvas *canvas, const Realm *realm, uint32_t place) {
    const World *world = realm->world;
    BodyState body;
    bool shown = world_body_in_slot(world, place, &body) && !body.disabled && body_is_soft(world, body.id);
    const Fabric *fabric = shown ? soft_fabric(world, body.id) : NULL;
    uint32_t parts = fabric ? fabric->edge_count + fabric->particle_count : 0;
    bool is_fem = fabric && soft_material(world, body.id).solver == SOFT_FEM;
    for (uint32_t end = canvas->part + (is_fem ? FEM_PIECE : SOFT_PIECE); canvas->part < end && canvas->part < parts;
         canvas->part++)
        if (canvas->part < fabric->edge_count)
            draw_edge(canvas, world, body.id, &fabric->edges[canvas->part], is_fem);
        else
            draw_hold(canvas, world, body.id, canvas->part - fabric->edge_count);
    if (canvas->part >= parts) canvas->part = 0;
}

static uint32_t contact_places(const Realm *realm) {
    return world_contact_slots(realm->world);
}

// A cross in the surface at each point, and the way that it pushes the body which is sure to be dynamic.
static void draw_contact(Canvas *canvas, const Realm *realm, uint32_t place) {
    const World *world = realm->world;
    ContactReading contact;
    if (!world_contact_in_slot(world, place, &contact)) return;
    Vec3 across = vec_scale(vec_perpendicular(contact.normal), CROSS_ARM), along = vec_cross(contact.normal, across);
    for (const PointReading *point = contact.points; point < contact.points + contact.point_count; point++) {
        if (!point->touches) continue;
        float heat = heat_of_force(world, contact.a, contact.b, point->impulse * world_settings(world)->tick_rate);
        float length = SHORTEST_NORMAL + heat * (LONGEST_NORMAL - SHORTEST_NORMAL);
        Color color = color_of_heat(heat);
        draw_line(canvas, point->position, position_add(point->position, vec_scale(contact.normal, -length)), color);
        draw_through(canvas, point->position, across, color);
        draw_through(canvas, point->position, along, color);
    }
}

static uint32_t bounds_places(const Realm *realm) {
    return world_collider_slots(realm->world);
}

// Each of the index's three bits chooses the high side of an axis.
static Position corner_of(Bounds box, int index) {
    return (Position){index & 1 ? box.high.x : box.low.x, index & 2 ? box.high.y : box.low.y,
                      index & 4 ? box.high.z : box.low.z};
}

static void draw_bounds(Canvas *canvas, const Realm *realm, uint32_t place) {
    BoundsReading reading;
    if (!world_bounds_in_slot(realm->world, place, &reading)) return;
    Bounds box = reading.bounds;
    if (!meets_region(canvas, corner_of(box, 0), corner_of(box, 7))) return;
    const Color of_type[] = {[BODY_STATIC] = GREY, [BODY_KINEMATIC] = CYAN, [BODY_DYNAMIC] = GREEN};
    Color color = reading.sensor ? VIOLET : reading.asleep ? BLUE : of_type[reading.type];
    for (int corner = 0; corner < 8; corner++)
        for (int axis = 1; axis < 8; axis *= 2)
            if (!(corner & axis)) draw_line(canvas, corner_of(box, corner), corner_of(box, corner | axis), color);
}

const Sketch sketches[LINE_KINDS] = {
    [LINES_DRAWN] = {mark_places, draw_mark},        [LINES_CHARACTERS] = {character_places, draw_character},
    [LINES_WHEELS] = {vehicle_places, draw_vehicle}, [LINES_SKATEBOARDS] = {skateboard_places, draw_skateboard},
    [LINES_JOINTS] = {joint_places, draw_joint},     [LINES_CONTACTS] = {contact_places, draw_contact},
    [LINES_BOUNDS] = {bounds_places, draw_bounds},   [LINES_SOFT] = {soft_places, draw_soft},
};
