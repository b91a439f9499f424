#include "clients/import/names.h"

#include "daemon/base/memory.h"
#include "ipc/text.h"

#include <stdio.h>
#include <string.h>

// A byte that is not UTF-8 is most likely Latin-1. Whatever it is, names that differ by it must stay apart.
static Text spell_stray_byte(unsigned char byte, char room[4]) {
    if (byte > 0xa0) snprintf(room, 4, "%c%c", 0xc0 | byte >> 6, 0x80 | (byte & 0x3f));
    if (byte <= 0xa0 || text_is_control(byte)) snprintf(room, 4, "%%%02X", byte);
    return text_of(room);
}

Name name_clean(Text text) {
    Name name = {""};
    for (size_t at = 0, length = 0; at < text.size;) {
        uint32_t character;
        char room[4];
        size_t size = text_decode(text.data + at, text.size - at, &character);
        Text kept = size == 0                    ? spell_stray_byte((unsigned char)text.data[at], room)
                    : text_is_control(character) ? text_of("_")
                                                 : (Text){text.data + at, (uint32_t)size};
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
