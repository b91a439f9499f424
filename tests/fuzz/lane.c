// A client that does anything with its lane, against a server that echoes. An input is a list of moves. Whatever they
// are, the server must fall asleep when they stop, and close the connection when its socket closes.
#include "ipc/bypass.h"
#include "tests/fuzz/support/fuzz.h"

#include <sys/eventfd.h>
#include <unistd.h>

typedef enum { WRITE, WRITE_LONG, READ, SET_WORD, SET_BYTE, RING, SAY, HOLD, RUN, MOVE_KINDS } MoveKind;

typedef struct {
    uint8_t kind, where;
    uint16_t value;
} Move;

typedef struct {
    Server *server;
    Connection *connection; // NULL once it has closed
    int socket;
    Lane lane;
} Game;

void fuzz_seed(Seeds *seeds, msgpack_zone *zone) {
    (void)zone;
    for (Random random = {0}; seeds->count < 32;) {
        Move moves[48];
        for (size_t i = 0; i < sizeof moves / sizeof *moves; i++) {
            static const MoveKind proper[] = {WRITE, WRITE_LONG, WRITE_LONG, READ, RING, RUN};
            uint32_t kind = one_in(&random, 16) ? random_below(&random, MOVE_KINDS) : proper[random_below(&random, 6)];
            moves[i] =
                (Move){(uint8_t)kind, (uint8_t)random_below(&random, 128), (uint16_t)random_below(&random, 1 << 15)};
        }
        seeds_add(seeds, (const char *)moves, sizeof moves);
    }
}

static void on_opened(void *context, Connection *connection) {
    ((Game *)context)->connection = connection;
}

static void on_message(void *context, Connection *connection, const char *bytes, size_t size) {
    const char *lane = (const char *)((Game *)context)->connection->bypass->lane.header;
    if ((uintptr_t)bytes - (uintptr_t)lane < LANE_FILE_SIZE) fuzz_fail("a message was not copied");
    connection_send(connection, bytes, size);
}

static void on_refused(void *context, Connection *connection, const char *code, const char *reason, const char *start,
                       size_t size) {
    (void)context, (void)code, (void)reason;
    connection_send(connection, start, size);
}

static void on_closed(void *context, Connection *connection) {
    (void)connection;
    ((Game *)context)->connection = NULL;
}

static void play(Game *game, Move move) {
    char bytes[1 << 16];
    Lane *lane = &game->lane;
    _Atomic uint32_t *words[] = {&lane->own->written,   &lane->own->read,   &lane->own->waits,   &lane->own->core,
                                 &lane->other->written, &lane->other->read, &lane->other->waits, &lane->other->core};
    switch ((MoveKind)(move.kind % MOVE_KINDS)) {
    case WRITE: lane_write(lane, (const char *)&move.where, 1); break;
    case WRITE_LONG:
        lane_write(lane, (const char[]){(char)0xc5, (char)(move.value >> 8), (char)move.value}, 3);
        lane_write(lane, memset(bytes, move.where, move.value), move.value);
        break;
    case READ: lane_read(lane, bytes, move.value); break;
    case SET_WORD: *words[move.where % 8] += (uint32_t)(int16_t)move.value << move.where / 8; break;
    case SET_BYTE: ((uint8_t *)lane->header)[(size_t)move.value * move.value % LANE_FILE_SIZE] = move.where; break;
    case RING: send(game->socket, &(char){LANE_BELL}, 1, MSG_NOSIGNAL); break;
    case SAY: send(game->socket, &move.where, 1, MSG_NOSIGNAL); break;
    case HOLD: (move.where % 2 ? connection_hold : connection_release)(game->connection); break;
    default: server_run(game->server, 0);
    }
}

static void settle(Game *game) {
    enum { MOST_ROUNDS = 1 << 20 };
    if (game->connection) connection_release(game->connection);
    for (uint32_t round = 0, quiet = 0; quiet < 3; round++) {
        if (round == MOST_ROUNDS) fuzz_fail("the server does not come to rest");
        server_run(game->server, 0);
        quiet = game->server->due_count == 0 && LIST_EMPTY(&game->server->polled) ? quiet + 1 : 0;
    }
}

void fuzz_try(const char *bytes, size_t size, msgpack_zone *zone) {
    enum { MOST_MOVES = 256 };
    (void)zone;
    Game game = {0};
    ServerHandlers handlers = {&game, on_opened, on_message, on_refused, on_closed, NULL, NULL};
    ServerLimits limits = SERVER_DEFAULT_LIMITS;
    limits.reply_backlog = 1 << 12;
    limits.message.elements = 1 << 10;
    int listener = eventfd(0, EFD_CLOEXEC), ends[2]; // nothing can connect to it
    game.server = server_create(listener, SERVER_IO_EPOLL, &limits, &handlers);
    if (!game.server || socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) != 0) fuzz_fail("descriptors leak");
    game.socket = ends[0];
    if (!lane_join(&game.lane, connection_offer_lane(connection_open(game.server, ends[1])))) fuzz_fail("no lane");
    play(&game, (Move){.kind = RING});
    for (size_t i = 0; i < size / sizeof(Move) && i < MOST_MOVES && game.connection; i++) {
        Move move;
        memcpy(&move, bytes + i * sizeof move, sizeof move);
        play(&game, move);
    }
    settle(&game);
    close(game.socket);
    settle(&game);
    if (game.connection || game.server->memory != 0) fuzz_fail("a connection outlasts its socket");
    server_destroy(game.server);
    lane_close(&game.lane);
    close(listener);
}
