// atolld: reads the flags, claims the socket, and serves until it is told to end.
#include "daemon/service/scene_file.h"
#include "daemon/service/service.h"
#include "ipc/socket.h"
#include "ipc/text.h"

#include <getopt.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

enum { EXIT_USAGE = 2, GO_ON = -1 };

static const char usage[] =
    "Usage: atolld [OPTION...]\n"
    "Runs the Atoll physics daemon in the foreground, until SIGTERM or `atollctl stop`.\n"
    "\n"
    "  --socket PATH  where to listen; by default $ATOLL_SOCKET, else\n"
    "                 $XDG_RUNTIME_DIR/atoll/atoll.sock, else /tmp/atoll-$UID/atoll.sock\n"
    "  --scene FILE   a scene for the world \"main\", in JSON or MessagePack\n"
    "  --threads N    threads that step authoritative worlds; by default one for each usable core\n"
    "  --paused       start with \"main\" paused\n"
    "  --io NAME      auto, uring or epoll; auto takes epoll where io_uring is forbidden\n"
    "  --simd NAME    auto, scalar, sse2, avx2, avx512 or neon; all give the same results\n"
    "  --help, --version\n";

typedef struct {
    const char *socket, *scene;
    ServiceOptions service;
} Flags;

static int wrong_usage(const char *complaint, const char *word) {
    fprintf(stderr, "atolld: %s \"%s\"; see atolld --help\n", complaint, TEXT_ESCAPED(word));
    return EXIT_USAGE;
}

static int read_threads(const char *word, uint32_t *threads) {
    _Static_assert(POOL_MAX_THREADS == 256, "the complaint names it");
    char *end = NULL;
    long count = strtol(word, &end, 10);
    if (*end || count < 1 || count > POOL_MAX_THREADS) return wrong_usage("--threads takes 1 to 256, not", word);
    *threads = (uint32_t)count;
    return GO_ON;
}

static int read_io(const char *word, ServerIo *io) {
    if (strcmp(word, "auto") == 0)
        *io = SERVER_IO_AUTO;
    else if (strcmp(word, "uring") == 0)
        *io = SERVER_IO_URING;
    else if (strcmp(word, "epoll") == 0)
        *io = SERVER_IO_EPOLL;
    else
        return wrong_usage("--io takes auto, uring or epoll, not", word);
    return GO_ON;
}

static int read_simd(const char *word, Simd *simd) {
    Simd named = 0;
    while (named < SIMD_COUNT && strcmp(word, simd_name(named)) != 0) named++;
    if (strcmp(word, "auto") == 0) named = simd_best();
    if (named == SIMD_COUNT) return wrong_usage("--simd takes auto, scalar, sse2, avx2, avx512 or neon, not", word);
    *simd = named;
    if (simd_available(named)) return GO_ON;
    fprintf(stderr, "atolld: this machine cannot run %s; its best is %s\n", word, simd_name(simd_best()));
    return EXIT_FAILURE;
}

// Returns an exit status, or GO_ON.
static int read_flags(int count, char **words, Flags *flags) {
    static const struct option options[] = {
        {"socket", required_argument, NULL, 's'},
        {"scene", required_argument, NULL, 'c'},
        {"threads", required_argument, NULL, 't'},
        {"io", required_argument, NULL, 'i'},
        {"simd", required_argument, NULL, 'k'},
        {"paused", no_argument, NULL, 'p'},
        {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},
        {0},
    };
    int status = GO_ON;
    for (int word = optind, option; status == GO_ON && (option = getopt_long(count, words, "+:h", options, NULL)) != -1;
         word = optind) {
        switch (option) {
        case 's': flags->socket = optarg; break;
        case 'c': flags->scene = optarg; break;
        case 't': status = read_threads(optarg, &flags->service.threads); break;
        case 'i': status = read_io(optarg, &flags->service.io); break;
        case 'k': status = read_simd(optarg, &flags->service.simd); break;
        case 'p': flags->service.paused = true; break;
        case 'h': status = fputs(usage, stdout) < 0; break;
        case 'v': status = puts("atolld " ATOLL_VERSION) < 0; break;
        case ':': status = wrong_usage("a value is missing after", words[word]); break;
        default: status = wrong_usage("there is no option", words[word]); break;
        }
    }
    return status == GO_ON && optind < count ? wrong_usage("unexpected argument", words[optind]) : status;
}

static bool load_scene(Service *service, const char *path) {
    SceneFile file;
    Refusal refusal;
    bool loaded = scene_file_read(&file, path, &refusal) && service_load(service, &file.scene, &refusal);
    scene_file_free(&file);
    if (!loaded)
        fprintf(stderr, "atolld: %s: %s%s%s\n", TEXT_ESCAPED(path), refusal.field, refusal.field[0] ? ": " : "",
                refusal.message);
    return loaded;
}

static sigset_t ending_signals(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    return signals;
}

static void *await_signal(void *service) {
    sigset_t signals = ending_signals();
    int number = 0;
    sigwait(&signals, &number);
    service_stop(service);
    return NULL;
}

static bool serve(Service *service) {
    pthread_t watcher;
    if (pthread_create(&watcher, NULL, await_signal, service) != 0) {
        fputs("atolld: cannot start a thread\n", stderr);
        return false;
    }
    service_run(service);
    // After `daemon.stop` it is still waiting.
    pthread_kill(watcher, SIGINT);
    pthread_join(watcher, NULL);
    return true;
}

// The usual soft limit of 1,024 is too few for all the connections and rings.
static void allow_all_descriptors(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

int main(int count, char **words) {
    uint32_t cores = pool_usable_cores();
    Flags flags = {.service = {.threads = cores < POOL_MAX_THREADS ? cores : POOL_MAX_THREADS, .simd = simd_best()}};
    int status = read_flags(count, words, &flags);
    if (status != GO_ON) return status;

    sigset_t signals = ending_signals();
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    signal(SIGPIPE, SIG_IGN);
    allow_all_descriptors();
    Listener listener;
    SocketError error;
    if (!listener_open(&listener, flags.socket, &error)) {
        fprintf(stderr, "atolld: %s\n", TEXT_ESCAPED(error.message));
        return EXIT_FAILURE;
    }
    flags.service.listener = listener.descriptor;
    Refusal refusal;
    Service *service = service_create(&flags.service, &refusal);
    if (!service) fprintf(stderr, "atolld: %s\n", refusal.message);
    bool served = service && (!flags.scene || load_scene(service, flags.scene)) && serve(service);
    bool alone = !service || service_destroy(service);
    listener_close(&listener);
    status = served ? EXIT_SUCCESS : EXIT_FAILURE;
    if (!alone) _exit(status);
    return status;
}
