// A character's part in prediction.
#include "daemon/rigs/character/image.h"
#include "daemon/rigs/gravity.h"
#include "daemon/service/prediction/moment.h"
#include "daemon/service/rigs/character/commands.h"
#include "schemas/params_prediction.h"

static void read_moment(const World *world, const Rig *rig, Moment *moment) {
    (void)world;
    moment->character = *character_of(rig);
    moment->carrier.body = moment->character.state.platform;
}

static const char *fit(const World *world, const Rig *rig, Moment *moment) {
    (void)world;
    const CharacterState *state = &moment->character.state;
    BodyId own = rig_body(rig);
    if (state->floor.body == own || state->platform == own || moment->carrier.body == own)
        return "it has the character stand on itself";
    return moment->wheels.count > 0 || state->seat ? "it has wheels or a seat" : NULL;
}

static void refit(World *world, Realm *realm, const Rig *rig) {
    if (realm) {
        realm_refit_character(realm, rig);
    } else if (body_collider_count(world, rig_body(rig)) > 0) {
        ColliderDef collider = character_collider(world, character_of(rig));
        body_set_collider(world, rig_body(rig), 0, &collider);
        shape_release(collider.shape);
    }
}

static void write_moment(World *world, Realm *realm, Rig *rig, const Moment *moment) {
    Character *character = character_of(rig);
    bool was_crouched = character->state.crouched;
    character->input = moment->character.input;
    character->state = moment->character.state;
    if (character->state.crouched != was_crouched) refit(world, realm, rig);
}

static void translate(Moment *moment, Translator translator) {
    CharacterState *state = &moment->character.state;
    BodyPart floor = translator.translate(translator.context, (BodyPart){state->floor.body, state->floor.collider});
    state->floor.body = floor.body;
    state->floor.collider = floor.collider;
    translate_id(translator, &state->platform);
    translate_id(translator, &state->striker);
}

// It stays upright, and its body turns in its next tick.
static void carry(const World *world, Moment *moment, Carriage carriage) {
    CharacterState *state = &moment->character.state;
    state->position = carriage_move(carriage, state->position);
    state->floor.point = carriage_move(carriage, state->floor.point);
    state->floor.normal = quat_rotate(carriage.turn, state->floor.normal);
    state->platform_position = moment->carrier.motion.position;
    state->platform_rotation = moment->carrier.motion.rotation;
    state->yaw += vec_dot(quat_to_turn(carriage.turn), world_up(world));
    if (fabsf(state->yaw) > PI) state->yaw -= copysignf(2 * PI, state->yaw);
}

static void put(Tables *tables, const Realm *realm, const Moment *moment) {
    TableForm form = columns_from(&character_table, "input_velocity");
    Character row = moment->character;
    row.state.floor.surface = 0;
    tables_put(tables, &form, &row, 1);
    put_surface(tables, realm, moment->character.state.floor.surface);
}

static void get(Tables *tables, const Realm *realm, Moment *moment) {
    TableForm form = columns_from(&character_table, "input_velocity");
    tables_get_row(tables, &form, &moment->character);
    moment->character.state.floor.surface = get_surface(tables, realm);
}

static void move_in(Rig *rig, Translator translator) {
    translate_id(translator, &character_of(rig)->body);
}

static float reach(const World *world, const Rig *rig, const Moment *moment) {
    const CharacterSettings *settings = &character_of(rig)->settings;
    const CharacterInput *input = &moment->character.input;
    const CharacterState *state = &moment->character.state;
    float seconds = 1 / world_settings(world)->tick_rate;
    float speed = float_max(vec_length(input->velocity), vec_length(state->walk)) + vec_length(state->push) +
                  vec_length(state->drift) + input->jump + fabsf(state->rise) +
                  vec_length(world_settings(world)->gravity) * settings->gravity_scale * seconds;
    // It can climb or drop more than it walks, on the steepest slope that it stands on.
    float climb = 1 + 2 * settings->max_slope / (PI / 2 - settings->max_slope);
    return settings->height - settings->crouch_height + settings->step_height + climb * speed * seconds;
}

static bool check_input(const Rig *rig, const msgpack_object *input, Refusal *refusal) {
    (void)rig, (void)input, (void)refusal;
    return true;
}

static void take_input(World *world, Rig *rig, const msgpack_object *input) {
    CharacterMoveParams move = {0};
    schema_read(&schema_character_tick_input, input, &move);
    apply_move(world, character_of(rig), &move);
}

typedef struct {
    World *world;
    Character *character;
} Walker;

static void steer(void *context, Pool *pool) {
    (void)pool;
    const Walker *walker = context;
    character_plan(walker->world, walker->character);
    character_commit(walker->world, walker->character);
}

static void tick(World *world, Rig *rig, Stepper *stepper) {
    Walker walker = {world, character_of(rig)};
    if (character_change_stance(world, walker.character)) refit(world, NULL, rig);
    character_prepare(world, walker.character);
    world_set_pilot(world, steer, &walker);
    world_step(world, stepper);
    world_set_pilot(world, NULL, NULL);
}

const Predictor character_predictor = {
    .type = RIG_CHARACTER,
    .read = read_moment,
    .fit = fit,
    .write = write_moment,
    .translate = translate,
    .carry = carry,
    .put = put,
    .get = get,
    .move_in = move_in,
    .reach = reach,
    .check_input = check_input,
    .take_input = take_input,
    .tick = tick,
};
