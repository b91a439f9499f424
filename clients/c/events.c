#include "clients/c/client.h"
#include "ipc/event_reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SAME_CODE(type) static_assert((int)ATOLL_##type == LOGGED_##type, "a type's code never changes")
SAME_CODE(CONTACT_BEGIN);
SAME_CODE(CONTACT_END);
SAME_CODE(SENSOR_ENTER);
SAME_CODE(SENSOR_LEAVE);
SAME_CODE(SLEEP);
SAME_CODE(WAKE);
SAME_CODE(CREATED);
SAME_CODE(DESTROYED);
SAME_CODE(EXPIRED);
SAME_CODE(OUT_OF_BOUNDS);
SAME_CODE(NOT_FINITE);
SAME_CODE(JOINT_BREAK);
SAME_CODE(LANDED);
SAME_CODE(HIT);
SAME_CODE(WHEEL_OFF);
SAME_CODE(RIDE_STATE);
SAME_CODE(RIDE_JUMP);
SAME_CODE(RIDE_LAND);
SAME_CODE(RIDER_THROWN);

typedef struct {
    char name[256], surface[256];
} BodyTexts;

struct AtollEvents {
    AtollClient *client;
    uint64_t generation; // the client's, when it attached
    char *world;
    EventReader *reader;
    uint64_t next; // the number that is due
    bool world_gone;

    AtollEvent event;
    BodyTexts texts_a, texts_b;
    char joint_name[256];
    char state[32], state_before[32], cause[32];
};

static AtollStatus events_open(AtollEvents *events, uint64_t since, AtollError *error) {
    int descriptor = -1;
    AtollStatus status = client_attach(events->client, "events.attach", events->world, &descriptor, error);
    if (status != ATOLL_OK) return status;
    const char *fault;
    events->reader = event_reader_open(descriptor, &fault);
    close(descriptor);
    if (!events->reader)
        return error_set(error, ATOLL_FAILED, "protocol", "the world's event ring cannot be read: %s", fault);
    uint64_t now = ring_reader_latest(event_reader_ring(events->reader)) + 1;
    events->next = since == ATOLL_FROM_NOW ? now : since + (since == 0);
    if (events->next <= now) return ATOLL_OK;
    return error_set(error, ATOLL_FAILED, "invalid",
                     "since: is no cursor of this world's, whose next event is number %" PRIu64, now);
}

AtollEvents *atoll_events_attach(AtollClient *client, const char *world, uint64_t since, AtollError *error) {
    AtollEvents *events = calloc(1, sizeof *events);
    if (events)
        *events =
            (AtollEvents){.client = client, .generation = client->generation, .world = strdup(world ? world : "main")};
    if ((events && events->world ? events_open(events, since, error) : error_no_memory(error)) == ATOLL_OK)
        return events;
    atoll_events_detach(events);
    return NULL;
}

void atoll_events_detach(AtollEvents *events) {
    if (!events) return;
    event_reader_close(events->reader);
    free(events->world);
    free(events);
}

static AtollEventBody show_body(const EventReader *reader, const EventParty *party, BodyTexts *texts) {
    event_reader_text(reader, party->name, texts->name, sizeof texts->name);
    event_reader_text(reader, party->surface, texts->surface, sizeof texts->surface);
    return (AtollEventBody){
        .id = party->body,
        .user_id = party->user_id,
        .rig = party->rig,
        .rig_user_id = party->rig_user_id,
        .collider_user_id = party->collider_user_id,
        .collider = party->collider,
        .in_parent = party->in_parent != 0,
        .name = texts->name,
        .surface = texts->surface,
    };
}

static void show(AtollEvents *events, const EventRecord *record) {
    AtollEvent *event = &events->event;
    *event = (AtollEvent){
        .number = record->number,
        .lost = record->number - events->next,
        .tick = record->tick,
        .epoch = record->epoch,
        .type = record->type,
        .type_name = event_reader_type_name(events->reader, record->type),
        .a = show_body(events->reader, &record->a, &events->texts_a),
        .b = show_body(events->reader, &record->b, &events->texts_b),
        .depth = record->depth,
        .impulse = record->impulse,
        .speed = record->speed,
        .joint = record->joint,
        .joint_user_id = record->joint_user_id,
        .joint_name = events->joint_name,
        .height = record->height,
        .health_damage = record->health_damage,
        .shock_damage = record->shock_damage,
        .leg_damage = record->leg_damage,
        .state = events->state,
        .state_before = events->state_before,
        .cause = events->cause,
        .strength = record->strength,
        .off_wall = record->off_wall != 0,
        .tilt = record->tilt,
        .yaw = record->yaw,
        .air_time = record->air_time,
        .spin = record->spin,
    };
    event_reader_text(events->reader, record->joint_name, events->joint_name, sizeof events->joint_name);
    event_reader_text(events->reader, record->state, events->state, sizeof events->state);
    event_reader_text(events->reader, record->state_before, events->state_before, sizeof events->state_before);
    event_reader_text(events->reader, record->cause, events->cause, sizeof events->cause);
    memcpy(event->force, record->force, sizeof event->force);
    memcpy(event->torque, record->torque, sizeof event->torque);
    memcpy(event->point, record->point, sizeof event->point);
    memcpy(event->normal, record->normal, sizeof event->normal);
    memcpy(event->velocity_before, record->velocity_before, sizeof event->velocity_before);
    memcpy(event->velocity_after, record->velocity_after, sizeof event->velocity_after);
    events->next = record->number + 1;
}

static AtollStatus explain_closing(AtollEvents *events, AtollError *error) {
    if (events->world_gone) return error_world_gone(error);
    AtollStatus status = client_explain_closing(events->client, events->world, error);
    events->world_gone = status == ATOLL_WORLD_GONE;
    return status;
}

AtollStatus atoll_events_next(AtollEvents *events, double timeout, const AtollEvent **event, AtollError *error) {
    *event = NULL;
    const RingReader *ring = event_reader_ring(events->reader);
    int64_t deadline = deadline_after(timeout);
    EventRecord record;
    for (;;) {
        // Read first, so that nothing that is published after the copy has failed goes unseen.
        RingState state = ring_reader_state(ring);
        uint64_t latest = ring_reader_latest(ring);
        if (event_reader_copy(events->reader, events->next, &record)) break;
        if (events->generation != events->client->generation) return error_disconnected(error);
        if (state != RING_LIVE) return explain_closing(events, error);
        AtollStatus status = client_watch_ring(events->client, ring, latest, deadline, "event", error);
        if (status != ATOLL_OK) return status;
    }
    show(events, &record);
    *event = &events->event;
    return ATOLL_OK;
}
