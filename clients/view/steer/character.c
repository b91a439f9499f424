#include "clients/view/steer/helm.h"

#include <inttypes.h>
#include <stdio.h>

// m/s
#define CROUCH_SPEED 1.2F
#define WALK_SPEED 2.5F
#define RUN_SPEED 6.0F
#define JUMP_SPEED 4.5

#define BOARDING_REACH 2.0
#define SEAT "[0.35, 0.15, -0.2]" // of its feet, in the chassis's frame
#define EYE_SHARE 0.8F            // of its height

static const char *inputs(Link *link, Intent intent, float yaw) {
    bool crouch = intent_holds(intent, BUTTON_DUCK);
    float speed = crouch ? CROUCH_SPEED : intent_holds(intent, BUTTON_HURRY) ? RUN_SPEED : WALK_SPEED;
    Vec3 way = mat_apply(camera_axes(&(Camera){.yaw = yaw}), (Vec3){intent.right, 0, -intent.ahead});
    const char *facing = vec_is_zero(way) ? "" : zone_format(link->zone, ", 'yaw': %.4f", atan2f(way.x, way.z));
    return zone_format(link->zone, "'velocity': %s, 'crouch': %s%s",
                       link_vector(link, vec_scale(way, speed / float_max(vec_length(way), 1))),
                       crouch ? "true" : "false", facing);
}

static Datum call(const Occasion *occasion, const char *method, const char *more) {
    return link_call(&occasion->scene->link, occasion->scene->world, method, "'character': %" PRIu64 "%s",
                     field_integer(occasion->state, "id"), more);
}

static const char *jump(Occasion *occasion) {
    call(occasion, "character.move", zone_format(occasion->scene->link.zone, ", 'jump': %g", JUMP_SPEED));
    return link_outcome(&occasion->scene->link);
}

static const char *fall_or_rise(Occasion *occasion) {
    Link *link = &occasion->scene->link;
    bool lying = field_flag(occasion->state, "collapsed");
    Datum answer = call(occasion, lying ? "character.get_up" : "character.collapse", "");
    if (link_failed(link) || !lying || field_flag(answer, "allowed")) return link_outcome(link);
    return datum_as_text(link->zone, datum_get(answer, "detail"));
}

// The nearest is the one that reaches deepest into a ball about its feet.
static uint64_t find_vehicle(Scene *scene, Position feet) {
    Datum found = link_call(&scene->link, scene->world, "query.overlap",
                            "'shape': {'type': 'sphere', 'radius': %g}, 'position': %s, 'details': true",
                            BOARDING_REACH, link_position(&scene->link, feet));
    Datum hits = datum_get(found, "hits"), nearest = DATUM_NIL;
    for (uint32_t i = 0; i < datum_count(hits); i++) {
        Datum hit = datum_at(hits, i);
        if (!field_flag(hit, "in_parent") && field_number(hit, "depth") > field_number(nearest, "depth") &&
            mirror_rig_kind(scene_world(scene), field_integer(hit, "rig")) == RIG_KIND_VEHICLE)
            nearest = hit;
    }
    return field_integer(nearest, "rig");
}

static const char *board(Occasion *occasion) {
    Scene *scene = occasion->scene;
    Link *link = &scene->link;
    if (field_flag(occasion->state, "collapsed")) return "get up first";
    if (field_integer(occasion->state, "seat")) {
        call(occasion, "character.unseat", "");
        return link_outcome(link);
    }
    uint64_t vehicle = find_vehicle(scene, datum_as_position(datum_get(occasion->state, "position")));
    if (!vehicle) return "no vehicle is within reach";
    Datum report = link_call(link, scene->world, "vehicle.get", "'vehicle': %" PRIu64, vehicle);
    call(occasion, "character.move", ", 'crouch': true");
    call(occasion, "character.seat",
         zone_format(link->zone, ", 'body': %" PRIu64 ", 'position': " SEAT, field_integer(report, "chassis")));
    if (!link_failed(link)) occasion->next = vehicle;
    return link_outcome(link);
}

static const char *whereabouts(Link *link, Datum state) {
    if (field_flag(state, "collapsed")) return "limp";
    if (field_integer(state, "seat")) return "seated";
    if (!field_flag(state, "grounded")) return "in the air";
    const char *floor = datum_as_text(link->zone, datum_get(state, "floor_name"));
    return *floor ? zone_format(link->zone, "on %s", floor)
                  : zone_format(link->zone, "on body %" PRIu64, field_integer(state, "floor"));
}

static Sighting sight(Scene *scene, Datum state) {
    Link *link = &scene->link;
    Sighting sighting = {
        .body = field_integer(state, "body"),
        .height = EYE_SHARE * field_number(state, field_flag(state, "crouched") ? "crouch_height" : "height"),
    };
    if (field_flag(state, "collapsed")) {
        sighting.body = helm_root_of_ragdoll(scene, field_integer(state, "ragdoll"));
        sighting.height = field_number(state, "radius");
    }
    snprintf(sighting.figures, sizeof sighting.figures, "%.1f m/s   %s", datum_length(datum_get(state, "velocity")),
             whereabouts(link, state));
    return sighting;
}

const Helm CHARACTER_HELM = {
    .type = "character",
    .method = "character.move",
    .inputs = inputs,
    .rest = "'velocity': [0, 0, 0]",
    .sight = sight,
    .distance = 7,
    .swing = 0.7F,
    .axes_help = "walk; or the left stick",
    .buttons = {[BUTTON_ACT] = {"jump", .press = jump},
                [BUTTON_HURRY] = {.help = "run"},
                [BUTTON_DUCK] = {.help = "crouch"},
                [BUTTON_RECOVER] = {"go limp, or get up", .press = fall_or_rise},
                [BUTTON_BOARD] = {"get into a vehicle", .press = board}},
};
