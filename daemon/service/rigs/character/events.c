// Logs a character's landings and hits.
#include "daemon/service/replica/account.h"
#include "daemon/service/rigs/character/type.h"

// Returns false if the other body has not outlasted the tick.
static bool begin_account(Account *account, Realm *realm, BodyId body, const CharacterTouch *met, LoggedType type) {
    const World *world = realm->world;
    if (realm->quiet || !body_exists(world, met->body) || body_collider_count(world, body) == 0) return false;
    ColliderDef own = body_collider(world, body, 0);
    Touch touch = {.a = body,
                   .b = met->body,
                   .collider_b = met->collider,
                   .collider_user_id_a = own.user_id,
                   .collider_user_id_b = body_collider(world, met->body, met->collider).user_id,
                   .surface_a = own.surface,
                   .surface_b = met->surface,
                   .point = met->point,
                   .normal = vec_sub((Vec3){0, 0, 0}, met->normal)};
    account_of_touch(account, realm, &touch);
    account->record.type = type;
    event_log_widen(&realm->publisher.events);
    return true;
}

void log_character_news(Realm *realm, const Rig *rig) {
    const Character *character = character_of(rig);
    const CharacterNews *news = &character->news;
    Account account;
    EventRecord *record = &account.record;
    if (begin_account(&account, realm, character->body, &news->landing.touch, LOGGED_LANDED)) {
        const DamageCurve *curves = character->settings.damage;
        record->speed = news->landing.speed;
        record->height = news->landing.height;
        record->health_damage = damage_of_fall(curves[DAMAGE_HEALTH], record->height);
        record->shock_damage = damage_of_fall(curves[DAMAGE_SHOCK], record->height);
        record->leg_damage = damage_of_fall(curves[DAMAGE_LEGS], record->height);
        event_log_add(&realm->publisher.events, record, account.texts);
    }
    if (begin_account(&account, realm, character->body, &news->hit.touch, LOGGED_HIT)) {
        record->speed = vec_length(news->hit.velocity);
        record->impulse = news->hit.impulse;
        memcpy(record->velocity_before, &news->hit.velocity, sizeof record->velocity_before);
        event_log_add(&realm->publisher.events, record, account.texts);
    }
}
