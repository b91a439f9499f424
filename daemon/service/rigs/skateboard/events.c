// Logs a skateboard's changes of state, its jumps and its landings, and the fall of its rider.
#include "daemon/service/replica/account.h"
#include "daemon/service/rigs/skateboard/type.h"

static EventText choice_text(Account *account, const SchemaType *type, uint32_t choice) {
    return account_add_text(account, text_of(type->choices[choice]));
}

static void describe(Account *account, const RideEvent *event) {
    EventRecord *record = &account->record;
    if (event->type != RIDE_EVENT_JUMP) record->cause = choice_text(account, &schema_ride_cause, event->cause);
    switch (event->type) {
    case RIDE_EVENT_STATE:
        record->type = LOGGED_RIDE_STATE;
        record->state_before = choice_text(account, &schema_ride_state, event->from);
        record->state = choice_text(account, &schema_ride_state, event->to);
        break;
    case RIDE_EVENT_JUMP:
        record->type = LOGGED_RIDE_JUMP;
        record->strength = event->strength;
        record->speed = event->speed;
        record->off_wall = event->off_wall;
        break;
    case RIDE_EVENT_LAND:
        record->type = LOGGED_RIDE_LAND;
        record->speed = event->landing.speed;
        record->tilt = event->landing.tilt;
        record->yaw = event->landing.yaw;
        record->air_time = event->landing.air_time;
        record->spin = event->landing.spin;
        break;
    case RIDE_EVENT_THROWN:
        record->type = LOGGED_RIDER_THROWN;
        record->speed = event->speed;
        break;
    }
}

void log_ride_events(Realm *realm, const Rig *rig) {
    RideEvents *events = &skateboard_of(rig)->events;
    uint32_t count = events->count;
    events->count = 0;
    if (count == 0 || realm->quiet) return;
    // The deck comes first, if it still has that.
    BodyId bodies[RIG_MAX_BODIES];
    realm_rig_bodies(realm, rig, bodies);
    event_log_widen(&realm->publisher.events);
    for (uint32_t i = 0; i < count; i++) {
        Account account;
        account_of_body(&account, realm, bodies[0]);
        describe(&account, &events->items[i]);
        event_log_add(&realm->publisher.events, &account.record, account.texts);
    }
}
