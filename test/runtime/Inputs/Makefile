# What hybridc would write around its Makefile parts. `build` runs it.
DEVICE_openacc = device_openacc
DEVICE_cuda = device_cuda device_cuda_batches
DEVICE_emulate = device_emulate emulate_bounds emulate_races
COMMON = $(filter-out device_% emulate_% mpi_% cpu_% host_keeping,$(basename $(notdir $(wildcard runtime/*.c))))
MODULES = $(if $(filter openmp,$(TARGET)),cpu cpu_threads failure profile profile_advice profile_report ranks,$(COMMON) $(DEVICE_$(TARGET)))
RUNTIME_OBJECTS = $(MODULES:%=objects/runtime/%.o)
KERNEL_OBJECTS = $(if $(filter openmp,$(TARGET)),,objects/kernels/kernels.o objects/kernels/reduction_kernels.o)

MACRO_openacc = -DHYBRIDC_OPENACC
MACRO_emulate = -DHYBRIDC_EMULATE
override WARNINGS = -Wall -Wextra -Werror

include parts/settings.mk parts/$(TARGET).mk parts/rules.mk

KERNEL_OPTIMIZE += $(MACRO_$(TARGET))
$(KERNEL_OBJECTS): $(wildcard kernels/*.h)
$(OBJECTS): $(wildcard parts/*.mk)

ifeq ($(TARGET),cuda)
objects/kernels/%.o: kernels/%.c
	$(COMPILE_CUDA) $(KERNEL_OPTIMIZE) -DHYBRIDC_CUDA -x cu -c $< -o $@
endif

.PHONY: shared-objects driver
shared-objects: $(OBJECTS)

driver:
	$(CC) -std=gnu11 -O1 $(WARNINGS) $(INSTRUMENTATION) -Iruntime -c "$$DRIVER" -o "$$PROGRAM.o"
	$(LINK) $(INSTRUMENTATION) $(LDFLAGS) "$$PROGRAM.o" $(OBJECTS) $(LIBRARIES) -o "$$PROGRAM"
