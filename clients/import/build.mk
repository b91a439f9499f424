ASSIMP_CFLAGS := $(shell pkg-config --silence-errors --cflags assimp)
ASSIMP_LIBS := $(shell pkg-config --silence-errors --libs assimp)

PROGRAMS += $(BUILD)/atoll-import
$(BUILD)/obj/clients/import/%.o: EXTRA_CFLAGS += $(ASSIMP_CFLAGS) $(JANSSON_CFLAGS) $(MSGPACK_CFLAGS)
$(BUILD)/atoll-import: $(call objects,clients/import) $(call archives,ipc)
	$(LINK) $(ASSIMP_LIBS) $(JANSSON_LIBS) $(MSGPACK_LIBS)

SUITES += import
$(BUILD)/obj/tests/import/%.o: EXTRA_CFLAGS += $(JANSSON_CFLAGS)
$(BUILD)/tests/import: $(BUILD)/obj/clients/import/polygon.o | $(BUILD)/atoll-import
$(BUILD)/tests/import: private LDLIBS += $(JANSSON_LIBS)
