// Soft bodies. All that they carry is named state. Their hubs have been made as bodies without colliders.
#include "daemon/physics/image/parts.h"
#include "daemon/physics/soft/soft.h"
#include "schemas/soft_numbers.h"

typedef struct {
    BodyId body;
    uint32_t fabric; // its row, or NONE while it is pending
    uint32_t pin_count, snag_count;
    bool enabled, supported;
    Position origin;
    SoftMaterial material;
} SoftRow;

// clang-format off
#define SOFT(member, ...) COLUMN(SoftRow, #member, member, __VA_ARGS__)
#define MATERIAL(member, ...) COLUMN(SoftRow, #member, material.member, __VA_ARGS__)
#define NUMBER_COLUMN(name, member, low, high, ...) COLUMN(SoftRow, #name, material.member, F32, RANGE(low, high)),
#define FLAG_COLUMN(name, member, ...) COLUMN(SoftRow, #name, material.member, BOOL, ANY_FLAG),
static const ColumnForm soft_columns[] = {
    SOFT(body, U64, ANY_ID),
    SOFT(fabric, U32, ANY_NUMBER),
    SOFT(pin_count, U32, RANGE(0, FABRIC_MAX_PARTICLES)),
    SOFT(snag_count, U32, ANY_NUMBER),
    SOFT(enabled, BOOL, ANY_FLAG),
    SOFT(supported, BOOL, ANY_FLAG),
    SOFT(origin, F64, WITHIN(IMAGE_REACH)),
    MATERIAL(solver, U32, RANGE(0, SOFT_FEM)),
    MATERIAL(surface, U32, ANY_NUMBER),
    MATERIAL(own_wind, BOOL, ANY_FLAG),
    MATERIAL(wind, F32, WITHIN(SOFT_MAX_WIND)),
    SOFT_NUMBERS(NUMBER_COLUMN)
    SOFT_FLAGS(FLAG_COLUMN)
};
// clang-format on
static const TableForm soft_table = {TABLE(SoftRow, "soft_bodies", soft_columns, WORLD_MAX_BODIES)};

// These five are in the order of their bodies.

static const ColumnForm particle_columns[] = {
    COLUMN(Particle, "position", position, F32, WITHIN(IMAGE_REACH)),
    COLUMN(Particle, "velocity", velocity, F32, WITHIN(IMAGE_SPEED)),
};
static const TableForm particle_table = {TABLE(Particle, "particles", particle_columns, NONE - 1)};

#define PIN(member, ...) COLUMN(SoftPin, #member, member, __VA_ARGS__)
static const ColumnForm pin_columns[] = {
    PIN(particle, U32, ANY_NUMBER),        PIN(position, F64, WITHIN(IMAGE_REACH)),
    PIN(target, F64, WITHIN(IMAGE_REACH)), PIN(seconds, F64, RANGE(0, 0x1p54)),
    PIN(force, F32, ANY_FINITE),
};
static const TableForm pin_table = {TABLE(SoftPin, "pins", pin_columns, NONE - 1)};

static const ColumnForm snag_columns[] = {{"key", 0, sizeof(uint64_t), CELL_U64, ANY_NUMBER}};
static const TableForm snag_table = {TABLE(uint64_t, "snags", snag_columns, NONE - 1)};

// A body that is `supported` has one for each particle.
static const ColumnForm support_columns[] = {{"force", 0, sizeof(Vec3), CELL_F32, WITHIN(1e30)}};
static const TableForm support_table = {TABLE(Vec3, "supports", support_columns, NONE - 1)};

// They only start the solver off, and how many a body has is up to that.
static const ColumnForm tension_columns[] = {{"tension", 0, sizeof(float), CELL_F32, WITHIN(1e30)}};
static const TableForm tension_table = {TABLE(float, "soft_tensions", tension_columns, NONE - 1), .cache = true};

void export_softs(const World *world, Image *image) {
    if (!world->softs) return;
    FabricList fabrics = {0};
    Array(SoftRow) rows = {0};
    Array(Particle) particles = {0};
    Array(SoftPin) pins = {0};
    KeyArray snags = {0};
    Array(Vec3) supports = {0};
    Array(float) tensions = {0};
    EACH_SLOT(body, &world->body_slots) {
        if (!body_is_hub(world, body)) continue;
        const Soft *soft = soft_of(world, body);
        array_push(&rows,
                   (SoftRow){slots_id(&world->body_slots, body),
                             soft->fabric ? fabric_list_row(&fabrics, soft->fabric) : NONE, soft->pins.count,
                             soft->snags.count, soft->enabled, soft->supports.count > 0, soft->origin, soft->material});
        for (uint32_t i = 0; soft->fabric && i < soft->fabric->particle_count; i++)
            array_push(&particles, soft->particles.items[i]);
        for (uint32_t i = 0; i < soft->pins.count; i++) array_push(&pins, soft->pins.items[i]);
        for (uint32_t i = 0; i < soft->snags.count; i++) array_push(&snags, soft->snags.items[i]);
        for (const Quad *force = soft->supports.items; force < array_end(&soft->supports); force++)
            array_push(&supports, (Vec3){(*force)[0], (*force)[1], (*force)[2]});
        for (uint32_t i = 0; i < soft->tensions.count; i++) array_push(&tensions, soft->tensions.items[i]);
    }
    export_fabrics(&fabrics, image);
    image_put_array(image, &soft_table, &rows);
    image_put_array(image, &particle_table, &particles);
    image_put_array(image, &pin_table, &pins);
    image_put_array(image, &snag_table, &snags);
    image_put_array(image, &support_table, &supports);
    image_put_array(image, &tension_table, &tensions);
    fabric_list_free(&fabrics);
}

// The rows that no body has taken yet.
typedef struct {
    FabricList fabrics;
    const Particle *particles;
    const SoftPin *pins;
    const uint64_t *snags;
    const Vec3 *supports;
    uint32_t particle_count, pin_count, support_count, snag_count;
} Stock;

// Each of these returns what is wrong, or NULL.

static const char *check_hub(const World *world, uint32_t body, const SoftRow *row) {
    const BodyDetail *detail = detail_at(world, body);
    BodyOptions options = detail->options;
    MassOverrides overrides = body_mass_overrides(world, row->body);
    if (body_is_hub(world, body)) return "its body is listed twice";
    if (detail->type != BODY_DYNAMIC || detail->collider_count > 0 || overrides.has_centre || overrides.has_inertia ||
        options.translation_locks || options.rotation_locks || options.ccd || options.steered)
        return "its body has what only a rigid one can";
    if (node_at(world, body)->disabled == (row->enabled && row->fabric != NONE))
        return "its body disagrees about being enabled";
    return row->material.surface < world->surfaces.count ? NULL : "there is no such surface";
}

static const char *take_pins(Soft *soft, uint32_t count, Stock *stock) {
    if (count > stock->pin_count) return "`pins` has too few rows";
    for (uint32_t i = 0; i < count; i++) {
        SoftPin pin = stock->pins[i];
        if (pin.particle >= soft->fabric->particle_count || (i > 0 && pin.particle <= stock->pins[i - 1].particle))
            return "its pins must be of its particles, in rising order";
        array_push(&soft->pins, pin);
    }
    stock->pins += count, stock->pin_count -= count;
    return NULL;
}

static const char *take_snags(Soft *soft, uint32_t count, Stock *stock) {
    if (count > stock->snag_count) return "`snags` has too few rows";
    for (uint32_t i = 0; i < count; i++) array_push(&soft->snags, stock->snags[i]);
    stock->snags += count, stock->snag_count -= count;
    return NULL;
}

static const char *take_supports(Soft *soft, Stock *stock) {
    uint32_t count = soft->fabric->particle_count;
    if (count > stock->support_count) return "`supports` has too few rows";
    for (uint32_t i = 0; i < count; i++) array_push(&soft->supports, quad_from(stock->supports[i]));
    stock->supports += count, stock->support_count -= count;
    return NULL;
}

static void take_particles(Soft *soft, Stock *stock) {
    uint32_t count = soft->fabric->particle_count;
    for (uint32_t i = 0; i < count; i++) soft->particles.items[i] = stock->particles[i];
    stock->particles += count, stock->particle_count -= count;
}

static const char *add_soft(World *world, uint32_t body, const SoftRow *row, Stock *stock) {
    const char *fault = check_hub(world, body, row), *field = NULL;
    if (fault) return fault;
    Soft *soft = soft_add(world, body, &row->material);
    soft->enabled = row->enabled;
    if (row->fabric == NONE) return NULL;
    if (row->fabric >= stock->fabrics.fabrics.count) return "there is no such fabric";
    Fabric *fabric = stock->fabrics.fabrics.items[row->fabric];
    if (fabric->particle_count > stock->particle_count) return "`particles` has too few rows";
    fault = soft_material_fault(&row->material, fabric, &field);
    if (fault) return fault;
    soft_take_fabric(world, soft, fabric);
    soft->origin = row->origin;
    take_particles(soft, stock);
    fault = take_pins(soft, row->pin_count, stock);
    if (!fault) fault = take_snags(soft, row->snag_count, stock);
    if (!fault && row->supported) fault = take_supports(soft, stock);
    if (!fault) soft_resume(world, soft);
    return fault;
}

static bool import_tensions(const Import *import, const SoftRow *rows, uint32_t count) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < count; i++) total += soft_of(import->world, slot_of_id(rows[i].body))->tensions.count;
    const float *next = image_get_exactly(import->image, &tension_table, total < NONE ? (uint32_t)total : NONE);
    for (uint32_t i = 0; next && i < count; i++) {
        Soft *soft = soft_of(import->world, slot_of_id(rows[i].body));
        for (uint32_t k = 0; k < soft->tensions.count; k++) soft->tensions.items[k] = *next++;
    }
    return next != NULL;
}

bool import_softs(const Import *import) {
    Image *image = import->image;
    Stock stock = {0};
    import_fabrics(&stock.fabrics, image);
    stock.particles = image_get(image, &particle_table, &stock.particle_count);
    stock.pins = image_get(image, &pin_table, &stock.pin_count);
    stock.snags = image_get(image, &snag_table, &stock.snag_count);
    stock.supports = image_get(image, &support_table, &stock.support_count);
    uint32_t count = 0;
    const SoftRow *rows = image_get(image, &soft_table, &count);
    for (uint32_t i = 0; i < count && image_is_sound(image); i++) {
        uint32_t body = import_body(import, &soft_table, i, rows[i].body);
        const char *fault = body ? add_soft(import->world, body, &rows[i], &stock) : NULL;
        if (fault) image_refuse(image, &soft_table, i, "%s", fault);
    }
    if (stock.particle_count || stock.pin_count || stock.snag_count || stock.support_count)
        image_refuse(image, &soft_table, NONE, "some particles, pins, snags or supports belong to none");
    fabric_list_free(&stock.fabrics);
    return image_is_sound(image) && (!import->caches || import_tensions(import, rows, count));
}

bool check_softs(const Import *import) {
    World *world = import->world;
    if (!world->softs) return true;
    bool tied = false;
    EACH_SLOT(index, &world->softs->slots) {
        BodyId id = slots_id(&world->body_slots, soft_at(world, index)->body);
        uint32_t followers = 0;
        body_followers(world, id, &followers);
        tied |= followers > 0 || body_next_joint(world, id, 0) != 0;
    }
    EACH_SLOT(index, &world->wheel_slots) tied |= body_is_hub(world, wheel_at(world, index)->ground);
    return !tied || image_refuse(import->image, &soft_table, NONE, "one has a joint, a follower or a wheel");
}
