// atollctl: drives a daemon from the command line.
#include "clients/ctl/actions.h"
#include "clients/ctl/arguments.h"
#include "clients/ctl/complete.h"
#include "clients/ctl/usage.h"
#include "clients/ctl/values.h"
#include "ipc/socket.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

// Seconds. Only a daemon that is stuck takes so long over a verb that is not `patient`.
static const double DEFAULT_TIMEOUT = 30;

static void show_help(Session *session, char **words, int count) {
    Datum topic = DATUM_LIST;
    for (int i = 0; i < count && !word_is_flag(words[i]); i++)
        datum_append(session->zone, &topic, datum_text(words[i]));
    help_run(session, datum_pair(session->zone, "topic", topic));
}

static void perform(Session *session, char **words, int count, bool has_timeout) {
    if (count == 0) usage_refuse(session, NULL, "a verb is missing, as in `atollctl start` or `atollctl ls`");
    if (word_is_flag(words[0])) usage_refuse_flag(session, NULL, words[0]);
    int used;
    const Verb *verb = verb_find(words, count, &used);
    if (!verb) help_refuse_verb(session, words, count);
    if (!has_timeout) session->timeout = verb->patient ? ATOLL_FOREVER : DEFAULT_TIMEOUT;
    verb_perform(session, verb, arguments_read(session, verb, words + used, count - used));
}

static void obey(Session *session, char **words, int count) {
    Requests requests = arguments_take_global(session, words, &count);
    if (requests.version) {
        puts("atollctl " ATOLL_VERSION);
    } else if (requests.help) {
        show_help(session, words, count);
    } else {
        perform(session, words, count, requests.has_timeout);
    }
}

int main(int count, char **words) {
    signal(SIGPIPE, SIG_DFL);       // a closed pipe ends it quietly, whatever the parent had set
    setlocale(LC_CTYPE, "C.UTF-8"); // for the widths of characters
    char socket[SOCKET_PATH_SIZE];
    Session session = {.socket = socket_default_path(socket),
                       .world = "main",
                       .prefix = "atollctl",
                       .zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE)};
    words++, count--;
    if (count > 0 && strcmp(words[0], "--complete") == 0)
        complete_word(&session, words + 1, count - 1);
    else
        obey(&session, words, count);
    if (fflush(stdout) != 0 || ferror(stdout))
        session_fail(&session, "io", NULL, "standard output: %s", strerror(errno));
    atoll_disconnect(session.client);
    msgpack_zone_free(session.zone);
    return EXIT_SUCCESS;
}
