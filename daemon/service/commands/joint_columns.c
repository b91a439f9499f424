// Reads many joints' loads or positions, as a column for each quantity.
#include "daemon/service/commands/columns.h"
#include "daemon/service/commands/joint_batch.h"

// About how many nanoseconds it takes to read and pack a joint.
enum { ROW_TIME = 1000 };

typedef struct {
    JointId id;
    uint8_t exists;
    int8_t at_limit;
    JointAxisState axis;
    JointLoad load;
    LoadPeak peak;
} Row;

typedef struct {
    Array(Row) rows;
    uint32_t first, next; // `next` is 0 on the last page
} Page;

#define COLUMN(type, member)                                                                                           \
    { COLUMN_##type, offsetof(Row, member) }

// These are in the order of their methods' results.
static const Column load_columns[] = {
    COLUMN(ID, id),
    COLUMN(FLAG, exists),
    COLUMN(VECTOR, load.force),
    COLUMN(VECTOR, load.torque),
    COLUMN(FLOAT, load.axial),
    COLUMN(FLOAT, load.shear),
    COLUMN(FLOAT, load.bending),
    COLUMN(FLOAT, load.torsion),
    COLUMN(FLOAT, load.break_share),
    COLUMN(FLOAT, peak.force),
    COLUMN(FLOAT, peak.torque),
    COLUMN(FLOAT, peak.tension),
    COLUMN(FLOAT, peak.compression),
    COLUMN(FLOAT, peak.shear),
    COLUMN(FLOAT, peak.bending),
    COLUMN(FLOAT, peak.torsion),
    COLUMN(FLOAT, peak.break_share),
};

static const Column state_columns[] = {
    COLUMN(ID, id),
    COLUMN(FLAG, exists),
    COLUMN(FLOAT, axis.position),
    COLUMN(FLOAT, axis.rate),
    COLUMN(SIGN, at_limit),
    COLUMN(FLOAT, axis.motor_force),
    COLUMN(FLOAT, axis.limit_force),
};

static void pack_page(const Call *call, const JointBatchParams *params, const Page *page, const SchemaType *names,
                      const Column *columns) {
    RowPage rows = {page->rows.items, page->rows.count, sizeof(Row), page->next};
    columns_pack(call, rows, names, columns, &params->columns, params->packed.flag);
}

// An id need not exist, since its joint may have broken.
static bool find_row(const Call *call, const Entries *joints, uint32_t index, Row *row) {
    Value item;
    if (!entries_read(joints, index, &item, call->refusal)) return false;
    *row = (Row){.id = item.reference.id};
    if (!item.reference.name.data && !joint_exists(call->realm->world, row->id)) return true;
    row->exists = true;
    return realm_find(call->realm, OBJECT_JOINT, item.reference, NULL, &row->id, call->refusal) ||
           entries_blame(joints, index, call->refusal);
}

// The places are the entries of `joints`, or without it the world's slots.
static bool find_rows(const Call *call, const JointBatchParams *params, Page *page) {
    const World *world = call->realm->world;
    Entries joints;
    if (!batch_open_objects(&joints, &params->objects, "joints", call->refusal)) return false;
    if (params->axes.given &&
        !batch_check_count("axes", object_count(params->axes.object), joints.object ? joints.count : 1, call->refusal))
        return false;
    uint32_t end = joints.object ? joints.count : world_joint_slots(world);
    uint32_t place = page->first = (uint32_t)params->offset.integer;
    uint32_t last = place + (uint32_t)call_affords(call, ROW_TIME, MAX_JOINT_BATCH);
    for (; place < end && place < last; place++) {
        Row row = {.id = joints.object ? 0 : world_joint_in_slot(world, place), .exists = true};
        if (joints.object && !find_row(call, &joints, place, &row)) return false;
        if (joints.object || realm_has(call->realm, OBJECT_JOINT, row.id)) array_push(&page->rows, row);
    }
    page->next = place < end ? place : 0;
    return true;
}

static bool read_loads(Call *call, const JointBatchParams *params, Page *page) {
    const World *world = call->realm->world;
    JointPeaks *peaks = &call->realm->peaks.joints;
    JointWatcher *watcher = joint_peaks_watcher(peaks, call->caller->id, call->caller->role == ROLE_AUTHORITY);
    uint32_t unwatched = 0;
    for (uint32_t i = 0; i < page->rows.count; i++) {
        Row *row = &page->rows.items[i];
        if (!row->exists) continue;
        const LoadPeak *peak = joint_watcher_find(watcher, row->id);
        if (peak) row->peak = *peak;
        unwatched += !peak;
        row->load = joint_load(world, row->id);
        load_peak_raise(&row->peak, &row->load);
    }
    if (!params->forget.flag && !joint_peaks_have_room(peaks, world, watcher, unwatched))
        return refuse(call->refusal, REFUSED_LIMIT, "joints",
                      "%s can watch at most %d joints of a world; read the rest with `forget`",
                      watcher->authority ? "a connection" : "all connections without authority together",
                      watcher->authority ? MAX_WATCHED_JOINTS : MAX_JOINTS_WATCHED_WITHOUT_AUTHORITY);
    for (uint32_t i = 0; i < page->rows.count; i++)
        if (page->rows.items[i].exists)
            (params->forget.flag ? joint_watcher_forget : joint_watcher_restart)(watcher, page->rows.items[i].id);
    call->caller->effects++;
    return true;
}

bool joint_loads_command(Call *call, const void *given) {
    Page page = {0};
    bool sound = find_rows(call, given, &page) && read_loads(call, given, &page);
    if (sound) pack_page(call, given, &page, &schema_load_column, load_columns);
    array_free(&page.rows);
    return sound;
}

bool joint_states_command(Call *call, const void *given) {
    const JointBatchParams *params = given;
    const World *world = call->realm->world;
    Page page = {0};
    bool sound = find_rows(call, params, &page);
    for (uint32_t i = 0; sound && i < page.rows.count; i++) {
        Row *row = &page.rows.items[i];
        if (!row->exists) continue;
        JointAxisName axis = batch_axis(&params->axes, page.first + i, joint_type(world, row->id));
        row->axis = joint_state(world, row->id).axes[axis == JOINT_AXES ? TURN_X : axis];
        row->at_limit = (int8_t)row->axis.at_limit;
    }
    if (sound) pack_page(call, params, &page, &schema_state_column, state_columns);
    array_free(&page.rows);
    return sound;
}
