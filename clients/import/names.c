#include "clients/import/names.h"

#include "daemon/base/memory.h"
#include "ipc/text.h"

#include <string.h>

Name name_clean(Text text) {
    Name name = {""};
    for (size_t at = 0, length = 0; at < text.size;) {
        uint32_t character;
        size_t size = text_decode(text.data + at, text.size - at, &character);
        Text kept = size == 0 || text_is_control(character) ? text_of("_") : (Text){text.data + at, (uint32_t)size};
        if (length + kept.size > MAX_NAME_SIZE) break;
        memcpy(name.string + length, kept.data, kept.size);
        length += kept.size;
        at += size ? size : 1;
    }
    return name;
}

uint32_t names_add(Names *names, Text text) {
    Name name = name_clean(text);
    size_t size = strlen(name.string) + 1;
    array_push(&names->list, memcpy(memory_resize(NULL, size, 1), name.string, size));
    return names->list.count - 1;
}

uint32_t names_find_or_add(Names *names, Text text) {
    Name name = name_clean(text);
    uint64_t key = hash_bytes(0, name.string, strlen(name.string));
    for (uint32_t index; (index = map_get(&names->index_by_hash, key)) != NONE; key++)
        if (strcmp(names->list.items[index], name.string) == 0) return index;
    map_set(&names->index_by_hash, key, names->list.count);
    return names_add(names, text);
}

void names_free(Names *names) {
    for (uint32_t i = 0; i < names->list.count; i++) free(names->list.items[i]);
    array_free(&names->list);
    map_free(&names->index_by_hash);
}
