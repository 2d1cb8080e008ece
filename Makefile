# The everyday commands. CMake does the building.
#
#   make            build/burin, build/libburin.so and build/libburin.a
#   make test       every test; ONLY=regex picks some
#   make sanitize   the same tests under ASan and UBSan, in build-sanitize/
#   make clean
#
# All but plain `make` first install the Debian packages that they lack.

BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CMAKE_FLAGS ?=

CONFIGURE = cmake -S . -B $(BUILD) --log-level=WARNING -DBURIN_WERROR=ON $(CMAKE_FLAGS)
COMPILE = MAKEFLAGS=--no-print-directory cmake --build $(BUILD) --parallel $(JOBS)

.PHONY: all test sanitize clean
.NOTPARALLEL:

all:
	@test -f $(BUILD)/Makefile -a -z "$(CMAKE_FLAGS)" || $(CONFIGURE) -DBURIN_TESTS=OFF
	@$(COMPILE)

test:
	@scripts/install-packages build test
	@$(CONFIGURE) -DBURIN_TESTS=ON
	@$(COMPILE)
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure --no-tests=error \
	    $(if $(ONLY),--tests-regex '$(ONLY)')

sanitize:
	@$(MAKE) --no-print-directory test BUILD=$(BUILD)-sanitize \
	    CMAKE_FLAGS="-DBURIN_SANITIZE=ON $(CMAKE_FLAGS)"

clean:
	rm -rf $(BUILD) $(BUILD)-sanitize
