// Logs what happens in a realm's world, and follows the changes that the engine makes by itself.
#include "daemon/service/realm/realm.h"

// A world of this many bodies can raise more events at once than a narrow log keeps.
enum { BODIES_FOR_WIDE_LOG = 1000 };

static const LoggedType logged_types[] = {
    [EVENT_CONTACT_BEGIN] = LOGGED_CONTACT_BEGIN,
    [EVENT_CONTACT_END] = LOGGED_CONTACT_END,
    [EVENT_SENSOR_ENTER] = LOGGED_SENSOR_ENTER,
    [EVENT_SENSOR_LEAVE] = LOGGED_SENSOR_LEAVE,
    [EVENT_SLEEP] = LOGGED_SLEEP,
    [EVENT_WAKE] = LOGGED_WAKE,
    [EVENT_CREATED] = LOGGED_CREATED,
    [EVENT_DESTROYED] = LOGGED_DESTROYED,
    [EVENT_EXPIRED] = LOGGED_EXPIRED,
    [EVENT_OUT_OF_BOUNDS] = LOGGED_OUT_OF_BOUNDS,
    [EVENT_NOT_FINITE] = LOGGED_NOT_FINITE,
    [EVENT_JOINT_BREAK] = LOGGED_JOINT_BREAK,
};

static_assert(COUNT_OF(logged_types) == EVENT_TYPES, "each of the engine's events has a public type");

void realm_log_creation(Realm *realm, BodyId id) {
    if (realm->quiet) return;
    Account account;
    account_of_body(&account, realm, id);
    account.record.type = LOGGED_CREATED;
    if (realm->bodies.count - realm->stand_ins >= BODIES_FOR_WIDE_LOG) event_log_widen(&realm->publisher.events);
    event_log_add(&realm->publisher.events, &account.record, account.texts);
}

static void log_event(Realm *realm, const Event *event, Account *account) {
    if (realm->quiet) return;
    account->record.type = logged_types[event->type];
    account->record.tick = event->tick;
    event_log_add(&realm->publisher.events, &account->record, account->texts);
}

static void hear_of_pair(Realm *realm, const Event *event) {
    const Touch *touch = &event->touch;
    // What two of the parent's bodies do is the parent's to report.
    if (realm_extras(realm, touch->a)->stands_in_for && realm_extras(realm, touch->b)->stands_in_for) return;
    Account account;
    account_of_touch(&account, realm, touch);
    memcpy(account.record.velocity_before, &event->velocity_before, sizeof account.record.velocity_before);
    account.record.speed = 0 - vec_dot(event->velocity_before, touch->normal); // never a negative zero
    event_log_widen(&realm->publisher.events);
    log_event(realm, event, &account);
}

static void hear_of_body(Realm *realm, const Event *event) {
    BodyId id = event->touch.a;
    if (!realm_has_body(realm, id)) return;
    Account account;
    account_of_body(&account, realm, id);
    log_event(realm, event, &account);
    if (event->type == EVENT_DESTROYED)
        realm_forget_body(realm, id);
    else if (event->type == EVENT_EXPIRED || event->type == EVENT_OUT_OF_BOUNDS || event->type == EVENT_NOT_FINITE)
        realm_body_changed(realm, id, true);
}

static void hear_of_break(Realm *realm, const Event *event) {
    Account account;
    account_of_break(&account, realm, event);
    event_log_widen(&realm->publisher.events);
    log_event(realm, event, &account);
    realm_forget_joint(realm, event->joint);
}

void realm_hear(void *realm, const Event *event) {
    if (event->type == EVENT_CREATED) // it is logged once it has its name and its rig
        realm_expect_body(realm, event->touch.a);
    else if (event->type == EVENT_JOINT_BREAK)
        hear_of_break(realm, event);
    else if (event->touch.b)
        hear_of_pair(realm, event);
    else
        hear_of_body(realm, event);
}
