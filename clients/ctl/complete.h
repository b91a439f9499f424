// Shell completion.
#pragma once

#include "clients/ctl/session.h"

// Prints what the last of the words may become, one to a line. It asks no daemon.
void complete_word(Session *session, char **words, int count);
