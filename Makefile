# The everyday commands. CMake does the building.
#
#   make            build/burin, build/libburin.so and build/libburin.a
#   make demo       optimise the example shaders, and take one to SPIR-V, WGSL and DXIL
#   make npm        the npm package and the example page for WebGPU, in build/npm/
#   make test       every test; ONLY=regex picks some, and EXCEPT=regex leaves some out
#   make sanitize   the same tests under ASan and UBSan, in build-sanitize/
#   make threads    the tests that use threads, under ThreadSanitizer, in build-threads/
#   make same-bytes check that debug and release builds by gcc and clang write the same
#                   OTHERS=clang-Release picks the builds to compare with build/; CORPUS=dir adds modules
#   make windows    cross-build the commands in build-windows/, and test them under Wine
#   make coverage   the lines of src/ that the tests run, in build-coverage/
#   make fuzz       run each fuzzer for MINUTES=n (20), in build-fuzz/; FUZZERS=text picks some
#   make soak       check the passes on random shaders; SEEDS=FIRST:END or MINUTES=n says how many
#   make prove      have Z3 check the algebraic rules that have changed
#   make lint       the linters and the type checker
#   make census CORPUS=dir  count the modules that each pass changes, under each built-in target
#   make bench CORPUS=dir   time -O, lowering, translation and loading, beside spirv-opt
#                   SPIRV_TOOLS=prefix picks another spirv-opt
#                   linking is timed too, if dir/PIPELINES.tsv or PIPELINES=file lists pipelines
#                   SPECIALISE=1 times specialisation in place of -O
#   make clean
#
# Each first installs the Debian packages that it lacks.

BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CMAKE_FLAGS ?=
FUZZERS ?= spirv text binary settings
OTHERS ?= gcc-Debug clang-Debug clang-Release
PIPELINES ?= $(wildcard $(CORPUS)/PIPELINES.tsv)

CONFIGURE = cmake -S . -B $(BUILD) --log-level=WARNING -DBURIN_WERROR=ON $(CMAKE_FLAGS)
COMPILE = MAKEFLAGS=--no-print-directory cmake --build $(BUILD) --parallel $(JOBS)
MAKEFLAGS += --no-print-directory
library_in = -L$(1) -Wl,-rpath,"$$(cd $(1) && pwd)"

.PHONY: all prove demo npm build-tests test sanitize threads same-bytes windows coverage fuzz soak lint bench census clean
.NOTPARALLEL:

all:
	@scripts/install-packages build
	@test -f $(BUILD)/Makefile -a -z "$(CMAKE_FLAGS)" || $(CONFIGURE) -DBURIN_TESTS=OFF
	@$(COMPILE)

demo:
	@scripts/install-packages demo
	@$(MAKE) all
	@scripts/demo $(BUILD)

npm:
	@scripts/install-packages build npm
	@JOBS=$(JOBS) scripts/build-npm $(BUILD)/npm
	@scripts/build-page $(BUILD)/npm/burin.tgz $(BUILD)/npm/page
	@echo "The package is $(BUILD)/npm/burin.tgz. To see the page at http://localhost:8000, run:"
	@echo "    python3 -m http.server --bind localhost --directory $(BUILD)/npm/page"

build-tests:
	@scripts/install-packages build test prove
	@$(CONFIGURE) -DBURIN_TESTS=ON
	@$(COMPILE)

test: build-tests
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure --no-tests=error \
	    $(if $(ONLY),--tests-regex '$(ONLY)') $(if $(EXCEPT),--exclude-regex '$(EXCEPT)')

sanitize:
	@$(MAKE) test BUILD=$(BUILD)-sanitize CMAKE_FLAGS="-DBURIN_SANITIZE=ON $(CMAKE_FLAGS)"

threads: override BUILD := $(BUILD)-threads
threads:
	@scripts/install-packages build test
	@$(CONFIGURE) -DBURIN_TESTS=ON -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS="-fsanitize=thread -g1 -DNDEBUG"
	@$(COMPILE) --target burin api_modules api_shaders api_surroundings
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure --no-tests=error \
	    --tests-regex 'api/(shaders|surroundings)|cli/(directories|variants)'

same-bytes: all
	@scripts/install-packages test
	@for other in $(OTHERS); do \
	    CC=$$(echo $${other%-*} | sed 's/^clang$$/clang-14/') cmake -S . -B $(BUILD)-$$other \
	        --log-level=WARNING -DBURIN_WERROR=ON -DBURIN_TESTS=OFF -DCMAKE_BUILD_TYPE=$${other##*-} \
	        $(CMAKE_FLAGS) && cmake --build $(BUILD)-$$other --parallel $(JOBS) --target burin || exit; \
	done
	python3 -B tests/builds/same_bytes.py $(BUILD)/burin $(OTHERS:%=$(BUILD)-%/burin) \
	    $(if $(CORPUS),--corpus "$(CORPUS)")

windows: all
	@scripts/install-packages windows
	@JOBS=$(JOBS) scripts/test-windows $(BUILD)

# The counters' own runtime exports symbols, allocates and writes files, which three tests notice.
UNCOUNTED = ^install/|rules/proofs|api/symbols|cli/files|spirv_opt/allocation

coverage: override BUILD := $(BUILD)-coverage
coverage:
	@scripts/install-packages build test prove coverage
	@$(CONFIGURE) -DBURIN_TESTS=ON -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS="--coverage -fprofile-update=atomic -Og"
	@$(COMPILE)
	@find $(BUILD) -name '*.gcda' -delete
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure --exclude-regex '$(UNCOUNTED)'
	gcovr --root . --filter src/ --sort-uncovered --fail-under-line 90 $(BUILD)/src

fuzz: override BUILD := $(BUILD)-fuzz
fuzz:
	@scripts/install-packages build test fuzz
	@CC=clang-14 $(CONFIGURE) -DBURIN_TESTS=OFF -DBURIN_SANITIZE=ON -DBURIN_FUZZ=ON
	@$(COMPILE) --target fuzzers
	BURIN=$(BUILD)/burin python3 -B tests/fuzz/seeds.py $(BUILD)/seeds
	@for name in $(FUZZERS); do \
	    mkdir -p $(BUILD)/corpus/$$name && $(BUILD)/tests/fuzz/fuzz_$$name -close_fd_mask=2 -timeout=25 \
	        -max_total_time=$$((60 * $(or $(MINUTES),20))) -artifact_prefix=$(BUILD)/$$name- \
	        $(BUILD)/corpus/$$name $(BUILD)/seeds/$$name || exit; \
	done

soak: build-tests
	$(BUILD)/burin-soak $(if $(MINUTES),--minutes $(MINUTES)) $(if $(SEEDS),--seeds $(SEEDS)) $(SOAK_FLAGS)

prove:
	@scripts/install-packages prove
	@$(MAKE) all
	@$(COMPILE) --target prove

lint: build-tests
	@scripts/install-packages lint
	@JOBS=$(JOBS) scripts/lint $(BUILD)

census:
	$(if $(CORPUS),,$(error name a directory of SPIR-V modules, as in: make census CORPUS=shaders))
	@$(MAKE) all
	python3 bench/census.py $(BUILD)/burin "$(CORPUS)"

bench:
	$(if $(CORPUS),,$(error name a directory of SPIR-V modules, as in: make bench CORPUS=shaders))
	@scripts/install-packages bench
	@$(MAKE) all
	$(CXX) -std=c++17 -O2 -Wall -Wextra -Werror -Iinclude bench/bench.cpp -o $(BUILD)/burin-bench \
	    $(call library_in,$(BUILD)) -lburin \
	    $(if $(SPIRV_TOOLS),-isystem $(SPIRV_TOOLS)/include $(call library_in,$(SPIRV_TOOLS)/lib)) \
	    -lSPIRV-Tools-opt -lSPIRV-Tools
	$(BUILD)/burin-bench $(if $(SPECIALISE),--specialise) "$(CORPUS)" $(if $(PIPELINES),"$(PIPELINES)")
	python3 -B bench/commands.py $(BUILD) "$(CORPUS)"

clean:
	rm -rf $(BUILD) $(addprefix $(BUILD)-,sanitize threads windows coverage fuzz $(OTHERS))
