IMPORT_PACKAGES := assimp expat stb zlib
IMPORT_CFLAGS := $(shell pkg-config --silence-errors --cflags $(IMPORT_PACKAGES))
IMPORT_LIBS := $(shell pkg-config --silence-errors --libs $(IMPORT_PACKAGES))

PROGRAMS += $(BUILD)/atoll-import
$(BUILD)/obj/clients/import/%.o: EXTRA_CFLAGS += $(IMPORT_CFLAGS) $(JANSSON_CFLAGS) $(MSGPACK_CFLAGS)
# It builds hulls as the daemon does, and takes nothing else from the geometry.
$(BUILD)/atoll-import: $(call objects,clients/import) $(call archives,schemas ipc geometry base)
	$(LINK) $(IMPORT_LIBS) $(JANSSON_LIBS) $(MSGPACK_LIBS)

SUITES += import
$(BUILD)/obj/tests/import/%.o: EXTRA_CFLAGS += $(JANSSON_CFLAGS) $(MSGPACK_CFLAGS)
$(BUILD)/tests/import: $(BUILD)/obj/clients/import/polygon.o $(DAEMON_SUPPORT)
$(BUILD)/tests/import: | $(addprefix $(BUILD)/,atoll-import atollctl atolld)
$(BUILD)/tests/import: private LDLIBS += $(DAEMON_SUPPORT_LIBS) $(JANSSON_LIBS) -lz
