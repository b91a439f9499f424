// A draft's followers, and the check that none of them ends up following itself.
#include "daemon/service/draft/draft.h"

#include <inttypes.h>
#include <stdio.h>

// A body is known here by its id or, until it has one, by this plus its index in the draft.
#define DRAFTED (UINT64_C(1) << 63)

static bool find(Draft *draft, const Value *body, const char *field, uint64_t *key) {
    uint32_t index = NONE;
    if (body->given &&
        !draft_find_rigid_body(draft, body->reference, field, "cannot follow or be followed", key, &index))
        return false;
    if (index != NONE) *key = DRAFTED + index;
    return true;
}

static const DraftBody *drafted(const Draft *draft, uint64_t key) {
    return key >= DRAFTED ? &draft->bodies.items[key - DRAFTED] : NULL;
}

static BodyState state_of(const Draft *draft, uint64_t key) {
    const DraftBody *body = drafted(draft, key);
    return body ? (BodyState){.position = body->def.position, .rotation = body->def.rotation}
                : body_state(draft->realm->world, key);
}

static bool refuse_without(Draft *draft, const Value *value, const char *field, bool sound, const char *needed) {
    return sound || !value->given || refuse(draft->refusal, REFUSED_INVALID, field, "needs %s", needed);
}

static bool check_fields(Draft *draft, const FollowParams *params, CopyChoice copy) {
    static const char POSITION[] = "a `leader` whose position is copied", LOOK[] = "a `look_at`";
    bool led = params->leader.given, looks = params->look_at.given;
    if (!led && !looks)
        return refuse(draft->refusal, REFUSED_INVALID, "leader", "is needed, unless `look_at` is given");
    if (led && looks && copy != COPY_POSITION)
        return refuse(draft->refusal, REFUSED_INVALID, "copy", "must be position, since `look_at` sets the rotation");
    return refuse_without(draft, &params->copy, "copy", led, "a `leader`") &&
           refuse_without(draft, &params->offset, "offset", led && copy != COPY_ROTATION, POSITION) &&
           refuse_without(draft, &params->offset_frame, "offset_frame", led && copy != COPY_ROTATION, POSITION) &&
           refuse_without(draft, &params->rotation_offset, "rotation_offset", led && copy != COPY_POSITION,
                          "a `leader` whose rotation is copied") &&
           refuse_without(draft, &params->look_point, "look_point", looks, LOOK) &&
           refuse_without(draft, &params->forward, "forward", looks, LOOK) &&
           refuse_without(draft, &params->up, "up", looks, LOOK);
}

static bool change_direction(Draft *draft, Vec3 *direction, const Value *value, const char *field) {
    if (value->given) *direction = value_vec(value);
    return !vec_is_zero(*direction) || refuse(draft->refusal, REFUSED_INVALID, field, "must not be zero");
}

static void take_leader(const Draft *draft, DraftFollow *follow, const FollowParams *params, uint64_t key,
                        CopyChoice copy) {
    FollowDef *def = &follow->def;
    BodyState own = state_of(draft, follow->body), leader = state_of(draft, key);
    if (copy != COPY_ROTATION) {
        def->position_leader = key;
        def->world_offset =
            params->offset_frame.given ? params->offset_frame.integer == OFFSET_OF_WORLD : copy == COPY_POSITION;
        def->offset = position_sub(own.position, leader.position);
        if (!def->world_offset) def->offset = quat_unrotate(leader.rotation, def->offset);
        if (params->offset.given) def->offset = value_vec(&params->offset);
    }
    if (copy != COPY_POSITION) {
        def->rotation_leader = key;
        def->rotation_offset = params->rotation_offset.given
                                   ? value_quat(&params->rotation_offset)
                                   : quat_normalize(quat_multiply(quat_inverse(leader.rotation), own.rotation));
    }
}

static bool check_follower(Draft *draft, uint64_t key) {
    BodyType type = drafted(draft, key) ? drafted(draft, key)->def.type : body_type(draft->realm->world, key);
    if (type != BODY_KINEMATIC)
        return refuse(draft->refusal, REFUSED_INVALID, "body", "must be kinematic, and this one is %s",
                      schema_body_type.choices[type]);
    uint32_t earlier = map_get(&draft->follow_of_body, key);
    return earlier == NONE || refuse(draft->refusal, REFUSED_INVALID, "body", "is already in follows[%u]", earlier);
}

bool draft_follow(Draft *draft, const FollowParams *params) {
    DraftFollow follow = {.def = follow_default_def()};
    FollowDef *def = &follow.def;
    CopyChoice copy = params->copy.given ? params->copy.integer : params->look_at.given ? COPY_POSITION : COPY_POSE;
    uint64_t leader = 0;
    if (!find(draft, &params->body, "body", &follow.body) || !check_follower(draft, follow.body) ||
        !check_fields(draft, params, copy) || !find(draft, &params->leader, "leader", &leader) ||
        !find(draft, &params->look_at, "look_at", &def->rotation_leader) ||
        !change_direction(draft, &def->forward, &params->forward, "forward") ||
        !change_direction(draft, &def->up, &params->up, "up"))
        return false;
    def->looks = params->look_at.given;
    def->look_point = value_vec(&params->look_point);
    if (leader) take_leader(draft, &follow, params, leader, copy);
    map_set(&draft->follow_of_body, follow.body, draft->follows.count);
    array_push(&draft->follows, follow);
    return true;
}

// A body on the way from a follower up through its leaders.
typedef struct {
    uint64_t body;
    uint32_t tried; // of its two leaders
} Rung;

typedef struct {
    Draft *draft;
    Array(Rung) path;
    Map places; // by body: its index in the path, or CLEARED
} Climb;

#define CLEARED (NONE - 1)

static FollowDef following(const Draft *draft, uint64_t key) {
    uint32_t index = map_get(&draft->follow_of_body, key);
    if (index != NONE) return draft->follows.items[index].def;
    return drafted(draft, key) ? follow_default_def() : body_following(draft->realm->world, key);
}

static void append_name(const Draft *draft, uint64_t key, const char *before, char *text, size_t size) {
    const Realm *realm = draft->realm;
    Text name = drafted(draft, key) ? drafted(draft, key)->name
                                    : directory_name(&realm->names[OBJECT_BODY], realm_body(realm, key)->name);
    size_t used = strlen(text);
    if (name.size)
        snprintf(text + used, size - used, "%s\"%s\"", before, name_escape(name).string);
    else
        snprintf(text + used, size - used, "%sbody %" PRIu64, before, key);
}

// The cycle is the path from `first` on. The world has none of its own, so one of the draft's follows is in it.
static bool refuse_cycle(const Climb *climb, uint32_t first, uint32_t *culprit) {
    enum { MOST_NAMED = 4 };
    const Draft *draft = climb->draft;
    const Rung *cycle = &climb->path.items[first];
    uint32_t length = climb->path.count - first, start = 0;
    while ((*culprit = map_get(&draft->follow_of_body, cycle[start].body)) == NONE) start++;
    char names[sizeof draft->refusal->message] = "";
    for (uint32_t i = 0; i < length && i < MOST_NAMED; i++)
        append_name(draft, cycle[(start + i) % length].body, i ? " -> " : "", names, sizeof names);
    append_name(draft, cycle[start].body, length > MOST_NAMED ? " -> ... -> " : " -> ", names, sizeof names);
    bool by_look = cycle[start].tried == 2 && draft->follows.items[*culprit].def.looks;
    return refuse(draft->refusal, REFUSED_INVALID, by_look ? "look_at" : "leader", "would make a cycle: %s", names);
}

static void climb_to(Climb *climb, uint64_t body) {
    map_set(&climb->places, body, climb->path.count);
    array_push(&climb->path, (Rung){body, 0});
}

static bool climb_from(Climb *climb, uint64_t body, uint32_t *culprit) {
    Draft *draft = climb->draft;
    if (map_get(&climb->places, body) == NONE) climb_to(climb, body);
    while (climb->path.count > 0) {
        Rung *rung = &climb->path.items[climb->path.count - 1];
        if (rung->tried == 2) {
            uint32_t index = map_get(&draft->follow_of_body, rung->body);
            if (index != NONE) array_push(&draft->follow_order, index);
            map_set(&climb->places, array_pop(&climb->path).body, CLEARED);
            continue;
        }
        FollowDef def = following(draft, rung->body);
        uint64_t leader = rung->tried++ == 0 ? def.position_leader : def.rotation_leader;
        uint32_t place = leader ? map_get(&climb->places, leader) : CLEARED;
        if (place == NONE)
            climb_to(climb, leader);
        else if (place != CLEARED)
            return refuse_cycle(climb, place, culprit);
    }
    return true;
}

bool draft_order_follows(Draft *draft, uint32_t *culprit) {
    Climb climb = {.draft = draft};
    bool sound = true;
    for (uint32_t i = 0; sound && i < draft->follows.count; i++)
        sound = climb_from(&climb, draft->follows.items[i].body, culprit);
    array_free(&climb.path);
    map_free(&climb.places);
    return sound;
}

static BodyId committed(const Draft *draft, uint64_t key) {
    return drafted(draft, key) ? drafted(draft, key)->id : key;
}

// With leaders first, no step on the way has a cycle, and no new chain is moved twice.
void draft_commit_follows(Draft *draft) {
    for (uint32_t i = 0; i < draft->follow_order.count; i++) {
        DraftFollow follow = draft->follows.items[draft->follow_order.items[i]];
        follow.def.position_leader = committed(draft, follow.def.position_leader);
        follow.def.rotation_leader = committed(draft, follow.def.rotation_leader);
        realm_follow(draft->realm, committed(draft, follow.body), &follow.def);
    }
}
