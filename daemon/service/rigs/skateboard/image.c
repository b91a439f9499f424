// Skateboards, their controllers' owners, and their ties to ragdolls.
#include "daemon/rigs/skateboard/image.h"

#include "daemon/service/rigs/skateboard/type.h"

typedef struct {
    uint64_t rider;
    Bytes owner;
    bool made_rider;
} TieRow;

static const ColumnForm tie_columns[] = {
    COLUMN(TieRow, "rider", rider, U64, ANY_ID),
    COLUMN(TieRow, "made_rider", made_rider, BOOL, ANY_FLAG),
    COLUMN(TieRow, "owner", owner, BYTES, RANGE(0, MAX_NAME_SIZE)),
};
static const TableForm tie_table = {TABLE(TieRow, "skateboard_ties", tie_columns, WORLD_MAX_BODIES)};

void export_skateboards(const Rig *rigs, uint32_t count, Image *image) {
    Array(Skateboard) skateboards = {0};
    Array(TieRow) ties = {0};
    for (uint32_t i = 0; i < count; i++) {
        const SkateboardRig *own = skateboard_rig(&rigs[i]);
        array_push(&skateboards, own->skateboard);
        array_push(&ties, (TieRow){own->rider, {own->owner, (uint32_t)strlen(own->owner)}, own->made_rider});
    }
    image_put_array(image, &skateboard_table, &skateboards);
    image_put_array(image, &tie_table, &ties);
}

static bool import_tie(RealmImport *import, const Rig *rig, const TieRow *tie, uint32_t row) {
    SkateboardRig *own = skateboard_rig(rig);
    if (tie->owner.size > 0) {
        if (!check_new_name(import->image, &tie_table, row, &(Directory){0}, tie->owner)) return false;
        memcpy(own->owner, tie->owner.data, tie->owner.size);
    }
    own->rider = tie->rider;
    own->made_rider = tie->made_rider;
    const Rig *doll = rider_of_skateboard(import->realm, rig);
    if (tie->rider > import->realm->rigs.last_id ||
        (doll && (doll->type != RIG_RAGDOLL || ragdoll_state(doll)->skateboard)))
        return image_refuse(import->image, &tie_table, row, "its rider must be a ragdoll that rides no other");
    if (doll) ragdoll_state(doll)->skateboard = rig->id;
    return true;
}

bool import_skateboards(RealmImport *import, Rig *rigs, uint32_t count, const uint32_t *definitions) {
    (void)definitions;
    const Skateboard *skateboards = image_get_exactly(import->image, &skateboard_table, count);
    const TieRow *ties = image_get_exactly(import->image, &tie_table, count);
    if (!skateboards || !ties) return false;
    for (uint32_t i = 0; i < count; i++) {
        *skateboard_of(&rigs[i]) = skateboards[i];
        if (!import_tie(import, &rigs[i], &ties[i], i)) return false;
        const char *fault =
            skateboard_fault(import->realm->world, &skateboards[i], ragdoll_of_skateboard(import->realm, &rigs[i]));
        if (fault) return image_refuse(import->image, &skateboard_table, i, "%s", fault);
    }
    return true;
}
