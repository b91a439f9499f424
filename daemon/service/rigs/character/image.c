// Characters, and their ties to ragdolls.
#include "daemon/rigs/character/image.h"

#include "daemon/service/rigs/character/type.h"

#define SWAP(member, ...) COLUMN(CharacterRig, #member, member, __VA_ARGS__)
static const ColumnForm swap_columns[] = {
    SWAP(ragdoll, U64, ANY_ID),          SWAP(launch_mass, F32, RANGE(0, 1e6)), SWAP(launch_lift, F32, RANGE(0, 1e6)),
    SWAP(launch_on_hit, BOOL, ANY_FLAG), SWAP(collapsed, BOOL, ANY_FLAG),
};
static const TableForm swap_table = {TABLE(CharacterRig, "character_ragdolls", swap_columns, WORLD_MAX_BODIES)};

void export_characters(const Rig *rigs, uint32_t count, Image *image) {
    if (count == 0) return;
    Array(Character) characters = {0};
    Array(CharacterRig) swaps = {0};
    for (uint32_t i = 0; i < count; i++) {
        array_push(&characters, *character_of(&rigs[i]));
        array_push(&swaps, *character_rig(&rigs[i]));
    }
    image_put_array(image, &character_table, &characters);
    image_put_array(image, &swap_table, &swaps);
}

bool import_characters(RealmImport *import, Rig *rigs, uint32_t count, const uint32_t *definitions) {
    (void)definitions;
    const Character *characters = image_get_exactly(import->image, &character_table, count);
    const CharacterRig *swaps = image_get_exactly(import->image, &swap_table, count);
    for (uint32_t i = 0; i < count && image_is_sound(import->image); i++) {
        *character_rig(&rigs[i]) = swaps[i];
        *character_of(&rigs[i]) = characters[i];
        const char *fault = character_fault(import->realm->world, &characters[i]);
        if (fault) image_refuse(import->image, &character_table, i, "%s", fault);
    }
    return image_is_sound(import->image);
}
