// The `run` and `show` of the verbs that are more than one call and one sentence. Each file has one subject.
#pragma once

#include "clients/ctl/session.h"

// daemon.c
Datum start_run(Session *session, Datum arguments);
Datum stop_run(Session *session, Datum arguments);
Datum status_run(Session *session, Datum arguments);
void status_show(Session *session, Datum arguments, Datum result);

// worlds.c
Datum worlds_run(Session *session, Datum arguments);
void worlds_show(Session *session, Datum arguments, Datum result);
void settings_show(Session *session, Datum arguments, Datum result);
Datum step_run(Session *session, Datum arguments);
Datum layer_run(Session *session, Datum arguments);
Datum call_run(Session *session, Datum arguments);

// load.c
bool load_is_scene(const char *path);
Datum load_run(Session *session, Datum arguments);
void load_show(Session *session, Datum arguments, Datum result);

// spawn.c
Datum spawn_run(Session *session, Datum arguments);
void spawn_show(Session *session, Datum arguments, Datum result);
Datum spawn_ragdoll_run(Session *session, Datum arguments);

// bodies.c
Datum ls_run(Session *session, Datum arguments);
void ls_show(Session *session, Datum arguments, Datum result);
Datum get_run(Session *session, Datum arguments);
void get_show(Session *session, Datum arguments, Datum result);
Datum rm_run(Session *session, Datum arguments);
void ray_show(Session *session, Datum arguments, Datum result);

// frames.c
Datum frame_run(Session *session, Datum arguments);
Datum watch_run(Session *session, Datum arguments);

// help.c
Datum help_run(Session *session, Datum arguments);
// Ends the run with the verb that these words may have meant.
_Noreturn void help_refuse_verb(Session *session, char *const *words, int count);
