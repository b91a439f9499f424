// Reads the links and joints of a URDF file.
#include "clients/import/frames.h"
#include "clients/import/robot.h"
#include "daemon/base/memory.h"

#include <stdio.h>
#include <strings.h>

enum { MAX_LINKS = 16384 };

// kg: files give their dummy links this little, or less.
static const double MASSLESS = 1e-6;

// m: how far a link may be from the root, and anything from its link. Sums of these stay within a scene's offsets.
static const double MAX_REACH = 1e5;

static const Range ANY = {-INFINITY, INFINITY}, NOT_NEGATIVE = {0, INFINITY}, FINITE = {-1e9, 1e9};

typedef struct {
    Robot *robot;
    double scale;
    Names link_names, joint_names; // the first are in the links' order
    Notes *notes;
    Problem *problem;
} Urdf;

static Vec3 upright(const double v[3], double scale) {
    return (Vec3){(float)(v[0] * scale), (float)(v[2] * scale), (float)(-v[1] * scale)};
}

// The daemon's names are cleaned as they are written, so two that would become one are refused here.
static const char *read_name(const Urdf *urdf, Entry *element, Names *names) {
    const Entry *name = entry_property(element, "name");
    uint32_t count = names->list.count;
    if (!name || !name->value[0]) {
        entry_refuse(element, urdf->problem, "a <%s> needs a name", element->kind);
    } else if (names_find_or_add(names, text_of(name->value)) < count) {
        entry_refuse(element, urdf->problem, "there is already a %s named \"%s\"", element->kind, name->value);
    } else {
        return name->value;
    }
    return NULL;
}

static bool read_needed(const Urdf *urdf, Entry *element, const char *kind, int count, Range range, double *numbers) {
    if (!entry_property(element, kind))
        return entry_refuse(element, urdf->problem, "<%s> needs its %s", element->kind, kind);
    return entry_numbers(element, kind, count, range, numbers, urdf->problem);
}

static bool read_origin(const Urdf *urdf, Entry *element, Pose *pose) {
    Entry *origin = entry_block(element, "origin");
    double xyz[3] = {0}, rpy[3] = {0}, reach = MAX_REACH / urdf->scale;
    if (!entry_numbers(origin, "xyz", 3, (Range){-reach, reach}, xyz, urdf->problem) ||
        !entry_numbers(origin, "rpy", 3, FINITE, rpy, urdf->problem))
        return false;
    Quat turn = frame_from_angles(rpy);
    *pose = (Pose){upright(xyz, urdf->scale), {turn.x, turn.z, -turn.y, turn.w}};
    return true;
}

static bool read_inertial(const Urdf *urdf, Entry *inertial, Link *link) {
    if (!inertial) return true;
    Entry *mass = entry_block(inertial, "mass"), *tensor = entry_block(inertial, "inertia");
    if (!mass) return entry_refuse(inertial, urdf->problem, "<inertial> needs a <mass>");
    Pose pose;
    double kilograms = 0, given[6] = {0};
    if (!read_origin(urdf, inertial, &pose) || !read_needed(urdf, mass, "value", 1, (Range){0, 1e9}, &kilograms))
        return false;
    static const char *const parts[] = {"ixx", "iyy", "izz", "ixy", "ixz", "iyz"};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (!entry_numbers(tensor, parts[i], 1, (Range){-1e18, 1e18}, &given[i], urdf->problem)) return false;
        given[i] *= urdf->scale * urdf->scale;
    }
    double xx = given[0], yy = given[1], zz = given[2], xy = given[3], xz = given[4], yz = given[5];
    Inertia inertia = {.mass = kilograms, .moments = {{xx, xz, -xy}, {xz, zz, -yz}, {-xy, -yz, yy}}};
    if (kilograms > MASSLESS) link->inertia = inertia_moved(inertia, pose);
    return true;
}

static float size_of(const Urdf *urdf, double given) {
    return (float)fmax(given * urdf->scale, LEAST_SIZE);
}

static bool read_mesh(const Urdf *urdf, Entry *mesh, Solid *solid) {
    if (!entry_property(mesh, "filename")) return entry_refuse(mesh, urdf->problem, "<mesh> needs its filename");
    double scale[3] = {1, 1, 1};
    Problem not_one;
    if (entry_numbers(mesh, "scale", 1, FINITE, scale, &not_one)) {
        scale[1] = scale[2] = scale[0];
    } else if (!entry_numbers(mesh, "scale", 3, FINITE, scale, urdf->problem)) {
        return false;
    }
    solid->source = mesh;
    solid->scale = precise_scale((Precise){scale[0], scale[1], scale[2]}, urdf->scale);
    return true;
}

// Cylinders and capsules lie along the file's Z, which is the scene's Y.
static bool read_geometry(const Urdf *urdf, Entry *form, Solid *solid) {
    form->taken = true;
    Range sizes = {0, MAX_REACH / urdf->scale};
    double radius = 0, length = 0, size[3] = {0};
    if (entry_is(form, "mesh")) return read_mesh(urdf, form, solid);
    if (entry_is(form, "box")) {
        if (!read_needed(urdf, form, "size", 3, sizes, size)) return false;
        solid->shape =
            shape_box((Vec3){size_of(urdf, size[0] / 2), size_of(urdf, size[2] / 2), size_of(urdf, size[1] / 2)});
    } else if (entry_is(form, "sphere")) {
        if (!read_needed(urdf, form, "radius", 1, sizes, &radius)) return false;
        solid->shape = shape_sphere(size_of(urdf, radius));
    } else if (entry_is(form, "cylinder") || entry_is(form, "capsule")) {
        if (!read_needed(urdf, form, "radius", 1, sizes, &radius) ||
            !read_needed(urdf, form, "length", 1, sizes, &length))
            return false;
        solid->shape = entry_is(form, "capsule")
                           ? shape_capsule(size_of(urdf, radius), (float)(length / 2 * urdf->scale))
                           : shape_cylinder(size_of(urdf, radius), size_of(urdf, length / 2));
    } else {
        return entry_refuse(form, urdf->problem, "<%.64s> is not a box, sphere, cylinder, capsule or mesh", form->kind);
    }
    return true;
}

static bool read_collision(const Urdf *urdf, Entry *collision) {
    entry_property(collision, "name");
    entry_ignore(collision, "material");
    const Entry *geometry = entry_block(collision, "geometry");
    Entry *form = geometry ? geometry->first : NULL;
    while (form && form->value) form = form->next;
    if (!form) return entry_refuse(collision, urdf->problem, "<collision> needs a <geometry> with a shape in it");
    Solid solid = {.mesh = NONE};
    if (!read_origin(urdf, collision, &solid.pose) || !read_geometry(urdf, form, &solid)) return false;
    array_push(&urdf->robot->solids, solid);
    return true;
}

static bool read_link(Urdf *urdf, Entry *element) {
    Robot *robot = urdf->robot;
    if (robot->links.count == MAX_LINKS)
        return entry_refuse(element, urdf->problem, "it is over the limit of %d links", MAX_LINKS);
    Link link = {.name = read_name(urdf, element, &urdf->link_names),
                 .line = element->line,
                 .first_solid = robot->solids.count,
                 .parent = NONE,
                 .rotation = QUAT_IDENTITY};
    if (!link.name || !read_inertial(urdf, entry_block(element, "inertial"), &link)) return false;
    entry_ignore(element, "visual");
    entry_ignore(element, "material");
    EACH_BLOCK(collision, element, "collision") {
        if (link.solid_count++ == MAX_BODY_COLLIDERS)
            return entry_refuse(collision, urdf->problem, "a link has at most %d collisions", MAX_BODY_COLLIDERS);
        if (!read_collision(urdf, collision)) return false;
    }
    array_push(&robot->links, link);
    return true;
}

static bool read_end(Urdf *urdf, Entry *joint, const char *end, uint32_t *link) {
    const Entry *name = entry_property(entry_block(joint, end), "link");
    if (!name) return entry_refuse(joint, urdf->problem, "a <joint> needs a <%s link=\"...\"/>", end);
    *link = names_find_or_add(&urdf->link_names, text_of(name->value));
    if (*link < urdf->robot->links.count) return true;
    Nearest nearest = nearest_begin(text_of(name->value));
    for (uint32_t i = 0; i < urdf->robot->links.count; i++)
        nearest_offer(&nearest, text_of(urdf->link_names.list.items[i]));
    return entry_refuse(name, urdf->problem, "there is no link named \"%.255s\"%s", name->value,
                        nearest_suggestion(&nearest).string);
}

static bool read_type(const Urdf *urdf, Entry *joint, Pair *pair) {
    static const struct {
        const char *name;
        PairType type;
        bool limited;
    } types[] = {{"revolute", PAIR_TURN, true},  {"continuous", PAIR_TURN, false}, {"prismatic", PAIR_SLIDE, true},
                 {"fixed", PAIR_FIXED, false},   {"planar", PAIR_PLANAR, false},   {"floating", PAIR_FLOATING, false},
                 {"spherical", PAIR_BALL, false}};
    const Entry *type = entry_property(joint, "type");
    for (size_t i = 0; type && i < COUNT_OF(types); i++) {
        if (strcasecmp(type->value, types[i].name) != 0) continue;
        pair->type = types[i].type;
        pair->limited = types[i].limited;
        return true;
    }
    return entry_refuse(joint, urdf->problem,
                        "a joint's type is revolute, continuous, prismatic, fixed, planar, floating or spherical, "
                        "not \"%.64s\"",
                        type ? type->value : "");
}

static bool read_axis(const Urdf *urdf, Entry *joint, Pair *pair) {
    Entry *axis = entry_block(joint, "axis");
    double xyz[3] = {1, 0, 0};
    if (!entry_numbers(axis, "xyz", 3, FINITE, xyz, urdf->problem)) return false;
    pair->axis = vec_normalize(upright(xyz, 1));
    bool needed = pair->type == PAIR_TURN || pair->type == PAIR_SLIDE || pair->type == PAIR_PLANAR;
    return !needed || !vec_is_zero(pair->axis) || entry_refuse(axis, urdf->problem, "the axis has no direction");
}

static bool read_limits(const Urdf *urdf, Entry *joint, Pair *pair) {
    Entry *limit = entry_block(joint, "limit"), *dynamics = entry_block(joint, "dynamics");
    if (!entry_numbers(limit, "lower", 1, ANY, &pair->low, urdf->problem) ||
        !entry_numbers(limit, "upper", 1, ANY, &pair->high, urdf->problem) ||
        !entry_numbers(limit, "effort", 1, ANY, &pair->effort, urdf->problem) ||
        !entry_numbers(limit, "velocity", 1, ANY, &pair->velocity, urdf->problem) ||
        !entry_numbers(dynamics, "damping", 1, NOT_NEGATIVE, &pair->damping, urdf->problem) ||
        !entry_numbers(dynamics, "friction", 1, NOT_NEGATIVE, &pair->friction, urdf->problem))
        return false;
    // Files say "no limit" with 0 or with -1.
    pair->effort = fmax(pair->effort, 0);
    pair->velocity = fmax(pair->velocity, 0);
    if (pair->type == PAIR_SLIDE) pair->low *= urdf->scale, pair->high *= urdf->scale, pair->velocity *= urdf->scale;
    bool given = entry_property(limit, "lower") || entry_property(limit, "upper");
    if (pair->limited && (!given || pair->low > pair->high)) {
        notes_add(urdf->notes, joint->line, "\"%s\" is left free, since %s", pair->name,
                  given ? "its lower limit is above its upper" : "it has no lower or upper limit");
        pair->limited = false;
    }
    return true;
}

static bool read_joint(Urdf *urdf, Entry *joint) {
    Pair pair = {.name = read_name(urdf, joint, &urdf->joint_names), .line = joint->line};
    uint32_t parent = 0, child = 0;
    if (!pair.name || !read_type(urdf, joint, &pair) || !read_end(urdf, joint, "parent", &parent) ||
        !read_end(urdf, joint, "child", &child) || !read_origin(urdf, joint, &pair.origin) ||
        !read_axis(urdf, joint, &pair) || !read_limits(urdf, joint, &pair))
        return false;
    Link *link = &urdf->robot->links.items[child];
    if (link->parent != NONE)
        return entry_refuse(joint, urdf->problem, "\"%s\" is already the child of the joint of line %zu", link->name,
                            link->pair.line);
    link->parent = parent;
    link->pair = pair;
    return true;
}

static bool place_link(const Urdf *urdf, Link *link, const Link *parent) {
    link->position =
        precise_add(parent->position, position_rotate(parent->rotation, precise_from(link->pair.origin.position)));
    link->rotation = quat_normalize(quat_multiply(parent->rotation, link->pair.origin.rotation));
    return precise_dot(link->position, link->position) <= MAX_REACH * MAX_REACH ||
           problem_set(urdf->problem, "line %zu: \"%s\" is over %g m from the root", link->pair.line, link->name,
                       MAX_REACH);
}

// Adds a link to `sorted` after those of its ancestors that are not there yet.
static bool sort_link(const Urdf *urdf, uint32_t index, uint32_t *places, IndexArray *path, Robot *sorted) {
    const Link *links = urdf->robot->links.items;
    for (; index != NONE && places[index] == NONE; index = links[index].parent) {
        if (path->count == urdf->robot->links.count)
            return problem_set(urdf->problem, "line %zu: the joint \"%s\" closes a loop, and links must form a tree",
                               links[index].pair.line, links[index].pair.name);
        array_push(path, index);
    }
    while (path->count > 0) {
        index = array_pop(path);
        Link link = links[index];
        if (link.parent != NONE) {
            link.parent = places[link.parent];
            if (!place_link(urdf, &link, &sorted->links.items[link.parent])) return false;
        } else if (sorted->links.count > 0) {
            return problem_set(urdf->problem,
                               "line %zu: no joint leads to \"%s\" or to \"%s\", and a robot has one root", link.line,
                               link.name, sorted->links.items[0].name);
        }
        places[index] = sorted->links.count;
        sorted->links.items[sorted->links.count++] = link;
    }
    return true;
}

static bool sort_links(const Urdf *urdf) {
    Robot *robot = urdf->robot, sorted = {0};
    size_t size = robot->links.count * sizeof(uint32_t);
    uint32_t *places = memset(memory_resize(NULL, size, 1), 0xff, size);
    IndexArray path = {0};
    array_reserve(&sorted.links, robot->links.count);
    bool done = true;
    for (uint32_t i = 0; done && i < robot->links.count; i++) done = sort_link(urdf, i, places, &path, &sorted);
    array_free(&robot->links);
    robot->links = sorted.links;
    array_free(&path);
    free(places);
    return done;
}

static bool read_robot(Urdf *urdf, Entry *top) {
    Entry *element = entry_block(top, "robot");
    if (!element) return entry_refuse(top->first, urdf->problem, "it holds <%.64s>, and no <robot>", top->first->kind);
    for (const Entry *entry = element->first; entry; entry = entry->next)
        if (strncmp(entry->kind, "xacro:", strlen("xacro:")) == 0)
            return entry_refuse(entry, urdf->problem, "<%.64s> is not URDF; run xacro on the file first", entry->kind);
    entry_property(element, "name");
    entry_property(element, "version");
    entry_ignore(element, "material");
    EACH_BLOCK(link, element, "link") {
        if (!read_link(urdf, link)) return false;
    }
    if (urdf->robot->links.count == 0) return entry_refuse(element, urdf->problem, "the robot has no <link>");
    EACH_BLOCK(joint, element, "joint") {
        if (!read_joint(urdf, joint)) return false;
    }
    return sort_links(urdf);
}

bool robot_from_urdf(Robot *robot, Outline *outline, const Options *options, Notes *notes, Problem *problem) {
    *robot = (Robot){0};
    Urdf urdf = {robot, options->scale, .notes = notes, .problem = problem};
    bool read = read_robot(&urdf, outline->top);
    names_free(&urdf.link_names);
    names_free(&urdf.joint_names);
    return read;
}

void robot_free(Robot *robot) {
    for (uint32_t i = 0; i < robot->solids.count; i++)
        if (robot->solids.items[i].shape) shape_release(robot->solids.items[i].shape);
    array_free(&robot->solids);
    array_free(&robot->links);
    robot_meshes_free(&robot->meshes);
}
