# Builds every version of every workload into $(BUILD)/WORKLOAD.VERSION. See README.md.

WORKLOADS := diffusion hdiff tridiag isoneutral cape radiation physics cloud
BUILD     ?= build

CFLAGS    ?= -O2
OMPFLAGS  ?= -O3 -march=native -fno-math-errno -fopenmp
ACCCC     ?= $(CC)
ACCFLAGS  ?= -O3 -fopenacc -foffload=nvptx-none -foffload-options="-lm -O3" -no-pie \
             -foffload-options=nvptx-none=-Wa,--no-verify
NVCC      ?= nvcc
CUDA_ARCH ?= sm_90
NVCCFLAGS ?= -O3 -std=c++17 -arch=$(CUDA_ARCH)
WARNINGS  := -Wall -Wno-unknown-pragmas -Wno-maybe-uninitialized

.PHONY: all serial omp acc hand clean
all: serial omp acc hand
serial: $(WORKLOADS:%=$(BUILD)/%.serial)
omp: $(WORKLOADS:%=$(BUILD)/%.omp)
acc: $(WORKLOADS:%=$(BUILD)/%.acc)
hand: $(WORKLOADS:%=$(BUILD)/%.hand) $(BUILD)/copy

HEADERS := $(wildcard */*.h */*.cuh)

# The annotated program is every C file of its folder but directives.c.
annotated = $(filter-out $(1)/directives.c,$(wildcard $(1)/*.c))

.SECONDEXPANSION:
$(BUILD)/%.serial: $$(call annotated,$$*) $(HEADERS) | $(BUILD)
	$(CC) -std=c11 -pedantic $(WARNINGS) $(CFLAGS) $(filter %.c,$^) -o $@ -lm

$(BUILD)/%.omp: %/directives.c $(HEADERS) | $(BUILD)
	$(CC) $(WARNINGS) $(OMPFLAGS) $< -o $@ -lm

$(BUILD)/%.acc: %/directives.c $(HEADERS) | $(BUILD)
	$(ACCCC) $(WARNINGS) $(ACCFLAGS) $< -o $@ -lm

$(BUILD)/%.hand: %/hand.cu $(HEADERS) | $(BUILD)
	$(NVCC) $(NVCCFLAGS) $< -o $@

$(BUILD)/copy: common/copy.cu $(HEADERS) | $(BUILD)
	$(NVCC) $(NVCCFLAGS) $< -o $@

# `race` writes the translations. Each has its own Makefile.
$(BUILD)/%: translated/%/Makefile | $(BUILD)
	$(MAKE) -C translated/$*
	mv translated/$*/program $@
	$(MAKE) -C translated/$* clean

$(BUILD):
	mkdir -p $@

clean:
	rm -f $(foreach version,serial omp acc hand,$(WORKLOADS:%=$(BUILD)/%.$(version))) $(BUILD)/copy
