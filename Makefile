# Each folder's build.mk adds its own libraries, programs and test suites.

VERSION := 0.1.0
BUILD ?= build
# A comma-separated list for -fsanitize. Give each choice a BUILD folder of its own.
SANITIZE ?=

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wformat=2 -Werror
# Fused multiply-adds round differently, and would make results depend on the instruction set.
LANGUAGE := -std=c17 -D_GNU_SOURCE -DATOLL_VERSION='"$(VERSION)"' -I. -pthread -ffp-contract=off -fno-math-errno
SANITIZER := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)

COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(SANITIZER) $(CPPFLAGS) $(CFLAGS) $(EXTRA_CFLAGS) -MMD -MP -c $< -o $@
LINK = $(CC) $(SANITIZER) $(LDFLAGS) -pthread $(filter %.o,$^) $(filter %.a,$^) $(LDLIBS) -lm -o $@

# The objects of every C file directly in the given folders.
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(sort $(wildcard $(addsuffix /*.c,$(1)))))
# Archives by short name, in link order: users before what they use.
archives = $(patsubst %,$(BUILD)/lib/lib%.a,$(1))

PROGRAMS :=
SUITES :=

.PHONY: all programs clean
.SECONDARY:
.DELETE_ON_ERROR:
all: programs

include $(wildcard schemas/build.mk jobs/build.mk ipc/build.mk daemon/build.mk daemon/service/build.mk)
include $(wildcard clients/*/build.mk examples/build.mk tests/bench/build.mk)
include tests/build.mk

programs: $(PROGRAMS)

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE)

$(BUILD)/lib/%.a:
	@mkdir -p $(@D)
	@rm -f $@
	$(AR) rcs $@ $^

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
