# Needs Rust, Node and make. Whatever else is missing goes into node_modules/ and .tools/.

PORT ?= 8642
FUZZ_SECONDS ?= 600

.PHONY: bench serve dist wasm wasm-functions lib package test test-packages test-sites test-engines fuzz
.PHONY: install lint lint-workflows

serve: dist
	exec node scripts/serve.js $(PORT)

dist: wasm node_modules
	node scripts/bundle.js
	node scripts/manual.js

# The command, with the page inside it. `INSTALL_FLAGS="--root DIR"` puts it elsewhere.
install: dist
	cargo install --locked --force --path . --features carried-page $(INSTALL_FLAGS)

wasm:
	scripts/build-wasm

wasm-functions:
	scripts/build-wasm functions

# The npm package is dist/ and lib/. npm makes this target when it packs, and when it installs from git.
lib: dist wasm-functions
	node scripts/bundle-lib.js

package: node_modules
	mkdir -p pkg
	npm pack --pack-destination pkg
	mv pkg/phiscope-*.tgz pkg/phiscope.tgz

# Installs the command and the npm package as their users do. It needs git and the registries.
test-packages: package
	cargo build --locked --release
	node --test --test-concurrency=1 --test-reporter=spec tests/packages/*.test.js

test: dist
	cargo test --locked
	cargo build --locked --release
	node --test --test-concurrency=1 --test-reporter=spec tests/browser/*.test.js

# Builds a small site with each real documentation system, as docs/embedding.md says to. Needs Python 3.
test-sites: dist
	tests/sites/install
	node --test --test-reporter=spec tests/sites/recipes.test.js

# `make bench SHARED=PATH ONLY="SECTION..."`. docs/performance.md lists the sections and their peers.
bench: dist
	cargo build --locked --release
	node benches/run.js $(ONLY)

# The main job in Firefox and WebKit. Needs Debian's firefox-esr, webkit2gtk-driver, xvfb and xauth, or their like.
test-engines: dist .tools/geckodriver
	PATH="$$PWD/.tools/geckodriver/bin:$$PATH" xvfb-run -a -s "-screen 0 1600x1000x24" \
		node --test --test-reporter=spec tests/engines/*.test.js

# Needs a C++ compiler, for libFuzzer.
fuzz: .tools/cargo-fuzz
	PATH="$$PWD/$</bin:$$PATH" fuzz/run $(FUZZ_SECONDS) $(FUZZ_TARGETS)

lint: wasm wasm-functions node_modules
	cargo fmt --check
	cargo fmt --check --manifest-path fuzz/Cargo.toml
	cargo clippy --locked --all-targets -- -D warnings
	scripts/wasm-cargo clippy --locked --lib --example functions --target wasm32-unknown-unknown -- -D warnings
	npx prettier --check "**/*.{js,ts}" "!www/reports.ts" "!fuzz"
	npx eslint .
	npx tsc

lint-workflows: .tools/actionlint
	PATH="$$PWD/$</bin:$$PATH" actionlint

.tools/actionlint:
	micromamba create -q -y -p "$$PWD/$@" -c conda-forge actionlint shellcheck

.tools/geckodriver:
	micromamba create -q -y -p "$$PWD/$@" -c conda-forge geckodriver

.tools/cargo-fuzz:
	cargo install --locked --debug --root $@ cargo-fuzz

node_modules: package-lock.json
	npm ci --ignore-scripts
	touch $@
