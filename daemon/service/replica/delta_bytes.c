// A delta's bytes: its format's number, its parts in the order of pass_delta, and a checksum.
#include "daemon/service/replica/delta.h"
#include "ipc/framing.h"
#include "schemas/tables.h"

// The ranges are those of the schema.
#define FARTHEST 1e7
#define FASTEST 1e5F
#define FASTEST_SPIN 2e5F
#define LONGEST_OFFSET 1e6F

// A moving body is rounded to so many steps to the metre, and to the m/s or the rad/s.
enum { POSITION_STEPS = 1024, VELOCITY_STEPS = 256 };

enum { MAX_NAMES = 2 * WORLD_MAX_BODIES };

// Item `index` of a list. Reading adds it, so a list grows only as bytes are used up, whatever count they claim.
#define ITEM(bytes, list, index)                                                                                       \
    ((bytes)->out ? (void)0 : array_push(list, (__typeof__(*(list)->items)){0}), &(list)->items[index])

static uint32_t pass_count(Bytes *bytes, uint32_t count, uint32_t most) {
    bytes_u32(bytes, &count, most);
    return count;
}

static void pass_name(Bytes *bytes, const Delta *delta, uint32_t *name) {
    bytes_u32(bytes, name, delta->names.entries.count - 1);
}

static bool pass_flag(Bytes *bytes, bool flag) {
    bytes_flags(bytes, (bool *[]){&flag, NULL});
    return flag;
}

// Its entries from `first` on. A value has the bits of a double.
static void pass_directory(Bytes *bytes, Directory *directory, uint32_t first, uint32_t most, bool with_values) {
    uint32_t end = first + pass_count(bytes, directory->entries.count - first, most);
    for (uint32_t i = first; i < end && !bytes->fault; i++) {
        Text name = directory_name(directory, bytes->out ? i : NONE);
        Value value = {.integer = bytes->out ? directory->entries.items[i].value : 0};
        bytes_text(bytes, &name, MAX_NAME_SIZE);
        if (with_values) bytes_double(bytes, &value.number, 1e30);
        if (bytes->out) continue;
        bytes_require(bytes, name.size > 0 && name_is_printable(name) && directory_find(directory, name) == NONE,
                      "a name is not printable, or comes twice");
        if (!bytes->fault) directory_add(directory, name, value.integer);
    }
}

static void pass_cells(Bytes *bytes, Cells *cells) {
    for (int i = 0; i < 3; i++) {
        int64_t low = cells->low[i];
        bytes_signed(bytes, &low, CELL_REACH);
        uint32_t length = pass_count(bytes, (uint32_t)(cells->high[i] - cells->low[i]), (uint32_t)(CELL_REACH - low));
        cells->low[i] = (int32_t)low;
        cells->high[i] = (int32_t)(low + length);
    }
}

void delta_pass_region(Bytes *bytes, Cells *region) {
    if (pass_flag(bytes, !cells_equal(*region, ALL_CELLS)))
        pass_cells(bytes, region);
    else
        *region = ALL_CELLS;
}

static void pass_head(Bytes *bytes, Delta *delta) {
    bytes_raw(bytes, &delta->to.lineage, sizeof delta->to.lineage);
    bytes_u64(bytes, &delta->to.stamp, UINT64_MAX);
    bytes_u64(bytes, &delta->from, delta->to.stamp);
    bytes_u64(bytes, &delta->to.edition, UINT64_MAX);
    bytes_u64(bytes, &delta->tick, UINT64_C(1) << 53);
    bytes_float(bytes, &delta->tick_rate, 1, 1e4F);
    bytes_float(bytes, &delta->time_scale, 1e-3F, 1e3F);
    bytes_vec(bytes, &delta->gravity, 1e4F);
    delta_pass_region(bytes, &delta->to.region);
    delta_pass_region(bytes, &delta->assumed);
}

static void pass_surface(Bytes *bytes, const Delta *delta, DeltaSurface *item) {
    Surface *surface = &item->surface;
    pass_name(bytes, delta, &item->name);
    bytes_float(bytes, &surface->friction, 0, 1000);
    bytes_float(bytes, &surface->static_friction, 0, 1000);
    bytes_float(bytes, &surface->restitution, 0, 1);
    bytes_float(bytes, &surface->rolling_resistance, 0, 100);
    bytes_float(bytes, &surface->spinning_resistance, 0, 100);
    surface->liquid = pass_flag(bytes, surface->liquid);
    pass_directory(bytes, &item->tags, 0, MAX_SURFACE_LABELS, false);
    pass_directory(bytes, &item->properties, 0, MAX_SURFACE_LABELS, true);
}

static void pass_catalog(Bytes *bytes, Delta *delta) {
    pass_directory(bytes, &delta->names, 1, MAX_NAMES, false);
    uint32_t count = pass_count(bytes, delta->shapes.count, WORLD_MAX_COLLIDERS);
    for (uint32_t i = 0; i < count && !bytes->fault; i++) {
        Shape **shape = ITEM(bytes, &delta->shapes, i);
        *shape = delta_pass_shape(bytes, *shape);
    }
    count = pass_count(bytes, delta->layers.count, WORLD_LAYERS);
    for (uint32_t i = 0; i < count && !bytes->fault; i++) {
        DeltaLayer *layer = ITEM(bytes, &delta->layers, i);
        pass_name(bytes, delta, &layer->name);
        bytes_u64(bytes, &layer->collides, UINT64_MAX);
    }
    count = pass_count(bytes, delta->tag_rules.count, MAX_CONTACT_TAG_RULES);
    for (uint32_t i = 0; i < count && !bytes->fault; i++) {
        DeltaTagRule *rule = ITEM(bytes, &delta->tag_rules, i);
        pass_name(bytes, delta, &rule->a);
        pass_name(bytes, delta, &rule->b);
        bytes_u32(bytes, &rule->rule, TAG_IGNORE);
    }
    count = pass_count(bytes, delta->surfaces.count, WORLD_MAX_SURFACES);
    for (uint32_t i = 0; i < count && !bytes->fault; i++) pass_surface(bytes, delta, ITEM(bytes, &delta->surfaces, i));
}

// A pass through the bodies. Writing finds their parts by their indices, and reading lays those out in order.
typedef struct {
    Bytes *bytes;
    Delta *delta;
    uint32_t slot;    // of the last body
    int64_t place[3]; // of the last moving body, in steps
} Walk;

static void pass_filters(Bytes *bytes, const Delta *delta, ColliderDef *def) {
    uint32_t layer = def->layer + 1; // NONE becomes 0
    bytes_u32(bytes, &layer, delta->names.entries.count);
    def->layer = layer - 1;
    pass_name(bytes, delta, &def->tag);
    bytes_u32(bytes, &def->groups, UINT32_MAX);
    bytes_u32(bytes, &def->filter, UINT32_MAX);
    bytes_u32(bytes, &def->channels, CHANNEL_ALL);
}

static void pass_motions(Bytes *bytes, ColliderDef *def) {
    bytes_vec(bytes, &def->surface_velocity, 1e4F);
    bytes_vec(bytes, &def->one_way, 1);
    bytes_require(bytes, vec_is_zero(def->one_way) || fabsf(vec_length(def->one_way) - 1) < 1e-4F,
                  "a direction is not of unit length");
}

// Each group of fields is left out if it has its defaults.
static void pass_collider(Walk *walk, uint32_t index, bool keeps_shape) {
    Bytes *bytes = walk->bytes;
    Delta *delta = walk->delta;
    DeltaCollider *collider = ITEM(bytes, &delta->colliders, index);
    ColliderDef *def = &collider->def, plain = collider_default_def(NULL);
    plain.layer = NONE;
    if (!bytes->out) *def = plain;
    Quat turn = def->pose.rotation;
    bool posed = !vec_is_zero(def->pose.position) || !vec_is_zero((Vec3){turn.x, turn.y, turn.z});
    bool filtered = def->layer != NONE || def->tag || def->groups != plain.groups || def->filter != plain.filter ||
                    def->channels != plain.channels;
    bool moves = !vec_is_zero(def->surface_velocity) || !vec_is_zero(def->one_way);
    bool dense = def->density != plain.density, labelled = def->user_id != 0;
    bytes_flags(bytes, (bool *[]){&def->sensor, &def->enabled, &posed, &filtered, &moves, &dense, &labelled, NULL});
    if (!keeps_shape) bytes_u32(bytes, &collider->shape, UINT32_MAX);
    bytes_require(bytes, keeps_shape || collider->shape < delta->shapes.count, "a shape is missing");
    pass_name(bytes, delta, &def->surface);
    if (posed) bytes_vec(bytes, &def->pose.position, LONGEST_OFFSET);
    if (posed) bytes_rotation(bytes, &def->pose.rotation);
    if (filtered) pass_filters(bytes, delta, def);
    if (moves) pass_motions(bytes, def);
    if (dense) bytes_float(bytes, &def->density, 1e-3F, 1e9F);
    if (labelled) bytes_u64(bytes, &def->user_id, UINT64_MAX);
    bytes_u32(bytes, &def->material_count, MATERIALS);
    if (!bytes->out) collider->first_material = delta->materials.count;
    for (uint32_t i = 0; i < def->material_count && !bytes->fault; i++)
        pass_name(bytes, delta, ITEM(bytes, &delta->materials, collider->first_material + i));
}

static bool is_user_data(Text text) {
    Framing framing = {0};
    FramingLimits limits = {text.size, text.size, MAX_USER_DATA_DEPTH + 1};
    if (framing_scan(&framing, &limits, text.data, text.size) != FRAMING_COMPLETE || framing.size != text.size)
        return false;
    msgpack_unpacked data;
    msgpack_unpacked_init(&data);
    bool sound = msgpack_unpack_next(&data, text.data, text.size, NULL) == MSGPACK_UNPACK_SUCCESS &&
                 schema_check(&type_user_data, &data.data, &(Refusal){0});
    msgpack_unpacked_destroy(&data);
    return sound;
}

static void pass_structure(Walk *walk, DeltaBody *body) {
    Bytes *bytes = walk->bytes;
    if (!bytes->out) body->structure = walk->delta->structures.count;
    DeltaStructure *structure = ITEM(bytes, &walk->delta->structures, body->structure);
    uint64_t generation = body->state.id >> SLOT_BITS;
    bytes_u64(bytes, &generation, (UINT64_C(1) << (53 - SLOT_BITS)) - 1);
    body->state.id = generation << SLOT_BITS | body->slot;
    bytes_u64(bytes, &body->state.user_id, UINT64_MAX);
    bool named = structure->name != NONE, offset = !vec_is_zero(structure->centre);
    bytes_flags(bytes,
                (bool *[]){&structure->is_static, &structure->ghost, &structure->keeps_shapes, &named, &offset, NULL});
    if (named)
        pass_name(bytes, walk->delta, &structure->name);
    else
        structure->name = NONE;
    pass_name(bytes, walk->delta, &structure->layer);
    bytes_float(bytes, &structure->mass, 1e-6F, 1e12F);
    if (offset) bytes_vec(bytes, &structure->centre, LONGEST_OFFSET);
    // A value that counts as one byte can take nine.
    bytes_text(bytes, &structure->user_data, 9 * MAX_USER_DATA_SIZE);
    bytes_require(bytes, bytes->out || !structure->user_data.size || is_user_data(structure->user_data),
                  "a body's user_data is not plain data");
    if (!bytes->out) structure->first_collider = walk->delta->colliders.count;
    bytes_u32(bytes, &structure->collider_count, MAX_BODY_COLLIDERS);
    uint32_t first_material = walk->delta->materials.count;
    for (uint32_t i = 0; i < structure->collider_count && !bytes->fault; i++)
        pass_collider(walk, structure->first_collider + i, structure->keeps_shapes);
    bytes_require(bytes, walk->delta->colliders.count <= WORLD_MAX_COLLIDERS, "it has too many colliders");
    bytes_require(bytes, walk->delta->materials.count - first_material <= MAX_BODY_MATERIALS,
                  "a body has too many surfaces");
}

static int64_t to_steps(double value, double reach, double steps) {
    double clamped = value > reach ? reach : value > -reach ? value : -reach;
    return (int64_t)(clamped * steps + (value < 0 ? -0.5 : 0.5));
}

static void pass_rounded_position(Walk *walk, Position *position) {
    const int64_t reach = (int64_t)FARTHEST * POSITION_STEPS;
    double *parts[] = {&position->x, &position->y, &position->z};
    for (int i = 0; i < 3; i++) {
        int64_t step = to_steps(*parts[i], FARTHEST, POSITION_STEPS) - walk->place[i];
        bytes_signed(walk->bytes, &step, 2 * reach);
        walk->place[i] += step;
        bytes_require(walk->bytes, llabs(walk->place[i]) <= reach, "a body is too far away");
        *parts[i] = (double)walk->place[i] / POSITION_STEPS;
    }
}

static void pass_rounded_velocity(Bytes *bytes, Vec3 *velocity, float reach) {
    float *parts[] = {&velocity->x, &velocity->y, &velocity->z};
    for (int i = 0; i < 3; i++) {
        int64_t steps = to_steps(*parts[i], reach, VELOCITY_STEPS);
        bytes_signed(bytes, &steps, (int64_t)reach * VELOCITY_STEPS);
        *parts[i] = (float)steps / VELOCITY_STEPS;
    }
}

// In 48 bits: which part is the largest, and the other three as shares of that one, in 15 bits each.
static void pass_rounded_rotation(Bytes *bytes, Quat *rotation) {
    enum { BITS = 15, STEPS = (1 << (BITS - 1)) - 1 };
    float parts[] = {rotation->x, rotation->y, rotation->z, rotation->w};
    uint64_t packed = 0;
    if (bytes->out) {
        for (uint32_t i = 1; i < 4; i++)
            if (fabsf(parts[i]) > fabsf(parts[packed])) packed = i;
        for (uint64_t i = 0, largest = packed; i < 3; i++)
            packed |= (uint64_t)(STEPS + to_steps(parts[(largest + 1 + i) % 4] / parts[largest], 1, STEPS))
                      << (2 + i * BITS);
    }
    bytes_raw(bytes, &packed, 6);
    if (bytes->out) return;
    parts[packed % 4] = STEPS;
    for (uint32_t i = 0; i < 3; i++) parts[(packed + 1 + i) % 4] = (float)(packed >> (2 + i * BITS) & 0x7fff) - STEPS;
    *rotation = quat_normalize((Quat){parts[0], parts[1], parts[2], parts[3]});
}

static void pass_body(Walk *walk, DeltaBody *body) {
    Bytes *bytes = walk->bytes;
    BodyState *state = &body->state;
    body->slot = walk->slot + 1 + pass_count(bytes, body->slot - walk->slot - 1, WORLD_MAX_BODIES);
    walk->slot = body->slot;
    bytes_require(bytes, body->slot < 1U << SLOT_BITS, "an id is out of range");
    bool structured = body->structure != NONE;
    bool moving = body_is_moving(state);
    bytes_flags(bytes, (bool *[]){&body->gone, &structured, &body->has_cells, &moving, &state->teleported,
                                  &state->disabled, NULL});
    if (!bytes->out) body->structure = NONE;
    if (body->gone) return;
    if (structured) pass_structure(walk, body);
    if (body->has_cells) pass_cells(bytes, &body->cells);
    if (moving) {
        pass_rounded_position(walk, &state->position);
        pass_rounded_rotation(bytes, &state->rotation);
        pass_rounded_velocity(bytes, &state->velocity, FASTEST);
        pass_rounded_velocity(bytes, &state->angular_velocity, FASTEST_SPIN);
    } else {
        bytes_double(bytes, &state->position.x, FARTHEST);
        bytes_double(bytes, &state->position.y, FARTHEST);
        bytes_double(bytes, &state->position.z, FARTHEST);
        bytes_rotation(bytes, &state->rotation);
    }
}

static void pass_delta(Bytes *bytes, Delta *delta) {
    pass_head(bytes, delta);
    pass_catalog(bytes, delta);
    Walk walk = {.bytes = bytes, .delta = delta};
    uint32_t count = pass_count(bytes, delta->bodies.count, 1U << SLOT_BITS);
    for (uint32_t i = 0; i < count && !bytes->fault; i++) pass_body(&walk, ITEM(bytes, &delta->bodies, i));
}

void delta_write(Delta *delta, msgpack_sbuffer *out) {
    Bytes bytes = {.out = out};
    bytes_raw(&bytes, &(uint8_t){DELTA_FORMAT}, 1);
    pass_delta(&bytes, delta);
    uint32_t checksum = (uint32_t)hash_bytes(0, out->data, out->size);
    bytes_raw(&bytes, &checksum, sizeof checksum);
}

bool delta_read(Delta *delta, const char *data, size_t size, Refusal *refusal) {
    uint32_t checksum = 0;
    if (size <= sizeof checksum) return refuse(refusal, REFUSED_INVALID, NULL, "is too short to be one");
    if (data[0] != DELTA_FORMAT)
        return refuse(refusal, REFUSED_INVALID, NULL, "is no delta, or of format %u, and this daemon reads format %d",
                      (uint8_t)data[0], DELTA_FORMAT);
    size -= sizeof checksum;
    memcpy(&checksum, data + size, sizeof checksum);
    Bytes bytes = {.next = data + 1, .end = data + size};
    bytes_require(&bytes, checksum == (uint32_t)hash_bytes(0, data, size), "its checksum is wrong");
    directory_add(&delta->names, text_of("default"), 0);
    pass_delta(&bytes, delta);
    bytes_require(&bytes, bytes.next == bytes.end, "it has bytes left over");
    return !bytes.fault || refuse(refusal, REFUSED_INVALID, NULL, "is damaged: %s", bytes.fault);
}

bool delta_has_shapes(const char *data, size_t size) {
    if (size == 0) return false;
    Bytes bytes = {.next = data + 1, .end = data + size};
    pass_head(&bytes, &(Delta){0});
    for (uint32_t names = pass_count(&bytes, 0, MAX_NAMES); names > 0 && !bytes.fault; names--)
        bytes_text(&bytes, &(Text){0}, MAX_NAME_SIZE);
    return pass_count(&bytes, 0, WORLD_MAX_COLLIDERS) > 0;
}

void delta_free_surface(DeltaSurface *surface) {
    directory_free(&surface->tags);
    directory_free(&surface->properties);
}

void delta_free(Delta *delta) {
    for (uint32_t i = 0; i < delta->shapes.count; i++) shape_release(delta->shapes.items[i]);
    for (uint32_t i = 0; i < delta->surfaces.count; i++) delta_free_surface(&delta->surfaces.items[i]);
    directory_free(&delta->names);
    array_free(&delta->shapes);
    array_free(&delta->layers);
    array_free(&delta->tag_rules);
    array_free(&delta->surfaces);
    array_free(&delta->bodies);
    array_free(&delta->structures);
    array_free(&delta->colliders);
    array_free(&delta->materials);
}
