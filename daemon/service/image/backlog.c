// The orders of soft bodies that are pending, and why others were refused.
#include "daemon/service/image/parts.h"
#include "daemon/service/soft/order.h"

typedef struct {
    BodyId body;
    FabricKind kind;
    Bytes reason; // if it was refused, and then the rest is not used
    FabricForm form;
    Bytes path;
    uint32_t shape, grip_count;
    Placement place;
    bool asleep;
} OrderRow;

#define ORDER(member, ...) COLUMN(OrderRow, #member, member, __VA_ARGS__)
#define FORM(member, ...) COLUMN(OrderRow, #member, form.member, __VA_ARGS__)
static const ColumnForm order_columns[] = {
    ORDER(body, U64, ANY_ID),
    ORDER(kind, U32, RANGE(0, FABRIC_SOLID)),
    ORDER(reason, BYTES, ANY_NUMBER),
    FORM(type, U32, RANGE(0, FORM_MESH)),
    FORM(filled, BOOL, ANY_FLAG),
    FORM(size, F32, RANGE(0, 1e6)),
    FORM(segments, U32, RANGE(0, FABRIC_MAX_PARTICLES)),
    FORM(radius, F32, RANGE(0, 1e6)),
    FORM(cell_size, F32, RANGE(0, 1e6)),
    ORDER(path, BYTES, RANGE(0, MAX_ROPE_POINTS * sizeof(Vec3))),
    ORDER(shape, U32, ANY_NUMBER),
    ORDER(grip_count, U32, RANGE(0, 2 * MAX_SOFT_GRIPS)),
    COLUMN(OrderRow, "position", place.position, F64, WITHIN(IMAGE_REACH)),
    COLUMN(OrderRow, "rotation", place.rotation, F32, UNIT_LENGTH),
    ORDER(asleep, BOOL, ANY_FLAG),
};
static const TableForm order_table = {TABLE(OrderRow, "soft_orders", order_columns, MAX_UNBUILT_BODIES)};

// They are in the order of their bodies.
typedef struct {
    Grip grip;
    Bytes indices;
} GripRow;

#define GRIP(title, member, ...) COLUMN(GripRow, title, grip.member, __VA_ARGS__)
#define SELECTION(member, ...) COLUMN(GripRow, #member, grip.selection.member, __VA_ARGS__)
static const ColumnForm grip_columns[] = {
    SELECTION(by, U32, RANGE(0, BY_NEAR)),
    SELECTION(in_form, BOOL, ANY_FLAG),
    SELECTION(low, F64, WITHIN(1e7)),
    SELECTION(high, F64, WITHIN(1e7)),
    SELECTION(radius, F32, RANGE(0, 1e5)),
    COLUMN(GripRow, "indices", indices, BYTES, RANGE(0, MAX_SELECTED * sizeof(uint32_t))),
    GRIP("attaches", attaches, BOOL, ANY_FLAG),
    GRIP("holder", holder, U64, ANY_ID),
    GRIP("position", seat.position, F32, WITHIN(2 * SOFT_MAX_SPAN)),
    GRIP("rotation", seat.rotation, F32, UNIT_LENGTH),
    GRIP("stiffness", options.stiffness, F32, RANGE(0, 1e12)),
    GRIP("damping", options.damping, F32, RANGE(0, 1e12)),
    GRIP("one_way", options.one_way, BOOL, ANY_FLAG),
};
static const TableForm grip_table = {
    TABLE(GripRow, "soft_grips", grip_columns, 2 * MAX_SOFT_GRIPS * MAX_UNBUILT_BODIES)};

static OrderRow row_of(Unbuilt unbuilt, ShapeList *shapes) {
    const Order *order = unbuilt.order;
    const Recipe *recipe = order->recipe;
    OrderRow row = {unbuilt.body, order->kind, .grip_count = order->grips.count, .place = order->place,
                    .asleep = order->asleep};
    if (!recipe) {
        row.reason = bytes_of(order->reason, strlen(order->reason), 1);
        return row;
    }
    row.form = recipe->form;
    if (recipe->shape)
        row.shape = shape_list_row(shapes, recipe->shape);
    else
        row.path = bytes_of(recipe->path, recipe->form.point_count, sizeof(Vec3));
    return row;
}

void export_backlog(const Backlog *backlog, Image *image, ShapeList *shapes) {
    Array(OrderRow) orders = {0};
    Array(GripRow) grips = {0};
    for (uint32_t i = 0; i < backlog->bodies.count; i++) {
        const Order *order = backlog->bodies.items[i].order;
        array_push(&orders, row_of(backlog->bodies.items[i], shapes));
        for (uint32_t k = 0; k < order->grips.count; k++) {
            const IndexArray *indices = &order->grips.items[k].selection.indices;
            array_push(&grips,
                       (GripRow){order->grips.items[k], bytes_of(indices->items, indices->count, sizeof(uint32_t))});
        }
    }
    image_put_array(image, &order_table, &orders);
    image_put_array(image, &grip_table, &grips);
}

static Grip grip_of(const GripRow *row) {
    Grip grip = row->grip;
    uint32_t count = row->indices.size / sizeof(uint32_t);
    array_resize(&grip.selection.indices, count);
    if (count > 0) memcpy(grip.selection.indices.items, row->indices.data, count * sizeof(uint32_t));
    return grip;
}

// The rest of a form is checked when it is built. Returns NULL if it is not sound.
static Order *read_order(RealmImport *import, const OrderRow *row, const GripRow *grips) {
    if (row->reason.size > 0)
        return order_reason_is_sound(bytes_text(row->reason)) ? order_create_refused(row->kind, bytes_text(row->reason))
                                                              : NULL;
    FabricForm form = row->form;
    Shape *shape = NULL;
    if (form.type == FORM_MESH) {
        shape = row->shape < import->shapes.shapes.count ? import->shapes.shapes.items[row->shape] : NULL;
        if (!shape || (shape->type != SHAPE_MESH && shape->type != SHAPE_HULL)) return NULL;
    } else if (form.type == FORM_ROPE) {
        form.points = image_align(import->image, row->path);
        form.point_count = row->path.size / sizeof(Vec3);
    }
    Order *order = order_create(recipe_create(form, shape), row->place);
    order->asleep = row->asleep;
    for (uint32_t i = 0; i < row->grip_count; i++) array_push(&order->grips, grip_of(&grips[i]));
    return order;
}

bool import_backlog(RealmImport *import) {
    Realm *realm = import->realm;
    uint32_t count = 0, total = 0;
    const OrderRow *rows = image_get(import->image, &order_table, &count);
    for (uint32_t i = 0; i < count; i++) total += rows[i].grip_count;
    const GripRow *grips = image_get_exactly(import->image, &grip_table, total);
    if (!grips) return false;
    for (uint32_t i = 0; i < count; grips += rows[i++].grip_count) {
        BodyId body = rows[i].body;
        if (!body_exists(realm->world, body) || !body_is_soft(realm->world, body) || soft_fabric(realm->world, body) ||
            backlog_find(&realm->backlog, body))
            return image_refuse(import->image, &order_table, i, "its body is not one that lacks a fabric and an order");
        Order *order = read_order(import, &rows[i], grips);
        if (!order) return image_refuse(import->image, &order_table, i, "`reason` is not text, or `shape` is no mesh");
        backlog_add(&realm->backlog, body, order);
        order_release(order);
    }
    SoftCounts softs = world_soft_counts(realm->world);
    if (softs.bodies > MAX_SOFT_BODIES)
        return image_refuse(import->image, &order_table, NONE, "there are too many soft bodies");
    return softs.pending == count || image_refuse(import->image, &order_table, NONE, "a pending soft body has none");
}
