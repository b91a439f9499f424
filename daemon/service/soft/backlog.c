#include "daemon/service/soft/backlog.h"

#include "daemon/service/realm/realm.h"
#include "daemon/service/replica/account.h"
#include "daemon/service/soft/material.h"
#include "daemon/service/soft/order.h"

#include <stdio.h>

// Their count, for any other body.
static uint32_t index_of(const Backlog *backlog, BodyId body) {
    uint32_t index = 0;
    while (index < backlog->bodies.count && backlog->bodies.items[index].body != body) index++;
    return index;
}

void backlog_add(Backlog *backlog, BodyId body, Order *order) {
    array_push(&backlog->bodies, (Unbuilt){body, order_retain(order)});
    backlog->pending += order->recipe != NULL;
}

Order *backlog_find(const Backlog *backlog, BodyId body) {
    uint32_t index = index_of(backlog, body);
    return index < backlog->bodies.count ? backlog->bodies.items[index].order : NULL;
}

void backlog_remove(Backlog *backlog, BodyId body) {
    uint32_t index = index_of(backlog, body);
    if (index == backlog->bodies.count) return;
    Unbuilt *gap = &backlog->bodies.items[index];
    backlog->pending -= gap->order->recipe != NULL;
    order_release(gap->order);
    memmove(gap, gap + 1, (--backlog->bodies.count - index) * sizeof *gap);
}

Unbuilt backlog_next(const Backlog *backlog) {
    const Unbuilt *next = backlog->bodies.items;
    while (!next->order->recipe) next++;
    return *next;
}

void backlog_free(Backlog *backlog) {
    for (uint32_t i = 0; i < backlog->bodies.count; i++) order_release(backlog->bodies.items[i].order);
    array_free(&backlog->bodies);
    backlog->pending = 0;
}

void backlog_copy(Backlog *to, const Backlog *from) {
    backlog_free(to);
    for (uint32_t i = 0; i < from->bodies.count; i++)
        backlog_add(to, from->bodies.items[i].body, from->bodies.items[i].order);
}

static uint64_t hash_grip(uint64_t hash, const Grip *grip) {
    const Selection *selection = &grip->selection;
    const double numbers[] = {selection->by,     selection->in_form, selection->radius,
                              selection->low.x,  selection->low.y,   selection->low.z,
                              selection->high.x, selection->high.y,  selection->high.z};
    hash = hash_bytes(hash, numbers, sizeof numbers);
    const double hold[] = {grip->attaches, (double)grip->holder, grip->options.stiffness, grip->options.damping,
                           grip->options.one_way};
    hash = hash_bytes(hash_bytes(hash, hold, sizeof hold), &grip->seat, sizeof grip->seat);
    return hash_bytes(hash, selection->indices.items, selection->indices.count * sizeof(uint32_t));
}

// Why a body was refused is no simulated state.
uint64_t backlog_hash(const Backlog *backlog, uint64_t hash) {
    for (uint32_t i = 0; i < backlog->bodies.count; i++) {
        const Order *order = backlog->bodies.items[i].order;
        const uint64_t words[] = {backlog->bodies.items[i].body, order->recipe ? order->recipe->digest : 0,
                                  order->asleep};
        hash = hash_bytes(hash_bytes(hash, words, sizeof words), &order->place, sizeof order->place);
        for (uint32_t k = 0; k < order->grips.count; k++) hash = hash_grip(hash, &order->grips.items[k]);
    }
    return hash;
}

size_t backlog_bytes(const Backlog *backlog) {
    return backlog->bodies.count * (sizeof(Unbuilt) + sizeof(Order));
}

static void settle(Realm *realm, BodyId body, LoggedType type, Text reason) {
    realm_body_changed(realm, body, true);
    tape_note_build(&realm->tape, body, reason);
    if (realm->quiet) return;
    Account account;
    account_of_body(&account, realm, body);
    account.record.type = type;
    event_log_add(&realm->publisher.events, &account.record, account.texts);
    realm->unpublished = true;
}

void backlog_refuse_for(Realm *realm, BodyId body, Text reason) {
    Order *refused = order_create_refused(backlog_find(&realm->backlog, body)->kind, reason);
    backlog_remove(&realm->backlog, body);
    backlog_add(&realm->backlog, body, refused);
    order_release(refused);
    settle(realm, body, LOGGED_SOFT_REFUSED, reason);
}

void backlog_refuse(Realm *realm, BodyId body, const Refusal *refusal) {
    char reason[MAX_REASON_SIZE];
    snprintf(reason, sizeof reason, "%s%s%s", refusal->field, refusal->field[0] ? ": " : "", refusal->message);
    backlog_refuse_for(realm, body, text_of(reason));
}

void backlog_build(Realm *realm, BodyId body, const Fitting *fitting) {
    SoftMaterial material = soft_material(realm->world, body);
    Refusal refusal;
    if (!material_check(&material, fitting->fabric, &refusal)) {
        backlog_refuse(realm, body, &refusal);
        return;
    }
    soft_give_fabric(realm->world, body, fitting->fabric);
    order_take_hold(backlog_find(&realm->backlog, body), fitting, realm->world, body);
    backlog_remove(&realm->backlog, body);
    realm_body_teleported(realm, body);
    settle(realm, body, LOGGED_SOFT_BUILT, text_of(""));
}

bool backlog_build_here(Realm *realm, BodyId body, Refusal *refusal) {
    Fitting fitting = {0};
    bool sound = order_fit(backlog_find(&realm->backlog, body), realm->fabrics, realm->budget, NULL, &fitting, refusal);
    if (sound) backlog_build(realm, body, &fitting);
    fitting_free(&fitting);
    return sound;
}
