// The verbs on the queue, and on who may change a world.
#include "clients/ctl/actions.h"
#include "clients/ctl/show.h"

#include <stdio.h>

void authority_show(Session *session, Datum arguments, Datum result) {
    (void)arguments;
    static const Column grants[] = {{"GRANTED TO", "name", 'l', "connection"},
                                    {"PID", "pid", .alignment = 'r'},
                                    {"BODY", "body", .alignment = 'r'},
                                    {"RIG", "rig", .alignment = 'r'},
                                    {0}};
    static const Column hooks[] = {{"HOOK OF", "name", 'l', "connection"},
                                   {"PID", "pid", .alignment = 'r'},
                                   {"BEFORE", "before", .alignment = 'l'},
                                   {"AFTER", "after", .alignment = 'l'},
                                   {"DEADLINE", "deadline", .alignment = 'r'},
                                   {"MISSED", "missed", .alignment = 'r'},
                                   {0}};
    Datum holder = datum_get(result, "holder");
    show_sentence(session,
                  datum_is_nil(holder) ? "It is not claimed."
                  : datum_is_nil(datum_get(holder, "name"))
                      ? "It is claimed by connection {connection}, pid {pid}."
                      : "It is claimed by {name}: connection {connection}, pid {pid}.",
                  &holder, 1);
    show_rows(session->zone, datum_get(result, "grants"), grants);
    show_rows(session->zone, datum_get(result, "hooks"), hooks);
}

void queue_show(Session *session, Datum arguments, Datum result) {
    (void)arguments;
    static const Column columns[] = {{"QUEUED", "queued", .alignment = 'r'},
                                     {"TICK", "tick", .alignment = 'r'},
                                     {"METHOD", "method", .alignment = 'l'},
                                     {0}};
    Datum commands = datum_get(result, "commands");
    if (!show_rows(session->zone, commands, columns)) puts("No commands are waiting.");
    show_remainder(datum_as_integer(datum_get(result, "count")), commands);
}

void queued_show(Session *session, Datum arguments, Datum result) {
    (void)arguments;
    Datum error = datum_get(result, "error");
    const char *sentence = !datum_is_nil(error) ? "It failed at tick {tick}: {message}"
                           : strcmp(show_member(session->zone, result, "status"), "waiting") == 0
                               ? "It waits for tick {tick}."
                           : datum_is_nil(datum_get(result, "result")) ? "It was done at tick {tick}."
                                                                       : "It was done at tick {tick}: {result}";
    show_sentence(session, sentence, (Datum[]){result, error}, 2);
}
