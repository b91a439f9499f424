#include "clients/view/steer/helm.h"

#include <inttypes.h>
#include <stdio.h>

#define CHARGE_SECONDS 0.5F // for the strongest jump
#define CHARGE_CROUCH 0.7F
#define DECK_LOOK_HEIGHT 0.5F
#define PELVIS_LOOK_HEIGHT 0.2F
#define RAMP_SINE 0.2F // of the least slope that is watched from the side

// A spin takes the same button as a hard turn, so that a jump out of a carve is not a fall.
static const char *inputs(Link *link, Intent intent, float yaw) {
    (void)yaw;
    float left = -intent.right, hard = intent_holds(intent, BUTTON_HURRY) ? left : 0;
    float back = float_max(-intent.pedal, 0);
    bool manual = intent_holds(intent, BUTTON_BOARD);
    int slide_side = left < 0 ? -1 : 1, manual_end = back > 0 ? -1 : 1;
    return zone_format(link->zone,
                       "'turn': %.3f, 'hard_turn': %.3f, 'spin': %.3f, 'push': %.3f, 'brake': %.3f, 'slide': %d, "
                       "'manual': %d, 'pump': %d, 'crouch': %.1f",
                       left, hard, hard, float_max(intent.pedal, 0), manual ? 0 : back,
                       intent_holds(intent, BUTTON_DUCK) ? slide_side : 0, manual ? manual_end : 0,
                       intent_holds(intent, BUTTON_WORK), intent_holds(intent, BUTTON_ACT) ? CHARGE_CROUCH : 0);
}

static const char *jump(Occasion *occasion) {
    Link *link = &occasion->scene->link;
    uint32_t sequence = (uint32_t)field_integer(datum_get(occasion->state, "input"), "jump_sequence") + 1;
    link_call(link, occasion->scene->world, "skateboard.input",
              "'skateboard': %" PRIu64 ", 'jump_strength': %.3f, 'jump_sequence': %" PRIu32,
              field_integer(occasion->state, "id"), float_clamp(occasion->held / CHARGE_SECONDS, 0, 1), sequence);
    return link_outcome(link);
}

static const char *reset(Occasion *occasion) {
    Link *link = &occasion->scene->link;
    link_call(link, occasion->scene->world, "skateboard.reset", "'skateboard': %" PRIu64,
              field_integer(occasion->state, "id"));
    return link_outcome(link);
}

static const char *activity(Link *link, Datum controller) {
    if (datum_is_nil(controller)) return "no controller";
    if (field_is(controller, "state", "wipeout"))
        return zone_format(link->zone, "wipeout: %s", datum_as_text(link->zone, datum_get(controller, "cause")));
    Datum clocks = datum_get(controller, "clocks");
    if (field_is(controller, "state", "air"))
        return zone_format(link->zone, "%sair %.1f s", field_flag(controller, "vert") ? "vert " : "",
                           field_number(clocks, "air"));
    return zone_format(link->zone, "%s%s", datum_as_text(link->zone, datum_get(controller, "move")),
                       field_flag(controller, "fakie") ? ", fakie" : "");
}

// The camera follows the rider's pelvis, which keeps clear of a wall that is ridden, and does not change in a fall.
static Sighting sight(Scene *scene, Datum state) {
    Link *link = &scene->link;
    Datum controller = datum_get(state, "controller");
    uint64_t rider = field_integer(state, "rider");
    Sighting sighting = {
        .body = field_integer(state, "deck"),
        .height = DECK_LOOK_HEIGHT,
        .ahead = quat_rotate(datum_as_rotation(datum_get(state, "rotation")), (Vec3){0, 0, 1}),
        .tumbling = field_is(controller, "state", "wipeout") || (rider && !field_flag(state, "riding")),
    };
    if (rider) {
        sighting.body = helm_root_of_ragdoll(scene, rider);
        sighting.height = PELVIS_LOOK_HEIGHT;
    }
    Vec3 normal = datum_as_vector(datum_get(datum_get(state, "feedback"), "normal"));
    bool grinds = field_is(controller, "move", "grind");
    if (!grinds && hypotf(normal.x, normal.z) > RAMP_SINE) sighting.downhill = (Vec3){normal.x, 0, normal.z};
    snprintf(sighting.figures, sizeof sighting.figures, "%.1f m/s   %s", datum_length(datum_get(state, "velocity")),
             activity(link, controller));
    return sighting;
}

const Helm SKATEBOARD_HELM = {
    .type = "skateboard",
    .method = "skateboard.input",
    .inputs = inputs,
    .rest = "'turn': 0, 'hard_turn': 0, 'spin': 0, 'push': 0, 'brake': 0, 'slide': 0, 'manual': 0, 'pump': 0, "
            "'crouch': 0",
    .sight = sight,
    .distance = 4.5F,
    .swing = 1.5F,
    .axes_help = "push, brake and turn; or the triggers and the left stick",
    .buttons = {[BUTTON_ACT] = {"hold to crouch, and let go to jump", .release = jump},
                [BUTTON_HURRY] = {.help = "with a turn: turn hard, spin in the air, or kickturn in a manual"},
                [BUTTON_DUCK] = {.help = "powerslide"},
                [BUTTON_RECOVER] = {"get back on", .press = reset},
                [BUTTON_BOARD] = {.help = "manual; on the nose with the brake"},
                [BUTTON_WORK] = {.help = "pump"}},
};
