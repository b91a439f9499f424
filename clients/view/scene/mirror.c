#include "clients/view/scene/mirror.h"

#include "clients/view/scene/palette.h"
#include "daemon/base/memory.h"
#include "ipc/message.h"
#include "jobs/clock.h"

#include <inttypes.h>
#include <stdio.h>

// A static body that reaches further than this, in metres, is coloured as ground.
#define GROUND_REACH 10

Body *mirror_find(const Mirror *mirror, uint64_t id) {
    uint32_t index = map_get(&mirror->by_id, id);
    return index == NONE ? NULL : &mirror->bodies.items[index];
}

const Body *mirror_body_at(Mirror *mirror, uint32_t row) {
    uint64_t id = mirror->frame->id[row];
    uint32_t *index = &mirror->by_row.items[row];
    if (*index >= mirror->bodies.count || mirror->bodies.items[*index].id != id) *index = map_get(&mirror->by_id, id);
    return *index == NONE ? NULL : &mirror->bodies.items[*index];
}

RigKind mirror_rig_kind(const Mirror *mirror, uint64_t rig) {
    uint32_t kind = rig ? map_get(&mirror->rig_kinds, rig) : NONE;
    return kind == NONE ? RIG_KIND_OTHER : kind;
}

static void remove_body(Mirror *mirror, uint64_t id) {
    uint32_t index = map_get(&mirror->by_id, id);
    if (index == NONE) return;
    Body *body = &mirror->bodies.items[index];
    for (uint32_t i = 0; i < body->part_count; i++) body->parts[i].shape->users--;
    free(body->parts);
    skin_free(body->skin);
    map_set(&mirror->by_id, mirror->bodies.items[mirror->bodies.count - 1].id, index);
    map_remove(&mirror->by_id, id);
    array_remove(&mirror->bodies, index);
}

// After a restore, or when we have fallen too far behind. Most ids still mean what they did, so the old bodies stand in
// until the new list is whole, and a world that is reset many times a second does not flicker.
static void begin_relisting(Mirror *mirror) {
    map_free(&mirror->liquids);
    map_free(&mirror->ragdoll_colors);
    shapes_forget_ids(&mirror->shapes);
    mirror->revision = 0;
    mirror->cursor[0] = '\0';
    mirror->listing++;
    mirror->relisting = true;
}

static void end_pages(Mirror *mirror, uint64_t revision) {
    for (uint32_t i = mirror->relisting ? mirror->bodies.count : 0; i-- > 0;)
        if (mirror->bodies.items[i].listing != mirror->listing) remove_body(mirror, mirror->bodies.items[i].id);
    shapes_drop_unused(&mirror->shapes);
    mirror->revision = revision;
    mirror->relisting = false;
    mirror->described = true;
}

static uint64_t hash_name(Datum name) {
    return name.type == MSGPACK_OBJECT_STR ? hash_bytes(0, name.via.str.ptr, name.via.str.size) : 0;
}

static bool is_liquid(Mirror *mirror, Link *link, Datum surface) {
    uint64_t key = hash_name(surface);
    if (map_get(&mirror->liquids, key) == NONE) {
        const char *name = link_quote(link, datum_as_text(link->zone, surface));
        map_set(&mirror->liquids, key,
                field_flag(link_call(link, mirror->name, "surface.get", "'surface': %s", name), "liquid"));
    }
    return map_get(&mirror->liquids, key) == 1;
}

static void add_part(Mirror *mirror, Link *link, Body *body, Datum collider) {
    Shape *shape = shapes_find(&mirror->shapes, field_integer(collider, "shape"));
    if (!shape || !field_flag(collider, "enabled")) return;
    shape->users++;
    Part part = {
        .pose = {datum_as_vector(datum_get(collider, "position")), datum_as_rotation(datum_get(collider, "rotation"))},
        .shape = shape,
        .kind = field_flag(collider, "sensor") ? PART_SENSOR : PART_SOLID,
        .layer = (uint32_t)hash_name(datum_get(collider, "layer")),
    };
    if (is_liquid(mirror, link, datum_get(collider, "surface"))) part.kind = PART_LIQUID;
    body->reach = float_max(body->reach, vec_length(part.pose.position) + shape->reach);
    body->parts[body->part_count++] = part;
}

static bool read_color(Datum user_data, Color *color) {
    char text[9];
    message_copy_text(message_find(&user_data, "color"), text, sizeof text);
    if (strlen(text) != 7 || text[0] != '#' || strspn(text + 1, "0123456789abcdefABCDEF") != 6) return false;
    *color = color_hex((uint32_t)strtoul(text + 1, NULL, 16), 255);
    return true;
}

static Color default_color(const Body *body) {
    if (body->rig || body->kind == BODY_DYNAMIC) return palette_pleasant(body->rig ? body->rig : body->id);
    if (body->kind == BODY_KINEMATIC) return COLOR_KINEMATIC;
    return body->reach > GROUND_REACH ? COLOR_GROUND : COLOR_STATIC;
}

// A fabric never changes, so a body that is described again keeps its skin.
static void find_skin(Mirror *mirror, Link *link, Body *body, Datum soft) {
    if (!field_is(soft, "status", "built")) return;
    if (!mirror->has_particles)
        mirror->has_particles = link_check(link, atoll_want_particles(mirror->reader, &link->error));
    Body *old = mirror_find(mirror, body->id);
    if (old && old->skin && old->listing == body->listing) {
        body->skin = old->skin;
        old->skin = NULL;
    } else {
        body->skin = skin_fetch(link, mirror->name, body->id);
    }
    if (body->skin) body->skin->radius = field_number(soft, "particle_radius");
}

static void put_body(Mirror *mirror, Link *link, Datum report) {
    Datum colliders = datum_get(report, "colliders");
    Body body = {
        .id = field_integer(report, "id"),
        .rig = field_integer(report, "rig"),
        .replaces = field_integer(report, "replaces"),
        .kind = field_is(report, "type", "dynamic") ? BODY_DYNAMIC : BODY_STATIC,
        .mass = field_number(report, "mass"),
        .reports_contacts = field_flag(report, "contact_events"),
        .layer = (uint32_t)hash_name(datum_get(report, "layer")),
        .listing = mirror->listing,
        .parts = memory_resize(NULL, datum_count(colliders) ? datum_count(colliders) : 1, sizeof(Part)),
    };
    if (field_is(report, "type", "kinematic")) body.kind = BODY_KINEMATIC;
    for (uint32_t i = 0; i < datum_count(colliders); i++) add_part(mirror, link, &body, datum_at(colliders, i));
    find_skin(mirror, link, &body, datum_get(report, "soft"));
    body.color = default_color(&body);
    body.painted = read_color(datum_get(report, "user_data"), &body.color);
    remove_body(mirror, body.id);
    map_set(&mirror->by_id, body.id, mirror->bodies.count);
    array_push(&mirror->bodies, body);
}

static RigKind kind_of_rig(Datum rig) {
    if (field_is(rig, "type", "character")) return RIG_KIND_CHARACTER;
    if (field_is(rig, "type", "vehicle")) return RIG_KIND_VEHICLE;
    return field_is(rig, "type", "skateboard") ? RIG_KIND_SKATEBOARD : RIG_KIND_OTHER;
}

static void read_rigs(Mirror *mirror, Datum page) {
    Datum removed = datum_get(datum_get(page, "removed"), "rigs"), rigs = datum_get(page, "rigs");
    for (uint32_t i = 0; i < datum_count(removed); i++) {
        map_remove(&mirror->rig_kinds, datum_as_integer(datum_at(removed, i)));
        map_remove(&mirror->ragdoll_colors, datum_as_integer(datum_at(removed, i)));
    }
    for (uint32_t i = 0; i < datum_count(rigs); i++) {
        Datum rig = datum_at(rigs, i);
        map_set(&mirror->rig_kinds, field_integer(rig, "id"), kind_of_rig(rig));
        uint64_t ragdoll = field_integer(rig, "ragdoll");
        const Body *body = ragdoll ? mirror_find(mirror, field_integer(rig, "body")) : NULL;
        if (body) map_set(&mirror->ragdoll_colors, ragdoll, body->color.r << 16 | body->color.g << 8 | body->color.b);
    }
}

// Returns false if it is no use asking again for now.
static bool read_page(Mirror *mirror, Link *link) {
    bool first = mirror->revision == 0 && !mirror->cursor[0];
    Datum page = mirror->cursor[0]
                     ? link_call(link, mirror->name, "world.describe", "'cursor': %s", link_quote(link, mirror->cursor))
                     : link_call(link, mirror->name, "world.describe", "'since': %" PRIu64, mirror->revision);
    if (link_failed(link)) {
        bool stale = link->error.status == ATOLL_REFUSED && strcmp(link->error.code, "stale") == 0;
        if (stale) begin_relisting(mirror);
        return stale && !first;
    }
    mirror->epoch = field_integer(page, "epoch");
    Datum removed = datum_get(datum_get(page, "removed"), "bodies"), bodies = datum_get(page, "bodies");
    for (uint32_t i = 0; i < datum_count(removed); i++) remove_body(mirror, datum_as_integer(datum_at(removed, i)));
    shapes_fetch(&mirror->shapes, link, mirror->name, bodies);
    for (uint32_t i = 0; i < datum_count(bodies); i++) put_body(mirror, link, datum_at(bodies, i));
    read_rigs(mirror, page);
    if (!message_copy_text(message_find(&page, "cursor"), mirror->cursor, sizeof mirror->cursor))
        end_pages(mirror, field_integer(page, "revision"));
    link_forget(link);
    return true;
}

static bool take_frame(Mirror *mirror, const Mirror *parent, Link *link, double now) {
    if (!link_check(link, atoll_frame(mirror->reader, &mirror->frame, &link->error)) ||
        !link_check(link, atoll_drawn_pose_with(mirror->drawn, mirror->frame, now, parent ? parent->drawn : NULL,
                                                &mirror->posed, &link->error)))
        return false;
    while (mirror->by_row.count < mirror->frame->count) array_push(&mirror->by_row, NONE);
    return true;
}

bool mirror_update(Mirror *mirror, const Mirror *parent, Link *link, double now, int64_t deadline) {
    if (!take_frame(mirror, parent, link, now)) return false;
    bool had_particles = mirror->has_particles;
    while (!mirror->described || mirror->cursor[0] || mirror->revision < mirror->frame->revision)
        if (!read_page(mirror, link) || clock_now() > deadline) break;
    return !link->broken && (had_particles == mirror->has_particles || take_frame(mirror, parent, link, now));
}

void mirror_pose_skins(Mirror *mirror) {
    const AtollFrame *frame = mirror->posed;
    for (uint32_t i = 0; i < frame->soft_count; i++) {
        const Body *body = mirror_body_at(mirror, frame->soft[i].row);
        if (body && body->skin) skin_pose(body->skin, &frame->soft[i], frame->sequence);
    }
}

Mirror *mirror_open(Link *link, const char *name, bool cosmetic) {
    AtollReader *reader = atoll_attach(link->client, name, &link->error);
    if (!link_check(link, reader ? ATOLL_OK : link->error.status)) return NULL;
    Mirror *mirror = memory_allocate(1, sizeof *mirror);
    *mirror = (Mirror){.cosmetic = cosmetic, .reader = reader, .drawn = atoll_drawn_create(NULL)};
    if (!mirror->drawn) memory_run_out(1, sizeof *mirror);
    snprintf(mirror->name, sizeof mirror->name, "%s", name);
    return mirror;
}

void mirror_close(Mirror *mirror) {
    for (uint32_t i = 0; i < mirror->bodies.count; i++) {
        free(mirror->bodies.items[i].parts);
        skin_free(mirror->bodies.items[i].skin);
    }
    array_free(&mirror->bodies);
    map_free(&mirror->by_id);
    map_free(&mirror->rig_kinds);
    map_free(&mirror->ragdoll_colors);
    map_free(&mirror->liquids);
    shapes_free(&mirror->shapes);
    array_free(&mirror->by_row);
    atoll_drawn_destroy(mirror->drawn);
    atoll_detach(mirror->reader);
    free(mirror);
}
