// A board's definition, and the geometry that follows from it.
#include "daemon/rigs/skateboard/board.h"
#include "schemas/skateboard_numbers.h"

BoardDef board_default_def(void) {
    const float degree = PI / 180;
    return (BoardDef){
        .deck = {0.24F, 0.015F, 0.59F, .kick_length = 0.165F, .kick_angle = 13 * degree, .mass = 6},
        .truck = {0.0083F, 0.064F, .wheelbase = 0.486F, .drop = 0.0565F, .pivot_angle = 31 * degree,
                  .max_twist = 14 * degree, .strength = 150, .max_speed = 4, .mass = 1.95F},
        .wheel = {0.031F, .offset = 0.095F, .air_drag = 0.36F, .wipeout_drag = 2.4F, .mass = 0.415F},
        .steady_strength = 300,
    };
}

// NOLINTBEGIN(bugprone-macro-parentheses): `member` is a name
#define WITHIN(member, low, high, ...)                                                                                 \
    {#member, def->member >= (float)(low) && def->member <= (float)(high), "must be from " #low " to " #high},
#define OF_DECK(name, ...) WITHIN(deck.name, __VA_ARGS__)
#define OF_TRUCK(name, ...) WITHIN(truck.name, __VA_ARGS__)
#define OF_WHEEL(name, ...) WITHIN(wheel.name, __VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)

const char *board_fault(const BoardDef *def, const char **field) {
    const TruckDef *truck = &def->truck;
    const BoardWheelDef *wheel = &def->wheel;
    const struct {
        const char *field;
        bool holds;
        const char *fault;
    } rules[] = {
        // clang-format off
        EACH_DECK_NUMBER(OF_DECK) EACH_TRUCK_NUMBER(OF_TRUCK) EACH_BOARD_WHEEL_NUMBER(OF_WHEEL) EACH_BOARD_NUMBER(WITHIN)
        // clang-format on
        {"deck.kick_length", def->deck.kick_length == 0 || def->deck.kick_length >= def->deck.thickness,
         "must be 0, or at least the deck's thickness"},
        {"truck.radius", truck->radius < wheel->radius, "must be less than the wheels', or the trucks would drag"},
        {"truck.drop", truck->drop + wheel->radius > def->deck.thickness / 2, "leaves the deck on the ground"},
        {"wheel.offset", wheel->offset > wheel->radius, "must be more than the radius, or two wheels would overlap"},
        {"truck.wheelbase", truck->wheelbase > 2 * wheel->radius, "must be more than a wheel's diameter"},
    };
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++) {
        if (rules[i].holds) continue;
        *field = rules[i].field;
        return rules[i].fault;
    }
    return NULL;
}

float board_mass(const BoardDef *def) {
    return def->deck.mass + BOARD_TRUCKS * def->truck.mass + BOARD_WHEELS * def->wheel.mass;
}

float board_height(const BoardDef *def) {
    return def->truck.drop + def->wheel.radius;
}

Placement board_standing(const BoardDef *def, Placement ground) {
    return placement_compose(ground, (Pose){{0, board_height(def), 0}, QUAT_IDENTITY});
}

Vec3 board_part_position(const BoardDef *def, BoardPart part) {
    if (part == PART_DECK) return (Vec3){0, 0, 0};
    bool is_wheel = part >= PART_FRONT_LEFT_WHEEL;
    uint32_t wheel = part - FIRST_WHEEL, truck = is_wheel ? wheel / 2 : part - FIRST_TRUCK;
    float left = wheel % 2 == 0 ? def->wheel.offset : -def->wheel.offset;
    return (Vec3){is_wheel ? left : 0, -def->truck.drop, def->truck.wheelbase * (truck == 0 ? 0.5F : -0.5F)};
}

// The front truck twists by t about (0, sin p, cos p). That takes its axle, which lies level, from the deck's +X to
// (cos t, cos p sin t, -sin p sin t). So tan(tilt) = cos p tan t, and tan(steer) = tan p sin(tilt). The rear truck
// steers as much the other way, so the board's middle turns on a radius of wheelbase / (2 tan(steer)).

float board_tilt_of_twist(const BoardDef *def, float twist) {
    Bearing turn = bearing_of(twist);
    return angle_of(turn.sine * bearing_of(def->truck.pivot_angle).cosine, turn.cosine);
}

float board_twist_of_tilt(const BoardDef *def, float tilt) {
    Bearing lean = bearing_of(tilt);
    return angle_of(lean.sine, lean.cosine * bearing_of(def->truck.pivot_angle).cosine);
}

static float curvature_per_sine(const BoardDef *def) {
    Bearing pivot = bearing_of(def->truck.pivot_angle);
    return 2 * pivot.sine / (pivot.cosine * def->truck.wheelbase);
}

float board_curvature_of_tilt(const BoardDef *def, float tilt) {
    return curvature_per_sine(def) * bearing_of(tilt).sine;
}

float board_tilt_of_curvature(const BoardDef *def, float curvature) {
    float sine = float_clamp(curvature / curvature_per_sine(def), -1, 1);
    float most = board_tilt_of_twist(def, def->truck.max_twist);
    return float_clamp(angle_of(sine, sqrtf(1 - sine * sine)), -most, most);
}
