# The viewer is built only where its libraries are. Nothing else needs them.
VIEW_PACKAGES := glfw3 epoxy stb
VIEW_LIBS := $(shell pkg-config --silence-errors --libs $(VIEW_PACKAGES))
VIEW_CFLAGS := $(shell pkg-config --silence-errors --cflags $(VIEW_PACKAGES))
# Graphics drivers upset the sanitizers, so those builds leave it out unless TESTS names it.
VIEW_WANTED := $(if $(SANITIZE),$(filter view view/%,$(TESTS)),yes)
VIEW_PROGRAM := $(if $(and $(VIEW_LIBS),$(VIEW_WANTED)),$(BUILD)/atoll-view)

PROGRAMS += $(VIEW_PROGRAM)
$(BUILD)/obj/clients/view/%.o: EXTRA_CFLAGS += $(VIEW_CFLAGS) $(MSGPACK_CFLAGS)
$(BUILD)/obj/clients/view/draw/gl.o: $(wildcard clients/view/draw/shaders/*)
$(BUILD)/atoll-view: $(call objects,clients/view $(addprefix clients/view/,draw input scene steer)) \
		$(BUILD)/obj/clients/ctl/datum.o $(BUILD)/obj/clients/import/output.o $(call archives,atoll ipc schemas base)
	$(LINK) $(VIEW_LIBS) $(ATOLL_LIBS)

SUITES += $(if $(VIEW_WANTED),view)
$(BUILD)/obj/tests/view/%.o: EXTRA_CFLAGS += $(VIEW_CFLAGS) $(MSGPACK_CFLAGS) $(JANSSON_CFLAGS)
$(BUILD)/tests/view: $(BUILD)/obj/tests/import/shell.o $(BUILD)/obj/clients/view/steer/intent.o $(DAEMON_SUPPORT) \
		| $(BUILD)/atoll-view $(BUILD)/atolld
$(BUILD)/tests/view: private LDLIBS += $(DAEMON_SUPPORT_LIBS) $(shell pkg-config --silence-errors --libs stb)
