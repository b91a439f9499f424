// atolld: reads its configuration, claims the socket, and serves until it is told to end.
#include "daemon/service/config.h"
#include "daemon/service/scene_file.h"
#include "ipc/supervisor.h"
#include "ipc/text.h"

#include <errno.h>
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
    "  --config FILE  JSON with any of these options, the limits, and who else may connect; flags win\n"
    "  --socket PATH  where to listen; by default $ATOLL_SOCKET, else\n"
    "                 $XDG_RUNTIME_DIR/atoll/atoll.sock, else /tmp/atoll-$UID/atoll.sock\n"
    "  --scene FILE   a scene for the world \"main\", in JSON or MessagePack\n"
    "  --state-dir DIR\n"
    "                 keep a journal and checkpoints there, and go on from them; --scene is then\n"
    "                 loaded only if there are none\n"
    "  --threads N    threads that step authoritative worlds; by default one for each usable core\n"
    "  --paused       start with \"main\", and any recovered worlds, paused\n"
    "  --io NAME      auto, uring or epoll; auto takes epoll where io_uring is forbidden\n"
    "  --simd NAME    auto, scalar, sse2, avx2, avx512 or neon; all give the same results\n"
    "  --log-level NAME\n"
    "                 error, warning (the default), info or debug\n"
    "  --help, --version\n";

static int wrong_usage(const char *complaint, const char *word) {
    fprintf(stderr, "atolld: %s \"%s\"; see atolld --help\n", complaint, TEXT_ESCAPED(word));
    return EXIT_USAGE;
}

static void complain(const Refusal *refusal) {
    fprintf(stderr, "atolld: %s\n", TEXT_ESCAPED(refusal->message));
}

static void complain_of_file(const char *path, const Refusal *refusal) {
    fprintf(stderr, "atolld: %s: %s%s%s\n", TEXT_ESCAPED(path), refusal->field, refusal->field[0] ? ": " : "",
            refusal->message);
}

static int read_threads(const char *word, uint32_t *threads) {
    _Static_assert(POOL_MAX_THREADS == 256, "the complaint names it");
    char *end = NULL;
    long count = strtol(word, &end, 10);
    if (*end || count < 1 || count > POOL_MAX_THREADS) return wrong_usage("--threads takes 1 to 256, not", word);
    *threads = (uint32_t)count;
    return GO_ON;
}

static int read_choice(const char *word, const char *const *names, const char *complaint, unsigned *choice) {
    for (*choice = 0; names[*choice]; ++*choice)
        if (strcmp(word, names[*choice]) == 0) return GO_ON;
    return wrong_usage(complaint, word);
}

static int read_simd(const char *word, Config *config) {
    Refusal refusal;
    if (config_choose_simd(config, word, &refusal)) return GO_ON;
    if (refusal.code == REFUSED_INVALID)
        return wrong_usage("--simd takes auto, scalar, sse2, avx2, avx512 or neon, not", word);
    fprintf(stderr, "atolld: %s\n", refusal.message);
    return EXIT_FAILURE;
}

// Returns an exit status, or GO_ON. It sets `file` if a configuration file is named.
static int read_flags(int count, char **words, Config *config, const char **file) {
    static const struct option options[] = {
        {"config", required_argument, NULL, 'f'},  {"socket", required_argument, NULL, 's'},
        {"scene", required_argument, NULL, 'c'},   {"state-dir", required_argument, NULL, 'd'},
        {"threads", required_argument, NULL, 't'}, {"io", required_argument, NULL, 'i'},
        {"simd", required_argument, NULL, 'k'},    {"log-level", required_argument, NULL, 'l'},
        {"paused", no_argument, NULL, 'p'},        {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},       {0},
    };
    ServiceOptions *service = &config->service;
    int status = GO_ON;
    optind = 1;
    for (int word = optind, option; status == GO_ON && (option = getopt_long(count, words, "+:h", options, NULL)) != -1;
         word = optind) {
        switch (option) {
        case 'f': *file = optarg; break;
        case 's': config->socket = optarg; break;
        case 'c': config->scene = optarg; break;
        case 'd': service->store.path = optarg; break;
        case 't': status = read_threads(optarg, &service->threads); break;
        case 'i':
            status = read_choice(optarg, config_io_names, "--io takes auto, uring or epoll, not", &service->io);
            break;
        case 'k': status = read_simd(optarg, config); break;
        case 'l':
            status = read_choice(optarg, log_level_names, "--log-level takes error, warning, info or debug, not",
                                 &service->log_level);
            break;
        case 'p': service->paused = true; break;
        case 'h': status = fputs(usage, stdout) < 0; break;
        case 'v': status = puts("atolld " ATOLL_VERSION) < 0; break;
        case ':': status = wrong_usage("a value is missing after", words[word]); break;
        default: status = wrong_usage("there is no option", words[word]); break;
        }
    }
    return status == GO_ON && optind < count ? wrong_usage("unexpected argument", words[optind]) : status;
}

// The flags name the file, and are read again after it so that they win.
static int configure(int count, char **words, Config *config) {
    const char *file = NULL;
    int status = read_flags(count, words, config, &file);
    if (status != GO_ON || !file) return status;
    Refusal refusal;
    if (config_read(config, file, &refusal)) return read_flags(count, words, config, &file);
    complain_of_file(file, &refusal);
    return EXIT_FAILURE;
}

static bool fill(Service *service, const char *path) {
    if (!service_is_fresh(service)) return true;
    SceneFile file;
    Refusal refusal;
    bool read = !path || scene_file_read(&file, path, &refusal);
    bool filled = read && service_fill(service, path ? &file.scene : NULL, &refusal);
    if (path) scene_file_free(&file);
    if (filled) return true;
    if (path && (!read || refusal.code != REFUSED_IO))
        complain_of_file(path, &refusal);
    else
        complain(&refusal);
    return false;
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

static void notify(Service *service, const char *state) {
    if (!supervisor_notify(state))
        log_write(&service->log, LOG_WARNING, "cannot send %s to $NOTIFY_SOCKET: %s", state, strerror(errno));
}

static bool serve(Service *service, const char *socket) {
    pthread_t watcher;
    if (pthread_create(&watcher, NULL, await_signal, service) != 0) {
        fputs("atolld: cannot start a thread\n", stderr);
        return false;
    }
    log_write(&service->log, LOG_INFO, "version " ATOLL_VERSION " serves at %s", socket);
    notify(service, "READY=1");
    service_run(service);
    notify(service, "STOPPING=1");
    log_write(&service->log, LOG_INFO, "stopping");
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

static bool open_socket(Listener *listener, const Config *config, SocketError *error) {
    return listener_open(listener, config->socket, error) &&
           (config->service.guests.count == 0 || listener_share(listener, error));
}

static bool claim_socket(Listener *listener, const Config *config) {
    SocketError error;
    if (supervisor_passed_socket() ? supervisor_take_socket(listener, &error) : open_socket(listener, config, &error))
        return true;
    listener_close(listener);
    fprintf(stderr, "atolld: %s\n", TEXT_ESCAPED(error.message));
    return false;
}

static int run(Config *config) {
    sigset_t signals = ending_signals();
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); // a limit on the size of files is met as a full disk is
    allow_all_descriptors();
    Listener listener;
    if (!claim_socket(&listener, config)) return EXIT_FAILURE;
    config->service.listener = listener.descriptor;
    Refusal refusal;
    Service *service = service_create(&config->service, &refusal);
    if (!service) complain(&refusal);
    bool served = service && fill(service, config->scene) && serve(service, listener.path) && service_save(service);
    bool alone = !service || service_destroy(service);
    listener_close(&listener);
    int status = served ? EXIT_SUCCESS : EXIT_FAILURE;
    if (!alone) _exit(status);
    return status;
}

int main(int count, char **words) {
    Config config;
    config_init(&config);
    int status = configure(count, words, &config);
    if (status == GO_ON) status = run(&config);
    config_free(&config);
    return status;
}
