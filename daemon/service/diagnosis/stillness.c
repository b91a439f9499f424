#include "daemon/service/diagnosis/stillness.h"

#include "daemon/service/diagnosis/bearing.h"
#include "daemon/service/diagnosis/fate.h"
#include "daemon/service/rigs/character/type.h"
#include "daemon/service/soft/order.h"

#include <inttypes.h>

// m/s: a body that is borne by something trembles by up to this much as it settles.
#define TREMBLE 0.002F

// A pull under this share of its parts is what rounding has left of two that cancel.
#define CANCELLED 1e-5F

typedef struct {
    Stillness *stillness;
    const Realm *realm;
    BodyState state;
    BodyInternals internals;
    const Rig *rig; // or NULL
    Label name;
} Patient;

static Cause *add_cause(Stillness *stillness, StillReason reason) {
    Cause *cause = &stillness->causes[stillness->count++];
    *cause = (Cause){.reason = reason};
    return cause;
}

#define SAY(patient, reason, format, ...)                                                                              \
    wording_add(&add_cause((patient)->stillness, reason)->words, "%s " format, (patient)->name.string, __VA_ARGS__)

void stillness_explain_absence(Stillness *stillness, const Realm *realm, Reference body, const Refusal *refusal,
                               uint64_t event_reach) {
    Fate fate = fate_of(realm, body, event_reach);
    stillness->count = 0;
    Wording *words =
        &add_cause(stillness, fate.known && fate.type == LOGGED_EXPIRED ? STILL_EXPIRED : STILL_NO_SUCH_BODY)->words;
    if (!fate.known) {
        wording_add(words, "%s%s", refusal->message, refusal->message[strlen(refusal->message) - 1] == '?' ? "" : ".");
        return;
    }
    if (body.name.data)
        wording_add(words, "%s", name_escape(body.name).string);
    else
        wording_add(words, "body %" PRIu64, body.id);
    wording_add(words, " %s at tick %" PRIu64 ".",
                fate.type == LOGGED_EXPIRED ? "came to the end of its lifetime, and was removed" : "was destroyed",
                fate.tick);
}

static const Restraint *restraint_on(const Patient *patient) {
    const Rig *rig = patient->rig;
    return rig ? rig_operations[rig->type]->restraint(rig, patient->state.disabled) : NULL;
}

static void explain_restraint(const Patient *patient, const Restraint *restraint) {
    SAY(patient, restraint->reason, "%s%s%s", restraint->before_name,
        name_escape(realm_rig_name(patient->realm, patient->rig)).string, restraint->after_name);
}

// A fate no longer explains a body that has been moved since.
static bool befell(const Patient *patient, Fate fate, LoggedType type) {
    return fate.known && fate.type == type && vec_is_zero(position_sub(fate.position, patient->state.position));
}

static void explain_disabled(const Patient *patient, Fate fate) {
    const Restraint *restraint = restraint_on(patient);
    const Order *order = backlog_find(&patient->realm->backlog, patient->state.id);
    if (order && order->recipe)
        SAY(patient, STILL_DISABLED, "%s", "is a soft body that is pending, and takes no part until it is built.");
    else if (order)
        SAY(patient, STILL_DISABLED, "is a soft body that was refused: %s.", order->reason);
    else if (befell(patient, fate, LOGGED_OUT_OF_BOUNDS))
        SAY(patient, STILL_DISABLED,
            "left the world's `bounds` at tick %" PRIu64 ", and was disabled. Teleport it back, and enable it.",
            fate.tick);
    else if (befell(patient, fate, LOGGED_NOT_FINITE))
        SAY(patient, STILL_DISABLED, "was disabled at tick %" PRIu64 ", when its numbers overflowed.", fate.tick);
    else if (restraint)
        explain_restraint(patient, restraint);
    else
        SAY(patient, STILL_DISABLED, "%s", "is disabled, and takes no part in anything until it is enabled.");
}

static void explain_static(const Patient *patient, Fate fate) {
    if (befell(patient, fate, LOGGED_EXPIRED))
        SAY(patient, STILL_EXPIRED, "came to the end of its lifetime at tick %" PRIu64 ", and was frozen.", fate.tick);
    SAY(patient, STILL_STATIC, "%s", "is static: only a teleport moves it. Its `type` can be changed.");
}

static void explain_kinematic(const Patient *patient) {
    const Restraint *restraint = restraint_on(patient);
    const Realm *realm = patient->realm;
    if (realm->replica) {
        SAY(patient, STILL_REPLICA, "%s",
            "is in a replica: it was still in the last delta, or has stopped to wait for the next.");
    } else if (body_is_follower(realm->world, patient->state.id)) {
        FollowDef def = body_following(realm->world, patient->state.id);
        BodyId leader = def.position_leader ? def.position_leader : def.rotation_leader;
        SAY(patient, STILL_FOLLOWING, "follows the %s of %s, and moves only as that does.",
            def.position_leader ? "position" : "rotation", label_of_body(realm, leader).string);
        patient->stillness->causes[0].other = leader;
    } else if (restraint && restraint->reason == STILL_ANIMATED) {
        explain_restraint(patient, restraint);
    } else {
        SAY(patient, STILL_KINEMATIC, "is kinematic, so no force moves it, and %s.",
            patient->internals.target_seconds > 0 ? "its target is where it already is"
                                                  : "it has no velocity and no target");
    }
}

// Of a follower: whether a leader has a velocity that it is yet to take up.
static bool is_led_on(const Patient *patient) {
    const World *world = patient->realm->world;
    if (!body_is_follower(world, patient->state.id)) return false;
    BodyId leader = body_following(world, patient->state.id).position_leader;
    return leader && !body_state(world, leader).disabled && vec_length(body_state(world, leader).velocity) > TREMBLE;
}

// Gravity and the held forces together.
typedef struct {
    Vec3 whole, free; // the latter along the axes that are not locked
    bool turns, turns_freely;
} Pull;

static Vec3 unlocked(Vec3 v, uint32_t locks) {
    return vec_multiply(v, (Vec3){locks & LOCK_X ? 0 : 1, locks & LOCK_Y ? 0 : 1, locks & LOCK_Z ? 0 : 1});
}

static Pull pull_on(const Patient *patient, BodyOptions options) {
    const BodyInternals *internals = &patient->internals;
    Vec3 weight =
        vec_scale(world_settings(patient->realm->world)->gravity, options.gravity_scale / internals->inverse_mass);
    Vec3 whole = vec_add(weight, internals->force);
    if (vec_length(whole) < CANCELLED * vec_length(internals->force)) whole = (Vec3){0, 0, 0};
    return (Pull){whole, unlocked(whole, options.translation_locks), !vec_is_zero(internals->torque),
                  !vec_is_zero(unlocked(internals->torque, options.rotation_locks))};
}

static void explain_locks(const Patient *patient, BodyOptions options) {
    static const char *const axes[] = {"", "x", "y", "x and y", "z", "x and z", "y and z", "x, y and z"};
    Wording *words = &add_cause(patient->stillness, STILL_LOCKED)->words;
    wording_add(words, "%s is locked: it cannot", patient->name.string);
    if (options.translation_locks) wording_add(words, " move along %s", axes[options.translation_locks]);
    if (options.rotation_locks)
        wording_add(words, "%s turn about %s", options.translation_locks ? ", or" : "", axes[options.rotation_locks]);
    wording_add(words, ", and nothing pulls it any other way.");
}

static void explain_sleep(const Patient *patient, bool hangs) {
    Wording *words = &add_cause(patient->stillness, STILL_ASLEEP)->words;
    uint32_t others = patient->internals.island_bodies - 1;
    wording_add(words, "%s is asleep", patient->name.string);
    if (others > 0) wording_add(words, ", with %u other %s", others, others == 1 ? "body" : "bodies");
    wording_add(words, hangs ? ", though nothing holds it: it will fall once it is woken."
                             : ". A touch, a force or an impulse wakes it.");
}

static void explain_bearer(const Patient *patient, const Bearer *bearer) {
    if (!bearer->found) return;
    Cause *cause = add_cause(patient->stillness, bearer->joint || bearer->attached ? STILL_HELD : STILL_RESTING);
    cause->other = bearer->other;
    cause->joint = bearer->joint;
    wording_add(&cause->words, "%s ", patient->name.string);
    bearer_describe(bearer, patient->realm, &cause->words);
    float force = vec_length(patient->internals.force);
    if (force > 0)
        wording_add(&cause->words, " A force of %s has not moved it so far.", label_of_amount(force, "N").string);
}

static void explain_no_force(const Patient *patient, BodyOptions options) {
    SAY(patient, STILL_NO_FORCE, "has nothing to move it: %s.",
        !vec_is_zero(patient->internals.force) ? "its held forces cancel its weight"
        : options.gravity_scale == 0           ? "its `gravity_scale` is 0, and it feels no force"
                                               : "the world has no gravity, and it feels no force");
}

static void explain_dynamic(const Patient *patient) {
    const World *world = patient->realm->world;
    BodyOptions options = body_options(world, patient->state.id);
    Pull pull = pull_on(patient, options);
    Bearers bearers = bearers_of(world, patient->state.id, pull.free);
    bool borne = bearers.first.found, idle = vec_is_zero(pull.free) && !pull.turns_freely;
    if (patient->internals.speed > (borne ? TREMBLE : 0)) return;
    bool pulled = !vec_is_zero(pull.whole) || pull.turns;
    bool locked = idle && (pulled || options.translation_locks == LOCK_ALL);
    const Restraint *restraint = restraint_on(patient);
    if (restraint && restraint->reason == STILL_CONTROLLER) explain_restraint(patient, restraint);
    if (locked) explain_locks(patient, options);
    if (patient->state.asleep) explain_sleep(patient, !borne && !idle);
    // Without a pull, a link that bears nothing is no reason.
    if (!idle || bearers.first.force > 0) explain_bearer(patient, &bearers.first);
    if (!idle || bearers.second.force > 0) explain_bearer(patient, &bearers.second);
    if (!pulled && !(borne && bearers.first.force > 0)) explain_no_force(patient, options);
}

static void explain_soft(const Patient *patient) {
    const World *world = patient->realm->world;
    uint32_t held =
        soft_read_pins(world, patient->state.id, NULL, 0) + soft_read_attachments(world, patient->state.id, NULL, 0);
    if (held == 0) explain_dynamic(patient);
    if (held == 0 || patient->internals.speed > TREMBLE) return;
    if (patient->state.asleep) explain_sleep(patient, false);
    SAY(patient, STILL_HELD, "is held by %u of its particles, which are pinned or attached.", held);
}

// One that is told to go is taken to be blocked once a tick has tried.
static void explain_character(const Patient *patient) {
    const Character *character = character_of(patient->rig);
    bool untried =
        character->state.placed || (!vec_is_zero(character->input.velocity) && vec_is_zero(character->state.wall) &&
                                    vec_is_zero(character->state.resisted));
    if (patient->internals.speed <= TREMBLE && !untried) explain_restraint(patient, restraint_on(patient));
}

static void describe_motion(const Patient *patient, const char *verb, Wording *words) {
    float speed = vec_length(patient->state.velocity), spin = vec_length(patient->state.angular_velocity);
    if (body_is_soft(patient->realm->world, patient->state.id)) speed = patient->internals.speed;
    wording_add(words, "%s %s", patient->name.string, verb);
    if (speed > 0) wording_add(words, " at %s", label_of_amount(speed, "m/s").string);
    if (spin > (speed > 0 ? 0.01F : 0))
        wording_add(words, "%s spinning at %s", speed > 0 ? "," : "", label_of_amount(spin, "rad/s").string);
}

// A paused world that a client is stepping goes at that client's pace, and what moves in it is moving.
static bool is_in_lockstep(const Host *host) {
    const Host *pacer = host->parent && !host->paused ? host->parent : host;
    return pacer->stepped || pacer->shows_clone;
}

static void explain_pause(const Patient *patient, const Host *host) {
    bool is_answer = patient->stillness->count == 0;
    Wording *words = &add_cause(patient->stillness, STILL_PAUSED)->words;
    wording_add(words, "the world %s is paused", host->paused ? host->name : host->parent->name);
    if (!host->paused) wording_add(words, ", and this one ticks only with it");
    if (is_answer && patient->internals.speed > 0) {
        wording_add(words, "; ");
        describe_motion(patient, "will go on", words);
    } else if (is_answer) {
        wording_add(words, ", and no tick has found anything that holds %s", patient->name.string);
    }
    wording_add(words, ".");
}

bool stillness_find_body(const Realm *realm, Reference body, BodyId *id, Refusal *refusal) {
    if (realm_find(realm, OBJECT_BODY, body, NULL, id, refusal)) return true;
    uint32_t index = body.name.data ? directory_find(&realm->names[OBJECT_RIG], body.name) : NONE;
    if (index == NONE) return false;
    const Rig *rig = realm_rig(realm, realm->names[OBJECT_RIG].entries.items[index].value);
    BodyId bodies[RIG_MAX_BODIES];
    realm_rig_bodies(realm, rig, bodies);
    *id = rig_operations[rig->type]->main_body(rig);
    if (!realm_has_body(realm, *id)) *id = bodies[0];
    return true;
}

void stillness_explain(Stillness *stillness, const Host *host, BodyId id, uint64_t event_reach) {
    const Realm *realm = host->realm;
    stillness->count = 0;
    stillness->motion = (Wording){0};
    Patient patient = {stillness,
                       realm,
                       body_state(realm->world, id),
                       body_internals(realm->world, id),
                       realm_rig(realm, realm_extras(realm, id)->rig),
                       label_of_body(realm, id)};
    BodyType type = body_type(realm->world, id);
    bool is_soft = body_is_soft(realm->world, id);
    // Its particles may move about a centre that does not.
    if (is_soft)
        patient.internals.speed =
            (float)sqrt(2 * body_kinetic_energy(realm->world, id) / body_properties(realm->world, id).mass);
    if (patient.state.disabled)
        explain_disabled(&patient, fate_of(realm, (Reference){.id = id}, event_reach));
    else if (type == BODY_STATIC)
        explain_static(&patient, fate_of(realm, (Reference){.id = id}, event_reach));
    else if (type == BODY_DYNAMIC && patient.rig && patient.rig->type == RIG_CHARACTER)
        explain_character(&patient);
    else if (is_soft)
        explain_soft(&patient);
    else if (type == BODY_DYNAMIC)
        explain_dynamic(&patient);
    else if (patient.internals.speed <= (body_is_follower(realm->world, id) ? TREMBLE : 0) && !is_led_on(&patient))
        explain_kinematic(&patient);
    bool paused = host_is_still(host);
    bool moves_in_steps = stillness->count == 0 && patient.internals.speed > 0 && is_in_lockstep(host);
    if (paused && !moves_in_steps) explain_pause(&patient, host);
    describe_motion(&patient, patient.internals.speed > 0 ? "is moving" : "is about to move", &stillness->motion);
    wording_add(&stillness->motion, paused ? ", whenever its paused world is stepped." : ".");
}
