# `make` builds build/beadsynth and installs nothing. scripts/setup installs what it needs.
# This file keeps to what GNU make 3.81 knows, since that is the make of macOS.

PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

VERSION := $(shell sed -n 's/.*BS_VERSION "\(.*\)"/\1/p' src/base/version.h)
SHARE = $(DESTDIR)$(PREFIX)/share
SOURCES := .ci .clang-format .clang-tidy .gitignore .mypy.ini COPYING Makefile README.md docs \
           instruments presets scripts src tests

MACHINE := $(shell $(CC) -dumpmachine 2>/dev/null)
ON_X86 = $(if $(filter x86_64%,$(MACHINE)),$(1))
ON_ARM = $(if $(filter aarch64% arm64%,$(MACHINE)),$(1))
MACOS := $(findstring darwin,$(MACHINE))$(findstring macos,$(MACHINE))

# pkg-config module : Debian package : Homebrew formula
MODULES := sndfile:libsndfile1-dev:libsndfile libcjson:libcjson-dev:cjson fftw3:libfftw3-dev:fftw \
           soxr:libsoxr-dev:libsoxr ogg:libogg-dev:libogg libmpg123:libmpg123-dev:mpg123 \
           arpack:libarpack2-dev:arpack lapacke:liblapacke-dev:openblas \
           openblas:libopenblas-serial-dev:openblas assimp:libassimp-dev:assimp \
           cminpack:libcminpack-dev:cminpack
field = $(foreach module,$(2),$(word $(1),$(subst :, ,$(module))))

ifeq ($(MACOS),)
# scripts/setup installs OpenBLAS. A system without it can still build on its own BLAS and LAPACK.
BLAS := $(shell $(PKG_CONFIG) --exists openblas 2>/dev/null && echo openblas || echo lapack blas)
NEEDED := $(filter-out openblas:%,$(MODULES)) $(BLAS:=:libopenblas-serial-dev)
PACKAGE_FIELD := 2
CHOLMOD_PACKAGE := libsuitesparse-dev
CHOLMOD_CFLAGS ?= -isystem /usr/include/suitesparse
FIND := $(PKG_CONFIG)
SYSTEM_LIBS := -ldl
else
# Homebrew's OpenBLAS holds LAPACKE too, and lies outside pkg-config's usual path.
HOMEBREW_PREFIX ?= $(or $(call ON_ARM,/opt/homebrew),/usr/local)
NEEDED := $(filter-out lapacke:%,$(MODULES))
PACKAGE_FIELD := 3
CHOLMOD_PACKAGE := suite-sparse
CHOLMOD_CFLAGS ?= -isystem $(HOMEBREW_PREFIX)/include/suitesparse
FIND := PKG_CONFIG_PATH="$(PKG_CONFIG_PATH):$(HOMEBREW_PREFIX)/opt/openblas/lib/pkgconfig" \
        $(PKG_CONFIG)
SYSTEM_LIBS := -L$(HOMEBREW_PREFIX)/lib -liconv
endif
NAMES := $(call field,1,$(NEEDED))
# Assimp is loaded only when a mesh is read, which keeps every other run quick to start.
LINKED := $(filter-out assimp,$(NAMES))

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
            -Wmissing-prototypes -Wcast-qual -Wformat=2 -Wundef -Wvla $(if $(WERROR),-Werror)
# Newer clangs warn of arithmetic between an enum's constant and a double, though in C it is an int.
ifneq ($(findstring clang,$(shell $(CC) --version 2>/dev/null)),)
WARNINGS += -Wno-enum-float-conversion
endif
# Contraction stays off so that every kernel and compiler rounds alike.
COMPILE_FLAGS = -std=c11 -D_GNU_SOURCE -ffp-contract=off -fno-math-errno -pthread -Isrc -I. \
                $(WARNINGS) $(CHOLMOD_CFLAGS) $(LIBRARY_CFLAGS) $(CPPFLAGS)
LIBRARY_CFLAGS := $(patsubst -I%,-isystem %,$(shell $(FIND) --cflags $(NAMES) 2>/dev/null))
LIBS := $(shell $(FIND) --libs $(LINKED) 2>/dev/null) $(SYSTEM_LIBS) -lcholmod -lm -pthread

# One kernel source, one object per instruction set. KERNEL_CFLAGS adds flags to them all.
KERNEL_SOURCE := src/solver/simd/kernels.c
KERNELS := portable $(call ON_X86,portable_fused avx2 avx512) $(call ON_ARM,neon)
KERNEL_FLAGS_portable := -DBS_VECTOR_BYTES=16
KERNEL_FLAGS_portable_fused := -DBS_VECTOR_BYTES=16 -mfma
KERNEL_FLAGS_avx2 := -DBS_VECTOR_BYTES=32 -mavx2 -mfma
KERNEL_FLAGS_avx512 := -DBS_VECTOR_BYTES=64 -mavx512f -mavx512vl -mfma
KERNEL_FLAGS_neon := -DBS_VECTOR_BYTES=16
# The widest vectors without their instructions, so that any processor can test that width.
KERNEL_FLAGS_wide := -DBS_VECTOR_BYTES=64 -Wno-psabi $(call ON_X86,-mfma)

CLI_SOURCES := $(sort $(wildcard src/cli/*.c src/cli/*/*.c))
LIBRARY_SOURCES := $(filter-out $(CLI_SOURCES) $(KERNEL_SOURCE), \
                     $(sort $(wildcard src/*/*.c src/*/*/*.c instruments/*.c instruments/*/*.c)))
TEST_SOURCES ?= $(sort $(wildcard tests/*/test_*.c))
TEST_SUPPORT := $(sort $(wildcard tests/support/*.c))
objects = $(patsubst %.c,$(BUILD)/%.o,$(1))
LIBRARY_OBJECTS := $(call objects,$(LIBRARY_SOURCES)) $(KERNELS:%=$(BUILD)/kernels/%.o) \
                   $(BUILD)/page_assets.o
PAGE_ASSETS := $(sort $(wildcard $(addprefix src/report/page/assets/*.,html css js)))
TEST_PROGRAMS := $(TEST_SOURCES:%.c=$(BUILD)/%)
GENERATED := $(addprefix $(BUILD)/,beadsynth.1 beadsynth.bash preset.schema.json)
FUZZERS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/fuzz/*.c))

.PHONY: all objects tests fuzzers install uninstall dist deb clean packages print-packages \
        print-flags
.SECONDARY:
all: $(BUILD)/beadsynth
objects: $(LIBRARY_OBJECTS) $(call objects,$(CLI_SOURCES))
tests: all $(TEST_PROGRAMS)
fuzzers: $(FUZZERS)

$(BUILD)/beadsynth: $(BUILD)/src/cli/main.o $(BUILD)/libcli.a $(BUILD)/libbeadsynth.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/libcli.a: $(call objects,$(filter-out src/cli/main.c,$(CLI_SOURCES)))
$(BUILD)/libbeadsynth.a: $(LIBRARY_OBJECTS)
$(BUILD)/libcli.a $(BUILD)/libbeadsynth.a:
	$(RM) $@
	$(AR) qcs $@ $^

$(TEST_PROGRAMS): %: %.o $(call objects,$(TEST_SUPPORT)) $(BUILD)/kernels/wide.o \
                  $(BUILD)/libcli.a $(BUILD)/libbeadsynth.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) $(shell $(PKG_CONFIG) --libs check)

$(FUZZERS): %: %.o $(BUILD)/libbeadsynth.a
	$(CC) $(CFLAGS) $(LDFLAGS) -fsanitize=fuzzer -o $@ $^ $(LIBS)

$(patsubst %,$(BUILD)/kernels/%.o,$(KERNELS) wide): $(BUILD)/kernels/%.o: $(KERNEL_SOURCE) | packages
	@mkdir -p $(@D)
	$(CC) $(COMPILE_FLAGS) $(CFLAGS) $(KERNEL_CFLAGS) $(KERNEL_FLAGS_$*) -DBS_KERNEL=$* \
	    -DBS_KERNEL_NAME=$(firstword $(subst _, ,$*)) -MMD -MP -c -o $@ $<

# The page's files become arrays of bytes. The folder is a prerequisite so that a removal counts.
$(BUILD)/page_assets.c: $(PAGE_ASSETS) src/report/page/assets
	@mkdir -p $(@D)
	{ echo '#include "report/page/assets.h"'; echo 'const PageAsset bs_page_assets[] = {'; \
	  for file in $(PAGE_ASSETS); do \
	      echo "{\"$${file##*/}\", (const unsigned char[]){"; \
	      od -A n -v -t u1 "$$file" | sed 's/[0-9][0-9]*/&,/g'; \
	      echo '0}},'; \
	  done; echo '{0}};'; } >$@.part
	mv $@.part $@

$(BUILD)/page_assets.o: $(BUILD)/page_assets.c src/report/page/assets.h | packages
	$(CC) $(COMPILE_FLAGS) $(CFLAGS) -c -o $@ $<

$(BUILD)/%.o: %.c | packages
	@mkdir -p $(@D)
	$(CC) $(COMPILE_FLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

packages:
	@missing=; \
	command -v $(firstword $(CC)) >/dev/null || missing=" gcc"; \
	command -v $(PKG_CONFIG) >/dev/null || missing="$$missing pkg-config"; \
	for module in $(NEEDED) $(if $(filter tests,$(MAKECMDGOALS)),check:check:check); do \
	    $(FIND) --exists "$${module%%:*}" 2>/dev/null \
	        || missing="$$missing $$(echo "$$module" | cut -d : -f $(PACKAGE_FIELD))"; \
	done; \
	$(CC) $(CHOLMOD_CFLAGS) -include cholmod.h -E -x c /dev/null >/dev/null 2>&1 \
	    || missing="$$missing $(CHOLMOD_PACKAGE)"; \
	[ -z "$$missing" ] || { echo "Missing packages:$$missing. Run scripts/setup." >&2; exit 1; }

# What the program writes about itself. The completion names the presets.
$(BUILD)/beadsynth.1: HELP := --man
$(BUILD)/beadsynth.bash: HELP := --completion
$(BUILD)/preset.schema.json: HELP := --schema
$(GENERATED): $(BUILD)/beadsynth presets
	$< help $(HELP) >$@.part
	mv $@.part $@

install: all $(GENERATED)
	umask 022 && mkdir -p "$(DESTDIR)$(PREFIX)/bin" "$(SHARE)/beadsynth/presets" \
	    "$(SHARE)/man/man1" "$(SHARE)/bash-completion/completions" \
	    "$(SHARE)/doc/beadsynth/docs" "$(SHARE)/doc/beadsynth/scripts"
	install -m 755 $(BUILD)/beadsynth "$(DESTDIR)$(PREFIX)/bin"
	install -m 644 presets/* "$(SHARE)/beadsynth/presets"
	install -m 644 $(BUILD)/preset.schema.json "$(SHARE)/beadsynth"
	install -m 644 $(BUILD)/beadsynth.1 "$(SHARE)/man/man1"
	install -m 644 $(BUILD)/beadsynth.bash "$(SHARE)/bash-completion/completions/beadsynth"
	install -m 644 README.md COPYING "$(SHARE)/doc/beadsynth"
	install -m 644 docs/* "$(SHARE)/doc/beadsynth/docs"
	install -m 755 scripts/slurm-array "$(SHARE)/doc/beadsynth/scripts"

uninstall:
	$(RM) -r "$(DESTDIR)$(PREFIX)/bin/beadsynth" "$(SHARE)/beadsynth" "$(SHARE)/doc/beadsynth" \
	    "$(SHARE)/man/man1/beadsynth.1" "$(SHARE)/bash-completion/completions/beadsynth"

# This needs GNU tar.
dist:
	@mkdir -p $(BUILD)
	tar -c -z -f $(BUILD)/beadsynth-$(VERSION).tar.gz --sort=name --owner=0 --group=0 \
	    --numeric-owner --exclude=__pycache__ --transform='s,^,beadsynth-$(VERSION)/,' $(SOURCES)

deb:
	BUILD=$(BUILD) scripts/package

clean:
	$(RM) -r $(BUILD)

print-packages:
	@echo $(sort $(call field,$(PACKAGE_FIELD),$(MODULES))) $(CHOLMOD_PACKAGE)

# For the linter, which must see the code as the compiler does.
print-flags:
	@echo $(COMPILE_FLAGS) $(KERNEL_FLAGS_portable) -DBS_KERNEL=portable -DBS_KERNEL_NAME=portable

-include $(patsubst %.o,%.d,$(LIBRARY_OBJECTS) $(BUILD)/kernels/wide.o \
           $(call objects,$(CLI_SOURCES) $(wildcard tests/*/*.c)))
