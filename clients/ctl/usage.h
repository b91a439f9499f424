// Complaints about a command line. Each ends the run, with the verb's usage unless `verb` is NULL.
#pragma once

#include "clients/ctl/verb.h"

// Those that every verb takes. It ends with NULL.
extern const char *const global_flags[];

_Noreturn void usage_refuse(Session *session, const Verb *verb, const char *complaint);

// Suggests the nearest flag that the verb takes.
_Noreturn void usage_refuse_flag(Session *session, const Verb *verb, const char *word);
