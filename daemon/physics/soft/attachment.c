// Making and ending attachments, and what edits of their rigid bodies do to them.
#include "daemon/physics/api/touch.h"
#include "daemon/physics/soft/hub.h"
#include "daemon/physics/soft/soft.h"

static int compare_attachments(const void *a, const void *b) {
    uint32_t first = ((const Attachment *)a)->particle, second = ((const Attachment *)b)->particle;
    return (first > second) - (first < second);
}

static uint32_t count_held_by(const Soft *soft, uint32_t body) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < soft->attachments.count; i++) count += soft->attachments.items[i].body == body;
    return count;
}

void attachments_index(World *world, Soft *soft) {
    array_resize(&soft->attachment_of, soft->attachments.count > 0 ? soft->particles.count : 0);
    for (uint32_t i = 0; i < soft->attachment_of.count; i++) soft->attachment_of.items[i] = NONE;
    soft->tethers_due = true;
    for (uint32_t i = 0; i < soft->attachments.count; i++) {
        const Attachment *attachment = &soft->attachments.items[i];
        soft->attachment_of.items[attachment->particle] = i;
        if (!bond_find(world, soft->body, attachment->body, BOND_HOLDS))
            bond_insert(world, (Bond){.a = soft->body, .b = attachment->body, .sensor = BOND_HOLDS});
    }
    EACH_HOLD(end, world, soft->body) {
        if (count_held_by(soft, graph_across(&world->bonds.graph, end)) == 0) bond_drop(world, graph_edge(end));
    }
}

static Vec3 mean_way_to_anchors(const World *world, const Soft *soft) {
    Vec3 sum = {0, 0, 0};
    uint32_t count = 0;
    for (const Attachment *held = soft->attachments.items; held < array_end(&soft->attachments); held++) {
        if (held->stiffness > 0) continue;
        sum = vec_add(sum, position_sub(attachment_anchor(world, held), particle_place(soft, held->particle)));
        count++;
    }
    return count > 0 ? vec_scale(sum, 1 / (float)count) : sum;
}

// If nothing else holds it, all of it goes along, rather than be whipped after them.
static void put_at_anchors(const World *world, Soft *soft, uint32_t body) {
    if (soft->pins.count == 0 && count_held_by(soft, body) == soft->attachments.count)
        soft->origin = position_add(soft->origin, mean_way_to_anchors(world, soft));
    for (uint32_t i = 0; i < soft->attachments.count; i++) {
        const Attachment *attachment = &soft->attachments.items[i];
        Particle *particle = &soft->particles.items[attachment->particle];
        if (attachment->stiffness == 0 && particle->inverse_mass > 0 && attachment->body == body)
            particle->position = position_sub(attachment_anchor(world, attachment), soft->origin);
    }
}

void soft_attach(World *world, BodyId id, const uint32_t *particles, uint32_t count, BodyId body, const Vec3 *anchors,
                 const AttachmentOptions *options) {
    Soft *soft = soft_of(world, slot_of_id(id));
    const Body *holder = body_at(world, slot_of_id(body));
    if (count == 0) return;
    while (soft->attachment_of.count < soft->particles.count) array_push(&soft->attachment_of, NONE);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t particle = particles ? particles[i] : i, *index = &soft->attachment_of.items[particle];
        Vec3 offset = position_sub(particle_place(soft, particle), holder->position);
        if (*index == NONE) {
            *index = soft->attachments.count;
            array_push(&soft->attachments, (Attachment){0});
        }
        soft->attachments.items[*index] =
            (Attachment){.particle = particle,
                         .body = slot_of_id(body),
                         .anchor = anchors ? anchors[i] : quat_unrotate(holder->attitude.rotation, offset),
                         .stiffness = options->stiffness,
                         .damping = options->stiffness > 0 ? options->damping : 0,
                         .one_way = options->one_way};
    }
    qsort(soft->attachments.items, soft->attachments.count, sizeof(Attachment), compare_attachments);
    attachments_index(world, soft);
    if (anchors) put_at_anchors(world, soft, slot_of_id(body));
    soft_edited(world, soft);
    body_wake(world, slot_of_id(body));
}

// Ends those whose body has been set to NONE.
static void end_marked(World *world, Soft *soft) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < soft->attachments.count; i++)
        if (soft->attachments.items[i].body != NONE) soft->attachments.items[kept++] = soft->attachments.items[i];
    if (kept == soft->attachments.count) return;
    soft->attachments.count = kept;
    attachments_index(world, soft);
    soft_edited(world, soft);
}

void soft_detach(World *world, BodyId id, const uint32_t *particles, uint32_t count) {
    Soft *soft = soft_of(world, slot_of_id(id));
    if (!soft->attachments.items) return;
    for (uint32_t i = 0; !particles && i < soft->attachments.count; i++) soft->attachments.items[i].body = NONE;
    for (uint32_t i = 0; particles && i < count; i++) {
        Attachment *attachment = attachment_of(soft, particles[i]);
        if (attachment) attachment->body = NONE;
    }
    end_marked(world, soft);
}

bool soft_is_attached(const World *world, BodyId id, uint32_t particle) {
    return attachment_of(soft_of(world, slot_of_id(id)), particle) != NULL;
}

uint32_t soft_read_attachments(const World *world, BodyId id, AttachmentReading *attachments, uint32_t room) {
    const Soft *soft = soft_of(world, slot_of_id(id));
    for (uint32_t i = 0; i < soft->attachments.count && i < room; i++) {
        const Attachment *own = &soft->attachments.items[i];
        attachments[i] = (AttachmentReading){own->particle,
                                             slots_id(&world->body_slots, own->body),
                                             own->anchor,
                                             {own->stiffness, own->damping, own->one_way},
                                             own->force};
    }
    return soft->attachments.count;
}

void attachments_forget_body(World *world, uint32_t body) {
    EACH_HOLD(end, world, body) {
        if (body_is_hub(world, body)) {
            bond_drop(world, graph_edge(end));
            continue;
        }
        Soft *soft = soft_of(world, graph_across(&world->bonds.graph, end));
        for (uint32_t i = 0; i < soft->attachments.count; i++)
            if (soft->attachments.items[i].body == body) soft->attachments.items[i].body = NONE;
        end_marked(world, soft);
    }
}

// Of bodies that hold equally many, the one in the lower slot is the bearer.
static bool is_borne_by(const World *world, const Soft *soft, uint32_t body) {
    uint32_t held = count_held_by(soft, body);
    EACH_HOLD(end, world, soft->body) {
        uint32_t other = graph_across(&world->bonds.graph, end);
        if (other == body) continue;
        if (detail_at(world, other)->type == BODY_STATIC || count_held_by(soft, other) + (other < body) > held)
            return false;
    }
    return soft->pins.count == 0;
}

void attachments_follow_teleport(World *world, uint32_t body, Placement old, bool keep_velocity) {
    if (body_is_hub(world, body)) return;
    const Body *holder = body_at(world, body);
    Quat turn = quat_multiply(holder->attitude.rotation, quat_inverse(old.rotation));
    EACH_HOLD(end, world, body) {
        const Soft *soft = soft_of(world, graph_across(&world->bonds.graph, end));
        if (!is_borne_by(world, soft, body)) {
            body_wake(world, soft->body);
            continue;
        }
        const Body *hub = body_at(world, soft->body);
        BodyId id = slots_id(&world->body_slots, soft->body);
        Position place = position_add(holder->position, quat_rotate(turn, position_sub(hub->position, old.position)));
        Quat rotation = quat_normalize(quat_multiply(turn, hub->attitude.rotation));
        if (node_at(world, body)->teleported)
            body_teleport(world, id, place, rotation, keep_velocity);
        else
            body_correct(world, id, place, rotation);
    }
}
