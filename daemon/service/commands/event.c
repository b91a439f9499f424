#include "daemon/service/command.h"

const Command event_commands[] = {
    {0},
};
