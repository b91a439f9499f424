// How near each body is to sleep. It is imported last, since making joints wakes bodies.
#include "daemon/physics/image/parts.h"

typedef struct {
    BodyId body;
    float still_time;
    uint64_t born;
    bool slept;
} SleepRow;

#define SLEEP(member, ...) COLUMN(SleepRow, #member, member, __VA_ARGS__)
static const ColumnForm sleep_columns[] = {
    SLEEP(body, U64, ANY_ID),
    SLEEP(still_time, F32, RANGE(0, FLT_MAX)),
    SLEEP(born, U64, ANY_ID),
    SLEEP(slept, BOOL, ANY_FLAG),
};
static const TableForm sleep_table = {TABLE(SleepRow, "sleep", sleep_columns, WORLD_MAX_BODIES)};

void export_sleep(const World *world, Image *image) {
    Array(SleepRow) rows = {0};
    EACH_SLOT(body, &world->body_slots) {
        array_push(&rows, (SleepRow){slots_id(&world->body_slots, body), body_at(world, body)->still_time,
                                     detail_at(world, body)->born, node_at(world, body)->slept});
    }
    image_put_array(image, &sleep_table, &rows);
}

bool import_sleep(const Import *import) {
    uint32_t count = 0;
    const SleepRow *rows = image_get(import->image, &sleep_table, &count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t body = import_body(import, &sleep_table, i, rows[i].body);
        if (!body) return false;
        body_at(import->world, body)->still_time = rows[i].still_time;
        detail_at(import->world, body)->born = rows[i].born;
        node_at(import->world, body)->slept = rows[i].slept;
    }
    return image_is_sound(import->image);
}
