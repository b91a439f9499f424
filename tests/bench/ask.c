// The query benchmark's driver. Its queries start at random places of a square, above the scene, and go down.
//
// Usage: ask engine HALF_WIDTH HEIGHT SCENE STEPS [WORD]  prints each kind's queries a second, on one thread;
//                                                         with WORD, only those that have it in their names
//        ask ROLE HALF_WIDTH HEIGHT SOCKET SECONDS        sends batches of slanted rays, and prints the rays a second
#include "clients/c/atoll.h"
#include "daemon/base/map.h"
#include "daemon/service/scene_file.h"
#include "daemon/service/standalone.h"
#include "jobs/clock.h"
#include "schemas/pack.h"

#include <err.h>
#include <stdio.h>

enum { RAYS = 100000, PROBES = 20000, ROUNDS = 5 };

static Position origins[RAYS];
static Vec3 slants[RAYS];

// From -1 to 1.
static double scatter(uint64_t seed) {
    return (double)(hash_mix(seed + 1) >> 11) * 0x1p-52 - 1;
}

static void aim(double half_width, double height) {
    for (uint64_t i = 0; i < RAYS; i++) {
        origins[i] = (Position){half_width * scatter(4 * i), height, half_width * scatter(4 * i + 1)};
        slants[i] = vec_normalize((Vec3){(float)scatter(4 * i + 2), -1, (float)scatter(4 * i + 3)});
    }
}

static double thread_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// Prints the best of a few rounds, the share that hit, the nanoseconds that a unit of work took, and the mean distance.
static void measure(const World *world, const char *wanted, const char *name, Query query, bool slanted) {
    if (!strstr(name, wanted)) return;
    uint32_t count = query.kind == QUERY_RAY ? RAYS : PROBES;
    QueryFilter filter = query_default_filter();
    QueryHit hits[16];
    QueryAnswer answer = {.hits = {hits, .room = query.kind == QUERY_OVERLAP ? COUNT_OF(hits) : 1}};
    double best = INFINITY, found = 0, work = 0, distance = 0;
    query.rotation = quat_normalize((Quat){1, 2, 3, 4});
    for (int round = 0; round < ROUNDS; round++) {
        double start = thread_seconds();
        for (uint32_t i = 0; i < count; i++) {
            query.ray = (Ray){origins[i], slanted ? slants[i] : (Vec3){0, -1, 0}, 1000};
            if (query_run(world, &query, &filter, &answer)) found++, distance += hits[0].distance;
            work += (double)answer.work;
        }
        best = fmin(best, thread_seconds() - start);
    }
    printf("%s %.0f %.4f %.1f %.4f\n", name, count / best, found / count / ROUNDS, 1e9 * best * ROUNDS / work,
           distance / fmax(found, 1));
}

// Moves each place to just above whatever is under it.
static void lower_origins(const World *world) {
    QueryFilter filter = query_default_filter();
    QueryHit hit;
    QueryAnswer answer = {.hits = {&hit, .room = 1}};
    for (uint32_t i = 0; i < PROBES; i++) {
        Query down = {QUERY_RAY, .ray = {origins[i], {0, -1, 0}, 1000}};
        if (query_run(world, &down, &filter, &answer)) origins[i].y = hit.point.y + 0.25;
    }
}

static void measure_kinds(const World *world, const char *wanted) {
    Shape *ball = shape_sphere(0.4F), *box = shape_box((Vec3){0.3F, 0.4F, 0.5F}), *drum = shape_cylinder(0.4F, 0.3F);
    measure(world, wanted, "vertical_ray", (Query){.kind = QUERY_RAY}, false);
    measure(world, wanted, "slanted_ray", (Query){.kind = QUERY_RAY}, true);
    measure(world, wanted, "sphere_sweep", (Query){QUERY_SWEEP, .shape = ball}, true);
    measure(world, wanted, "box_sweep", (Query){QUERY_SWEEP, .shape = box}, true);
    measure(world, wanted, "cylinder_sweep", (Query){QUERY_SWEEP, .shape = drum}, true);
    lower_origins(world);
    measure(world, wanted, "box_overlap", (Query){QUERY_OVERLAP, .shape = box}, false);
    measure(world, wanted, "box_overlap_details", (Query){QUERY_OVERLAP, .shape = box, .measure = true}, false);
    measure(world, wanted, "closest", (Query){.kind = QUERY_CLOSEST}, false);
    shape_release(ball), shape_release(box), shape_release(drum);
}

static void ask_engine(const char *path, long steps, const char *wanted) {
    SceneFile file;
    Standalone standalone;
    Refusal refusal = {0};
    if (!scene_file_read(&file, path, &refusal) || !standalone_load(&standalone, &file.scene, &refusal))
        errx(1, "%s: %s", path, refusal.message);
    scene_file_free(&file);
    Pool *pool = pool_create(1);
    Stepper *stepper = stepper_create(pool, simd_best());
    for (long i = 0; i < steps; i++) world_step(standalone.world, stepper);
    measure_kinds(standalone.world, wanted);
    stepper_destroy(stepper);
    pool_destroy(pool);
    standalone_free(&standalone);
}

static void put_bytes(msgpack_packer *out, const char *key, const void *bytes, size_t size) {
    pack_string(out, key);
    msgpack_pack_bin_with_body(out, bytes, size);
}

static void ask_daemon(const char *role, const char *socket, double seconds) {
    char hello[64];
    snprintf(hello, sizeof hello, "{\"role\": \"%.20s\"}", role);
    AtollError error;
    AtollClient *client = atoll_connect(socket, &error);
    if (!client || atoll_call_json(client, "hello", hello, NULL, &error) != ATOLL_OK) errx(1, "%s", error.message);
    msgpack_sbuffer params = {0};
    msgpack_packer out = {&params, msgpack_sbuffer_write};
    msgpack_pack_map(&out, 2);
    put_bytes(&out, "origins", origins, sizeof origins);
    put_bytes(&out, "directions", slants, sizeof slants);
    double elapsed = 0, rays = 0;
    int64_t start = clock_now();
    while (elapsed < seconds) {
        if (atoll_call(client, "query.rays", params.data, params.size, NULL, &error) != ATOLL_OK)
            errx(1, "%s", error.message);
        rays += RAYS;
        elapsed = (double)(clock_now() - start) / CLOCK_SECOND;
    }
    printf("%.0f\n", rays / elapsed);
    msgpack_sbuffer_destroy(&params);
    atoll_disconnect(client);
}

int main(int argc, char **argv) {
    bool in_engine = argc > 1 && strcmp(argv[1], "engine") == 0;
    if (argc != 6 && !(in_engine && argc == 7))
        errx(2, "usage: ask engine HALF_WIDTH HEIGHT SCENE STEPS [WORD], or ask ROLE HALF_WIDTH HEIGHT SOCKET SECONDS");
    aim(strtod(argv[2], NULL), strtod(argv[3], NULL));
    if (in_engine)
        ask_engine(argv[4], strtol(argv[5], NULL, 10), argc == 7 ? argv[6] : "");
    else
        ask_daemon(argv[1], argv[4], strtod(argv[5], NULL));
    return 0;
}
