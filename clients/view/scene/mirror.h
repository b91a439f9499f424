// One world as the viewer knows it: poses from its ring, and all else from world.describe.
#pragma once

#include "clients/view/scene/shapes.h"
#include "clients/view/scene/skin.h"

enum { NAME_SIZE = 256 };

typedef enum { PART_SOLID, PART_SENSOR, PART_LIQUID } PartKind;

// An enabled collider.
typedef struct {
    Pose pose;
    Shape *shape;
    PartKind kind;
    uint32_t layer; // a hash of its name
} Part;

typedef enum { BODY_STATIC, BODY_KINEMATIC, BODY_DYNAMIC } BodyKind;

typedef enum { RIG_KIND_OTHER, RIG_KIND_CHARACTER, RIG_KIND_VEHICLE, RIG_KIND_SKATEBOARD } RigKind;

typedef struct {
    uint64_t id, rig;
    uint64_t replaces; // the parent's body that it is the twin of, or 0
    uint64_t island;   // the lowest id in it, while islands are asked for
    BodyKind kind;
    Color color;  // its own
    bool painted; // that colour is from its user_data
    float mass, reach;
    uint32_t layer; // a hash of its name
    bool reports_contacts;
    uint32_t listing; // the mirror's, when it was last described
    uint32_t part_count;
    Part *parts;
    Skin *skin; // of a soft body that is built
} Body;

typedef struct {
    char name[NAME_SIZE];
    bool cosmetic;
    bool has_particles; // it has asked for them
    AtollReader *reader;
    AtollDrawn *drawn;
    const AtollFrame *frame, *posed; // the newest, and the same as it is to be drawn

    Array(Body) bodies;
    Map by_id;
    IndexArray by_row; // where each row's body was last found
    Shapes shapes;
    Map rig_kinds;      // by id
    Map ragdoll_colors; // as 0xRRGGBB, by id, for those that stand for characters
    Map liquids;        // 1 or 0, by the hash of a surface's name

    uint64_t epoch, revision; // that the bodies are from
    char cursor[NAME_SIZE];   // of the next page, or ""
    uint32_t listing;         // counts the times that it had to start again
    bool relisting;           // bodies of an earlier listing may remain
    bool described;           // once, to the end
} Mirror;

// NULL on failure, with the link's error set.
Mirror *mirror_open(Link *link, const char *name, bool cosmetic);
void mirror_close(Mirror *mirror);

// Takes the newest frame, and then pages of what has changed until the deadline, by clock_now.
// A cosmetic world is posed along with its `parent`, unless that is NULL. Returns false once the world or the daemon
// has gone.
bool mirror_update(Mirror *mirror, const Mirror *parent, Link *link, double now, int64_t deadline);

// Brings each soft body's skin to `posed`.
void mirror_pose_skins(Mirror *mirror);

// These give NULL for a body that is not yet described.
Body *mirror_find(const Mirror *mirror, uint64_t id);
const Body *mirror_body_at(Mirror *mirror, uint32_t row);

// NULL unless it is a soft body whose particles are in the frame.
static inline const Skin *mirror_skin(const Mirror *mirror, const Body *body) {
    return body->skin && body->skin->sequence == mirror->frame->sequence ? body->skin : NULL;
}

RigKind mirror_rig_kind(const Mirror *mirror, uint64_t rig);

static inline Position frame_position(const AtollFrame *frame, uint32_t row) {
    return (Position){frame->position[row][0], frame->position[row][1], frame->position[row][2]};
}

static inline Vec3 vec_from(const float v[3]) {
    return (Vec3){v[0], v[1], v[2]};
}

static inline Pose frame_pose(const AtollFrame *frame, uint32_t row, Position origin) {
    const float *q = frame->rotation[row];
    return (Pose){position_sub(frame_position(frame, row), origin), {q[0], q[1], q[2], q[3]}};
}
