# A folder named in SUITES becomes one Check program. Its build.mk says what else that program links.

SUITE_PROGRAMS := $(SUITES:%=$(BUILD)/tests/%)

TEST_DEFINES := -DBUILD_DIR='"$(abspath $(BUILD))"' -DSOURCE_DIR='"$(CURDIR)"'

$(BUILD)/obj/tests/%.o: EXTRA_CFLAGS += $(TEST_DEFINES)
$(foreach suite,$(SUITES),$(eval $(BUILD)/tests/$(suite): $(call objects,tests/$(suite))))

$(SUITE_PROGRAMS): $(BUILD)/obj/tests/support/main.o
	@mkdir -p $(@D)
	$(LINK) $(shell pkg-config --libs check)

# The suites that `make test` runs, side by side. SUITE/CASE is one file of a suite, such as physics/test_joint.
# The suite `python` is pytest's, with its rule in clients/python/build.mk. It has nothing for a sanitizer to see.
TESTS ?= $(SUITES) $(if $(SANITIZE),,python)
suite_of = $(firstword $(subst /, ,$(1)))

.PHONY: run-test $(TESTS:%=test/%)
# A suite names the programs that it runs, so testing a part builds no more than that part needs.
run-test: $(TESTS:%=test/%) $(if $(filter file,$(origin TESTS)),programs)

.SECONDEXPANSION:
$(filter-out test/python,$(TESTS:%=test/%)): test/%: $(BUILD)/tests/$$(call suite_of,$$*)
	@$(if $(findstring /,$*),CK_RUN_CASE=$(notdir $*)) $(BUILD)/tests/$(call suite_of,$*)
