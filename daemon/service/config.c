#include "daemon/service/config.h"

#include "daemon/service/scene_file.h"
#include "schemas/tables.h"

#include <grp.h>
#include <pwd.h>
#include <stdio.h>

const char *const config_io_names[] = {"auto", "uring", "epoll", NULL};

typedef struct {
    Value user, group, role;
} GuestFields;

typedef struct {
    Value socket, scene, threads, paused, io, simd, log_level, admit, limits;
    Value state_dir, sync_interval, checkpoint_interval;
} ConfigFields;

static const SchemaField guest_fields[] = {
    FIELD(GuestFields, user, TYPE(.kind = KIND_ANY), NULL),
    FIELD(GuestFields, group, TYPE(.kind = KIND_ANY), NULL),
    FIELD(GuestFields, role, &schema_role, NULL, REQUIRED),
};

static const SchemaType guest_type = {FIELDS(guest_fields), .size = sizeof(GuestFields)};

static const SchemaField config_fields[] = {
    FIELD(ConfigFields, socket, &type_text, NULL),
    FIELD(ConfigFields, scene, &type_text, NULL),
    FIELD(ConfigFields, state_dir, &type_text, NULL),
    FIELD(ConfigFields, sync_interval, NUMBER(0, 3600, "s"), NULL),
    FIELD(ConfigFields, checkpoint_interval, NUMBER(1e-3, 1e6, "s"), NULL),
    FIELD(ConfigFields, threads, INTEGER(1, POOL_MAX_THREADS), NULL),
    FIELD(ConfigFields, paused, &type_boolean, NULL),
    FIELD(ConfigFields, io, TYPE(KIND_CHOICE, .choices = config_io_names), NULL),
    FIELD(ConfigFields, simd, &type_name, NULL),
    FIELD(ConfigFields, log_level, TYPE(KIND_CHOICE, .choices = log_level_names), NULL),
    FIELD(ConfigFields, admit, LIST(&guest_type, 256), NULL),
    FIELD(ConfigFields, limits, &schema_limits, NULL),
};

static const SchemaType config_type = {FIELDS(config_fields), .size = sizeof(ConfigFields)};

void config_init(Config *config) {
    uint32_t cores = pool_usable_cores();
    *config = (Config){.service = {.threads = cores < POOL_MAX_THREADS ? cores : POOL_MAX_THREADS,
                                   .simd = simd_best(),
                                   .log_level = LOG_WARNING,
                                   .store = {.sync_interval = 1, .checkpoint_interval = 60},
                                   .limits = limits_default()}};
}

void config_free(Config *config) {
    array_free(&config->service.guests);
}

bool config_choose_simd(Config *config, const char *name, Refusal *refusal) {
    Simd named = 0;
    while (named < SIMD_COUNT && strcmp(name, simd_name(named)) != 0) named++;
    if (strcmp(name, "auto") == 0) named = simd_best();
    if (named == SIMD_COUNT)
        return refuse(refusal, REFUSED_INVALID, "simd", "must be auto, scalar, sse2, avx2, avx512 or neon");
    if (!simd_available(named))
        return refuse(refusal, REFUSED_LIMIT, "simd", "this machine cannot run %s; its best is %s", name,
                      simd_name(simd_best()));
    config->service.simd = named;
    return true;
}

static bool read_simd(Config *config, const Value *value, Refusal *refusal) {
    if (!value->given) return true;
    char name[MAX_NAME_SIZE + 1];
    snprintf(name, sizeof name, "%.*s", (int)value->text.size, value->text.data);
    return config_choose_simd(config, name, refusal);
}

// A relative one starts from the folder of the file that names it.
static bool read_path(const Value *value, const char *field, const char *file, char path[PATH_MAX], Refusal *refusal) {
    if (!value->given) return true;
    Text text = value->text;
    const char *slash = strrchr(file, '/');
    int folder = !slash || (text.size > 0 && text.data[0] == '/') ? 0 : (int)(slash + 1 - file);
    if (text.size == 0 || folder + text.size >= PATH_MAX || memchr(text.data, '\0', text.size))
        return refuse(refusal, REFUSED_INVALID, field, "must be a path, of 1 to %d bytes", PATH_MAX - 1);
    snprintf(path, PATH_MAX, "%.*s%.*s", folder, file, (int)text.size, text.data);
    return true;
}

static bool find_id(const msgpack_object *who, Guest *guest, Refusal *refusal) {
    const char *field = guest->is_group ? "group" : "user";
    if (who->type == MSGPACK_OBJECT_POSITIVE_INTEGER && who->via.u64 < UINT32_MAX) {
        guest->id = (uint32_t)who->via.u64;
        return true;
    }
    if (!schema_check(&type_name, who, refusal))
        return refuse(refusal, REFUSED_INVALID, field, "must be a name, or a number from 0 to %u", UINT32_MAX - 1);
    char name[MAX_NAME_SIZE + 1];
    snprintf(name, sizeof name, "%.*s", (int)object_text(who).size, object_text(who).data);
    const struct group *group = guest->is_group ? getgrnam(name) : NULL;
    const struct passwd *user = guest->is_group ? NULL : getpwnam(name);
    if (group) guest->id = group->gr_gid;
    if (user) guest->id = user->pw_uid;
    return group || user || refuse(refusal, REFUSED_NOT_FOUND, field, "there is no %s \"%s\"", field, name);
}

static bool read_guest(Guests *guests, const msgpack_object *value, Refusal *refusal) {
    GuestFields fields;
    schema_read(&guest_type, value, &fields);
    if (fields.user.given == fields.group.given)
        return refuse(refusal, REFUSED_INVALID, NULL, "must have either `user` or `group`");
    Guest guest = {.is_group = fields.group.given, .role = (Role)fields.role.integer};
    if (!find_id(guest.is_group ? fields.group.object : fields.user.object, &guest, refusal)) return false;
    array_push(guests, guest);
    return true;
}

static bool read_guests(Guests *guests, const msgpack_object *list, Refusal *refusal) {
    for (uint32_t i = 0; i < object_count(list); i++)
        if (!read_guest(guests, &list->via.array.ptr[i], refusal))
            return refusal_at(refusal, i) || refusal_within(refusal, "admit");
    return true;
}

static bool read_fields(Config *config, const char *file, const msgpack_object *map, Refusal *refusal) {
    ConfigFields fields;
    schema_read(&config_type, map, &fields);
    ServiceOptions *service = &config->service;
    if (fields.socket.given) config->socket = config->socket_path;
    if (fields.scene.given) config->scene = config->scene_path;
    if (fields.state_dir.given) service->store.path = config->state_path;
    if (fields.sync_interval.given) service->store.sync_interval = fields.sync_interval.number;
    if (fields.checkpoint_interval.given) service->store.checkpoint_interval = fields.checkpoint_interval.number;
    if (fields.threads.given) service->threads = (uint32_t)fields.threads.integer;
    if (fields.paused.given) service->paused = fields.paused.flag;
    if (fields.io.given) service->io = (ServerIo)fields.io.integer;
    if (fields.log_level.given) service->log_level = (LogLevel)fields.log_level.integer;
    limits_change(&service->limits, fields.limits.object);
    return read_path(&fields.socket, "socket", file, config->socket_path, refusal) &&
           read_path(&fields.scene, "scene", file, config->scene_path, refusal) &&
           read_path(&fields.state_dir, "state_dir", file, config->state_path, refusal) &&
           read_simd(config, &fields.simd, refusal) && read_guests(&service->guests, fields.admit.object, refusal);
}

bool config_read(Config *config, const char *path, Refusal *refusal) {
    SceneFile file;
    if (!scene_file_read(&file, path, refusal)) return false;
    bool sound = schema_check(&config_type, &file.scene, refusal) && read_fields(config, path, &file.scene, refusal);
    scene_file_free(&file);
    return sound;
}
