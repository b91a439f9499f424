#include "daemon/service/command.h"

const Command surface_commands[] = {
    {0},
};
