#include "clients/view/steer/steering.h"

#include "ipc/message.h"
#include "jobs/clock.h"

#include <inttypes.h>
#include <stdio.h>

#define SIGHTING_SECONDS 0.1
#define SIGHTING_SHARE 0.1

static const Helm *const HELMS[] = {&CHARACTER_HELM, &VEHICLE_HELM, &SKATEBOARD_HELM, NULL};

static Datum get_state(Scene *scene, const Helm *helm, const char *rig) {
    return link_call(&scene->link, scene->world, zone_format(scene->link.zone, "%s.get", helm->type), "'%s': %s",
                     helm->type, rig);
}

static const char *address(const Steering *steering, Scene *scene, const char *inputs) {
    Link *link = &scene->link;
    return zone_format(link->zone, "'%s': %s, %s", steering->helm->type, link_quote(link, steering->name), inputs);
}

static void give_inputs(const Steering *steering, Scene *scene, const char *inputs) {
    link_call(&scene->link, scene->world, steering->helm->method, "%s", address(steering, scene, inputs));
}

static bool renew_lease(Steering *steering, Scene *scene) {
    const Helm *helm = steering->helm;
    return lease_renew(&steering->lease, scene, helm->method, address(steering, scene, helm->rest));
}

void steering_rest(Steering *steering, Scene *scene) {
    if (steering->sent[0] && scene_world(scene)) give_inputs(steering, scene, steering->helm->rest);
    steering->sent[0] = '\0';
    lease_end(&steering->lease, scene);
    steering->awaited = 0;
}

void steering_let_go(Steering *steering, Scene *scene) {
    steering_rest(steering, scene);
    *steering = (Steering){0};
}

const char *steering_take(Steering *steering, Scene *scene, Camera *camera, const char *rig) {
    for (uint32_t i = 0; HELMS[i]; i++) {
        Datum state = get_state(scene, HELMS[i], rig);
        if (link_failed(&scene->link)) continue;
        steering_rest(steering, scene);
        steering->helm = HELMS[i];
        steering->rig = field_integer(state, "id");
        steering->next_sighting = 0;
        message_copy_text(message_find(&state, "name"), steering->name, sizeof steering->name);
        // The eye stays where it is, and then eases out to the new distance.
        steering->chase.room *= camera->distance / HELMS[i]->distance;
        camera->distance = HELMS[i]->distance;
        return NULL;
    }
    return "no character, vehicle or skateboard";
}

const char *steering_take_pointed(Steering *steering, Scene *scene, Camera *camera, uint64_t rig) {
    uint64_t board = rig ? helm_board_of_ragdoll(scene, rig) : 0;
    return steering_take(steering, scene, camera, zone_format(scene->link.zone, "%" PRIu64, board ? board : rig));
}

bool steering_is_allowed(const Steering *steering, const Scene *scene) {
    return !scene->restraint[0] || map_get(&scene->granted_rigs, steering->rig) != NONE;
}

static const char *do_deed(Steering *steering, Scene *scene, Camera *camera, Deed *deed, float held) {
    Link *link = &scene->link;
    Occasion occasion = {
        .scene = scene, .state = get_state(scene, steering->helm, link_quote(link, steering->name)), .held = held};
    const char *fault = link_failed(link) ? link_outcome(link) : deed(&occasion);
    steering->next_sighting = 0;
    if (!occasion.next) return fault;
    return steering_take(steering, scene, camera, zone_format(link->zone, "%" PRIu64, occasion.next));
}

// A frame may be a picture old, so the daemon is asked.
static uint64_t current_tick(Scene *scene) {
    return field_integer(link_call(&scene->link, scene->world, "world.state", "%s", ""), "tick");
}

// A tap between two pictures is both a press and a release.
static const char *work_button(Steering *steering, Scene *scene, Camera *camera, Intent intent, Button button) {
    Deed *press = steering->helm->buttons[button].press, *release = steering->helm->buttons[button].release;
    uint32_t bit = 1U << button;
    if (press && intent.pressed & bit) return do_deed(steering, scene, camera, press, 0);
    if (!release) return NULL;
    if (intent.pressed & bit) {
        steering->awaited |= bit;
        steering->pressed_at[button] = current_tick(scene);
    }
    if (!(steering->awaited & bit) || intent.held & bit) return NULL;
    steering->awaited &= ~bit;
    int64_t ticks = (int64_t)(current_tick(scene) - steering->pressed_at[button]);
    return do_deed(steering, scene, camera, release, (float)ticks / float_max(scene->figures.tick_rate, 1));
}

const char *steering_steer(Steering *steering, Scene *scene, Camera *camera, Intent intent) {
    if (!steering->helm || !scene_world(scene) || !scene_world(scene)->frame) return NULL;
    const Helm *helm = steering->helm;
    const char *fault = NULL;
    for (Button button = 0; button < BUTTON_COUNT && steering->helm == helm && !fault; button++)
        fault = work_button(steering, scene, camera, intent, button);
    if (fault) return fault;
    if (!steering_is_allowed(steering, scene)) {
        steering->sent[0] = '\0';
        steering->lease = (Lease){0};
        return NULL;
    }
    // Inputs are given again at each renewal, in case the last lease ran out.
    bool due = lease_is_due(&steering->lease, scene);
    if (due && !renew_lease(steering, scene)) return link_outcome(&scene->link);
    const char *inputs = steering->helm->inputs(&scene->link, intent, camera->yaw);
    if (!due && strcmp(inputs, steering->sent) == 0) return NULL;
    snprintf(steering->sent, sizeof steering->sent, "%s", inputs);
    give_inputs(steering, scene, inputs);
    return link_outcome(&scene->link);
}

const char *steering_follow(Steering *steering, Scene *scene, Camera *camera, double now, float seconds) {
    if (!steering->helm || !scene_world(scene)) return NULL;
    Link *link = &scene->link;
    if (now >= steering->next_sighting) {
        int64_t began = clock_now();
        Datum state = get_state(scene, steering->helm, link_quote(link, steering->name));
        if (link->error.status == ATOLL_REFUSED && strcmp(link->error.code, "not_found") == 0) {
            steering_let_go(steering, scene);
            return "what you steered has gone";
        }
        if (link_failed(link)) return NULL;
        steering->rig = field_integer(state, "id");
        steering->sighting = steering->helm->sight(scene, state);
        steering->sighting.rig = steering->rig;
        steering->next_sighting = link_next_turn(now, began, SIGHTING_SECONDS, SIGHTING_SHARE);
    }
    chase_follow(&steering->chase, camera, scene, &steering->sighting, steering->helm->swing, seconds);
    return NULL;
}
