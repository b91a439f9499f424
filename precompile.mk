# With PRECOMPILE=1, the headers that most files of a folder read are parsed once, which saves an eighth of the time.
# clang-tidy reads every file without this, so a missing #include is still found.

PRECOMPILED := $(BUILD)/precompiled

# Each prelude has its headers, and the folders whose files all get those. No such file may reuse a name from them.
PRELUDES := geometry physics world wire realm
HEADERS_geometry := daemon/base/array.h daemon/geometry/shape.h daemon/geometry/quad.h
USERS_geometry := daemon/geometry tests/geometry
HEADERS_physics := daemon/physics/physics.h
USERS_physics := daemon/rigs tests/physics tests/rigs tests/worlds
HEADERS_world := daemon/physics/world/world.h
USERS_world := daemon/physics
HEADERS_wire := msgpack.h
USERS_wire := schemas ipc clients/ctl clients/import clients/view \
	$(addprefix tests/,client ctl daemon fuzz import ipc journal schemas service view)
HEADERS_realm := msgpack.h daemon/service/realm/realm.h
USERS_realm := daemon/service

# Gives the objects $(1) a header named $(2), which includes $(3). It serves only the flags that it was made with, $(4).
define precompile
$(1): private PRELUDE := -include $(PRECOMPILED)/$(2).h
$(1): $(PRECOMPILED)/$(2).h.gch
$(PRECOMPILED)/$(2).h.gch: Makefile precompile.mk
	@mkdir -p $$(@D)
	@printf '#include <%s>\n' math.h stdio.h stdlib.h string.h $(3) > $$(@:.gch=)
	$$(CC) $$(LANGUAGE) $$(SANITIZER) $$(CPPFLAGS) $$(CFLAGS) $$(MSGPACK_CFLAGS) $(4) \
		-MD -MP -MF $$@.d -x c-header $$(@:.gch=) -o $$@
endef

# libatoll's objects are built with -fPIC, and go without.
users_of = $(filter-out $(ATOLL_OBJECTS),$(patsubst %.c,$(BUILD)/obj/%.o,$(shell find $(USERS_$(1)) -name '*.c')))
$(foreach name,$(PRELUDES), \
	$(eval $(call precompile,$(filter-out $(UNOPTIMISED),$(call users_of,$(name))),$(name),$(HEADERS_$(name)))) \
	$(eval $(call precompile,$(filter $(UNOPTIMISED),$(call users_of,$(name))),$(name)-O0,$(HEADERS_$(name)),-O0)))

$(foreach set,$(INSTRUCTION_SETS),$(eval $(call precompile,$(filter %.$(set).o,$(KERNEL_OBJECTS)),lanes-$(set), \
	$(HEADERS_world) daemon/base/lanes/lanes.h,$(LANE_FLAGS_$(set)))))

-include $(wildcard $(PRECOMPILED)/*.d)
