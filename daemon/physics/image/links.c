// The caches of links: their colours, and the order of those that are awake.
#include "daemon/physics/image/parts.h"

// The awake ones come first, in their order. A joint that was once linked has a row too, for what it keeps of its last
// link, which is hashed though nothing reads it.
typedef struct {
    uint32_t record;
    uint8_t colour, kind;
    bool a_is_dynamic, b_is_dynamic, in_tree;
} LinkRow;

#define LINK(member, ...) COLUMN(LinkRow, #member, member, __VA_ARGS__)
static const ColumnForm link_columns[] = {
    LINK(record, U32, ANY_NUMBER),
    LINK(colour, U8, RANGE(0, SERIAL_COLOUR)),
    LINK(kind, U8, RANGE(0, LINK_KINDS - 1)),
    LINK(a_is_dynamic, BOOL, ANY_FLAG),
    LINK(b_is_dynamic, BOOL, ANY_FLAG),
    LINK(in_tree, BOOL, ANY_FLAG),
};
const TableForm link_table = {TABLE(LinkRow, "links", link_columns, 2 << SLOT_BITS), .cache = true};

static LinkRow row_of(const Link *link) {
    return (LinkRow){link->record,       link->colour,       link->kind,
                     link->a_is_dynamic, link->b_is_dynamic, link->in_tree != 0};
}

void export_links(const World *world, Image *image) {
    Array(LinkRow) rows = {0};
    for (uint32_t i = 0; i < world->awake_links.count; i++) array_push(&rows, row_of(&world->awake_links.items[i]));
    EACH_SLOT(index, &world->contact_slots) {
        const LinkHome *home = &contact_at(world, index)->home;
        if (home->awake == NONE) array_push(&rows, row_of(&home->link));
    }
    EACH_SLOT(index, &world->joint_slots) {
        const LinkHome *home = &joint_at(world, index)->home;
        if (home->awake == NONE) array_push(&rows, row_of(&home->link));
    }
    EACH_SLOT(index, &world->wheel_slots) {
        const Wheel *wheel = wheel_at(world, index);
        if (wheel->linked && wheel->home.awake == NONE) array_push(&rows, row_of(&wheel->home.link));
    }
    image_put_array(image, &link_table, &rows);
}

// Returns what is wrong with it, or NULL.
static const char *attach(World *world, LinkHome *home, Link link) {
    if (home->link.record != 0) return "it is listed twice";
    link.a_is_dynamic = body_is_dynamic(world, link.a);
    link.b_is_dynamic = body_is_dynamic(world, link.b);
    BodyNode *a = node_at(world, link_dynamic_body(&link)), *b = link.b_is_dynamic ? node_at(world, link.b) : a;
    uint64_t colour = link.colour == SERIAL_COLOUR ? 0 : UINT64_C(1) << link.colour;
    if (a->island != b->island) return "its bodies are in different islands";
    if ((a->colours | b->colours) & colour) return "another link of its bodies has its colour";
    a->colours |= colour;
    b->colours |= colour;
    island_at(world, a->island)->link_count++;
    *home = (LinkHome){link, NONE};
    link_set_awake(world, home, a->awake != NONE);
    return NULL;
}

static const char *link_contact(World *world, const LinkRow *row) {
    if (!slots_in_use(&world->contact_slots, row->record)) return "there is no such contact";
    Contact *contact = contact_at(world, row->record);
    const Pair *pair = pair_at(world, contact->pair);
    uint8_t kind = (uint8_t)(LINK_CONTACT_4 + MANIFOLD_POINTS - contact->point_count);
    uint32_t b = wheel_bearer(world, pair->body_b);
    return attach(world, &contact->home, (Link){pair->body_a, b, row->record, row->colour, .kind = kind});
}

static const char *link_joint(World *world, const LinkRow *row) {
    if (!slots_in_use(&world->joint_slots, row->record)) return "there is no such joint";
    Joint *joint = joint_at(world, row->record);
    Link link = {joint->a,  joint->b,          row->record,       row->colour,
                 row->kind, row->a_is_dynamic, row->b_is_dynamic, row->in_tree};
    if (!joint->linked) {
        joint->home = (LinkHome){link, NONE};
        return NULL;
    }
    link.kind = joint->kind;
    link.in_tree = joint->home.link.in_tree;
    return attach(world, &joint->home, link);
}

static const char *link_wheel(World *world, const LinkRow *row) {
    if (!slots_in_use(&world->wheel_slots, row->record) || !wheel_at(world, row->record)->linked)
        return "there is no such wheel";
    Wheel *wheel = wheel_at(world, row->record);
    return attach(world, &wheel->home,
                  (Link){wheel->chassis, wheel->ground, row->record, row->colour, .kind = LINK_WHEEL});
}

bool import_links(const Import *import) {
    World *world = import->world;
    world->awake_links.count = 0;
    EACH_SLOT(body, &world->body_slots) node_at(world, body)->colours = 0;
    EACH_SLOT(index, &world->joint_slots) joint_at(world, index)->home.link.record = 0;
    EACH_SLOT(index, &world->wheel_slots) wheel_at(world, index)->home.link.record = 0;
    uint32_t count = 0;
    const LinkRow *rows = image_get(import->image, &link_table, &count);
    for (uint32_t i = 0; i < count; i++) {
        const char *fault = rows[i].kind == LINK_WHEEL       ? link_wheel(world, &rows[i])
                            : rows[i].kind >= LINK_CONTACT_4 ? link_contact(world, &rows[i])
                                                             : link_joint(world, &rows[i]);
        if (fault) return image_refuse(import->image, &link_table, i, "%s", fault);
    }
    bool whole = true;
    EACH_SLOT(index, &world->contact_slots) whole &= contact_at(world, index)->home.link.record != 0;
    EACH_SLOT(index, &world->joint_slots)
        whole &= !joint_at(world, index)->linked || joint_at(world, index)->home.link.record != 0;
    EACH_SLOT(index, &world->wheel_slots)
        whole &= !wheel_at(world, index)->linked || wheel_at(world, index)->home.link.record != 0;
    return image_is_sound(import->image) &&
           (whole || image_refuse(import->image, &link_table, NONE, "a contact, a joint or a wheel has none"));
}
