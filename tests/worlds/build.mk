WORLDS := $(call archives,worlds rigs) $(ENGINE)
$(BUILD)/lib/libworlds.a: $(call objects,tests/worlds)

SUITES += physics rigs
$(BUILD)/tests/physics $(BUILD)/tests/rigs: $(WORLDS)

# It replaces malloc, as a sanitizer must.
SUITES += $(if $(SANITIZE),,allocation)
$(BUILD)/tests/allocation: $(WORLDS)
