// Reads many joints' loads or positions, as a column for each quantity.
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

typedef enum { CELL_ID, CELL_FLAG, CELL_SIGN, CELL_FLOAT, CELL_VECTOR } CellType;

typedef struct {
    CellType type;
    uint32_t offset; // in a Row
} Column;

#define COLUMN(type, member)                                                                                           \
    { CELL_##type, offsetof(Row, member) }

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

static void pack_cell(msgpack_packer *out, CellType type, const void *cell) {
    switch (type) {
    case CELL_ID: msgpack_pack_uint64(out, *(const uint64_t *)cell); break;
    case CELL_FLAG: (*(const uint8_t *)cell ? msgpack_pack_true : msgpack_pack_false)(out); break;
    case CELL_SIGN: msgpack_pack_int8(out, *(const int8_t *)cell); break;
    case CELL_FLOAT: msgpack_pack_float(out, *(const float *)cell); break;
    case CELL_VECTOR: pack_vec(out, *(const Vec3 *)cell); break;
    }
}

static void pack_column(msgpack_packer *out, const Page *page, Column column, bool packed) {
    static const size_t sizes[] = {
        [CELL_ID] = 8, [CELL_FLAG] = 1, [CELL_SIGN] = 1, [CELL_FLOAT] = 4, [CELL_VECTOR] = 12};
    if (packed)
        msgpack_pack_bin(out, page->rows.count * sizes[column.type]);
    else
        msgpack_pack_array(out, page->rows.count);
    for (uint32_t i = 0; i < page->rows.count; i++) {
        const char *cell = (const char *)&page->rows.items[i] + column.offset;
        if (packed)
            msgpack_pack_bin_body(out, cell, sizes[column.type]);
        else
            pack_cell(out, column.type, cell);
    }
}

static void pack_page(const Call *call, const JointBatchParams *params, const Page *page, const SchemaType *names,
                      const Column *columns, uint32_t count) {
    uint32_t wanted = params->columns.given ? value_choices(&params->columns, names) : (1U << count) - 1;
    msgpack_pack_map(call->out, 3 + (uint32_t)__builtin_popcount(wanted));
    put_integer(call->out, "tick", world_counts(call->realm->world).tick);
    put_integer(call->out, "count", page->rows.count);
    put_id(call->out, "next", page->next);
    for (uint32_t i = 0; i < count; i++) {
        if (!(wanted >> i & 1)) continue;
        pack_string(call->out, names->choices[i]);
        pack_column(call->out, page, columns[i], params->packed.flag);
    }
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
    if (!batch_open_objects(&joints, &params->objects, OBJECT_JOINT, call->refusal)) return false;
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
    if (sound) pack_page(call, given, &page, &schema_load_column, load_columns, COUNT_OF(load_columns));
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
    if (sound) pack_page(call, params, &page, &schema_state_column, state_columns, COUNT_OF(state_columns));
    array_free(&page.rows);
    return sound;
}
