// A draft's skateboards. A board's parts are among the draft's bodies, so that joints and rules can name them, but it
// is the rig that creates them.
#include "daemon/base/memory.h"
#include "daemon/service/draft/draft.h"
#include "daemon/service/rigs/skateboard/type.h"

// Surfaces

// In the order of board_surface.
static const char *const USUAL_SURFACES[BOARD_SURFACES] = {"skateboard_deck", "skateboard_truck", "skateboard_wheel"};

static Value given_number(float number) {
    return (Value){.number = number, .given = true};
}

static bool choose_surface(Draft *draft, SurfaceChoice *choice, uint32_t kind) {
    Text usual = text_of(USUAL_SURFACES[kind]);
    if (!choice->name.size) choice->name = usual;
    uint32_t index = 0;
    if (draft_surface(draft, choice->name, choice->field, &index)) return true;
    if (!text_equal(choice->name, usual)) return false;
    Surface surface = (Surface[]){DECK_SURFACE, TRUCK_SURFACE, WHEEL_SURFACE}[kind];
    return draft_define_surface(draft, usual,
                                &(SurfaceParams){.friction = given_number(surface.friction),
                                                 .restitution = given_number(surface.restitution),
                                                 .rolling_resistance = given_number(surface.rolling_resistance),
                                                 .spinning_resistance = given_number(surface.spinning_resistance)});
}

// Riders

// It stands for one of the realm's ragdolls, or else one of the draft's.
static uint64_t ragdoll_key(uint64_t id, uint32_t index) {
    return index == NONE ? id : ~(uint64_t)index;
}

// Only a ragdoll that has been built can be judged, so one of the draft's is built in a world of its own.
static bool check_drafted_rider(Draft *draft, const DraftRagdoll *drafted, const uint32_t bones[RIDER_ROLES]) {
    uint32_t count = drafted->blueprint->bones.count;
    BoneDef *defs = memory_resize(NULL, count, sizeof *defs);
    Array(ColliderDef) colliders = {0};
    for (uint32_t i = 0; i < count; i++) {
        defs[i] = drafted->blueprint->bones.items[i].def;
        for (uint32_t k = 0; k < defs[i].collider_count; k++) {
            const ColliderDef *own =
                &draft->colliders.items[draft->bodies.items[drafted->first_body + i].first_collider + k];
            ColliderDef plain = collider_default_def(own->shape);
            plain.pose = own->pose;
            plain.density = own->density;
            plain.sensor = own->sensor;
            array_push(&colliders, plain);
        }
    }
    for (uint32_t i = 0, first = 0; i < count; first += defs[i++].collider_count)
        defs[i].colliders = defs[i].collider_count ? &colliders.items[first] : NULL;
    WorldSettings settings = world_default_settings();
    World *world = world_create(&settings);
    Ragdoll ragdoll = ragdoll_create(world, &(RagdollDef){defs, count, .place = drafted->place});
    bool sound = check_rider_build(world, &ragdoll, bones, draft->refusal);
    ragdoll_free(&ragdoll);
    world_destroy(world);
    array_free(&colliders);
    free(defs);
    return sound;
}

static bool claim_rider(Draft *draft, const DraftSkateboard *board) {
    Map *taken = &draft->taken_ragdolls;
    for (uint32_t i = 0, first = taken->count == 0; first && i < draft->characters.count; i++) {
        const DraftCharacter *character = &draft->characters.items[i];
        uint64_t key = ragdoll_key(character->rig.ragdoll, character->new_ragdoll);
        if (key) map_set(taken, key, 0);
    }
    uint64_t key = ragdoll_key(board->rider, board->new_rider);
    if (map_get(taken, key) != NONE)
        return refuse(draft->refusal, REFUSED_INVALID, "ragdoll", "belongs to another of the scene's rigs");
    map_set(taken, key, 0);
    return true;
}

static bool take_rider(Draft *draft, DraftSkateboard *board) {
    const SkateboardParams *params = &board->params;
    if (!draft_find_spare_ragdoll(draft, params->ragdoll.reference, &board->rider, &board->new_rider) ||
        !claim_rider(draft, board))
        return false;
    if (board->new_rider == NONE) {
        const Rig *doll = realm_rig(draft->realm, board->rider);
        return find_rider_bones(blueprint_of(doll), &params->bones, board->bones, draft->refusal) &&
               check_rider(draft->realm, doll, board->bones, draft->refusal);
    }
    const DraftRagdoll *drafted = &draft->ragdolls.items[board->new_rider];
    return find_rider_bones(drafted->blueprint, &params->bones, board->bones, draft->refusal) &&
           check_drafted_rider(draft, drafted, board->bones);
}

static bool choose_rider(Draft *draft, DraftSkateboard *board) {
    const SkateboardParams *params = &board->params;
    if (params->ragdoll.given)
        return params->rider.given ? refuse(draft->refusal, REFUSED_INVALID, "rider", "cannot go with a `ragdoll`")
                                   : take_rider(draft, board);
    if (params->bones.given) return refuse(draft->refusal, REFUSED_INVALID, "bones", "goes only with a `ragdoll`");
    if (!params->rider.flag) return true;
    board->new_rider = draft->ragdolls.count;
    return draft_human(draft, params->name.text, "rider", board->deck.position, params->layer.text,
                       params->user_id.integer) &&
           claim_rider(draft, board) &&
           find_rider_bones(draft->ragdolls.items[board->new_rider].blueprint, &params->bones, board->bones,
                            draft->refusal);
}

// The board

static bool claim_parts(Draft *draft, DraftSkateboard *board) {
    Text name = board->params.name.text;
    board->first_body = draft->bodies.count;
    for (BoardPart part = 0; part < BOARD_PARTS; part++) {
        Text own = text_of(schema_board_part.choices[part]);
        if (!draft_claim_part(draft, name, OBJECT_BODY, own) ||
            (part != PART_DECK && !draft_claim_part(draft, name, OBJECT_JOINT, own)))
            return false;
        Placement place = placement_compose(board->deck, (Pose){board_part_position(&board->def, part), QUAT_IDENTITY});
        array_push(&draft->bodies, (DraftBody){.def = {.position = place.position, .rotation = place.rotation},
                                               .first_collider = draft->colliders.count,
                                               .is_bone = true});
    }
    for (uint32_t i = 0; i < BOARD_DRIVES; i++)
        if (!draft_claim_part(draft, name, OBJECT_DRIVE, text_of(board_drive_names[i]))) return false;
    return true;
}

static bool check_controller(const SkateboardParams *params, Refusal *refusal) {
    ControllerMode mode = (ControllerMode)params->controller_mode.integer;
    if (mode == CONTROLLER_NONE && params->owner.given)
        return refuse(refusal, REFUSED_INVALID, "owner", "needs a controller");
    return check_controller_params(mode, params, refusal);
}

bool draft_skateboard(Draft *draft, const SkateboardParams *params) {
    DraftSkateboard board = {*params, board_default_def(), .new_rider = NONE};
    Refusal *refusal = draft->refusal;
    if (directory_find(&draft->rig_names, params->name.text) != NONE)
        return refuse(refusal, REFUSED_EXISTS, "name", "an earlier rig is already named \"%s\"",
                      name_escape(params->name.text).string);
    if (!draft_claim_name(draft, OBJECT_RIG, &draft->rig_names, params->name.text, draft->skateboards.count) ||
        !check_controller(params, refusal) || !draft_layer(draft, params->layer.text, "layer", &board.layer) ||
        !change_board_definition(&board.def, &params->definition, board.surfaces, refusal))
        return false;
    for (uint32_t i = 0; i < BOARD_SURFACES; i++)
        if (!choose_surface(draft, &board.surfaces[i], i)) return false;
    board.deck =
        board_standing(&board.def, (Placement){value_position(&params->position), value_quat(&params->rotation)});
    if (!claim_parts(draft, &board) || !choose_rider(draft, &board)) return false;
    array_push(&draft->skateboards, board);
    draft->board_colliders += BOARD_PARTS + (board.def.deck.kick_length > 0 ? DECK_COLLIDERS - 1 : 0);
    draft->bone_joints += BOARD_JOINTS;
    // With a rider's feet and its root.
    uint64_t drives = (uint64_t)draft->skateboards.count * (BOARD_DRIVES + RIDER_LEGS + 1);
    return realm_check_room(draft->realm, draft->bodies.count, draft->colliders.count + draft->board_colliders,
                            draft->bone_joints + drives, refusal);
}

static void commit_skateboard(Draft *draft, DraftSkateboard *drafted) {
    Realm *realm = draft->realm;
    const SkateboardParams *params = &drafted->params;
    for (uint32_t i = 0; i < BOARD_SURFACES; i++)
        *board_surface(&drafted->def, i) = catalog_find_surface(&realm->catalog, drafted->surfaces[i].name);
    Rig *rig = realm_add_skateboard(realm, &drafted->def, drafted->deck, drafted->layer, params->name.text,
                                    params->user_id.integer);
    Skateboard *skateboard = skateboard_of(rig);
    drafted->id = rig->id;
    for (BoardPart part = 0; part < BOARD_PARTS; part++)
        draft->bodies.items[drafted->first_body + part].id = skateboard->board.bodies[part];

    // A rider needs its stance and its speed as it mounts, and a controller must start before a jump is asked of it.
    change_skateboard_input(skateboard, &(SkateboardParams){.stance = params->stance});
    skateboard_reset(realm->world, skateboard, NULL, drafted->deck, value_vec(&params->velocity));
    realm_set_controller(realm, rig, (ControllerMode)params->controller_mode.integer, params->owner.text);
    change_skateboard_settings(skateboard, params);
    change_skateboard_input(skateboard, params);
    uint64_t rider = drafted->new_rider == NONE ? drafted->rider : draft->ragdolls.items[drafted->new_rider].id;
    if (rider) realm_mount_rider(realm, rig, realm_rig(realm, rider), drafted->bones, params->rider.flag);
}

void draft_commit_skateboards(Draft *draft) {
    for (uint32_t i = 0; i < draft->skateboards.count; i++) commit_skateboard(draft, &draft->skateboards.items[i]);
}
