// Reading, setting and replaying a rig's state.
#include "daemon/base/memory.h"
#include "daemon/service/prediction/rehearsal.h"
#include "daemon/service/prediction/twin.h"

static Tables state_of(const Predictor *predictor, const Realm *realm, const Rig *rig) {
    Moment moment = {0};
    Tables tables = tables_begin(TABLES_STATE, rig->type);
    moment_read(predictor, realm->world, rig, &moment);
    moment_put(predictor, &tables, realm, &moment);
    moment_free(&moment);
    return tables;
}

static Rig *find_rig(const Predictor *predictor, Call *call, const PredictionParams *params) {
    Rig *rig = call_find_rig(call, predictor->type, &params->rig);
    if (!rig && realm_find_rig(call->realm, RIG_SKATEBOARD, params->rig.reference, NULL, &(Refusal){0}))
        refuse(call->refusal, REFUSED_INVALID, rig_operations[predictor->type]->noun,
               "is a skateboard, which cannot be predicted; only characters and vehicles can");
    return rig;
}

static bool get_state(const Predictor *predictor, Call *call, const PredictionParams *params) {
    const Rig *rig = find_rig(predictor, call, params);
    if (!rig) return false;
    bool has_one = rig_has_moment(call->realm->world, rig);
    Tables tables = has_one ? state_of(predictor, call->realm, rig) : (Tables){0};
    msgpack_pack_map(call->out, 2);
    put_tables(call->out, "state", &tables);
    put_integer(call->out, "tick", world_counts(call->realm->world).tick);
    tables_free(&tables);
    return true;
}

static bool read_state(const Predictor *predictor, const Call *call, Tables *tables, const Rig *rig, Moment *moment) {
    tables_rewind(tables, TABLES_STATE, rig->type);
    moment_get(predictor, tables, call, moment);
    return (tables_check(tables, call->refusal) || refusal_within(call->refusal, "state")) &&
           moment_fit(predictor, call->realm->world, rig, moment, call->refusal);
}

static bool open_state(const Call *call, const PredictionParams *params, Tables *tables) {
    return tables_open(tables, params->state.object, call->refusal) || refusal_within(call->refusal, "state");
}

static bool has_state(const Predictor *predictor, const Realm *realm, const Rig *rig, const Tables *tables) {
    Tables own = state_of(predictor, realm, rig);
    bool same = own.bytes.size == tables->bytes.size && memcmp(own.bytes.data, tables->bytes.data, own.bytes.size) == 0;
    tables_free(&own);
    return same;
}

// Gives how far it moves the rig, or would. The state that a rig has already, as after a good prediction, disturbs
// nothing at all.
static bool take_state(const Predictor *predictor, Call *call, Rig *rig, Tables *tables, bool dry_run,
                       float *correction) {
    World *world = call->realm->world;
    Moment moment = {0};
    bool sound = read_state(predictor, call, tables, rig, &moment);
    if (sound) {
        moment_catch_up(predictor, world, &moment);
        *correction = vec_length(position_sub(moment.body.motion.position, body_state(world, rig_body(rig)).position));
    }
    if (sound && !dry_run && !has_state(predictor, call->realm, rig, tables)) {
        moment_write(predictor, world, call->realm, rig, &moment);
        realm_rig_teleported(call->realm, rig);
    }
    moment_free(&moment);
    return sound;
}

static bool set_state(const Predictor *predictor, Call *call, const PredictionParams *params) {
    Rig *rig = find_rig(predictor, call, params);
    Tables tables = {0};
    float correction = 0;
    bool done =
        rig && open_state(call, params, &tables) && take_state(predictor, call, rig, &tables, false, &correction);
    tables_free(&tables);
    if (!done) return false;
    msgpack_pack_map(call->out, 1);
    put_float(call->out, "correction", correction);
    return true;
}

// Replays

typedef struct {
    Rehearsal rehearsal;
    uint64_t rig;
    Array(Placement) path; // after each tick so far
} Replay;

static void release_replay(void *state) {
    Replay *replay = state;
    rehearsal_free(&replay->rehearsal);
    array_free(&replay->path);
    free(replay);
}

static bool begin_replay(const Predictor *predictor, Call *call, const PredictionParams *params) {
    const Rig *rig = find_rig(predictor, call, params);
    if (!rig) return false;
    for (uint32_t i = 0; i < object_count(params->inputs.object); i++)
        if (!predictor->check_input(rig, &params->inputs.object->via.array.ptr[i], call->refusal))
            return refusal_at(call->refusal, i) || refusal_within(call->refusal, "inputs");
    Replay *replay = memory_allocate(1, sizeof *replay);
    *replay = (Replay){.rehearsal.predictor = predictor, .rig = rig->id};
    call->task.state = replay;
    call->task.release = release_replay;
    Moment *moment = &replay->rehearsal.moment;
    if (!params->state.given) {
        if (rig_has_moment(call->realm->world, rig)) moment_read(predictor, call->realm->world, rig, moment);
        return moment_fit(predictor, call->realm->world, rig, moment, call->refusal);
    }
    Tables tables;
    bool sound = open_state(call, params, &tables) && read_state(predictor, call, &tables, rig, moment);
    tables_free(&tables);
    return sound;
}

static void put_path(msgpack_packer *out, const Replay *replay) {
    put_list(out, "path", replay->path.count);
    for (uint32_t i = 0; i < replay->path.count; i++) {
        msgpack_pack_map(out, 2);
        put_position(out, "position", replay->path.items[i].position);
        put_quat(out, "rotation", replay->path.items[i].rotation);
    }
}

// What it has come to is checked like any other state.
static bool end_replay(Replay *replay, Call *call, Rig *rig, const PredictionParams *params) {
    const Predictor *predictor = replay->rehearsal.predictor;
    rehearsal_leave(&replay->rehearsal);
    BodyMotion end = replay->rehearsal.moment.body.motion;
    Tables tables = tables_begin(TABLES_STATE, rig->type);
    moment_put(predictor, &tables, call->realm, &replay->rehearsal.moment);
    float correction = 0;
    bool done = take_state(predictor, call, rig, &tables, params->dry_run.flag, &correction);
    if (done) {
        msgpack_pack_map(call->out, 5 + params->path.flag);
        put_tables(call->out, "state", &tables);
        put_position(call->out, "position", end.position);
        put_quat(call->out, "rotation", end.rotation);
        put_vec(call->out, "velocity", end.velocity);
        put_float(call->out, "correction", correction);
        if (params->path.flag) put_path(call->out, replay);
    }
    tables_free(&tables);
    return done;
}

static bool replay_inputs(const Predictor *predictor, Call *call, const PredictionParams *params) {
    if (!call->task.state && !begin_replay(predictor, call, params)) return false;
    Replay *replay = call->task.state;
    Rig *rig = realm_rig(call->realm, replay->rig);
    if (!rig)
        return refuse(call->refusal, REFUSED_NOT_FOUND, rig_operations[predictor->type]->noun,
                      "was destroyed during the call");
    const BodyMotion *motion = &replay->rehearsal.moment.body.motion;
    for (uint32_t count = object_count(params->inputs.object); replay->path.count < count;) {
        const msgpack_object *input = &params->inputs.object->via.array.ptr[replay->path.count];
        if (!rehearsal_tick(&replay->rehearsal, call->realm->world, rig, input, count - replay->path.count,
                            call->refusal))
            return false;
        array_push(&replay->path, (Placement){motion->position, motion->rotation});
        if (replay->path.count < count && clock_now() >= call->deadline) return call_again(call);
    }
    return end_replay(replay, call, rig, params);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define FOR_BOTH_TYPES(name, handler, of_character, of_vehicle)                                                        \
    static bool character_##name(Call *call, const void *params) {                                                     \
        return handler(&of_character, call, params);                                                                   \
    }                                                                                                                  \
    static bool vehicle_##name(Call *call, const void *params) {                                                       \
        return handler(&of_vehicle, call, params);                                                                     \
    }
// NOLINTEND(bugprone-macro-parentheses)

FOR_BOTH_TYPES(state, get_state, character_predictor, vehicle_predictor)
FOR_BOTH_TYPES(set_state, set_state, character_predictor, vehicle_predictor)
FOR_BOTH_TYPES(replay, replay_inputs, character_predictor, vehicle_predictor)
FOR_BOTH_TYPES(export, export_rig, character_maker, vehicle_maker)
FOR_BOTH_TYPES(predict, predict_rig, character_maker, vehicle_maker)

const Command prediction_commands[] = {
    {"character.state", character_state, CONFINED},
    {"character.set_state", character_set_state, CONFINED},
    {"character.replay", character_replay, SLICED},
    {"character.export", character_export, CONFINED},
    {"character.predict", character_predict, CONFINED},
    {"vehicle.state", vehicle_state, CONFINED},
    {"vehicle.set_state", vehicle_set_state, CONFINED},
    {"vehicle.replay", vehicle_replay, SLICED},
    {"vehicle.export", vehicle_export, CONFINED},
    {"vehicle.predict", vehicle_predict, PROLIFIC},
    {0},
};
