# A client lists $(call archives,atoll) as a prerequisite, and adds $(ATOLL_LIBS) to its LDLIBS.
ATOLL_LIBS := $(MSGPACK_LIBS) $(JANSSON_LIBS)
OBJCOPY ?= objcopy

ATOLL_SHARED_SOURCES := event_reader framing json_bulk json_read json_write lane message ring_reader socket text

# The library carries the parts of ipc/ that it needs, with their names hidden so that they cannot clash with a user's.
ATOLL_OBJECTS := $(call objects,clients/c) $(ATOLL_SHARED_SOURCES:%=$(BUILD)/obj/ipc/%.o)
$(ATOLL_OBJECTS): EXTRA_CFLAGS += -fPIC -fno-semantic-interposition
$(BUILD)/obj/libatoll.o: $(ATOLL_OBJECTS)
	$(CC) -r -nostdlib $^ -o $@
	$(OBJCOPY) --wildcard --keep-global-symbol='atoll_*' $@

$(BUILD)/obj/clients/c/%.o: EXTRA_CFLAGS += $(MSGPACK_CFLAGS)
$(BUILD)/lib/libatoll.a: $(BUILD)/obj/libatoll.o

SUITES += client
$(BUILD)/obj/tests/client/%.o: EXTRA_CFLAGS += $(MSGPACK_CFLAGS)
$(BUILD)/tests/client: $(call archives,atoll) $(IPC)
$(BUILD)/tests/client: LDLIBS += $(IPC_LIBS)
