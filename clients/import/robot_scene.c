// Writes a robot as a scene.
#include "clients/import/assembly.h"
#include "clients/import/packing.h"

#include <stdio.h>

// A scene's bounds. A file's greater numbers are its way of saying that there is no limit.
static const double MOST_TRAVEL = 1e6, MOST_SPEED = 1e5, MOST_EFFORT = 1e11;

typedef struct {
    msgpack_packer *out;
    const Robot *robot;
    const Assembly *assembly;
    const Options *options;
    Name tag; // no two bodies of a world share a name, so no two robots share this
} Writer;

// What is too long is cut, and ends with a digest of the whole, so that names stay apart.
static Name join_names(const char *first, const char *second) {
    char whole[2 * sizeof(Name) + 1];
    int length =
        snprintf(whole, sizeof whole, "%s.%s", name_clean(text_of(first)).string, name_clean(text_of(second)).string);
    if (length > MAX_NAME_SIZE) {
        unsigned long long digest = hash_bytes(0, whole, (size_t)length);
        for (length = MAX_NAME_SIZE - 17; (whole[length] & 0xc0) == 0x80;) length--;
        snprintf(whole + length, 18, "~%016llx", digest);
    }
    return name_clean(text_of(whole));
}

static Name scene_name(const Writer *writer, const char *name) {
    return writer->options->name ? join_names(writer->options->name, name) : name_clean(text_of(name));
}

static Name shape_name(const Writer *writer, uint32_t mesh, uint32_t piece) {
    char number[32];
    snprintf(number, sizeof number, "mesh.%u.%u", mesh, piece);
    return join_names(writer->tag.string, number);
}

static const Link *link_of(const Writer *writer, const Part *part) {
    return &writer->robot->links.items[part->link];
}

static uint32_t piece_count(const Writer *writer, uint32_t mesh) {
    uint32_t hulls = mesh == NONE ? 0 : writer->robot->meshes.list.items[mesh].hulls.count;
    return hulls > 0 ? hulls : 1;
}

static void put_shapes(const Writer *writer) {
    const RobotMeshes *meshes = &writer->robot->meshes;
    uint32_t count = 0;
    for (uint32_t i = 0; i < meshes->list.count; i++) count += piece_count(writer, i);
    put_map(writer->out, "shapes", count);
    for (uint32_t i = 0; i < meshes->list.count; i++) {
        const RobotMesh *mesh = &meshes->list.items[i];
        for (uint32_t piece = 0; piece < piece_count(writer, i); piece++) {
            pack_string(writer->out, shape_name(writer, i, piece).string);
            if (mesh->hulls.count > 0) {
                pack_convex(writer->out, mesh->hulls.items[piece].shape, writer->options);
            } else {
                pack_mesh(writer->out, &mesh->triangles, writer->options);
            }
        }
    }
}

static void pack_solid(const Writer *writer, const Solid *solid, Pose pose) {
    for (uint32_t piece = 0; piece < piece_count(writer, solid->mesh); piece++) {
        msgpack_pack_map(writer->out, 2 + pose_field_count(pose));
        pack_string(writer->out, "shape");
        if (solid->shape) {
            pack_convex(writer->out, solid->shape, writer->options);
        } else {
            pack_string(writer->out, shape_name(writer, solid->mesh, piece).string);
        }
        put_pose(writer->out, "position", "rotation", pose);
        put_string(writer->out, "contact_tag", writer->tag.string);
    }
}

static void put_colliders(const Writer *writer, const Part *part) {
    put_list(writer->out, "colliders", part->collider_count);
    for (uint32_t i = 0; i < part->links.count; i++) {
        const Link *link = &writer->robot->links.items[part->links.items[i]];
        for (uint32_t k = 0; k < link->solid_count; k++) {
            const Solid *solid = &writer->robot->solids.items[link->first_solid + k];
            pack_solid(writer, solid, pose_compose(link_pose_in(link_of(writer, part), link), solid->pose));
        }
    }
}

static void put_inertia(msgpack_packer *out, const Inertia *inertia) {
    put_number(out, "mass", inertia->mass);
    put_vec(out, "centre_of_mass", precise_round(inertia->centre));
    put_list(out, "inertia", 3);
    for (int i = 0; i < 3; i++) {
        const double *row = inertia->moments[i];
        pack_floats(out, (float[]){(float)row[0] + 0.0F, (float)row[1] + 0.0F, (float)row[2] + 0.0F}, 3);
    }
}

static uint32_t open_axis_count(const Chain *chain) {
    uint32_t count = 0;
    for (int i = 0; i < ALL_AXES; i++) count += chain->axes[i].link != NULL;
    return count;
}

// Which of the file's joints each axis is, for programs to find.
static void put_axis_key(const Writer *writer, const Part *part) {
    put_map(writer->out, "user_data", 2);
    put_string(writer->out, "joint", scene_name(writer, part->first->pair.name).string);
    put_map(writer->out, "axes", open_axis_count(&part->chain));
    for (int i = 0; i < ALL_AXES; i++) {
        const ChainAxis *axis = &part->chain.axes[i];
        if (!axis->link) continue;
        put_map(writer->out, AXIS_NAMES[i], 2);
        put_string(writer->out, "name", name_clean(text_of(axis->link->pair.name)).string);
        pack_string(writer->out, "sign");
        msgpack_pack_int(writer->out, axis->opposite ? -1 : 1);
    }
}

// The links' frames were turned as if +Z were up. If it is not, the whole robot is turned back.
static Quat robot_rotation(const Options *options) {
    Quat back = {(float)M_SQRT1_2, 0, 0, (float)M_SQRT1_2};
    return options->z_up ? options->rotation : quat_multiply(options->rotation, back);
}

static void pack_body(const Writer *writer, const Part *part, uint32_t order) {
    const Link *link = link_of(writer, part);
    const double *origin = writer->options->position;
    Quat rotation = robot_rotation(writer->options);
    Position at = position_rotate(rotation, link->position);
    bool weighs = part->inertia.mass > 0;
    msgpack_pack_map(writer->out, 6 + 3 * weighs + (part->pair_count > 1));
    put_string(writer->out, "name", scene_name(writer, link->name).string);
    put_string(writer->out, "type", part->parent == NONE ? writer->assembly->root_type : "dynamic");
    put_numbers(writer->out, "position", (double[]){origin[0] + at.x, origin[1] + at.y, origin[2] + at.z}, 3);
    put_quat(writer->out, "rotation", quat_multiply(rotation, link->rotation));
    if (weighs) put_inertia(writer->out, &part->inertia);
    put_integer(writer->out, "solver_order", order);
    put_colliders(writer, part);
    if (part->pair_count > 1) put_axis_key(writer, part);
}

static bool is_limited(const Pair *pair) {
    return pair->limited && (pair->low > -MOST_TRAVEL || pair->high < MOST_TRAVEL);
}

static bool is_bound(double value, double most) {
    return value > 0 && value <= most;
}

static uint32_t motor_bound_count(const Pair *pair) {
    return (uint32_t)is_bound(pair->effort, MOST_EFFORT) + is_bound(pair->velocity, MOST_SPEED);
}

static uint32_t axis_field_count(const Pair *pair) {
    return (uint32_t)is_limited(pair) + (pair->friction > 0) + (pair->damping > 0) + (motor_bound_count(pair) > 0);
}

static double clamp_travel(double travel) {
    return fmin(fmax(travel, -MOST_TRAVEL), MOST_TRAVEL);
}

static void put_axis_fields(msgpack_packer *out, const ChainAxis *axis) {
    const Pair *pair = &axis->link->pair;
    double low = clamp_travel(pair->low), high = clamp_travel(pair->high);
    if (is_limited(pair))
        put_numbers(out, "limit", (double[]){axis->opposite ? 0 - high : low, axis->opposite ? 0 - low : high}, 2);
    if (pair->friction > 0) put_number(out, "friction", fmin(pair->friction, MOST_EFFORT));
    if (pair->damping > 0) {
        put_map(out, "spring", 1);
        put_number(out, "damping", fmin(pair->damping, MOST_EFFORT));
    }
    if (motor_bound_count(pair) == 0) return;
    put_map(out, "motor", 1 + motor_bound_count(pair));
    put_string(out, "mode", "off");
    if (is_bound(pair->effort, MOST_EFFORT)) put_number(out, "max_force", pair->effort);
    if (is_bound(pair->velocity, MOST_SPEED)) put_number(out, "max_speed", pair->velocity);
}

static void put_axes(msgpack_packer *out, const Chain *chain) {
    put_map(out, "axes", open_axis_count(chain));
    for (int i = 0; i < ALL_AXES; i++) {
        if (!chain->axes[i].link) continue;
        put_map(out, AXIS_NAMES[i], axis_field_count(&chain->axes[i].link->pair));
        put_axis_fields(out, &chain->axes[i]);
    }
}

static void pack_joint(const Writer *writer, const Part *part, uint32_t order) {
    static const char *const types[] = {[PAIR_FIXED] = "fixed",    [PAIR_TURN] = "hinge", [PAIR_SLIDE] = "slider",
                                        [PAIR_PLANAR] = "generic", [PAIR_BALL] = "ball",  [PAIR_FLOATING] = NULL};
    const Chain *chain = &part->chain;
    const Link *child = link_of(writer, part), *parent = link_of(writer, &writer->assembly->parts.items[part->base]);
    const Link *a = chain->swapped ? child : parent, *b = chain->swapped ? parent : child;
    Link pivot = {.position = chain->pivot, .rotation = chain->frame};
    Pose on_a = link_pose_in(a, &pivot), on_b = link_pose_in(b, &pivot);
    uint32_t axes = open_axis_count(chain);
    const ChainAxis *main_axis = &chain->axes[chain->axes[0].link ? 0 : TURN_AXES];
    uint32_t axis_fields = axes == 1 ? axis_field_count(&main_axis->link->pair) : axes > 1;
    msgpack_pack_map(writer->out, 5 + pose_field_count(on_a) + pose_field_count(on_b) + axis_fields);
    put_string(writer->out, "name", scene_name(writer, part->first->pair.name).string);
    put_string(writer->out, "type", part->pair_count > 1 ? "generic" : types[part->first->pair.type]);
    put_string(writer->out, "a", scene_name(writer, a->name).string);
    put_string(writer->out, "b", scene_name(writer, b->name).string);
    put_pose(writer->out, "anchor_a", "frame_a", on_a);
    put_pose(writer->out, "anchor_b", "frame_b", on_b);
    if (axes == 1) put_axis_fields(writer->out, main_axis);
    if (axes > 1) put_axes(writer->out, chain);
    put_integer(writer->out, "solver_order", order);
}

void robot_pack(msgpack_packer *out, const Robot *robot, const Assembly *assembly, const Options *options) {
    Writer writer = {out, robot, assembly, .options = options};
    const Part *parts = assembly->parts.items;
    writer.tag = join_names("robot", scene_name(&writer, link_of(&writer, parts)->name).string);
    msgpack_pack_map(out, 4 + (robot->meshes.list.count > 0));
    put_integer(out, "format", SCENE_FORMAT);
    if (robot->meshes.list.count > 0) put_shapes(&writer);
    put_list(out, "bodies", assembly->body_count);
    for (uint32_t i = 0, order = 0; i < assembly->parts.count; i++)
        if (parts[i].is_body) pack_body(&writer, &parts[i], ++order);
    put_list(out, "joints", assembly->joint_count);
    for (uint32_t i = 0, order = 0; i < assembly->parts.count; i++)
        if (part_has_joint(&parts[i])) pack_joint(&writer, &parts[i], ++order);
    put_list(out, "contact_tag_rules", 1);
    msgpack_pack_map(out, 3);
    put_string(out, "a", writer.tag.string);
    put_string(out, "b", writer.tag.string);
    put_string(out, "rule", "ignore");
}
