// A draft's characters. A character's body is among the draft's, so that joints and rules can name it, but it is the
// rig that creates it.
#include "daemon/base/memory.h"
#include "daemon/service/draft/draft.h"
#include "daemon/service/rigs/character/type.h"
#include "daemon/service/rigs/skateboard/type.h"
#include "schemas/tables.h"

#include <stdio.h>

// A size that is not given makes way for those that are.
static bool change_sizes(CharacterSettings *settings, const CharacterParams *params, Refusal *refusal) {
    change_float(&settings->radius, &params->radius);
    change_float(&settings->height, &params->height);
    float width = 2 * settings->radius, height = settings->height;
    if (height < width)
        return refuse(refusal, REFUSED_INVALID, params->height.given ? "height" : "radius",
                      "the height (%g) must be at least twice the radius (%g)", height, settings->radius);
    settings->crouch_height = float_clamp(settings->crouch_height, width, height);
    settings->step_height = float_min(settings->step_height, height);
    change_float(&settings->crouch_height, &params->crouch_height);
    change_float(&settings->step_height, &params->step_height);
    if (settings->crouch_height < width || settings->crouch_height > height)
        return refuse(refusal, REFUSED_INVALID, "crouch_height",
                      "must be from twice the radius (%g) to the height (%g)", width, height);
    return settings->step_height <= height ||
           refuse(refusal, REFUSED_INVALID, "step_height", "must not be over the height (%g)", height);
}

static bool change_damage(DamageCurve *curves, const CharacterParams *params, Refusal *refusal) {
    if (params->damage_preset.given)
        memcpy(curves, damage_presets[params->damage_preset.integer], DAMAGE_KINDS * sizeof *curves);
    for (int kind = 0; kind < DAMAGE_KINDS; kind++) {
        const char *field = schema_damage_curves.fields[kind].name.data;
        const msgpack_object *given = object_find(params->damage.object, field);
        if (!given) continue;
        DamageCurveParams curve;
        schema_read(&schema_damage_curve, given, &curve);
        if (curve.high.number < curve.low.number)
            return refuse(refusal, REFUSED_INVALID, "high", "must not be below `low`") ||
                   refusal_within(refusal, field) || refusal_within(refusal, "damage");
        curves[kind] = (DamageCurve){(float)curve.low.number, (float)curve.high.number, (float)curve.power.number};
    }
    return true;
}

bool change_character(CharacterRig *rig, const CharacterParams *params, Refusal *refusal) {
    CharacterSettings *settings = &rig->character.settings;
    if (params->acceleration.cleared) settings->acceleration = INFINITY;
    if (params->air_acceleration.cleared) settings->air_acceleration = SAME_IN_AIR;
    change_float(&settings->max_slope, &params->max_slope);
    change_float(&settings->acceleration, &params->acceleration);
    change_float(&settings->air_acceleration, &params->air_acceleration);
    change_float(&settings->push_force, &params->push_force);
    change_float(&settings->braking, &params->braking);
    change_float(&settings->gravity_scale, &params->gravity_scale);
    change_float(&settings->max_fall_speed, &params->max_fall_speed);
    change_float(&settings->hit_mass, &params->hit_mass);
    change_float(&settings->hit_speed, &params->hit_speed);
    change_flag(&settings->gravity, &params->gravity);
    change_flag(&settings->solid, &params->solid);
    change_flag(&settings->stick_to_floor, &params->stick_to_floor);
    change_flag(&rig->launch_on_hit, &params->launch_on_hit);
    if (params->launch.given) {
        rig->launch_mass = (float)params->launch.numbers[0];
        rig->launch_lift = (float)params->launch.numbers[1];
    }
    return change_sizes(settings, params, refusal) && change_damage(settings->damage, params, refusal);
}

bool check_ragdoll_is_spare(const Realm *realm, const Rig *ragdoll, const Rig *own, Refusal *refusal) {
    const Rig *board = skateboard_of_rider(realm, ragdoll);
    if (board)
        return refuse(refusal, REFUSED_INVALID, "ragdoll", "belongs to the skateboard \"%s\"",
                      name_escape(realm_rig_name(realm, board)).string);
    const RigList *all = &realm->rigs.of_type[RIG_CHARACTER];
    for (uint32_t i = 0; i < all->count; i++)
        if (&all->items[i] != own && character_rig(&all->items[i])->ragdoll == ragdoll->id)
            return refuse(refusal, REFUSED_INVALID, "ragdoll", "belongs to the character \"%s\"",
                          name_escape(realm_rig_name(realm, &all->items[i])).string);
    return true;
}

// An earlier rig of this name may have left its own lying.
static PartName free_ragdoll_name(const Draft *draft, Text rig, const char *stem) {
    char part[24];
    snprintf(part, sizeof part, "%s", stem);
    for (uint32_t number = 2;; number++) {
        PartName name = rig_part_name(rig, text_of(part));
        if (directory_find(&draft->realm->names[OBJECT_RIG], text_of(name.string)) == NONE &&
            directory_find(&draft->rig_names, text_of(name.string)) == NONE)
            return name;
        snprintf(part, sizeof part, "%s%u", stem, number);
    }
}

bool draft_human(Draft *draft, Text rig, const char *part, Position position, Text layer, uint64_t user_id) {
    PartName *name = memory_allocate(1, sizeof *name);
    *name = free_ragdoll_name(draft, rig, part);
    RagdollParams params;
    schema_read(&schema_ragdoll, NULL, &params);
    params.name.text = text_of(name->string);
    params.layer.text = layer;
    params.user_id.integer = user_id;
    DraftRagdoll human = draft_ragdoll_of(&params);
    human.place.position = position;
    if (!draft_ragdoll(draft, human)) {
        free(name);
        return false;
    }
    draft->ragdolls.items[draft->ragdolls.count - 1].made_name = name;
    return true;
}

bool draft_find_spare_ragdoll(Draft *draft, Reference ragdoll, uint64_t *id, uint32_t *index) {
    uint32_t entry = ragdoll.name.data ? directory_find(&draft->rig_names, ragdoll.name) : NONE;
    uint64_t drafted = entry == NONE ? NONE : draft->rig_names.entries.items[entry].value;
    if (drafted < draft->ragdolls.count && text_equal(draft->ragdolls.items[drafted].params.name.text, ragdoll.name)) {
        *index = (uint32_t)drafted;
        return true;
    }
    const Rig *rig = realm_find_rig(draft->realm, RIG_RAGDOLL, ragdoll, "ragdoll", draft->refusal);
    *id = rig ? rig->id : 0;
    return rig && check_ragdoll_is_spare(draft->realm, rig, NULL, draft->refusal);
}

static bool choose_ragdoll(Draft *draft, DraftCharacter *character, const CharacterParams *params) {
    if (!params->ragdoll.given) {
        if (!params->launch_on_hit.flag) return true;
        character->new_ragdoll = draft->ragdolls.count;
        return draft_human(draft, character->name, "ragdoll", character->def.position, params->layer.text,
                           character->def.user_id);
    }
    if (!draft_find_spare_ragdoll(draft, params->ragdoll.reference, &character->rig.ragdoll, &character->new_ragdoll))
        return false;
    for (uint32_t i = 0; i < draft->characters.count; i++) {
        const DraftCharacter *other = &draft->characters.items[i];
        if (other->new_ragdoll == character->new_ragdoll && other->rig.ragdoll == character->rig.ragdoll)
            return refuse(draft->refusal, REFUSED_INVALID, "ragdoll", "belongs to characters[%u]", i);
    }
    return true;
}

static bool claim_names(Draft *draft, Text name) {
    if (directory_find(&draft->rig_names, name) != NONE)
        return refuse(draft->refusal, REFUSED_EXISTS, "name", "an earlier rig is already named \"%s\"",
                      name_escape(name).string);
    return draft_claim_name(draft, OBJECT_RIG, &draft->rig_names, name, draft->characters.count) &&
           draft_claim_part(draft, name, OBJECT_BODY, text_of("body"));
}

bool draft_character(Draft *draft, const CharacterParams *params) {
    DraftCharacter character = {.def = character_default_def(),
                                .rig = {.character.input.velocity = value_vec(&params->velocity),
                                        .launch_mass = (float)params->launch.numbers[0],
                                        .launch_lift = (float)params->launch.numbers[1]},
                                .name = params->name.text,
                                .new_ragdoll = NONE};
    CharacterDef *def = &character.def;
    def->position = value_position(&params->position);
    def->yaw = (float)params->yaw.number;
    def->mass = (float)params->mass.number;
    def->user_id = params->user_id.integer;
    def->settings.crouch_height = (float)(params->height.number * 2 / 3);
    character.rig.character.settings = def->settings;
    // Its ragdoll comes before its names, since the name of its body is claimed for the draft's next.
    if (!draft_layer(draft, params->layer.text, "layer", &def->layer) || !choose_ragdoll(draft, &character, params) ||
        !claim_names(draft, character.name) || !change_character(&character.rig, params, draft->refusal))
        return false;
    character.body = draft->bodies.count;
    def->settings = character.rig.character.settings;
    array_push(&draft->characters, character);
    array_push(&draft->bodies, (DraftBody){.def = {.position = def->position, .rotation = QUAT_IDENTITY},
                                           .first_collider = draft->colliders.count,
                                           .is_bone = true});
    return realm_check_room(draft->realm, draft->bodies.count, draft->colliders.count + draft->characters.count, 0,
                            draft->refusal);
}

void draft_commit_characters(Draft *draft) {
    for (uint32_t i = 0; i < draft->characters.count; i++) {
        DraftCharacter *drafted = &draft->characters.items[i];
        uint64_t ragdoll =
            drafted->new_ragdoll == NONE ? drafted->rig.ragdoll : draft->ragdolls.items[drafted->new_ragdoll].id;
        Rig *doll = ragdoll ? realm_rig(draft->realm, ragdoll) : NULL;
        // First, or it could take its own bones for a floor.
        if (doll) realm_stow_ragdoll(draft->realm, doll);
        Rig *rig = realm_add_character(draft->realm, &drafted->def, drafted->name);
        Character made = *character_of(rig);
        made.input = drafted->rig.character.input;
        *character_rig(rig) = drafted->rig;
        character_rig(rig)->character = made;
        character_rig(rig)->ragdoll = ragdoll;
        drafted->id = rig->id;
        draft->bodies.items[drafted->body].id = made.body;
    }
}
