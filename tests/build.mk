# A folder named in SUITES becomes one Check program. Its build.mk says what else that program links.

SUITE_PROGRAMS := $(SUITES:%=$(BUILD)/tests/%)

TEST_DEFINES := -DBUILD_DIR='"$(abspath $(BUILD))"' -DSOURCE_DIR='"$(CURDIR)"'

$(BUILD)/obj/tests/%.o: EXTRA_CFLAGS += $(TEST_DEFINES)

# Under a sanitizer, most tests and the code around the engine take longer to optimise than to run.
ifdef SANITIZE
UNOPTIMISED := $(foreach suite,$(filter-out base geometry,$(SUITES)),$(BUILD)/obj/tests/$(suite)/test_%.o) \
	$(foreach folder,daemon/service clients/ctl,$(BUILD)/obj/$(folder)/%.o)
endif
ifeq ($(SANITIZE),thread)
# The fuzzers, which share ASan's build, need these to be fast.
UNOPTIMISED += $(foreach folder,schemas clients/import,$(BUILD)/obj/$(folder)/%.o)
# Unlike GCC, clang does not define this name itself.
SANITIZER += -D__SANITIZE_THREAD__
endif
$(UNOPTIMISED): EXTRA_CFLAGS += -O0

# The suites that `make test` runs, side by side. SUITE/CASE is one file of a suite, such as physics/test_joint.
# The suite `python` is pytest's, with its rule in clients/python/build.mk. It has nothing for a sanitizer to see.
# The longest start first, so that no core is left idle at the end.
LONGEST := physics $(if $(SANITIZE),,python) service daemon ctl journal
TESTS ?= $(LONGEST) $(filter-out $(LONGEST),$(SUITES))
suite_of = $(firstword $(subst /, ,$(1)))

# Where TESTS names only some files of a suite, its other tests are left out of the program.
named_cases = $(if $(filter $(1),$(TESTS)),,$(filter $(1)/%,$(TESTS)))
other_cases = $(filter-out $(call named_cases,$(1)),$(patsubst tests/%.c,%,$(wildcard tests/$(1)/test_*.c)))
left_out = $(if $(call named_cases,$(1)),$(patsubst %,$(BUILD)/obj/tests/%.o,$(call other_cases,$(1))))
suite_objects = $(filter-out $(call left_out,$(1)),$(call objects,tests/$(1)))
$(foreach suite,$(SUITES),$(eval $(BUILD)/tests/$(suite): $(call suite_objects,$(suite))))

$(SUITE_PROGRAMS): %: %.objects $(BUILD)/obj/tests/support/main.o
	$(LINK) $(shell pkg-config --libs check)

# It changes when the choice does, so that the program is linked again.
.PHONY: always
$(SUITE_PROGRAMS:%=%.objects): $(BUILD)/tests/%.objects: always
	@mkdir -p $(@D)
	@list='$(call suite_objects,$*)'; echo "$$list" | cmp -s - $@ || echo "$$list" > $@

.PHONY: run-test $(TESTS:%=test/%)
# A suite names the programs that it runs, so testing a part builds no more than that part needs.
run-test: $(TESTS:%=test/%) $(if $(filter file,$(origin TESTS)),programs)

.SECONDEXPANSION:
$(filter-out test/python,$(TESTS:%=test/%)): test/%: $(BUILD)/tests/$$(call suite_of,$$*)
	@$(if $(findstring /,$*),CK_RUN_CASE=$(notdir $*)) $(BUILD)/tests/$(call suite_of,$*)
