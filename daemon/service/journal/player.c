#include "daemon/service/journal/player.h"

#include "daemon/base/memory.h"
#include "daemon/service/authority/terms.h"
#include "daemon/service/output.h"
#include "daemon/service/soft/order.h"
#include "ipc/message.h"

#include <inttypes.h>

static Realm *open_file(const Record *record, uint32_t index, Budget *budget, SnapshotOrigin *origin,
                        Refusal *refusal) {
    Text file = record_text(record, index);
    return snapshot_file_decode(file.data, file.size, budget, origin, refusal);
}

Player *player_create(const Record *world, const Limits *limits, Budget *budget, Refusal *refusal) {
    Pace pace = DEFAULT_PACE;
    Value settings = {.object = &world->values[2]};
    if (!schema_check(&schema_settings, settings.object, refusal) ||
        !pace_change_by_field(&pace, &settings, false, refusal))
        return NULL;
    SnapshotOrigin origin;
    Realm *realm = open_file(world, 3, budget, &origin, refusal);
    if (!realm) return NULL;
    realm->pace = pace;
    realm->limits = limits;
    realm->budget = budget;

    Player *player = memory_allocate(1, sizeof *player);
    Text name = record_text(world, 0);
    player->origin = origin;
    player->host.service = &player->service;
    player->host.realm = realm;
    player->host.paused = world->values[1].via.boolean;
    player->host.name_size = name.size;
    memcpy(player->host.name, name.data, name.size);
    return player;
}

void player_destroy(Player *player) {
    if (!player) return;
    realm_destroy(player->host.realm);
    msgpack_sbuffer_destroy(&player->answer);
    free(player);
}

static PlayOutcome unsound(const Record *record, Refusal *refusal) {
    refuse(refusal, REFUSED_INVALID, NULL, "a `%s` record is out of place", record_name(record->kind));
    return PLAY_REFUSED;
}

static PlayOutcome play_snapshot(Realm *realm, const Record *record, Refusal *refusal) {
    uint64_t max_pairs = record_number(record, 1);
    if (max_pairs == 0 || max_pairs > WORLD_MAX_PAIRS) return unsound(record, refusal);
    Realm *state = open_file(record, 2, realm->budget, &(SnapshotOrigin){0}, refusal);
    if (!state) return PLAY_REFUSED;
    WorldSettings settings = *world_settings(state->world);
    if (settings.max_pairs != max_pairs) {
        settings.max_pairs = (uint32_t)max_pairs;
        world_configure(state->world, &settings);
    }
    return snapshot_adopt(realm, record_text(record, 0), state, refusal) ? PLAYED : PLAY_REFUSED;
}

static bool run_call(Player *player, const Invocation *invocation, Refusal *refusal) {
    Builds builds = {0};
    if (invocation->nests) builds_run(&builds, invocation->source);
    player->answer.size = 0;
    msgpack_packer out = output_packer(&player->answer);
    Caller daemon = {.role = ROLE_AUTHORITY};
    Call call = command_own_call(&player->host, &daemon, &out, refusal);
    call.builds = &builds;
    bool done = command_run(&call, invocation);
    task_end(&call.task);
    builds_free(&builds);
    return done;
}

static PlayOutcome play_call(Player *player, const Record *record, Refusal *refusal) {
    Invocation invocation;
    Budget *budget = player->host.realm->budget;
    if (!command_decode(record_text(record, 0), &record->values[1], &invocation, refusal)) return PLAY_REFUSED;
    if (!command_is_repeatable(&invocation)) return unsound(record, refusal);
    if (budget && invocation.nests && !budget_check(budget, record->size * BUILD_COST, refusal)) return PLAY_REFUSED;
    invocation.terms = (Terms){0};
    Refusal reason;
    if (run_call(player, &invocation, &reason)) return PLAYED;
    refuse(refusal, reason.code, NULL, "%s is refused: %s%s%s", invocation.method->name.data, reason.field,
           reason.field[0] ? ": " : "", reason.message);
    return budget && reason.code == REFUSED_LIMIT ? PLAY_REFUSED : PLAY_DIFFERS;
}

static PlayOutcome play_queue(Queue *queue, const Record *record, Refusal *refusal) {
    Text bytes = record_text(record, 2);
    uint64_t guard = record_number(record, 1);
    if (guard > queue->last_number + 1 || !terms_check_room(queue, bytes.size, refusal) ||
        message_check(bytes.data, bytes.size) != FRAMING_COMPLETE)
        return unsound(record, refusal);
    QueuedCall *call = queued_call_read(bytes.data, bytes.size);
    if (!call) return unsound(record, refusal);
    queue_add(queue, (Queued){record_number(record, 0), ++queue->last_number, guard, call});
    return PLAYED;
}

static PlayOutcome play_due(Queue *queue, uint64_t number, Refusal *refusal) {
    uint32_t index = queue_find(queue, number);
    if (index == NONE) {
        refuse(refusal, REFUSED_NOT_FOUND, NULL, "the command %" PRIu64 " is not in the queue", number);
        return PLAY_DIFFERS;
    }
    queued_call_release(queue_take(queue, index).call);
    return PLAYED;
}

// A refusal is taken as it was recorded, since it may have been for want of memory.
static PlayOutcome play_build(Realm *realm, const Record *record, Refusal *refusal) {
    BodyId body = record_number(record, 0);
    Text reason = record_text(record, 1);
    const Order *order = backlog_find(&realm->backlog, body);
    if (reason.size > 0 && !order_reason_is_sound(reason)) return unsound(record, refusal);
    if (!order || !order->recipe) {
        refuse(refusal, REFUSED_NOT_FOUND, NULL, "the body %" PRIu64 " is not pending", body);
        return PLAY_DIFFERS;
    }
    if (reason.size > 0)
        backlog_refuse_for(realm, body, reason);
    else if (!backlog_build_here(realm, body, refusal))
        return realm->budget && refusal->code == REFUSED_LIMIT ? PLAY_REFUSED : PLAY_DIFFERS;
    return PLAYED;
}

static PlayOutcome play_tick(Player *player, uint64_t tick, Stepper *stepper, Refusal *refusal) {
    Realm *realm = player->host.realm;
    if (!ration_repeat_step(realm, stepper, refusal)) return PLAY_REFUSED;
    if (player_tick(player) == tick) return PLAYED;
    refuse(refusal, REFUSED_STALE, NULL, "the tick was %" PRIu64, tick);
    return PLAY_DIFFERS;
}

static PlayOutcome play_hash(const Realm *realm, uint64_t recorded, Refusal *refusal) {
    uint64_t hash = realm_hash(realm);
    if (hash == recorded) return PLAYED;
    refuse(refusal, REFUSED_STALE, NULL, "the hash was %016" PRIx64 ", and is now %016" PRIx64, recorded, hash);
    return PLAY_DIFFERS;
}

PlayOutcome player_play(Player *player, const Record *record, Stepper *stepper, Refusal *refusal) {
    Realm *realm = player->host.realm;
    switch (record->kind) {
    case RECORD_SNAPSHOT: return play_snapshot(realm, record, refusal);
    case RECORD_CALL: return play_call(player, record, refusal);
    case RECORD_EDIT: terms_note_edit(realm); return PLAYED;
    case RECORD_QUEUE: return play_queue(&realm->queue, record, refusal);
    case RECORD_DUE: return play_due(&realm->queue, record_number(record, 0), refusal);
    case RECORD_BUILD: return play_build(realm, record, refusal);
    case RECORD_TICK: return play_tick(player, record_number(record, 0), stepper, refusal);
    case RECORD_HASH: return play_hash(realm, record_number(record, 0), refusal);
    default: return unsound(record, refusal);
    }
}
