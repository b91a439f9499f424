# make          builds the programs into build/
# make demo     shows Atoll at work
# make test     runs every test suite, or those in TESTS
# make install  installs under PREFIX (/usr/local) and DESTDIR; `make uninstall` undoes that
# make deb      makes a Debian package in build/
# make accept   installs in scratch folders, and runs the README's and the tutorials' commands
# make cross    checks that aarch64 and x86-64 give the same hashes, with the other one under qemu
# make sanitize runs the tests under ASan and UBSan
# make fuzz     runs each fuzz target, or those in FUZZ, for FUZZ_SECONDS
# make bench    races Bullet, and checks accuracy
# make soak     checks that ten minutes of busy clients leave the daemon no larger
# make lint     checks the format and runs the analysers; `make format` mends the format
# make python   writes the Python package's methods anew from the schema; `make docs` does that and docs/methods.md
# make pin      stores what a new VERSION promises to keep: its hashes, its files, its methods and its flags
#
# All but `make`, `make install`, `make python` and `make pin` install any package that they lack.
# Each folder's build.mk adds its own libraries, programs and test suites.

VERSION := 0.1.0
BUILD ?= build
# A comma-separated list for -fsanitize. Give each choice a BUILD folder of its own.
SANITIZE ?=

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wformat=2 -Werror
# Fused multiply-adds round differently, and would make results depend on the instruction set. So would GCC 12's
# vectorizer, which drops the rounding from a pair of doubles that go to floats and back.
LANGUAGE := -std=c17 -D_GNU_SOURCE -DATOLL_VERSION='"$(VERSION)"' -I. -pthread -ffp-contract=off -fno-math-errno \
	-fno-tree-vectorize
# A sanitizer's tables hold megabytes of pointers, which a position-independent program would rewrite at every start.
SANITIZER := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer -fno-pie)
# ASan finds what these two of UBSan's checks do, and they are on every access.
SANITIZER += $(if $(findstring address,$(SANITIZE)),-fno-sanitize=null -fno-sanitize=object-size)

COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(SANITIZER) $(CPPFLAGS) $(CFLAGS) $(EXTRA_CFLAGS) $(PRELUDE) -MMD -MP -c $< -o $@
LINK = $(CC) $(SANITIZER) $(if $(SANITIZE),-no-pie) $(LDFLAGS) -pthread $(filter %.o,$^) $(filter %.a,$^) \
	$(LDLIBS) -lm -o $@

# The objects of every C file directly in the given folders.
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(sort $(wildcard $(addsuffix /*.c,$(1)))))
# Archives by short name, in link order: users before what they use.
archives = $(patsubst %,$(BUILD)/lib/lib%.a,$(1))

PROGRAMS :=
SUITES :=

.PHONY: all programs clean deb accept demo test cross sanitize fuzz bench soak lint format run-demo
.SECONDARY:
.DELETE_ON_ERROR:
all: programs

# What setup.sh calls the needs of a target, where that is not its name.
JOBS_OF_test := test view
JOBS_OF_accept := accept view
JOBS_OF_sanitize := test view fuzz
JOBS_OF_soak := bench
JOBS_OF_format := lint

# Make asks pkg-config and the compiler as it starts, so the work goes to a new make that starts after the install.
# That one uses every core, unless -j was given.
deb accept demo test cross sanitize fuzz bench soak lint format:
	@sh setup.sh install $(or $(JOBS_OF_$@),$@)
	@$(if $(filter demo,$@),sh setup.sh install view || echo "The demo goes on without the viewer." >&2)
	@$(MAKE) --silent --no-print-directory $(if $(filter test,$@),--keep-going --output-sync) \
		$(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc)) run-$@

clean:
	rm -rf $(BUILD)

MISSING := $(shell CC='$(CC)' sh setup.sh missing)
ifneq ($(MISSING),)

programs:
	$(error Missing: $(MISSING). Run `./setup.sh install` first, or `make demo`, which does so itself)

else

include $(wildcard schemas/build.mk jobs/build.mk ipc/build.mk daemon/build.mk daemon/service/build.mk)
include $(wildcard clients/*/build.mk examples/build.mk tests/bench/build.mk tests/daemon/build.mk)
include $(patsubst %,tests/%/build.mk,journal worlds hashes releases fuzz) tests/build.mk lint.mk
include $(if $(PRECOMPILE),precompile.mk)

programs: $(PROGRAMS)

run-demo: programs
	examples/demo.sh $(BUILD)

$(BUILD)/obj/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(COMPILE)

$(BUILD)/lib/%.a:
	@mkdir -p $(@D)
	@rm -f $@
	$(AR) rcs $@ $^

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

endif

# Uninstalling needs none of what a build does.
include packaging/build.mk tests/install/build.mk
