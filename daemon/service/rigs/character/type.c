#include "daemon/service/rigs/character/type.h"

enum { CHARACTERS_IN_A_PIECE = 32 };

static void copy_state(Rig *to, const Rig *from) {
    *character_rig(to) = *character_rig(from);
}

static uint64_t hash(const Rig *rig, uint64_t seed) {
    const CharacterRig *own = character_rig(rig);
    size_t size = offsetof(CharacterRig, collapsed) + sizeof own->collapsed - offsetof(CharacterRig, ragdoll);
    return hash_bytes(character_hash(&own->character, seed), (const char *)own + offsetof(CharacterRig, ragdoll), size);
}

static BodyId main_body(const Rig *rig) {
    return character_of(rig)->body;
}

static uint32_t list_bodies(const Rig *rig, BodyId bodies[RIG_MAX_BODIES]) {
    bodies[0] = main_body(rig);
    return 1;
}

static void prepare(Realm *realm, Rig *rigs, uint32_t count, Pool *pool) {
    (void)pool;
    for (Rig *rig = rigs; rig < rigs + count; rig++) {
        Character *character = character_of(rig);
        if (character_has_lost_seat(realm->world, character)) realm_release_character(realm, rig);
        if (character_change_stance(realm->world, character)) realm_refit_character(realm, rig);
        character_prepare(realm->world, character);
    }
}

static void plan(const Realm *realm, const Rig *rig) {
    character_plan(realm->world, character_of(rig));
}

static void steer(Realm *realm, Rig *rigs, uint32_t count, Pool *pool) {
    rigs_share_out(realm, rigs, count, pool, CHARACTERS_IN_A_PIECE, plan);
    for (uint32_t i = 0; i < count; i++) character_commit(realm->world, character_of(&rigs[i]));
}

static void tell_news(Realm *realm, Rig *rigs, uint32_t count, Pool *pool) {
    (void)pool;
    for (Rig *rig = rigs; rig < rigs + count; rig++) {
        CharacterNews *news = &character_of(rig)->news;
        if (!news->landing.touch.body && !news->hit.touch.body) continue;
        log_character_news(realm, rig);
        if (news->hit.touch.body) realm_launch_character(realm, rig);
        *news = (CharacterNews){0};
    }
}

static void stop(Rig *rig) {
    CharacterInput *input = &character_of(rig)->input;
    *input = (CharacterInput){.crouch = input->crouch};
}

#define BODY_OF "is the body of the character "

static const Restraint *restraint(const Rig *rig, bool disabled) {
    static const Restraint collapsed = {STILL_DISABLED, "is disabled while the character ",
                                        " has collapsed, and its ragdoll stands for it.", ""};
    static const Restraint seated = {STILL_FOLLOWING, BODY_OF, ", which is seated.", "; unseat its character first"};
    static const Restraint idle = {STILL_CHARACTER, BODY_OF, ", which has no velocity to walk at.", ""};
    static const Restraint blocked = {STILL_CHARACTER, BODY_OF,
                                      ", which cannot go the way that it is told. `character.test_move` says why.", ""};
    if (disabled) return character_rig(rig)->collapsed ? &collapsed : NULL;
    if (character_of(rig)->state.seat) return &seated;
    return vec_is_zero(character_of(rig)->input.velocity) ? &idle : &blocked;
}

const RigOperations character_operations = {
    .noun = "character",
    .state_size = sizeof(CharacterRig),
    .copy = copy_state,
    .hash = hash,
    .list_bodies = list_bodies,
    .main_body = main_body,
    .before_step = prepare,
    .steer = steer,
    .after_step = tell_news,
    .stop = stop,
    .restraint = restraint,
    .report_entries = CHARACTER_REPORT_ENTRIES,
    .report = report_character,
    .export_states = export_characters,
    .import = import_characters,
};
