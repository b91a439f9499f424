// atoll-bench: steps a scene as the daemon does, and prints the timings as one line of JSON.
#include "daemon/base/memory.h"
#include "daemon/service/scene_file.h"
#include "daemon/service/standalone.h"
#include "ipc/json.h"
#include "ipc/message.h"
#include "ipc/text.h"
#include "jobs/clock.h"
#include "tests/bench/numbers.h"

#include <err.h>
#include <getopt.h>
#include <inttypes.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2, DEFAULT_STEPS = 600, MAX_STEPS = 100000000 };

#define USAGE "Usage: atoll-bench SCENE.json [--threads N] [--steps N] [--dump FILE] [--simd NAME]"

static const char HELP[] =
    USAGE "\n\n"
          "Steps a scene as the daemon does, and prints one line of JSON: the milliseconds that a\n"
          "step and each of its stages took, the peak memory while stepping, and the final state's hash.\n"
          "\n"
          "  --threads N  threads that step the world (default: one for each usable core)\n"
          "  --steps N    ticks to run (default: the scene's bench.steps, or 600)\n"
          "  --dump FILE  write each body's final state there as JSON, in the scene's order\n"
          "  --simd NAME  auto (default), scalar, sse2, avx2, avx512 or neon\n"
          "  -h, --help   show this help\n"
          "  --version    show the version\n";

typedef struct {
    const char *scene, *dump;
    uint32_t threads;
    uint32_t steps; // 0 leaves it to the scene
    Simd simd;
} Options;

static _Noreturn void exit_with_usage(const char *complaint, const char *word) {
    errx(EXIT_USAGE, "%s%s\n" USAGE, complaint, TEXT_ESCAPED(word));
}

static uint32_t read_count(const char *flag, const char *word, uint32_t most) {
    uint32_t count = count_from_word(word, most);
    if (count == 0)
        errx(EXIT_USAGE, "%s takes a whole number from 1 to %u, not \"%s\"", flag, most, TEXT_ESCAPED(word));
    return count;
}

static Simd read_simd(const char *word) {
    if (strcmp(word, "auto") == 0) return simd_best();
    for (Simd simd = 0; simd < SIMD_COUNT; simd++) {
        if (strcmp(word, simd_name(simd)) != 0) continue;
        if (!simd_available(simd))
            errx(EXIT_FAILURE, "this machine cannot run %s; its best is %s", word, simd_name(simd_best()));
        return simd;
    }
    exit_with_usage("--simd is auto, scalar, sse2, avx2, avx512 or neon, not ", word);
}

static Options read_options(int count, char **words) {
    static const struct option flags[] = {{"threads", required_argument, NULL, 't'},
                                          {"steps", required_argument, NULL, 'n'},
                                          {"dump", required_argument, NULL, 'd'},
                                          {"simd", required_argument, NULL, 's'},
                                          {"help", no_argument, NULL, 'h'},
                                          {"version", no_argument, NULL, 'V'},
                                          {0}};
    Options options = {.threads = pool_usable_cores(), .simd = simd_best()};
    for (int flag; (flag = getopt_long(count, words, ":h", flags, NULL)) != -1;) {
        switch (flag) {
        case 't': options.threads = read_count("--threads", optarg, POOL_MAX_THREADS); break;
        case 'n': options.steps = read_count("--steps", optarg, MAX_STEPS); break;
        case 'd': options.dump = optarg; break;
        case 's': options.simd = read_simd(optarg); break;
        case 'h': exit(fputs(HELP, stdout) < 0);
        case 'V': exit(puts("atoll-bench " ATOLL_VERSION) < 0);
        case ':': exit_with_usage("a value must follow ", words[optind - 1]);
        default: exit_with_usage("unknown flag ", optopt ? (char[]){'-', (char)optopt, '\0'} : words[optind - 1]);
        }
    }
    if (optind == count) exit_with_usage("name a scene file", "");
    if (optind + 1 < count) exit_with_usage("it takes one scene, and so not ", words[optind + 1]);
    options.scene = words[optind];
    return options;
}

static bool read_scene_steps(const msgpack_object *scene, uint32_t *steps, Refusal *refusal) {
    const msgpack_object *given = object_find(object_find(scene, "bench"), "steps");
    double number = DEFAULT_STEPS;
    if ((given && !message_number(given, &number)) || !(number >= 1 && number <= MAX_STEPS) || number != floor(number))
        return refuse(refusal, REFUSED_INVALID, "scene.bench.steps", "must be a whole number from 1 to %d", MAX_STEPS);
    *steps = (uint32_t)number;
    return true;
}

// Also settles `options->steps`. Nothing of the file stays in memory.
static bool load(Options *options, Standalone *standalone) {
    SceneFile file;
    Refusal refusal = {0};
    bool loaded = scene_file_read(&file, options->scene, &refusal);
    if (loaded) {
        loaded = (options->steps || read_scene_steps(&file.scene, &options->steps, &refusal)) &&
                 standalone_load(standalone, &file.scene, &refusal);
        scene_file_free(&file);
    }
    if (!loaded)
        warnx("%s: %s%s%s", TEXT_ESCAPED(options->scene), TEXT_ESCAPED(refusal.field), refusal.field[0] ? ": " : "",
              TEXT_ESCAPED(refusal.message));
    return loaded;
}

static void reset_peak_memory(void) {
    malloc_trim(0);
    FILE *file = fopen("/proc/self/clear_refs", "w");
    if (file) fputs("5", file);
    if (!file || fclose(file) != 0) warnx("peak_rss_kib includes loading");
}

static long peak_memory_kib(void) {
    static const char KEY[] = "VmHWM:";
    FILE *file = fopen("/proc/self/status", "r");
    if (!file) return 0;
    long kib = 0;
    for (char line[256]; fgets(line, sizeof line, file);)
        if (strncmp(line, KEY, strlen(KEY)) == 0) kib = strtol(line + strlen(KEY), NULL, 10);
    fclose(file);
    return kib;
}

static int ascending(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

// The file's name up to its first dot, as a JSON string.
static void print_scene_name(const char *path) {
    const char *name = basename(path);
    msgpack_object text = {.type = MSGPACK_OBJECT_STR, .via.str = {.ptr = name, .size = (uint32_t)strcspn(name, ".")}};
    char *json = json_from_msgpack(&text, JSON_STYLE_LINE);
    fputs(json ? json : "null", stdout);
    free(json);
}

// The mean milliseconds of each stage, and of its part that only the first thread had work in.
static void print_stages(const StepCost *cost, uint32_t steps) {
    double to_ms = 1 / ((double)CLOCK_MILLISECOND * steps);
    for (int serial = 0; serial < 2; serial++) {
        printf("\"%s\":", serial ? "serial_ms" : "stage_ms");
        for (StepStage stage = 0; stage < STEP_STAGES; stage++) {
            int64_t time = cost->whole[stage] - (serial ? cost->shared[stage] : 0);
            printf("%c\"%s\":%.4f", stage ? ',' : '{', stage_name(stage), (double)time * to_ms);
        }
        fputs("},", stdout);
    }
}

static bool race(const Options *options, const Standalone *standalone) {
    World *world = standalone->world;
    Pool *pool = pool_create(options->threads);
    if (!pool) {
        warnx("cannot start %u threads", options->threads);
        return false;
    }
    Stepper *stepper = stepper_create(pool, options->simd);
    StepCost cost = {0};
    stepper_measure(stepper, &cost, (Track){0});
    uint32_t steps = options->steps;
    double *ms = memory_allocate(steps, sizeof *ms), total = 0;
    reset_peak_memory();
    for (uint32_t i = 0; i < steps; i++) {
        int64_t start = clock_now();
        standalone_step(standalone, stepper);
        // The daemon does this on publishing each tick.
        world_forget_changes(world);
        total += ms[i] = (double)(clock_now() - start) / CLOCK_MILLISECOND;
    }
    long peak = peak_memory_kib();
    stepper_destroy(stepper);
    pool_destroy(pool);

    qsort(ms, steps, sizeof *ms, ascending);
    fputs("{\"engine\":\"atoll\",\"scene\":", stdout);
    print_scene_name(options->scene);
    printf(",\"threads\":%u,\"steps\":%u,\"mean_ms\":%.4f,\"p50_ms\":%.4f,\"p99_ms\":%.4f,\"max_ms\":%.4f,",
           options->threads, steps, total / steps, ms[steps / 2], ms[steps - 1 - steps / 100], ms[steps - 1]);
    print_stages(&cost, steps);
    printf("\"peak_rss_kib\":%ld,\"hash\":\"%016" PRIx64 "\",\"simd\":\"%s\"}\n", peak, standalone_hash(standalone),
           simd_name(options->simd));
    free(ms);
    if (fflush(stdout) == 0) return true;
    warn("standard output");
    return false;
}

enum { FLOAT_DIGITS = 9, DOUBLE_DIGITS = 17 };

// A number that is not finite is written as null.
static void dump_numbers(FILE *file, const char *before, const double *numbers, int count, int digits) {
    fputs(before, file);
    for (int i = 0; i < count; i++) {
        fputc(i ? ',' : '[', file);
        if (isfinite(numbers[i]))
            fprintf(file, "%.*g", digits, numbers[i]);
        else
            fputs("null", file);
    }
    fputc(']', file);
}

static void dump_body(FILE *file, BodyState body) {
    Position p = body.position;
    Quat q = body.rotation;
    Vec3 v = body.velocity, w = body.angular_velocity;
    dump_numbers(file, "{\"position\":", (double[]){p.x, p.y, p.z}, 3, DOUBLE_DIGITS);
    dump_numbers(file, ",\"rotation\":", (double[]){q.x, q.y, q.z, q.w}, 4, FLOAT_DIGITS);
    dump_numbers(file, ",\"velocity\":", (double[]){v.x, v.y, v.z}, 3, FLOAT_DIGITS);
    dump_numbers(file, ",\"angular_velocity\":", (double[]){w.x, w.y, w.z}, 3, FLOAT_DIGITS);
    fputc('}', file);
}

static bool dump(const Standalone *standalone, const char *path) {
    FILE *file = fopen(path, "w");
    if (file) {
        fputs("{\"bodies\":[", file);
        for (uint32_t i = 0; i < standalone->body_count; i++) {
            fputs(i ? ",\n" : "\n", file);
            dump_body(file, body_state(standalone->world, standalone->bodies[i]));
        }
        fputs("]}\n", file);
        bool written = !ferror(file);
        if (fclose(file) == 0 && written) return true;
    }
    warn("%s", TEXT_ESCAPED(path));
    return false;
}

int main(int argc, char **argv) {
    Options options = read_options(argc, argv);
    Standalone standalone;
    if (!load(&options, &standalone)) return EXIT_FAILURE;
    bool done = race(&options, &standalone) && (!options.dump || dump(&standalone, options.dump));
    standalone_free(&standalone);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
