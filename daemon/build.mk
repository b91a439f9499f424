ENGINE := $(call archives,physics geometry base jobs)

# The kernels are one source, compiled once for each instruction set.
MACHINE := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))
WIDE_SETS_x86_64 := sse2 avx2 avx512
WIDE_SETS_aarch64 := neon
WIDE_SETS := $(WIDE_SETS_$(MACHINE))
# Kernels are slow to instrument, and a sanitizer is run where it is built. So it gets only the set that `auto` takes.
ifneq ($(and $(SANITIZE),$(filter x86_64,$(MACHINE))),)
WIDE_SETS := $(lastword sse2 $(patsubst avx512vl,avx512,$(sort $(shell grep -owE 'avx2|avx512vl' /proc/cpuinfo))))
endif
# Clang's TSan does not see an access of more than 16 bytes.
ifeq ($(SANITIZE),thread)
WIDE_SETS := $(firstword $(WIDE_SETS_$(MACHINE)))
endif
INSTRUCTION_SETS := scalar $(WIDE_SETS)
LANE_FLAGS_scalar := -DLANES=1
LANE_FLAGS_sse2 := -DLANES=4
LANE_FLAGS_avx2 := -DLANES=8 -mavx2
LANE_FLAGS_avx512 := -DLANES=16 -mavx512f -mavx512dq -mavx512vl
LANE_FLAGS_neon := -DLANES=4
KERNEL_SOURCES := $(wildcard daemon/physics/kernels/*.c)
KERNEL_OBJECTS := $(foreach set,$(INSTRUCTION_SETS),$(KERNEL_SOURCES:%.c=$(BUILD)/obj/%.$(set).o))

define kernel_rule
$(BUILD)/obj/%.$(1).o: %.c
	@mkdir -p $$(@D)
	$$(COMPILE) $(LANE_FLAGS_$(1))
endef
$(foreach set,$(INSTRUCTION_SETS),$(eval $(call kernel_rule,$(set))))

SET_DEFINES := $(INSTRUCTION_SETS:%=-DBUILT_FOR_%)
$(BUILD)/obj/daemon/physics/world/simd.o: EXTRA_CFLAGS += $(SET_DEFINES)

PHYSICS_FOLDERS := $(filter-out %/kernels,$(patsubst %/,%,$(wildcard daemon/physics/*/)))

$(BUILD)/lib/libbase.a: $(call objects,daemon/base)
$(BUILD)/lib/libgeometry.a: $(call objects,daemon/geometry $(patsubst %/,%,$(wildcard daemon/geometry/*/)))
$(BUILD)/lib/libphysics.a: $(call objects,daemon/physics $(PHYSICS_FOLDERS)) $(KERNEL_OBJECTS)
$(BUILD)/lib/librigs.a: $(call objects,daemon/rigs $(patsubst %/,%,$(wildcard daemon/rigs/*/)))

SUITES += base geometry
$(BUILD)/tests/base: $(call archives,base)
$(BUILD)/tests/geometry: $(call archives,geometry base)
