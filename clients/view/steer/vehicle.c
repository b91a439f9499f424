#include "clients/view/steer/helm.h"

#include <inttypes.h>
#include <stdio.h>

#define KMH_PER_MS 3.6F
#define LOOK_HEIGHT 1.4F
#define RIGHTING_LIFT 0.5F // m, so that its wheels come down on the ground and not in it

// An automatic gearbox brakes for a throttle against the motion, and then reverses.
static const char *inputs(Link *link, Intent intent, float yaw) {
    (void)yaw;
    return zone_format(link->zone, "'throttle': %.3f, 'steering': %.3f, 'handbrake': %d, 'brake': %d", intent.pedal,
                       -intent.right, intent_holds(intent, BUTTON_ACT), intent_holds(intent, BUTTON_DUCK));
}

static const char *set_upright(Occasion *occasion) {
    Link *link = &occasion->scene->link;
    Position place = datum_as_position(datum_get(occasion->state, "position"));
    link_call(link, occasion->scene->world, "vehicle.teleport",
              "'vehicle': %" PRIu64 ", 'position': %s, 'upright': true", field_integer(occasion->state, "id"),
              link_position(link, position_add(place, (Vec3){0, RIGHTING_LIFT, 0})));
    return link_outcome(link);
}

static uint64_t find_rider(Scene *scene, uint64_t chassis) {
    uint64_t offset = 0;
    do {
        Datum page = link_call(&scene->link, scene->world, "character.states",
                               "'columns': ['character', 'seat'], 'offset': %" PRIu64, offset);
        Datum seats = datum_get(page, "seat");
        for (uint32_t i = 0; i < datum_count(seats); i++)
            if (datum_as_integer(datum_at(seats, i)) == chassis)
                return datum_as_integer(datum_at(datum_get(page, "character"), i));
        offset = field_integer(page, "next");
    } while (offset > 0);
    return 0;
}

static const char *get_out(Occasion *occasion) {
    Link *link = &occasion->scene->link;
    uint64_t chassis = field_integer(occasion->state, "chassis");
    uint64_t rider = chassis ? find_rider(occasion->scene, chassis) : 0;
    if (!rider) return "nobody is in it";
    link_call(link, occasion->scene->world, "character.unseat", "'character': %" PRIu64, rider);
    if (!link_failed(link)) occasion->next = rider;
    return link_outcome(link);
}

static Sighting sight(Scene *scene, Datum state) {
    float speed = field_number(state, "speed"), gear = field_number(state, "gear");
    Sighting sighting = {.body = field_integer(state, "chassis"), .height = LOOK_HEIGHT, .reversing = speed < 0};
    const char *letter = gear < 0 ? "R" : "N";
    snprintf(sighting.figures, sizeof sighting.figures, "%.0f km/h   gear %s", KMH_PER_MS * fabsf(speed),
             gear > 0 ? zone_format(scene->link.zone, "%.0f", gear) : letter);
    return sighting;
}

const Helm VEHICLE_HELM = {
    .type = "vehicle",
    .method = "vehicle.drive",
    .inputs = inputs,
    .rest = "'throttle': 0, 'steering': 0, 'handbrake': 0, 'brake': 1",
    .sight = sight,
    .distance = 10,
    .swing = 2.5F,
    .axes_help = "throttle, brake and reverse, and steer; or the triggers and the left stick",
    .buttons = {[BUTTON_ACT] = {.help = "handbrake"},
                [BUTTON_DUCK] = {.help = "brake"},
                [BUTTON_RECOVER] = {"set upright", .press = set_upright},
                [BUTTON_BOARD] = {"get out", .press = get_out}},
};
