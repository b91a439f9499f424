// Names from a foreign file, made fit for a scene.
#pragma once

#include "daemon/base/map.h"
#include "schemas/schema.h"

typedef struct {
    char string[MAX_NAME_SIZE + 1];
} Name;

// Cuts it to fit, makes it UTF-8, and turns control characters into "_".
Name name_clean(Text text);

// A zeroed list is empty.
typedef struct {
    Array(char *) list;
    Map index_by_hash;
} Names;

// Both clean the name, and return its index.
uint32_t names_add(Names *names, Text text);
uint32_t names_find_or_add(Names *names, Text text);

void names_free(Names *names);
