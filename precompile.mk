# With PRECOMPILE=1, msgpack.h is parsed once instead of in each of the hundreds of files that use it, where it takes a
# quarter of the time. clang-tidy reads every file without this, so a missing #include is still found.

PRECOMPILED := $(BUILD)/precompiled
# These are the starts of paths.
MSGPACK_USERS := schemas/ ipc/ daemon/service/ clients/ctl/ clients/import/ \
	$(patsubst %,tests/%/,client ctl daemon fuzz import journal schemas service)

# A precompiled header serves only the flags that it was made with. So -O0 has its own, and -fPIC goes without.
precompiled_for = $(if $(filter -fPIC,$(1)),,-include $(PRECOMPILED)/msgpack$(filter -O0,$(1)).h)
PRECOMPILED_HEADERS := $(PRECOMPILED)/msgpack.h $(if $(SANITIZE),$(PRECOMPILED)/msgpack-O0.h)

$(foreach start,$(MSGPACK_USERS),$(BUILD)/obj/$(start)%.o): PRELUDE = $(call precompiled_for,$(EXTRA_CFLAGS))
$(patsubst %.c,$(BUILD)/obj/%.o,$(shell find $(MSGPACK_USERS) -name '*.c')): | $(PRECOMPILED_HEADERS:%=%.gch)

$(PRECOMPILED_HEADERS):
	@mkdir -p $(@D)
	@printf '#include <%s>\n' math.h msgpack.h > $@

$(PRECOMPILED_HEADERS:%=%.gch): %.h.gch: %.h Makefile
	$(CC) $(LANGUAGE) $(SANITIZER) $(CPPFLAGS) $(CFLAGS) $(MSGPACK_CFLAGS) $(findstring -O0,$(*F)) \
		-MD -MP -MF $@.d -x c-header $< -o $@

-include $(PRECOMPILED_HEADERS:%=%.gch.d)
